#pragma once

#include <cstddef>

// The limits that docs/recurrence.md states.
namespace clrecur::recurrence {

/// Samples times channels of a plot's series together. Kernels index them in 32 bits.
inline constexpr std::size_t max_values = 1'000'000'000;
/// The same for an estimate, which draws vectors with 32 random bits.
inline constexpr std::size_t max_estimated_values = 4'000'000'000;
/// An estimate follows lines this far.
inline constexpr std::size_t max_followed_line = 4096;
/// dim times channels.
inline constexpr std::size_t max_components = 10'000;
/// Up to this dimension, the number of each order pattern is exact in float64.
inline constexpr std::size_t max_pattern_dim = 18;
inline constexpr std::size_t max_joint_series = 8;
inline constexpr std::size_t max_results = 10'000'000;
/// The work for a network grows with the cube of the vectors.
inline constexpr std::size_t max_network_vectors = 500'000;
/// Along each side of a picture.
inline constexpr std::size_t max_picture_pixels = 8192;

}  // namespace clrecur::recurrence
