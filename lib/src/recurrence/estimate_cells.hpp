#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "random/draws.hpp"
#include "recurrence/terms/job.hpp"
#include "runtime/stream.hpp"

// Random cells of one plot, read where the samples lie. A cell's key rises with its distance and needs no
// square root; it is NaN where a vector is invalid.
namespace clrecur::recurrence::estimate {

/// The cells are drawn in this many independent groups, whose scatter gives the errors. A group is the work
/// of one thread at a time, so nothing depends on the threads.
inline constexpr std::size_t groups = 128;

/// An interval reaches this many standard errors to each side. That is more than the 1.96 of a normal
/// distribution, since the errors are estimated too, and sampling stops when they look small.
inline constexpr double standard_errors = 2.2;

/// What none of many draws has shown is no more likely than this many of them, at the level of 95%.
inline constexpr double unseen_draws = 3;

/// The standard error of the ratio of two sums, from each group's part of them.
double ratio_error(std::span<const double> numerators, std::span<const double> denominators);

/// The vectors of one series.
class Vectors {
 public:
  /// Scans the samples once for missing ones.
  Vectors(runtime::Stream& stream, std::span<const double> values, std::size_t channels, std::size_t count,
          std::vector<std::size_t> offsets, bool needs_direction);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t valid() const { return valid_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  /// Of a vector's components from its first value.
  [[nodiscard]] std::span<const std::size_t> offsets() const { return offsets_; }
  [[nodiscard]] const double* at(std::size_t vector) const { return values_ + vector * stride_; }

  /// Each valid vector is equally likely. `below(n)` gives random numbers.
  template <class Below>
  std::size_t draw(Below& below) const {
    if (!listed_.empty()) return listed_[below(listed_.size())];
    std::size_t vector = below(count_);
    while (valid_ < count_ && !is_valid(vector)) vector = below(count_);
    return vector;
  }

 private:
  [[nodiscard]] bool is_valid(std::size_t vector) const;

  const double* values_;
  std::size_t stride_;
  std::size_t count_;
  std::vector<std::size_t> offsets_;
  bool needs_direction_;
  std::size_t valid_ = 0;
  std::vector<std::uint32_t> listed_;  // the valid ones, where they are too few to be found by chance
};

/// One plot of a job whose samples are in host memory.
struct Cells {
  Cells(runtime::Stream& stream, const Job& job, const Task& task);

  [[nodiscard]] bool is_empty() const { return rows.valid() == 0 || columns.valid() == 0; }
  [[nodiscard]] double valid_cells() const {
    return static_cast<double>(rows.valid()) * static_cast<double>(columns.valid());
  }
  [[nodiscard]] std::size_t components() const { return rows.offsets().size(); }
  /// The work of one key, in units of a quarter to a half of a nanosecond.
  [[nodiscard]] double key_work() const;

  [[nodiscard]] double distance_of(double key) const;
  /// The greatest key whose distance is below this one, or `inclusive` of it; negative if there is none.
  [[nodiscard]] double last_key_within(double distance, bool inclusive) const;

  Metric metric;
  Vectors rows;
  Vectors columns;
};

/// The random numbers of one group.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t stream) : seed_(seed), stream_(stream) {}

  std::size_t operator()(std::size_t bound) {
    if (index_ % 4 == 0) block_ = random::random_block(seed_, stream_, index_ / 4);
    const std::uint64_t index = index_++;
    return random::bounded(block_[index % 4], static_cast<std::uint32_t>(bound), seed_, stream_, index);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t index_ = 0;
  random::Block block_{};
};

/// The cells of some random rows and as many random columns. Fetching a vector from a long series takes far
/// longer than a key does, so each one serves many cells.
class Tile {
 public:
  Tile(const Cells& cells, std::size_t side);

  void draw(Draws& draws);
  [[nodiscard]] std::size_t side() const { return rows_.size(); }
  [[nodiscard]] std::size_t row(std::size_t place) const { return rows_[place]; }
  [[nodiscard]] std::size_t column(std::size_t place) const { return columns_[place]; }

  /// Sets keys() to those of one row, with NaN where |i - j| < `band`, and returns the number of the others.
  std::size_t take_row(std::size_t place, std::size_t band);
  [[nodiscard]] std::span<const double> keys() const { return keys_; }

  /// The keys of successive cells anywhere in the plot: on a diagonal, or else on a vertical.
  void line_keys(std::size_t i, std::size_t j, bool is_diagonal, std::span<double> keys);

 private:
  void fetch(const Vectors& vectors, std::size_t vector, std::span<double> components) const;

  const Cells& cells_;
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
  std::vector<double> row_values_;     // by vector
  std::vector<double> column_values_;  // by component
  std::vector<double> keys_;
  std::vector<double> spare_;  // two vectors
};

/// What each group draws next.
struct Round {
  /// About `cells` in all, of which the share `rate` is expected to recur.
  Round(double cells, double rate);

  [[nodiscard]] double cells() const { return static_cast<double>(groups * tiles * side * side); }
  /// Without the lines that are followed.
  [[nodiscard]] double work(const Cells& plot) const;

  /// Draws the tiles of each group with its own numbers, and calls `take(group, tile)` for each. `work` is
  /// what that is expected to take. The round is the part of all the stage's cells from `done` on.
  void run(runtime::Stream& stream, const Cells& plot, std::span<Draws> draws, double work, double done,
           double all, const std::function<void(std::size_t group, Tile& tile)>& take) const;

  std::size_t side;
  std::size_t tiles;
};

/// The numbers of each group. Each `purpose` has its own.
std::vector<Draws> draws_of(std::uint64_t seed, std::uint32_t purpose);

}  // namespace clrecur::recurrence::estimate
