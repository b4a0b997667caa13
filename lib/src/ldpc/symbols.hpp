#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ldpc/channel.hpp"

namespace clrecur::ldpc {

/// What cl/ldpc/symbols.cl needs besides the link, at one point.
struct Symbols {
  std::uint64_t seed;
  std::uint64_t noise_stream;
  std::uint64_t fading_stream;
  std::uint32_t places;
  std::uint32_t fading_block;
  std::uint32_t threshold;
  float half_units;
  float to_steps;
  std::uint32_t padding = 0;
};

/// Any link but the plain one: how bits become symbols, and the twin of cl/ldpc/symbols.cl.
struct Modem {
  /// Throws OptionError if the bits do not fill the interleaver.
  Modem(const CodeData& code, const SweepSpec& sweep);

  [[nodiscard]] Symbols symbols(const Channel& channel) const;

  /// The LLR of each bit of a frame, in the decoder's units.
  void receive(const Channel& channel, std::uint64_t frame, std::span<const std::uint8_t> codeword,
               std::span<float> llrs) const;

  const SweepSpec& spec;
  std::size_t axes;
  std::size_t axis_bits;
  /// The bit at each place of the transmission, and the reverse.
  std::vector<std::uint32_t> order;
  Matrix places;
};

/// The LLR of one bit of an axis' label, in units of 2^-14 bits. Values count in deviations of the noise.
float demap(float received, float gain, std::size_t axis_bits, std::size_t bit, Demapper demapper);

}  // namespace clrecur::ldpc
