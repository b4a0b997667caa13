#include "recurrence/shapes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "recurrence/results.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur::recurrence {
namespace {

/// A row as bits, with column 0 as the highest of the first word. It has a blank word after its last.
class RowBits {
 public:
  explicit RowBits(std::size_t columns) : words_(columns / 64 + 2) {}

  void assign(std::span<const std::uint8_t> bytes) {
    std::ranges::fill(words_, 0);
    for (std::size_t byte = 0; byte < bytes.size(); ++byte)
      words_[byte / 8] |= std::uint64_t{bytes[byte]} << (56 - byte % 8 * 8);
  }
  void set(std::size_t column) { words_[column / 64] |= std::uint64_t{1} << (63 - column % 64); }

  /// The 64 cells from `column` on.
  [[nodiscard]] std::uint64_t from(std::size_t column) const {
    return words_[column / 64] << column % 64 | words_[column / 64 + 1] >> 1 >> (63 - column % 64);
  }

  /// Calls `visit(column, is_set)` where it differs from `other`, which may be moved on by a column.
  template <class Visit>
  void for_each_change(const RowBits& other, bool is_moved, Visit visit) const {
    std::uint64_t carry = 0;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      const std::uint64_t theirs = other.words_[word];
      std::uint64_t changes = words_[word] ^ (is_moved ? carry | theirs >> 1 : theirs);
      carry = theirs << 63;
      for (; changes != 0; changes ^= std::bit_floor(changes)) {
        visit(64 * word + static_cast<std::size_t>(std::countl_zero(changes)),
              (words_[word] & std::bit_floor(changes)) != 0);
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

/// Recurrent cells in a row, with the number of rows up to this one that have just that run.
struct RowRun {
  std::size_t first = 0;
  std::size_t end = 0;
  std::uint64_t rows = 1;
};

using Lengths = std::vector<std::uint64_t>;

struct TriangleCounter {
  explicit TriangleCounter(std::size_t slots) : diagonal(slots), border(slots), vertical(slots) {}

  Lengths diagonal, border, vertical;
};

/// Takes the rows in order, and then a blank one.
class ShapeCounter {
 public:
  ShapeCounter(const ResolvedPlots& resolved, const Task& task, const Validity& validity)
      : spec_(resolved.spec),
        task_(task),
        validity_(validity),
        counted_band_(std::max<std::size_t>(resolved.counted_band, 1)),
        side_(spec_.microstates.value_or(2)),
        rows_(side_, RowBits(task.columns)),
        column_starts_(spec_.horizontal ? task.columns : 0),
        horizontal_(spec_.horizontal ? task.slots() : 0),
        diagonal_starts_(spec_.triangles ? task.rows + task.columns + 1 : 0),
        triangles_(2, TriangleCounter(spec_.triangles ? task.slots() : 0)),
        block_places_(task.columns),
        microstates_(spec_.microstates ? std::size_t{1} << side_ * side_ : 0) {
    for (std::size_t j = 0; spec_.microstates && j + side_ <= task.columns; ++j) {
      if (validity.columns.count(task.first_column + j, side_) == side_) block_places_.set(j);
    }
  }

  void add_row(std::size_t i, std::span<const std::uint8_t> bytes) {
    std::rotate(rows_.begin(), rows_.begin() + 1, rows_.end());
    RowBits& row = rows_.back();
    row.assign(bytes);
    if (spec_.horizontal) count_horizontals(i);
    if (spec_.microstates && i < task_.rows) count_microstates(i);
    if (!spec_.triangles && !spec_.rectangles) return;
    std::swap(runs_, runs_above_);
    runs_.clear();
    row.for_each_change(row, true, [&](std::size_t j, bool begins) {
      begins ? runs_.push_back({j}) : static_cast<void>(runs_.back().end = j);
    });
    if (spec_.triangles) count_triangles(i);
    if (spec_.rectangles) count_rectangles();
  }

  Shapes shapes() {
    shapes_.horizontal = histogram_of(horizontal_);
    for (std::size_t side = 0; side < 2; ++side) {
      Triangle& triangle = shapes_.triangles[side];
      const TriangleCounter& counter = triangles_[side];
      triangle.diagonal = with_border_lines({histogram_of(counter.diagonal), histogram_of(counter.border)},
                                            spec_.border_lines);
      triangle.vertical = histogram_of(counter.vertical);
      triangle.recurrent_cells = points_on(triangle.vertical);
    }
    for (const auto& [area, count] : areas_) shapes_.rectangles.push_back({area, count});
    if (spec_.microstates) shapes_.microstate_entropy = microstate_entropy();
    return std::move(shapes_);
  }

 private:
  [[nodiscard]] const RowBits& row_above() const { return rows_[side_ - 2]; }

  void count_horizontals(std::size_t i) {
    rows_.back().for_each_change(row_above(), false, [&](std::size_t j, bool begins) {
      if (begins) {
        column_starts_[j] = base::uint32(i);
      } else {
        ++horizontal_[i - column_starts_[j]];
      }
    });
  }

  void count_triangles(std::size_t i) {
    const std::size_t theiler = std::max<std::size_t>(*spec_.theiler, 1);
    rows_.back().for_each_change(row_above(), true, [&](std::size_t j, bool begins) {
      std::uint32_t& start = diagonal_starts_[j + task_.rows - i];
      if (begins) start = base::uint32(i);
      if (begins || std::max(i, j) - std::min(i, j) < theiler) return;
      const std::size_t length = i - start;
      const bool at_border = i == task_.rows || j == task_.columns || length == std::min(i, j);
      TriangleCounter& side = triangles_[j > i ? 0 : 1];
      ++(at_border && spec_.border_lines != BorderLines::keep ? side.border : side.diagonal)[length];
    });
    std::uint64_t lags = 0;
    for (const auto& [first, end, rows] : runs_) {
      if (first < i) ++triangles_[1].vertical[std::min(end, i) - first];
      if (end <= i + 1) continue;
      const std::size_t from = std::max(first, i + 1);
      ++triangles_[0].vertical[end - from];
      lags += (end - from) * (from - i + end - 1 - i) / 2;
    }
    shapes_.upper_lag_sum += static_cast<double>(lags);

    if (i == task_.rows || !validity_.rows.contains(task_.first_row + i)) return;
    const std::size_t above = std::min(i + counted_band_, task_.columns);
    const std::size_t below = std::min(i + 1 - std::min(i + 1, counted_band_), task_.columns);
    shapes_.triangles[0].counted_cells +=
        validity_.columns.count(task_.first_column + above, task_.columns - above);
    shapes_.triangles[1].counted_cells += validity_.columns.count(task_.first_column, below);
  }

  void count_rectangles() {
    auto run = runs_.begin();
    for (const auto& [first, end, rows] : runs_above_) {
      while (run != runs_.end() && run->first < first) ++run;
      if (run != runs_.end() && run->first == first && run->end == end) {
        run->rows = rows + 1;
      } else {
        ++areas_[rows * (end - first)];
      }
    }
  }

  // Most blocks are blank, and are counted 32 at a time.
  void count_microstates(std::size_t i) {
    if (i + 1 < side_ || validity_.rows.count(task_.first_row + i + 1 - side_, side_) < side_) return;
    for (std::size_t j = 0; j < task_.columns; j += 32) {
      std::array<std::uint64_t, 4> cells{};
      std::uint64_t filled = 0;
      for (std::size_t row = 0; row < side_; ++row) filled |= cells[row] = rows_[row].from(j);
      for (std::size_t step = 1; step < side_; ++step) filled |= filled << 1;
      const std::uint64_t places = block_places_.from(j) & 0xffffffff00000000;
      microstates_[0] += static_cast<std::uint64_t>(std::popcount(places & ~filled));
      for (filled &= places; filled != 0; filled &= filled - 1) {
        const int shift = std::countr_zero(filled) + 1 - static_cast<int>(side_);
        std::size_t state = 0;
        for (std::size_t row = 0; row < side_; ++row)
          state = state << side_ | (cells[row] >> shift & ((1U << side_) - 1));
        ++microstates_[state];
      }
    }
  }

  [[nodiscard]] double microstate_entropy() const {
    double blocks = 0;
    for (const std::uint64_t count : microstates_) blocks += static_cast<double>(count);
    double sum = 0;
    for (const std::uint64_t count : microstates_) {
      if (count > 0) sum += static_cast<double>(count) * std::log(base::ratio(blocks, count));
    }
    return base::ratio(sum, blocks);
  }

  const RqaSpec& spec_;
  const Task& task_;
  const Validity& validity_;
  std::size_t counted_band_;
  std::size_t side_;
  std::vector<RowBits> rows_;  // the last few, with the newest at the end
  std::vector<RowRun> runs_, runs_above_;

  std::vector<std::uint32_t> column_starts_;
  Lengths horizontal_;
  std::vector<std::uint32_t> diagonal_starts_;
  std::vector<TriangleCounter> triangles_;
  std::map<std::uint64_t, std::uint64_t> areas_;
  RowBits block_places_;  // the columns at which a block of valid vectors begins
  Lengths microstates_;
  Shapes shapes_;
};

}  // namespace

Shapes shapes_of(Engine& engine, const ResolvedPlots& resolved, std::size_t place) {
  const Plot& plot = resolved.plots[place];
  ShapeCounter counter(resolved, plot.task, engine.validity());
  engine.bit_rows(plot, resolved.recurrent_band, {0, plot.task.rows, 0, plot.task.columns},
                  [&](std::size_t i, std::span<const std::uint8_t> row) { counter.add_row(i, row); });
  counter.add_row(plot.task.rows, {});
  return counter.shapes();
}

}  // namespace clrecur::recurrence
