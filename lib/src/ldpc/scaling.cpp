#include "ldpc/scaling.hpp"

#include <numeric>

#include "ldpc/host_decoder.hpp"

namespace clrecur::ldpc {
namespace {

// Receivers mark known and erased bits with one huge or tiny value, far from the others.
template <class Iterator>
void drop_marks(Iterator first, Iterator end) {
  const auto is_used = [](std::uint32_t count) { return count > 0; };
  const Iterator outer = std::find_if(first, end, is_used);
  if (outer == end) return;
  if (const Iterator next = std::find_if(outer + 1, end, is_used); next != end && next - outer > 10)
    *outer = 0;
}

int exponent_at(const Octaves& octaves, double share) {
  double left = share * std::accumulate(octaves.counts.begin(), octaves.counts.end(), 0.0);
  for (int octave = 0; octave < Octaves::size && left > 0; ++octave) {
    if ((left -= octaves.counts[octave]) <= 0) return octave - Octaves::size / 2;
  }
  return 0;
}

// Of the mean LLR at which a code of this rate begins to work: some 2 dB above the capacity of BPSK, as a
// fit.
int working_exponent(double rate) {
  return static_cast<int>(std::ceil(std::log2(4.5 * std::pow(-std::log(1 - std::min(rate, 0.95)), 1.1))));
}

}  // namespace

Scale choose_scale(Octaves octaves, const DecodeSpec& spec, double rate) {
  const Quantiser quantiser(spec);
  if (spec.message_bits) return {0, quantiser.limit};
  drop_marks(octaves.counts.rbegin(), octaves.counts.rend());
  drop_marks(octaves.counts.begin(), octaves.counts.end());
  // Min-sum has no scale of its own. Sum-product has, and keeps it unless no channel gives such LLRs.
  const bool has_scale = spec.decoder == Decoder::sum_product;
  const int median = exponent_at(octaves, 0.5);
  const int exponent = !has_scale ? median : median >= 5 || median < -8 ? median - working_exponent(rate) : 0;
  // An outlier misleads its neighbours before they can overrule it. Even one check must be able to.
  const double nats =
      std::clamp(std::ldexp(4, exponent_at(octaves, 0.95) - exponent), has_scale ? 16.0 : 0.0, 75.0);
  return {exponent, std::min(static_cast<float>(nats) * quantiser.units_per_nat,
                             0.9F * largest_message * Correction(spec).factor)};
}

}  // namespace clrecur::ldpc
