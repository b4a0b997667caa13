#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace clrecur::embedding {

/// Radii are the float32 numbers with two bits of mantissa, so a distance's leading bits are its bin.
inline constexpr std::size_t radii_per_octave = 4;
inline constexpr int bin_shift = 21;
inline constexpr std::size_t radius_count = 24 * radii_per_octave;
/// The leading bits of the lowest bin, which holds all smaller distances too.
inline constexpr std::uint32_t first_bin = (std::bit_cast<std::uint32_t>(1.0F) >> bin_shift) - radius_count;

/// The upper edge of a bin; that of the last is 1.
constexpr float bin_radius(std::size_t bin) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(first_bin + bin + 1) << bin_shift);
}

}  // namespace clrecur::embedding
