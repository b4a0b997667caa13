#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "base/arithmetic.hpp"
#include "ldpc/code.hpp"
#include "ldpc/host_decoder.hpp"

namespace clrecur::ldpc {

/// A point is known by its Eb/N0 in millionths of a decibel, so that 0.1 + 0.2 is the point 0.3.
inline std::int32_t point_key(double ebn0_db) {
  return static_cast<std::int32_t>(std::lround(ebn0_db * 1e6));
}
inline double point_ebn0_db(std::int32_t key) { return key / 1e6; }

/// BPSK over Gaussian noise at one point, and the Philox streams that belong to it.
struct Channel {
  std::int32_t key = 0;
  /// The mean and the deviation of an LLR, in its units.
  float signal = 0;
  float noise = 0;

  Channel(double ebn0_db, double rate) : key(point_key(ebn0_db)) {
    const double mean = 4 * rate * std::pow(10.0, point_ebn0_db(key) / 10);
    signal = static_cast<float>(mean * llr_units_per_nat);
    noise = static_cast<float>(std::sqrt(2 * mean) * llr_units_per_nat);
  }

  /// Block f of this stream is the noise on the bits from 4 * quad on in frame f.
  [[nodiscard]] std::uint64_t noise_stream(std::size_t quad) const {
    return std::uint64_t{static_cast<std::uint32_t>(key)} << 32 | quad;
  }
  /// Bit f of this stream is the information bit `index` of frame f.
  [[nodiscard]] std::uint64_t source_stream(std::size_t index) const {
    return noise_stream(index) | 1U << 31;
  }

  [[nodiscard]] Llr receive(bool one, float normal) const {
    return to_llr(std::fma(normal, noise, one ? -signal : signal));
  }
};

inline constexpr std::uint8_t transmitted_role = 1;
inline constexpr std::uint8_t counted_role = 2;

/// A frame's values are padded to whole quads, since Philox makes four at a time.
inline std::size_t padded_length(const CodeData& code) { return base::round_up(code.matrix.columns, 4); }

/// For each bit, and the padding.
inline std::vector<std::uint8_t> bit_roles(const CodeData& code, Counted counted) {
  std::vector<std::uint8_t> roles(code.matrix.columns,
                                  transmitted_role | (counted == Counted::code ? counted_role : 0));
  for (const std::uint32_t bit : code.encoder.information_bits) roles[bit] |= counted_role;
  for (const std::uint32_t bit : code.punctured) roles[bit] &= counted_role;
  roles.resize(padded_length(code));
  return roles;
}

}  // namespace clrecur::ldpc
