#include "ldpc/symbols.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "random/draws.hpp"

namespace clrecur::ldpc {
namespace {

constexpr auto half_units = static_cast<float>(llr_units_per_nat / 2);

float level_of(std::size_t label, std::size_t axis_bits) {
  int level = 0;
  for (std::size_t i = axis_bits; i-- > 0;)
    level = ((label >> i & 1) != 0 ? -1 : 1) * ((1 << (axis_bits - 1 - i)) - level);
  return static_cast<float>(level);
}

}  // namespace

float demap(float received, float gain, std::size_t axis_bits, std::size_t bit, Demapper demapper) {
  const std::size_t labels = std::size_t{1} << axis_bits;
  std::array<float, 16> costs{};
  std::array<float, 2> least{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};
  for (std::size_t label = 0; label < labels; ++label) {
    const float distance = std::fma(-gain, level_of(label, axis_bits), received);
    costs[label] = distance * distance * half_units;
    least[label >> bit & 1] = std::min(least[label >> bit & 1], costs[label]);
  }
  if (demapper == Demapper::max_log || axis_bits == 1) return least[1] - least[0];
  std::array<float, 2> sums{};
  for (std::size_t label = 0; label < labels; ++label)
    sums[label >> bit & 1] +=
        odds_of(static_cast<Llr>(std::min(costs[label] - least[label >> bit & 1], 0x1p21F)));
  return least[1] - least[0] + static_cast<float>(log_ratio(sums[0], sums[1]));
}

Modem::Modem(const CodeData& code, const SweepSpec& sweep)
    : spec(sweep),
      axes(spec.modulation == Modulation::bpsk ? 1 : 2),
      axis_bits(symbol_bits(spec.modulation) / axes),
      order(code.sent) {
  const std::size_t rows = spec.interleave ? axes * axis_bits : 1;
  if (order.size() % rows != 0) {
    throw OptionError(
        mention("interleave") +
        fmt::format(" needs whole symbols of {} bits, but {} bits are sent", rows, order.size()));
  }
  for (std::size_t place = 0; place < order.size(); ++place)
    order[place] = code.sent[place % rows * (order.size() / rows) + place / rows];
  places = places_of(order, code.matrix.columns);
}

Symbols Modem::symbols(const Channel& channel) const {
  return {spec.seed,
          channel.noise_stream(0),
          channel.fading_stream(0),
          base::uint32(order.size()),
          base::uint32(spec.fading_block == 0 ? max_sent : std::min(spec.fading_block, max_sent)),
          channel.threshold,
          half_units,
          static_cast<float>(units_per_nat(spec.decoding) / llr_units_per_nat)};
}

void Modem::receive(const Channel& channel, std::uint64_t frame, std::span<const std::uint8_t> codeword,
                    std::span<float> llrs) const {
  const Symbols own = symbols(channel);
  std::fill(llrs.begin(), llrs.end(), 0);
  for (std::size_t first = 0, symbol = 0; first < order.size(); first += axes * axis_bits, ++symbol) {
    const random::Block words = random::random_block(own.seed, own.noise_stream + symbol, frame);
    if (spec.axis() == Axis::probability) {
      const float factor = words[0] >= own.threshold ? 1.0F : spec.channel == ChannelKind::bsc ? -1.0F : 0.0F;
      llrs[order[first]] += level_of(codeword[order[first]], 1) * channel.signal * factor;
      continue;
    }
    float gain = channel.signal;
    if (spec.channel == ChannelKind::rayleigh)
      gain *= random::box_muller_radius(
          random::random_block(own.seed, own.fading_stream + symbol / own.fading_block, frame)[0]);
    const std::size_t count = std::min(axes * axis_bits, order.size() - first);
    std::array<std::size_t, 2> labels{};
    for (std::size_t i = 0; i < count; ++i)
      labels[i % axes] |= std::size_t{codeword[order[first + i]]} << i / axes;
    const std::array<float, 2> noise = random::box_muller(words[0], words[1]);
    for (std::size_t i = 0; i < count; ++i) {
      const float received = std::fma(gain, level_of(labels[i % axes], axis_bits), noise[i % axes]);
      llrs[order[first + i]] += demap(received, gain, axis_bits, i / axes, spec.demapper);
    }
  }
  for (float& llr : llrs) llr *= own.to_steps;
}

}  // namespace clrecur::ldpc
