#pragma once

#include <array>
#include <cstdint>

#include "base/arithmetic.hpp"

// The structs that the host shares with the kernels, which document their members.
namespace clrecur::recurrence::layout {

struct RawLayout {
  std::uint64_t offset = 0;
  std::uint32_t length = 0;
  std::uint32_t unused = 0;
};

struct Scene {
  RawLayout row_layout;
  RawLayout column_layout;
  std::int32_t plane = 0;
  std::int32_t row_origin = 0;
  std::int32_t column_origin = 0;
  std::int32_t band = 0;
  std::array<std::int32_t, 9> dims{};
  std::array<std::int32_t, 9> delays{};
};

struct Task {
  std::int32_t first_row;
  std::int32_t rows;
  std::int32_t first_column;
  std::int32_t columns;
  std::uint32_t slot;
};

struct Limit {
  double distance = 0;
  float gain = 0;
  float bias = 0;
  float scale = 0;
  std::uint32_t tie_end = 0;
};

struct Slice {
  std::int32_t first_task;
  std::int32_t first_line;
  std::int32_t end_line;
  std::int32_t first_step;
  std::int32_t end_step;
  std::int32_t segment;
};

struct WordStrip {
  std::int32_t first_step;
  std::int32_t end_step;
  std::int32_t first_line;
  std::int32_t blocks;
};

struct Piece {
  std::uint32_t head;
  std::uint32_t tail;
};

/// The limits of limits.hpp keep every count and index within these types.
using base::int32;
using base::uint32;

}  // namespace clrecur::recurrence::layout
