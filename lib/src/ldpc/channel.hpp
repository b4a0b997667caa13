#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "base/arithmetic.hpp"
#include "ldpc/code.hpp"
#include "ldpc/host_decoder.hpp"

namespace clrecur::ldpc {

inline std::size_t symbol_bits(Modulation modulation) {
  return std::max<std::size_t>(2 * static_cast<std::size_t>(modulation), 1);
}

inline const std::vector<double>& levels_of(const SweepSpec& spec) {
  return spec.axis() == Axis::ebn0_db   ? spec.ebn0_db
         : spec.axis() == Axis::esn0_db ? spec.esn0_db
                                        : spec.probability;
}

/// Whether each bit is a symbol of BPSK, and is sent once through Gaussian noise. That has kernels of its
/// own.
inline bool is_plain_link(const CodeData& code, const SweepSpec& spec) {
  return spec.channel == ChannelKind::awgn && spec.modulation == Modulation::bpsk && !code.has_repeats();
}

/// The channel at one point, and the Philox streams that belong to it.
struct Channel {
  /// A point is known by its Eb/N0 in millionths of a decibel, so that 0.1 + 0.2 is the point 0.3, or else by
  /// the bits of its probability.
  std::int32_t key = 0;
  /// With its place on each axis.
  Point point;
  /// On a plain link, the mean and the deviation of an LLR, in the decoder's units. Otherwise `signal` is the
  /// least level of an axis in deviations of the noise, or the LLR of a binary channel.
  float signal = 0;
  float noise = 0;
  /// On a binary channel, a word below this flips or erases its bit.
  std::uint32_t threshold = 0;

  /// `level` is on the spec's axis.
  Channel(const CodeData& code, const SweepSpec& spec, double level);

  /// Such as "2.25 dB", for progress.
  [[nodiscard]] std::string name() const;

  /// Block f of this stream is the noise in frame f on a symbol, or on a plain link on a quad of bits.
  [[nodiscard]] std::uint64_t noise_stream(std::size_t index) const {
    return std::uint64_t{static_cast<std::uint32_t>(key)} << 32 | index;
  }
  /// The same for the fading of a block of symbols.
  [[nodiscard]] std::uint64_t fading_stream(std::size_t block) const {
    return noise_stream(block) | 1U << 30;
  }
  /// Bit f of this stream is the information bit `index` of frame f.
  [[nodiscard]] std::uint64_t source_stream(std::size_t index) const {
    return noise_stream(index) | 1U << 31;
  }

  /// On a plain link.
  [[nodiscard]] float receive(bool one, float normal) const {
    return std::fma(normal, noise, one ? -signal : signal);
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
