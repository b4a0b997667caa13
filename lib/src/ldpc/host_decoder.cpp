#include "ldpc/host_decoder.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "ldpc/layers.hpp"

namespace clrecur::ldpc {
namespace {

/// In proportion to the chances that an odd or an even number of some signs are wrong. Unlike a product of
/// tanh, these lose nothing to cancellation.
struct Chances {
  float odd = 0;
  float even = 1;

  /// With the sign of the edge `index` too. `even` may double each time, and so is scaled back now and then.
  [[nodiscard]] Chances with(float odds, std::size_t index) const {
    const Chances more{std::fma(odds, even, odd), std::fma(odds, odd, even)};
    if (index % 32 != 31) return more;
    const auto scale =
        std::bit_cast<float>(2 * float_one - (std::bit_cast<std::uint32_t>(more.even) & exponent_bits));
    return {more.odd * scale, more.even * scale};
  }
};

void sum_product_magnitudes(std::span<const Llr> inputs, std::span<Llr> magnitudes) {
  std::array<float, max_weight> odds;
  std::array<float, max_weight> odd_before;
  std::array<float, max_weight> even_before;
  Chances before;
  for (std::size_t edge = 0; edge < inputs.size(); ++edge) {
    odds[edge] = odds_of(inputs[edge]);
    odd_before[edge] = before.odd;
    even_before[edge] = before.even;
    before = before.with(odds[edge], edge);
  }
  Chances after;
  for (std::size_t edge = inputs.size(); edge-- > 0;) {
    const float odd = std::fma(odd_before[edge], after.even, even_before[edge] * after.odd);
    const float even = std::fma(odd_before[edge], after.odd, even_before[edge] * after.even);
    magnitudes[edge] = log_ratio(even, odd);
    after = after.with(odds[edge], edge);
  }
}

void min_sum_magnitudes(std::span<const Llr> inputs, std::span<Llr> magnitudes, Correction correction) {
  Llr least = correction.cap;
  Llr second = least;
  for (const Llr input : inputs) {
    second = std::min(second, std::max(least, std::abs(input)));
    least = std::min(least, std::abs(input));
  }
  for (std::size_t edge = 0; edge < inputs.size(); ++edge) {
    const auto others = static_cast<float>(std::abs(inputs[edge]) == least ? second : least);
    magnitudes[edge] = std::max(static_cast<Llr>(std::fma(others, correction.factor, correction.addend)), 0);
  }
}

}  // namespace

Correction::Correction(const DecodeSpec& spec, int exponent) {
  if (spec.decoder == Decoder::normalized_min_sum) factor = static_cast<float>(spec.factor);
  if (spec.decoder == Decoder::offset_min_sum)
    addend -= static_cast<float>(
        std::min<double>(std::ldexp(spec.offset * units_per_nat(spec), -exponent), known_llr));
  if (spec.message_bits) cap = static_cast<Llr>(Quantiser(spec).limit);
}

HostDecoder::HostDecoder(const CodeData& code, const DecodeSpec& spec)
    : matrix_(code.matrix), spec_(spec), order_(order_by(check_layers(matrix_, spec.schedule).of_check)) {}

bool HostDecoder::meets_checks(std::span<const Llr> totals) const {
  for (std::size_t check = 0; check < matrix_.rows(); ++check) {
    bool odd = false;
    for (const std::uint32_t bit : matrix_.row(check)) {
      if (totals[bit] == 0) return false;
      odd = odd != (totals[bit] < 0);
    }
    if (odd) return false;
  }
  return true;
}

void HostDecoder::iterate(std::span<Llr> totals, const Correction& correction) {
  // With flooding, checks see the totals of the last iteration; in layers, the newest.
  const std::vector<Llr> last(totals.begin(), totals.end());
  const std::span<const Llr> seen = spec_.schedule == Schedule::flooding ? std::span(last) : totals;
  std::array<Llr, max_weight> inputs{};
  std::array<Llr, max_weight> magnitudes{};
  for (const std::uint32_t check : order_) {
    const std::span<const std::uint32_t> bits = matrix_.row(check);
    const std::span<Llr> messages = std::span(messages_).subspan(matrix_.starts[check], bits.size());
    Llr signs = 0;
    for (std::size_t edge = 0; edge < bits.size(); ++edge) {
      inputs[edge] = seen[bits[edge]] - messages[edge];
      signs ^= inputs[edge];
    }
    if (spec_.decoder == Decoder::sum_product) {
      sum_product_magnitudes({inputs.data(), bits.size()}, magnitudes);
    } else {
      min_sum_magnitudes({inputs.data(), bits.size()}, magnitudes, correction);
    }
    for (std::size_t edge = 0; edge < bits.size(); ++edge) {
      const Llr message = (signs ^ inputs[edge]) < 0 ? -magnitudes[edge] : magnitudes[edge];
      totals[bits[edge]] += message - messages[edge];
      messages[edge] = message;
    }
  }
}

Outcome HostDecoder::decode(std::span<Llr> totals, int exponent) {
  const Correction correction(spec_, exponent);
  messages_.assign(matrix_.ones.size(), 0);
  std::uint16_t iterations = 0;
  for (; iterations < spec_.iterations && !(spec_.early_stop && meets_checks(totals)); ++iterations) {
    iterate(totals, correction);
  }
  return {.iterations = iterations, .converged = meets_checks(totals)};
}

}  // namespace clrecur::ldpc
