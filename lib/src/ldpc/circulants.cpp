#include "ldpc/circulants.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/arithmetic.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::size_t dvb_size = 360;
constexpr std::size_t max_turns = 32;

/// Tries to see a matrix as blocks of one size.
class Finder {
 public:
  Finder(const Matrix& matrix, std::size_t size, bool dealt)
      : matrix_(matrix),
        information_(matrix.columns - matrix.rows()),
        found_{size, dealt, base::divide_up(information_, size),
               std::vector<Circulants::Row>(base::divide_up(matrix.rows(), size))} {}

  std::optional<Circulants> find() && {
    for (std::size_t row = 0; row < found_.rows.size(); ++row) {
      if (!gather_blocks(row) || !find_holes(row) || !take_turns(found_.rows[row])) return std::nullopt;
    }
    return std::move(found_);
  }

 private:
  /// The column and the place of a bit.
  [[nodiscard]] std::pair<std::size_t, std::size_t> locate(std::size_t bit) const {
    const std::size_t size = found_.size;
    if (bit < information_) return {bit / size, bit % size};
    const std::size_t parity = bit - information_;
    const std::size_t rows = found_.rows.size();
    return {found_.information_columns + (found_.dealt ? parity % rows : parity / size),
            found_.dealt ? parity / rows : parity % size};
  }

  [[nodiscard]] std::optional<std::size_t> bit_at(std::size_t column, std::size_t place) const {
    const bool is_parity = column >= found_.information_columns;
    const std::size_t bit = is_parity
                                ? information_ + found_.check_at(column - found_.information_columns, place)
                                : column * found_.size + place;
    return bit < (is_parity ? matrix_.columns : information_) ? std::optional(bit) : std::nullopt;
  }

  bool gather_blocks(std::size_t index) {
    Circulants::Row& row = found_.rows[index];
    const std::size_t size = found_.size;
    for (std::size_t place = 0; place < size && found_.check_at(index, place) < matrix_.rows(); ++place) {
      for (const std::uint32_t bit : matrix_.row(found_.check_at(index, place))) {
        const auto [column, bit_place] = locate(bit);
        const Circulants::Block block{base::uint32(column), base::uint32((bit_place + size - place) % size)};
        const auto is_same = [&](const Circulants::Block& other) {
          return other.column == block.column && other.shift == block.shift;
        };
        if (std::ranges::none_of(row.blocks, is_same)) row.blocks.push_back(block);
      }
      if (row.blocks.size() > max_row_blocks) return false;
      row.turns.push_back(0);
    }
    return !row.blocks.empty();
  }

  bool find_holes(std::size_t index) {
    Circulants::Row& row = found_.rows[index];
    for (Circulants::Block& block : row.blocks) {
      for (std::uint32_t place = 0; place < row.turns.size(); ++place) {
        const std::optional<std::size_t> bit = bit_at(block.column, (place + block.shift) % found_.size);
        if (!bit || std::ranges::binary_search(matrix_.row(found_.check_at(index, place)), *bit)) continue;
        if (place > 0) return false;
        block.hole = true;
      }
    }
    return true;
  }

  /// Each check takes the first turn that none before it has which shares a bit with it.
  bool take_turns(Circulants::Row& row) const {
    std::vector<std::size_t> distances;
    for (const Circulants::Block& one : row.blocks) {
      for (const Circulants::Block& other : row.blocks) {
        if (one.column == other.column && one.shift != other.shift)
          distances.push_back((one.shift + found_.size - other.shift) % found_.size);
      }
    }
    if (distances.size() >= max_turns) return false;
    for (std::size_t place = 0; place < row.turns.size(); ++place) {
      std::uint32_t taken = 0;
      for (const std::size_t distance : distances) {
        if (distance <= place) taken |= 1U << row.turns[place - distance];
      }
      row.turns[place] = static_cast<std::uint8_t>(std::countr_one(taken));
    }
    return true;
  }

  const Matrix& matrix_;
  std::size_t information_;
  Circulants found_;
};

}  // namespace

std::vector<std::uint32_t> Circulants::order() const {
  std::vector<std::uint32_t> checks;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::vector<std::uint32_t> turns(rows[row].turns.begin(), rows[row].turns.end());
    for (const std::uint32_t place : order_by(turns)) checks.push_back(base::uint32(check_at(row, place)));
  }
  return checks;
}

std::optional<Circulants> dealt_circulants(const Matrix& matrix) {
  if (matrix.rows() >= matrix.columns || matrix.rows() % dvb_size != 0 || matrix.columns % dvb_size != 0)
    return std::nullopt;
  return Finder(matrix, dvb_size, true).find();
}

std::optional<Circulants> plain_circulants(const Matrix& matrix, std::size_t least, std::size_t most) {
  if (matrix.rows() >= matrix.columns) return std::nullopt;
  for (std::size_t size = std::min(most, matrix.rows()); size >= least; --size) {
    if (std::optional<Circulants> found = Finder(matrix, size, false).find()) return found;
  }
  return std::nullopt;
}

}  // namespace clrecur::ldpc
