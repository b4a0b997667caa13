#pragma once

#include <cstddef>
#include <vector>

#include "recurrence/host/tiles.hpp"
#include "recurrence/terms/validity.hpp"

namespace clrecur::recurrence::host {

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

/// The tiles of a strip as rows of bits.
class StripRows {
 public:
  explicit StripRows(std::size_t columns) : bits_(strip_rows, columns), words_(columns / 64 + 1) {}

  void take(const Tiles& tiles);

  [[nodiscard]] const Word* operator[](std::size_t row) const { return bits_[row]; }
  /// The words that can have bits.
  [[nodiscard]] std::size_t first_word() const { return first_word_; }
  [[nodiscard]] std::size_t end_word() const { return end_word_; }

 private:
  BitRows bits_;
  std::size_t words_;
  std::size_t first_word_ = 0;
  std::size_t end_word_ = 0;
};

}  // namespace clrecur::recurrence::host
