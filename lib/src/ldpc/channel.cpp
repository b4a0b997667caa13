#include "ldpc/channel.hpp"

#include <fmt/core.h>

#include <bit>

namespace clrecur::ldpc {

Channel::Channel(const CodeData& code, const SweepSpec& spec, double level)
    : point{.ebn0_db = base::not_a_number,
            .esn0_db = base::not_a_number,
            .probability = base::not_a_number,
            .axis = spec.axis()} {
  if (point.axis == Axis::probability) {
    key = std::bit_cast<std::int32_t>(static_cast<float>(level));
    point.probability = level;
    const double chance = static_cast<float>(level);
    threshold = static_cast<std::uint32_t>(std::min(std::round(chance * 0x1p32), 0x1p32 - 1));
    signal = spec.channel == ChannelKind::bec
                 ? known_llr
                 : static_cast<float>(std::log(1 / chance - 1) * llr_units_per_nat);
    return;
  }
  const double rate = base::ratio(code.encoder.information_bits.size(), code.sent.size());
  const std::size_t bits = symbol_bits(spec.modulation);
  const double per_symbol_db = 10 * std::log10(rate * static_cast<double>(bits));
  key = static_cast<std::int32_t>(
      std::lround((point.axis == Axis::ebn0_db ? level : level - per_symbol_db) * 1e6));
  point.ebn0_db = key / 1e6;
  point.esn0_db =
      std::round((point.axis == Axis::esn0_db ? level : point.ebn0_db + per_symbol_db) * 1e6) / 1e6;
  const double mean = 4 * rate * std::pow(10.0, point.ebn0_db / 10);
  if (is_plain_link(code, spec)) {
    signal = static_cast<float>(mean * units_per_nat(spec.decoding));
    noise = static_cast<float>(std::sqrt(2 * mean) * units_per_nat(spec.decoding));
    return;
  }
  // Levels are odd numbers, and the fading is a radius of Box and Muller's, whose mean square is 2.
  const double energy = (bits == 1 ? 1 : 2 * (std::ldexp(1, static_cast<int>(bits)) - 1) / 3) *
                        (spec.channel == ChannelKind::rayleigh ? 2 : 1);
  signal = static_cast<float>(std::sqrt(mean / 2 * static_cast<double>(bits) / energy));
}

std::string Channel::name() const {
  return fmt::format("{}{}", point.level(), point.axis == Axis::probability ? "" : " dB");
}

}  // namespace clrecur::ldpc
