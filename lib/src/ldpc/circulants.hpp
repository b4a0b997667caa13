#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ldpc/matrix.hpp"

namespace clrecur::ldpc {

/// A quasi-cyclic matrix, as rows and columns of square blocks. Each check and each bit has a place within
/// its row or column. The parity bits, which are the last and as many as the checks, are laid out as the
/// checks are, in columns of their own. Places at the end of either part may be empty.
struct Circulants {
  /// It joins the check at each place to the bit `shift` places further on, round the end.
  struct Block {
    std::uint32_t column = 0;
    std::uint32_t shift = 0;
    /// Whether the first check lacks its bit, as at the start of a staircase.
    bool hole = false;
  };

  struct Row {
    /// Several may be in one column, and then some of the checks share bits.
    std::vector<Block> blocks;
    /// For each check. Those of one turn share no bit.
    std::vector<std::uint8_t> turns;
  };

  std::size_t size = 0;
  /// Whether the checks are dealt to the rows in turn, as in DVB-S2, or fill one row after another.
  bool dealt = false;
  std::size_t information_columns = 0;
  std::vector<Row> rows;

  [[nodiscard]] std::size_t columns() const { return information_columns + rows.size(); }
  [[nodiscard]] std::size_t check_at(std::size_t row, std::size_t place) const {
    return dealt ? place * rows.size() + row : row * size + place;
  }
  /// The checks, by row and then by turn.
  [[nodiscard]] std::vector<std::uint32_t> order() const;
};

/// The most blocks in a row.
inline constexpr std::size_t max_row_blocks = 32;

/// The blocks of 360 of a matrix with the form of DVB-S2.
std::optional<Circulants> dealt_circulants(const Matrix& matrix);

/// The largest blocks of neighbouring checks and bits, with a size from `least` to `most`.
std::optional<Circulants> plain_circulants(const Matrix& matrix, std::size_t least, std::size_t most);

}  // namespace clrecur::ldpc
