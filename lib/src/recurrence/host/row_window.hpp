#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "recurrence/host/strip.hpp"

namespace clrecur::recurrence::host {

/// The last three rows of a walk down a plot. Where most of a strip is blank, they are read from a copy that
/// leaves that out. It serves one thread.
class RowWindow {
 public:
  RowWindow(const Samples& samples, const Plot& plot, const Area& area);

  /// Begins a walk down the rows from `first` to before `end`, below two blank ones.
  void start(std::size_t first, std::size_t end);
  void move_down();

  [[nodiscard]] const LineCells& cells() const { return cells_; }
  /// As if a blank row came next.
  [[nodiscard]] LineCells before_blank() const {
    return {blank_[0], cells_.now, cells_.previous, cells_.halves};
  }

  /// The last row, with each cell in its place, and the words in which it can have edges.
  [[nodiscard]] const Word* row() const { return rows_[place_]; }
  [[nodiscard]] std::size_t first_word() const { return strips_[current_].first_word(); }
  [[nodiscard]] std::size_t end_word() const { return strips_[current_].end_word() + 1; }
  /// Its recurrent cells.
  [[nodiscard]] std::uint64_t count() const {
    return kernels_.count_bits(cells_.now, 32 * cells_.halves.first, 32 * cells_.halves.end);
  }

 private:
  void next_strip();

  const Kernels& kernels_;
  const Plot& plot_;
  Shortcuts shortcuts_;
  std::array<Strip, 2> strips_;  // the one before still holds the rows above
  std::size_t current_ = 0;
  StripRows rows_{};
  BitRows blank_;
  BitRows packed_;
  std::vector<std::uint32_t> origins_, packed_origins_, scratch_;

  std::size_t next_row_ = 0;  // that of the next strip
  std::size_t end_ = 0;
  StripRows read_rows_{};  // `rows_`, or their copies
  std::size_t place_ = 0;  // of the last row among them
  LineCells cells_{};
};

}  // namespace clrecur::recurrence::host
