#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "clrecur/io/write.hpp"

namespace clrecur::io {

/// A region of a plot as the encoders see it. Each call streams rows as RecurrencePlot's do.
struct MatrixRows {
  Region region;
  /// Of any part of the region.
  std::function<void(const BitRowCallback&, const Region&)> bits;
  std::function<void(const DistanceRowCallback&)> distances;
};

void encode_rows(const MatrixRows& rows, const ByteSink& sink, MatrixFormat format, std::uint64_t max_bytes);

/// Exists only in a build with libpng. `band_bytes` is the memory it may use, and holds at least one image
/// row.
void encode_png(const MatrixRows& rows, const ByteSink& sink,
                std::size_t band_bytes = std::size_t{32} << 20U);

/// The start of a version 1 NPY file in row-major order.
std::string npy_header(std::string_view type, std::string_view shape);
/// NPY's name for this machine's double.
std::string_view npy_float64();

/// Calls `visit` with the place of each set bit of a row, in rising order.
template <class Visit>
void for_each_set_bit(std::span<const std::uint8_t> bits, const Visit& visit) {
  for (std::size_t byte = 0; byte < bits.size(); ++byte) {
    for (std::uint8_t rest = bits[byte]; rest != 0; rest ^= std::bit_floor(rest)) {
      visit(8 * byte + static_cast<std::size_t>(std::countl_zero(rest)));
    }
  }
}

template <class Value>
std::string_view bytes_of(std::span<const Value> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace clrecur::io
