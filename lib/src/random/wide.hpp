#pragma once

#include <cstdint>

#include "primitives/float64.hpp"
#include "random/draws.hpp"

// Draws of 64 bits: the host twins of cl/random/wide.cl. They use only sums, products, quotients and square
// roots, which every machine rounds alike, whereas its logarithm and sine would be its own.
namespace clrecur::random {

/// Appends cl/random/wide.cl and the float64 it needs, after add_draws. Without `fp64`, integers emulate it.
void add_wide_draws(runtime::Source& source, bool fp64);

struct Point {
  double x;
  double y;
};

constexpr std::uint64_t joined(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}

/// The upper half of the 128-bit product.
constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t low = std::uint64_t{low_word(a)} * low_word(b);
  const std::uint64_t first = std::uint64_t{high_word(a)} * low_word(b) + high_word(low);
  const std::uint64_t second = std::uint64_t{low_word(a)} * high_word(b) + low_word(first);
  return std::uint64_t{high_word(a)} * high_word(b) + high_word(first) + high_word(second);
}

/// A multiple of 2^-53 in [0, 1).
constexpr double uniform_double(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

using primitives::logarithm;

/// For |x| < 700. No kernel has it.
double exponential(double x);

/// The cosine and the sine of 2 pi * turns / 2^64.
Point unit_point(std::uint64_t turns);

/// Two independent standard normal numbers, of magnitude below 8.58.
Point normal_doubles(const Block& block);

/// As `bounded`, from the words `index` and `index + 1`.
std::uint64_t bounded_wide(std::uint64_t bits, std::uint64_t bound, std::uint64_t seed, std::uint64_t stream,
                           std::uint64_t index, Cipher cipher);

}  // namespace clrecur::random
