#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/host/bit_kernels.hpp"
#include "recurrence/terms/histogram.hpp"

// What a thread keeps of the runs in its chunks of rows.
namespace clrecur::recurrence::host {

class LengthCounts {
 public:
  void add(std::size_t length, std::uint64_t count = 1) {
    if (length >= counts_.size()) counts_.resize(length + length / 2 + 64);
    counts_[length] += count;
  }
  /// A length of 0 stands for no run.
  void add_each(std::span<const std::uint32_t> lengths) {
    std::span<std::uint64_t> known = counts_;
    for (const std::uint32_t length : lengths) {
      if (length < known.size()) [[likely]] {
        ++known[length];
      } else {
        add(length);
        known = counts_;
      }
    }
  }
  void take_back(std::size_t length) { --counts_[length]; }
  void include(const LengthCounts& more) {
    for (std::size_t length = more.counts_.size(); length-- > 0;) add(length, more.counts_[length]);
  }

  /// Once it has all long runs, the short ones are what remains of each level.
  void add_short_runs(const RunLevels& levels) {
    std::uint64_t runs = 0;   // those that are longer
    std::uint64_t cells = 0;  // theirs, after so many as the length
    for (std::size_t length = long_run; length < counts_.size(); ++length) {
      runs += counts_[length];
      cells += counts_[length] * (length + 1 - long_run);
    }
    for (std::size_t length = long_run - 1; length > 0; --length) {
      const std::uint64_t at_least = levels.cells[length - 1] - cells;
      add(length, at_least - runs);
      runs = at_least;
      cells = levels.cells[length - 1];
    }
  }

  [[nodiscard]] LineHistogram histogram(std::uint64_t copies = 1) const {
    LineHistogram lines = histogram_of(counts_);
    for (LineCount& line : lines) line.count *= copies;
    return lines;
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Where a run on a column or a diagonal begins or ends.
struct Edge {
  std::uint32_t line;
  std::uint32_t row;
};

/// Of the runs that cross the borders of a chunk, the edges within it.
struct LooseEdges {
  std::vector<Edge> ends;
  std::vector<Edge> starts;
};

/// The runs that are open on the columns, or on the diagonals.
class OpenRuns {
 public:
  explicit OpenRuns(std::size_t lines) : marks_(lines) {}

  void begin(std::size_t line, std::size_t i) { marks_[line] = base::uint32(i); }
  /// For a run that began above the chunk.
  void inherit(std::size_t line) { marks_[line] = inherited; }

  /// Ends a run before row i, and calls `count(line, start, end)` if it is whole.
  template <class Count>
  void end(std::size_t line, std::size_t i, LooseEdges& loose, Count count) const {
    if (marks_[line] != inherited) [[likely]] {
      count(line, marks_[line], i);
    } else {
      loose.ends.push_back({base::uint32(line), base::uint32(i)});
    }
  }

  /// For a run that goes on below the chunk.
  void hand_on(std::size_t line, LooseEdges& loose) const {
    if (marks_[line] != inherited) loose.starts.push_back({base::uint32(line), marks_[line]});
  }

  /// Takes the chunks in order, once all have been walked.
  template <class Count>
  void join(const LooseEdges& loose, Count count) {
    for (const auto [line, row] : loose.ends) count(line, marks_[line], row);
    for (const auto [line, row] : loose.starts) marks_[line] = row;
  }

 private:
  static constexpr std::uint32_t inherited = std::numeric_limits<std::uint32_t>::max();

  std::vector<std::uint32_t> marks_;  // the row in which each line's last run began
};

}  // namespace clrecur::recurrence::host
