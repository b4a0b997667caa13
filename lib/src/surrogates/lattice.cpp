#include "surrogates/lattice.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "primitives/host_fft.hpp"

namespace clrecur::surrogate {
namespace {

constexpr std::size_t most_lags = 128;
// The search for the order ends after this many lags that have not paid.
constexpr std::size_t idle_lags = 32;
// A stage that has fewer pairs of values predicts nothing.
constexpr double fewest_pairs = 8;

class Burg {
 public:
  Burg(std::span<const double> values, std::size_t channels)
      : forward_(values.begin(), values.end()), backward_(forward_), channels_(channels) {}

  /// Returns what the stage gains.
  double add_stage() {
    // The backward error that meets forward error i is kept at i - lag, so that no value has to move.
    const std::size_t lag = reflections_.size() / channels_ + 1;
    double gain = 0;
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const std::size_t first = lag + (channel + channels_ - lag % channels_) % channels_;
      double products = 0;
      double squares = 0;
      double pairs = 0;
      for (std::size_t i = first; i < forward_.size(); i += channels_) {
        const double ahead = forward_[i];
        const double behind = backward_[i - lag];
        if (std::isnan(ahead * behind)) continue;
        products += ahead * behind;
        squares += ahead * ahead + behind * behind;
        ++pairs;
      }
      const double reflection = pairs < fewest_pairs || squares == 0
                                    ? 0
                                    : reflection_of(2 * products / squares, squares / pairs / 2);
      const double scale = 1 / std::sqrt(1 - reflection * reflection);
      for (std::size_t i = first; i < forward_.size(); i += channels_) {
        const double ahead = forward_[i];
        forward_[i] = (ahead - reflection * backward_[i - lag]) * scale;
        backward_[i - lag] = (backward_[i - lag] - reflection * ahead) * scale;
      }
      reflections_.push_back(reflection);
      gain += pairs * std::log(scale);
    }
    if (lag <= forward_.size()) forward_[lag - 1] = base::not_a_number;
    gain_ += gain;
    return gain;
  }

  [[nodiscard]] Lattice lattice() const {
    const std::size_t stages = reflections_.size() / channels_;
    Lattice found{stages, std::vector<double>(reflections_.size()), gain_, forward_};
    for (std::size_t k = 0; k < reflections_.size(); ++k)
      found.reflections[k % channels_ * stages + k / channels_] = reflections_[k];
    return found;
  }

 private:
  // Missing values leave a stage a part of the series, whose `power` is not quite 1. A strong reflection must
  // leave the error that the part shows, not that error's share of the part's power.
  static double reflection_of(double correlation, double power) {
    constexpr double strongest = 1 - 1e-12;
    const double strength = std::abs(correlation);
    const double left = (1 - strength) * power / (strength + (1 - strength) * power);
    return std::copysign(std::min(std::lerp(strength, 1 - left, strength), strongest), correlation);
  }

  std::vector<double> forward_;
  std::vector<double> backward_;
  std::size_t channels_;
  std::vector<double> reflections_;  // by stage, and then by channel
  double gain_ = 0;
};

}  // namespace

Lattice fit_lattice(std::span<const double> values, std::size_t channels, std::size_t stages) {
  Burg burg(values, channels);
  for (std::size_t stage = 0; stage < stages; ++stage) burg.add_stage();
  return burg.lattice();
}

Lattice best_lattice(std::span<const double> values, std::size_t channels,
                     const std::function<void()>& between) {
  const std::size_t length = values.size() / channels;
  const std::size_t most = std::min(std::min(length / 10, most_lags) * channels, length / 2);
  Burg burg(values, channels);
  Lattice best = burg.lattice();
  double surplus = 0;  // over the best
  for (std::size_t stages = 1; stages <= std::min(most, best.stages + idle_lags * channels); ++stages) {
    if (between) between();
    // A coefficient costs more where few samples are left for each.
    surplus +=
        burg.add_stage() - static_cast<double>(channels) * std::pow(base::ratio(length, length - stages), 2);
    if (surplus <= 0) continue;
    best = burg.lattice();
    surplus = 0;
  }
  return best;
}

std::vector<std::vector<double>> error_filters(const Lattice& lattice) {
  std::vector<std::vector<double>> filters{{1}};
  for (const double reflection : lattice.reflections) {
    const double scale = 1 / std::sqrt(1 - reflection * reflection);
    std::vector<double> shorter = filters.back();
    shorter.push_back(0);
    std::vector<double>& filter = filters.emplace_back(shorter.size());
    std::transform(shorter.begin(), shorter.end(), shorter.rbegin(), filter.begin(),
                   [&](double ahead, double behind) { return (ahead - reflection * behind) * scale; });
  }
  return filters;
}

std::vector<double> power_of(const Lattice& lattice, std::size_t length) {
  std::vector<double> filter = error_filters(lattice).back();
  filter.resize(length);
  std::vector<primitives::Complex> response(length / 2 + 1);
  primitives::HostFft(length).real_forward(filter, response);
  std::vector<double> power(response.size());
  std::ranges::transform(response, power.begin(),
                         [](primitives::Complex gain) { return 1 / std::norm(gain); });
  return power;
}

}  // namespace clrecur::surrogate
