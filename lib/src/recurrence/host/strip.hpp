#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "recurrence/host/samples.hpp"

namespace clrecur::recurrence::host {

/// The open cells of a task that a request wants.
struct Area {
  std::size_t band = 0;
  LineRange lags;
  LineRange columns;
};

/// Rows of bits, with the blank words around each that kernels read.
class BitRows {
 public:
  BitRows(std::size_t rows, std::size_t columns)
      : pitch_(columns / 64 + 2 + most_lanes), words_(rows * pitch_) {}

  [[nodiscard]] std::size_t pitch() const { return pitch_; }
  Word* operator[](std::size_t row) { return words_.data() + row * pitch_ + 1; }
  const Word* operator[](std::size_t row) const { return words_.data() + row * pitch_ + 1; }

 private:
  std::size_t pitch_;
  std::vector<Word> words_;
};

/// A bit for each valid one of `count` vectors.
BitRows valid_bits(const ValidVectors& valid, std::size_t first, std::size_t count);

/// The 64 bits from the bit `first` on.
inline Word word_at(const Word* words, std::size_t first) {
  return words[first / 64] >> first % 64 | words[first / 64 + 1] << 1 << (63 - first % 64);
}

/// Whether a rule asks the same of every cell of a task.
inline bool is_radius(const Rule& rule, const Task& task) {
  return !rule.per_row && (rule.limit(0).tie_end == 0 || rule.limit(0).tie_end >= task.columns);
}

/// Up to `strip_rows` successive rows of a task as bits. Those outside the area are 0. It serves one thread.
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
    Screening screening = screening_of(vectors, doubts, bits_);
    screening.exact = nullptr;
    visit_doubtful(vectors, screening, visit);
    clear_unwanted();
  }

  [[nodiscard]] const Word* operator[](std::size_t row) const { return bits_[row]; }
  /// The words that can have bits.
  [[nodiscard]] std::size_t first_word() const { return first_word_; }
  [[nodiscard]] std::size_t end_word() const { return end_word_; }
  [[nodiscard]] std::uint64_t count(std::size_t row) const {
    return samples_.kernels().count_bits(bits_[row], 64 * first_word_, 64 * end_word_);
  }

 private:
  void move_to(std::size_t i, std::size_t count);
  void clear_unwanted();
  Screening screening_of(const Vectors& vectors, const Doubts& doubts, BitRows& below);
  /// Sets the bits of the cells that are inside the limit of a rule, which has this place among all.
  void find_inside(const Rule& rule, std::size_t place, std::size_t count, BitRows& inside);
  /// Lists only wanted cells.
  std::span<const DoubtfulCells> list_doubtful(Screening screening);

  template <class Visitor>
  void visit_doubtful(const Vectors& vectors, const Screening& screening, Visitor&& visit) {
    std::array<double, 2 * most_lanes> distances{};
    for (const auto [column, row, doubtful] : list_doubtful(screening)) {
      unsigned cells = doubtful;
      const unsigned but_first = cells & (cells - 1);
      const bool has_many = (but_first & (but_first - 1)) != 0;
      if (has_many) vectors.distances(first_row_ + row, column, std::bit_width(cells), distances.data());
      for (; cells != 0; cells &= cells - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(cells));
        visit(std::size_t{row}, column + lane,
              has_many ? distances[lane] : vectors.distance(first_row_ + row, column + lane));
      }
    }
  }

  /// The columns of a row's wanted cells, invalid ones included.
  struct RowCells {
    LineRange all{0, 0};
    LineRange band{0, 0};  ///< the part of them that is not open
  };

  /// What decides a rule whose ties left the filter in doubt.
  struct ByRanks {
    NarrowSamples samples{};
    std::vector<RankInterval> intervals;  ///< empty until then
  };

  const Samples& samples_;
  Task task_;
  Area area_;
  BitRows bits_;
  std::optional<BitRows> further_bits_;  // of a rule after the first
  std::optional<BitRows> valid_columns_;
  std::vector<DoubtfulCells> doubtful_;
  std::vector<RowSamples> row_samples_;
  std::vector<ByRanks> by_ranks_;  // for each rule
  std::size_t first_row_ = 0;
  std::array<RowCells, strip_rows> rows_;
  LineRange columns_{0, 0};  // of all rows
  std::size_t first_word_ = 0;
  std::size_t end_word_ = 0;
};

}  // namespace clrecur::recurrence::host
