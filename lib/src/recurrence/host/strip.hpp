#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "recurrence/host/bit_rows.hpp"
#include "recurrence/host/samples.hpp"
#include "recurrence/host/tiles.hpp"

namespace clrecur::recurrence::host {

/// The open cells of a task that a request wants.
struct Area {
  std::size_t band = 0;
  LineRange lags;
  LineRange columns;
};

/// Whether a rule asks the same of every cell.
inline bool is_radius(const Rule& rule) { return !rule.per_row && rule.limit(0).treats_ties_alike(); }

/// Up to `strip_rows` successive rows of a task as tiles. Cells outside the area are 0. It serves one thread.
class Strip {
 public:
  Strip(const Samples& samples, const Task& task, const Area& area);

  /// Sets the bits of the cells that meet all rules, in `count` rows from row i on. Each call has the same
  /// rules.
  void find_recurrences(std::span<const Rule> rules, std::size_t i, std::size_t count);

  /// Unset for a row that is left out.
  using Doubts = std::array<std::optional<Filter::Doubt>, strip_rows>;

  /// Sets the bits of the cells whose keys are surely below their row's doubt, and calls
  /// `visit(row, j, distance)` for those that may be within it. `row` counts from i.
  template <class Visitor>
  void sift(const Vectors& vectors, const Doubts& doubts, std::size_t i, std::size_t count, Visitor&& visit) {
    move_to(i, count);
    visit_doubtful(vectors, screening_of(vectors, doubts), tiles_, visit);
    clear_unwanted();
  }

  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  /// Those are exchanged for others of the same task.
  void swap_tiles(Tiles& others) { std::swap(tiles_, others); }
  /// The set bits of each row.
  [[nodiscard]] RowCounts counts() const;
  [[nodiscard]] std::uint64_t count() const;

 private:
  /// The columns of a row's wanted cells, invalid ones included.
  struct RowCells {
    LineRange all{0, 0};
    LineRange band{0, 0};  ///< the part of them that is not open
  };

  /// What the strips so far have shown to be the best way to screen a rule.
  struct Way {
    std::size_t near_tiles = 0;  ///< since the last change
    std::size_t doubtful_tiles = 0;
    bool takes_whole_samples = true;
    bool is_settled = false;         ///< whether that stays as it is
    double whole_share = 0;          ///< of the tiles that they left in doubt
    const Filter* filter = nullptr;  ///< that of `whole`
    WholeSamples whole{};
    NarrowSamples ranks{};
    std::vector<RankInterval> intervals;  ///< empty unless ranks decide
  };

  void move_to(std::size_t i, std::size_t count);
  [[nodiscard]] Word wanted_cells(std::size_t tile) const;
  void clear_unwanted();
  [[nodiscard]] Screening screening_of(const Vectors& vectors, const Doubts& doubts) const;
  /// If `below` is not `tiles_`, it may leave out the tiles that are blank there.
  std::span<DoubtfulCells> screen(Screening screening, Tiles& below);
  /// Sets the bits of the cells that are inside the limit of a rule.
  void find_inside(const Rule& rule, std::size_t count, Way& way, Tiles& inside);
  void review(const Rule& rule, const Vectors& vectors, bool took_whole_samples, Way& way) const;
  /// Lists only wanted cells.
  std::span<const DoubtfulCells> list_doubtful(Screening screening, Tiles& below);

  template <class Visitor>
  void visit_doubtful(const Vectors& vectors, const Screening& screening, Tiles& below, Visitor&& visit) {
    std::array<double, 2 * most_lanes> distances{};
    for (auto [tile, open] : list_doubtful(screening, below)) {
      const std::size_t column = tile * tile_columns;
      while (open != 0) {
        const std::size_t row = lowest_set_bit(open) / tile_columns;
        Word cells = open >> row * tile_columns & 0xff;
        open ^= cells << row * tile_columns;
        const Word but_first = cells & (cells - 1);
        const bool has_many = (but_first & (but_first - 1)) != 0;
        if (has_many) vectors.distances(first_row_ + row, column, std::bit_width(cells), distances.data());
        for (; cells != 0; cells &= cells - 1) {
          const std::size_t lane = lowest_set_bit(cells);
          visit(row, column + lane,
                has_many ? distances[lane] : vectors.distance(first_row_ + row, column + lane));
        }
      }
    }
  }

  const Samples& samples_;
  Task task_;
  Area area_;
  Tiles tiles_;
  std::optional<Tiles> further_tiles_;  // of a rule after the first
  std::optional<BitRows> valid_columns_;
  std::vector<DoubtfulCells> doubtful_;
  std::vector<RowRange> ranges_;
  std::vector<std::uint32_t> row_values_;
  std::vector<Way> ways_;  // for each rule

  std::size_t first_row_ = 0;
  std::array<RowCells, strip_rows> rows_;
  // These are of the rows that have wanted cells.
  Word used_rows_ = 0;       // as a tile
  LineRange columns_{0, 0};  // that any has
  LineRange shared_{0, 0};   // that all have, though perhaps in their bands
  LineRange bands_{0, 0};
};

/// A strip for those who read rows of bits.
struct RowStrip {
  RowStrip(const Samples& samples, const Task& task, const Area& area)
      : strip(samples, task, area), rows(task.columns) {}

  void find_recurrences(std::span<const Rule> rules, std::size_t i, std::size_t count) {
    strip.find_recurrences(rules, i, count);
    rows.take(strip.tiles());
  }

  Strip strip;
  StripRows rows;
};

}  // namespace clrecur::recurrence::host
