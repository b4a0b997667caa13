#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ldpc/circulants.hpp"
#include "ldpc/layers.hpp"
#include "runtime/source.hpp"

namespace clrecur::ldpc {

/// What a work group of cl/ldpc/circulant_decode.cl may use.
struct CirculantRoom {
  /// The least and the most items, which is the size of a block.
  std::size_t least_size = 0;
  std::size_t most_size = 0;
  std::size_t local_bytes = 0;
  /// The registers that each item can spare for messages.
  std::size_t registers = 0;
};

/// How cl/ldpc/circulant_decode.cl decodes a code: where its numbers lie, and when they are read.
class CirculantPlan {
 public:
  /// None unless the matrix has circulants that fit the room, and whose order gives what the layers give.
  static std::optional<CirculantPlan> make(const Matrix& matrix, const Layers& layers,
                                           const CirculantRoom& room);

  [[nodiscard]] std::size_t group() const { return circulants_.size; }
  /// The words of global memory for a frame.
  [[nodiscard]] std::size_t scratch_words() const { return (circulants_.columns() + words_) * group(); }
  /// The kernel's argument of that name.
  [[nodiscard]] std::vector<std::uint8_t> turns() const;
  void define(runtime::Source& source) const;

 private:
  CirculantPlan(const Matrix& matrix, Circulants circulants, const CirculantRoom& room);

  void place_columns(std::size_t local_bytes);
  [[nodiscard]] bool is_far_parity(const Circulants::Block& block) const;
  [[nodiscard]] std::size_t turn_count(const Circulants::Row& row) const;
  [[nodiscard]] std::optional<std::uint32_t> stair_into(std::size_t row) const;
  [[nodiscard]] unsigned flags_of(std::size_t row, const Circulants::Block& block) const;
  void sort_into_kinds();
  void define_rows(runtime::Source& source) const;

  Circulants circulants_;
  std::size_t information_;
  /// For each column, its blocks and its place in memory. The first homes are in local memory.
  std::vector<std::uint32_t> weights_;
  std::vector<std::uint32_t> homes_;
  std::size_t near_homes_ = 0;
  std::size_t words_ = 0;
  bool unrolled_ = false;
  /// The flags of each kind's blocks, and the kind of each row.
  std::vector<std::vector<unsigned>> kinds_;
  std::vector<std::size_t> kind_of_;
};

}  // namespace clrecur::ldpc
