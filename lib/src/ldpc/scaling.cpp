#include "ldpc/scaling.hpp"

#include <numeric>
#include <utility>
#include <vector>

#include "ldpc/host_decoder.hpp"

namespace clrecur::ldpc {
namespace {

// Octaves with no wide gap between them.
struct Cluster {
  int first = 0;
  int last = 0;
  std::size_t used = 0;
  std::size_t values = 0;
};

std::vector<Cluster> clusters_of(const Octaves& octaves) {
  constexpr int widest_gap = 5;
  std::vector<Cluster> clusters;
  for (int octave = 0; octave < Octaves::size; ++octave) {
    if (octaves.counts[octave] == 0) continue;
    if (clusters.empty() || octave > clusters.back().last + widest_gap) clusters.push_back({octave});
    Cluster& own = clusters.back();
    own = {own.first, octave, own.used + 1, own.values + octaves.counts[octave]};
  }
  return clusters;
}

int exponent_at(const Octaves& octaves, const Cluster& cluster, double share) {
  double left = share * static_cast<double>(cluster.values);
  int octave = cluster.first;
  while (octave < cluster.last && (left -= octaves.counts[octave]) > 0) ++octave;
  return octave - Octaves::size / 2;
}

// The exponents that describe a frame's own values, as against the huge and tiny ones with which receivers
// mark known and erased bits.
struct Extent {
  int median = 0;
  int high = 0;  // the 95th percentile
};

// The likelier reading, and another. They differ only for hard decisions, which cannot be told from marks.
std::pair<Extent, Extent> extents_of(const Octaves& octaves, std::size_t values) {
  const std::vector<Cluster> clusters = clusters_of(octaves);
  if (clusters.empty()) return {};
  const auto extent = [&](const Cluster& cluster) {
    return Extent{exponent_at(octaves, cluster, 0.5), exponent_at(octaves, cluster, 0.95)};
  };
  const auto is_large = [&](const Cluster& cluster) { return 20 * cluster.values >= values; };
  const auto is_soft = [&](const Cluster& cluster) { return cluster.used >= 3 && is_large(cluster); };
  if (const auto soft = std::find_if(clusters.rbegin(), clusters.rend(), is_soft); soft != clusters.rend())
    return {extent(*soft), extent(*soft)};
  const auto largest =
      std::max_element(clusters.begin(), clusters.end(),
                       [](const Cluster& a, const Cluster& b) { return a.values < b.values; });
  for (auto other = clusters.begin(); other != clusters.end(); ++other) {
    if (other != largest && is_large(*other)) return {extent(*largest), extent(*other)};
  }
  return {extent(*largest), extent(*largest)};
}

// Of the median magnitude with which a code of this rate works. The mean LLR is a fit to the capacity of
// BPSK, with about 1 dB to spare.
int working_exponent(double rate) {
  const double mean = 3.6 * std::pow(-std::log(1 - std::min(rate, 0.95)), 1.1);
  return static_cast<int>(std::ceil(std::log2(mean * mean + mean) / 2));
}

}  // namespace

Quantiser quantiser_for_receiver(const DecodeSpec& spec) {
  Quantiser quantiser(spec);
  if (!spec.message_bits)
    quantiser.limit =
        std::min(75 * quantiser.units_per_nat, 0.9F * largest_message * Correction(spec).factor);
  return quantiser;
}

Attempts plan_attempts(std::size_t frame, const Octaves& octaves, const DecodeSpec& spec, double rate) {
  if (spec.message_bits) return {{frame, 0, 0x1p60F}};
  const std::size_t values = std::accumulate(octaves.counts.begin(), octaves.counts.end(), std::size_t{0});
  const auto [likely, other] = extents_of(octaves, values);
  const bool is_min_sum = spec.decoder != Decoder::sum_product;
  // Takes 2^unit for the true LLR 1. An outlier is limited, since it would mislead its neighbours before they
  // could overrule it.
  const auto attempt = [&](const Extent& extent, int unit) {
    const int exponent = is_min_sum ? extent.high - 3 : unit;
    return Attempt{frame, exponent, std::ldexp(1.0F, std::clamp(extent.high + 2 - exponent, 4, 7)),
                   exponent - unit};
  };
  const auto unit_of = [&](const Extent& extent) {
    const int unit = extent.median - working_exponent(rate);
    return unit == -1 || (is_min_sum && spec.decoder != Decoder::offset_min_sum) ? 0 : unit;
  };
  // Far from its own, the given scale is the less likely one. An offset is in the given scale, whatever that
  // is.
  const int unit = unit_of(likely);
  const bool is_far = !is_min_sum && (unit > 4 || unit < -10);
  Attempts attempts{attempt(likely, is_far ? unit : 0)};

  const bool has_other = other.median != likely.median;
  Attempt second = attempt(other, is_far && !has_other ? 0 : unit_of(other));
  const int beyond =
      std::clamp(second.exponent + std::ilogb(second.limit) + Octaves::size / 2, 0, Octaves::size);
  const std::size_t outliers =
      std::accumulate(octaves.counts.begin() + beyond, octaves.counts.end(), std::size_t{0});
  second.erases_outliers = outliers > 0 && 100 * outliers <= values ? 1 : 0;
  if (spec.early_stop && (has_other || unit != 0 || second.erases_outliers != 0)) attempts.second = second;
  return attempts;
}

}  // namespace clrecur::ldpc
