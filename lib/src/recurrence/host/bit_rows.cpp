#include "recurrence/host/bit_rows.hpp"

#include <algorithm>
#include <array>

namespace clrecur::recurrence::host {
namespace {

// Swaps the odd parts of `bytes` bytes in some words with the even parts of those `bytes` further on.
template <std::size_t bytes>
void swap_parts(std::array<Word, strip_rows>& words, Word even_parts) {
  const auto swap = [&](std::size_t pair) {
    const std::size_t first = pair / bytes * 2 * bytes + pair % bytes;
    const Word differing = (words[first] >> 8 * bytes ^ words[first + bytes]) & even_parts;
    words[first] ^= differing << 8 * bytes;
    words[first + bytes] ^= differing;
  };
  swap(0);
  swap(1);
  swap(2);
  swap(3);
}

}  // namespace

BitRows valid_bits(const ValidVectors& valid, std::size_t first, std::size_t count) {
  BitRows bits(1, count);
  for (std::size_t place = 0; place < count; ++place) {
    if (valid.contains(first + place)) bits[0][place / 64] |= Word{1} << place % 64;
  }
  return bits;
}

void StripRows::take(const Tiles& tiles) {
  constexpr std::size_t word_tiles = 64 / tile_columns;
  for (std::size_t row = 0; row < strip_rows; ++row)
    std::fill(bits_[row] + first_word_, bits_[row] + end_word_, 0);
  first_word_ = std::min(tiles.first_group * group_tiles / word_tiles, words_);
  end_word_ = std::min(tiles.end_group * group_tiles / word_tiles, words_);
  Word* const first_row = bits_[0];
  const std::size_t pitch = bits_.pitch();
  for (std::size_t group = tiles.first_group; group < tiles.end_group; ++group) {
    for (Word open = tiles.live[group]; open != 0;) {
      const std::size_t first = lowest_set_bit(open) / word_tiles * word_tiles;
      open &= ~(lowest_bits(word_tiles) << first);
      std::array<Word, strip_rows> words{};
      std::copy_n(&tiles.cells[group * group_tiles + first], word_tiles, words.begin());
      swap_parts<1>(words, 0x00ff00ff00ff00ff);
      swap_parts<2>(words, 0x0000ffff0000ffff);
      swap_parts<4>(words, 0x00000000ffffffff);
      for (std::size_t row = 0; row < strip_rows; ++row)
        first_row[row * pitch + (group * group_tiles + first) / word_tiles] = words[row];
    }
  }
}

}  // namespace clrecur::recurrence::host
