#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/rqa_result.hpp"
#include "clrecur/series.hpp"
#include "recurrence/terms/lags.hpp"

// What the front end asks of an engine. Every kind of plot is reduced to these terms.
namespace clrecur::recurrence {

/// Makes vectors from some of the channels.
struct Embedding {
  std::size_t first_channel = 0;
  std::size_t channels = 1;
  std::size_t dim = 1;
  std::size_t delay = 1;
  Metric metric = Metric::euclidean;

  /// Samples from the first of a vector to its last.
  [[nodiscard]] std::size_t reach() const { return (dim - 1) * delay; }
  [[nodiscard]] std::size_t components() const { return dim * channels; }
};

/// The samples that many plots are cut from. A joint plot has an embedding for each of its series.
struct Job {
  Series rows;
  std::optional<Series> columns;  ///< unset where j runs over `rows` too
  std::vector<Embedding> embeddings;
  bool exact = true;
  bool float32_arithmetic = false;
  bool is_spread = false;  ///< whether the samples are copies with noise that breaks ties
  /// For each embedding, or empty: lags that replace its `dim` and `delay`. These and the cosine metric never
  /// reach a back end, which gets such vectors written out as channels.
  std::vector<Lags> lags;
  /// If set, the samples are numbers of its rows and columns, and it holds their distances.
  std::optional<Series> matrix;
};

/// The whole numbers from `first` to before `end`; by default all of them.
struct LineRange {
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t end = std::numeric_limits<std::int64_t>::max();

  /// Not for the default range.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end - first); }
  [[nodiscard]] bool contains(std::int64_t line) const { return first <= line && line < end; }
  /// The part from `low` to before `high`, whose `end` is not below its `first`.
  [[nodiscard]] LineRange within(std::int64_t low, std::int64_t high) const {
    const std::int64_t start = std::min(std::max(first, low), high);
    return {start, std::clamp(end, start, high)};
  }
  bool operator==(const LineRange&) const = default;
};

/// The vectors of one plot, counted from the start of the job's series. Within it, i and j count from 0.
struct Task {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  std::size_t first_column = 0;
  std::size_t columns = 0;

  [[nodiscard]] double cells() const { return static_cast<double>(rows) * static_cast<double>(columns); }
  /// Enough entries for one for each row, and for one for each length of line.
  [[nodiscard]] std::size_t slots() const { return std::max(rows, columns) + 1; }
  [[nodiscard]] LineRange rows_in(const LineRange& wanted) const {
    return wanted.within(0, static_cast<std::int64_t>(rows));
  }
};

/// A cell is inside if its distance is less, or if it is equal and j < tie_end.
struct Limit {
  double distance = 0;
  std::uint32_t tie_end = 0;

  static Limit radius(double distance, bool inclusive) {
    return {distance, inclusive ? std::numeric_limits<std::uint32_t>::max() : 0};
  }
  [[nodiscard]] bool treats_ties_alike() const { return tie_end == 0 || tie_end == radius(0, true).tie_end; }
  bool operator==(const Limit&) const = default;
  [[nodiscard]] bool holds(double cell_distance, std::size_t j) const {
    return cell_distance < distance || (cell_distance == distance && j < tie_end);
  }
};

/// A condition on the distances of one embedding.
struct Rule {
  std::size_t embedding = 0;
  bool per_row = false;  ///< whether each row has a limit of its own
  bool outside = false;  ///< whether cells must be outside the limit, as for a corridor's inner edge
  std::vector<Limit> limits;

  [[nodiscard]] const Limit& limit(std::size_t i) const { return limits[per_row ? i : 0]; }
};

/// A cell is open if both its vectors are valid and |i - j| is at least the band that a request names.
/// It recurs if it is open and meets every rule. The plots of one request differ only in tasks and limits.
struct Plot {
  Task task;
  std::vector<Rule> rules;
};

struct LineRequest {
  std::size_t diagonal_band = 0;  ///< at least 1 if the plots are symmetric
  std::size_t vertical_band = 0;
  bool symmetric = false;
  bool border = false;
  bool profile = false;
  bool gaps = false;
  bool border_gaps = false;
  bool centres = false;
  /// Only the verticals with these i, and the diagonals with these j - i, are counted, each at full length.
  /// In a symmetric plot a diagonal above the main one stands for its mirror image too.
  LineRange verticals;
  LineRange diagonals;
};

struct LineCounts {
  LineHistogram diagonal;
  LineHistogram
      border;  ///< if asked for, the diagonal lines that touch the border, which `diagonal` then lacks
  LineHistogram vertical;
  LineHistogram gaps;
  std::vector<DiagonalCount> profile;  ///< for each lag from 1 - rows to columns - 1
};

/// The distance of some rank among the open cells.
struct Ranked {
  double distance = 0;
  /// The open cells at that distance or less; but just those of a symmetric plot's main diagonal, if they
  /// reach the rank.
  std::uint64_t cells = 0;
  bool operator==(const Ranked&) const = default;
};

/// A sum of distances, each rounded to a whole number of units: high * 2^32 + low of them.
struct DistanceSum {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  std::uint64_t cells = 0;
};

struct Pixels {
  std::size_t rows = 1;
  std::size_t columns = 1;
  [[nodiscard]] std::size_t count() const { return rows * columns; }
};

using Tasks = std::span<const Task>;

}  // namespace clrecur::recurrence
