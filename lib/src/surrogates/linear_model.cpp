#include "surrogates/linear_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "clrecur/error.hpp"
#include "primitives/host_fft.hpp"
#include "random/draws.hpp"
#include "surrogates/hidden_values.hpp"
#include "surrogates/lattice.hpp"
#include "surrogates/warp.hpp"

namespace clrecur::surrogate {
namespace {

using Samples = std::vector<double>;

// The autoregression of rounded samples would hold the rounding's noise, and rounding it would add that
// again. So the noise's power is taken out of the spectrum.
void remove_white_noise(Samples& samples, double variance) {
  constexpr double least_share = 0.01;
  const std::size_t length = samples.size();
  const Samples power = power_of(best_lattice(samples), 2 * length);
  // Gaps are bridged by straight lines, and a mirror image spares the transform a jump between the ends.
  Samples both(2 * length);
  for (std::size_t next = 0, done = 0; next < length; ++next) {
    if (std::isnan(samples[next]) && next + 1 < length) continue;
    const double from = done == 0 ? samples[next] : samples[done - 1];
    const double to = std::isnan(samples[next]) ? from : samples[next];
    for (const std::size_t first = done; done <= next; ++done)
      both[done] = both[2 * length - 1 - done] =
          std::lerp(from, to, base::ratio(done + 1 - first, next + 1 - first));
  }
  primitives::HostFft fft(2 * length);
  std::vector<primitives::Complex> spectrum(length + 1);
  fft.real_forward(both, spectrum);
  for (std::size_t bin = 0; bin <= length; ++bin)
    spectrum[bin] *= std::sqrt(std::max(1 - variance / power[bin], least_share));
  fft.real_inverse(spectrum, both);
  for (std::size_t i = 0; i < length; ++i) samples[i] = std::isnan(samples[i]) ? samples[i] : both[i];
}

// A slow process hides some of its variance in the mean of a short series, and so would seem to forget too
// fast. This gives it back as an offset, keeps the mean square at 1, and returns by how much that shrinks.
double restore_mean(Samples& samples) {
  constexpr double largest_share = 0.7;
  double share = 1 / static_cast<double>(samples.size());
  for (const double reflection : best_lattice(samples).reflections)
    share *= (1 + reflection) / (1 - reflection);
  share = std::min(share, largest_share);
  for (double& value : samples) value = value * std::sqrt(1 - share) + std::sqrt(share);
  return 1 / std::sqrt(1 - share);
}

// Applies the warp that suits the samples, and returns its inverse. `noise` gets the summed variances of
// their rounding to `step`.
std::function<double(double)> straighten(Samples& samples, double step, double& noise) {
  Samples spread(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i)
    spread[i] = samples[i] + step * (random::uniform_float(random::random_word(0, 0, i)) - 0.5);
  standardise(spread);
  const std::optional<Warp> warp = fit_warp(spread);
  for (double& value : samples) {
    if (std::isnan(value)) continue;
    const Warp::Point point = warp ? warp->at(value) : Warp::Point{value, 1};
    value = point.value;
    noise += std::pow(step * point.slope, 2) / 12;
  }
  return [warp](double value) { return warp ? warp->inverse(value) : value; };
}

// Equal values at either end may come from a limit instead.
bool is_rounded(const Samples& sorted) {
  constexpr std::ptrdiff_t enough_to_tell = 8;
  const auto first = std::ranges::upper_bound(sorted, sorted.front());
  const auto end = std::ranges::lower_bound(sorted, sorted.back());
  if (end - first < enough_to_tell) return std::ranges::adjacent_find(sorted) != sorted.end();
  return std::adjacent_find(first, end) != end;
}

// Turns the samples of a channel into those of the autoregression, and adds its way back to the model.
void add_channel(LinearModel& model, Samples& samples, const series::Summary& summary,
                 const std::function<void()>& between) {
  const Samples sorted = sorted_present(samples);
  if (sorted.empty() || sorted.front() == sorted.back()) {
    model.outputs.push_back({});
    model.values.resize(model.values.size() + LinearModel::cells + 2, sorted.empty() ? 0 : sorted.front());
    std::ranges::fill(samples, 0);
    return;
  }
  const double step = is_rounded(sorted) ? series::usual_gap(sorted) : 0;
  // A least or greatest value that many samples share is a limit of the instrument, or of the quantity.
  const auto limits_held_by = [&](std::size_t one_in) {
    const std::size_t many = std::min(std::max<std::size_t>(sorted.size() / one_in, 2), sorted.size() - 1);
    return std::pair(sorted[many] == sorted.front(), sorted[sorted.size() - 1 - many] == sorted.back());
  };
  const auto [has_floor, has_ceiling] = limits_held_by(100);
  const double farthest = 1e6 * summary.deviation;
  const double least = sorted.front() - (has_floor ? 0 : farthest);
  const double greatest = sorted.back() + (has_ceiling ? 0 : farthest);
  if (!std::isfinite(greatest - least))
    throw InputError("surrogates of the series could overflow float64: rescale it");

  const auto scaled = [&](double value) {
    return value / summary.deviation - summary.mean / summary.deviation;
  };
  std::ranges::transform(samples, samples.begin(), scaled);
  const Recording recording{step / summary.deviation, scaled(least), scaled(greatest)};
  double noise = 0;
  const std::function<double(double)> unwarped = limits_held_by(20) != std::pair(false, false)
                                                     ? restore_hidden_values(samples, recording, between)
                                                     : straighten(samples, recording.step, noise);
  const Moments latent = standardise(samples);
  double deviation = latent.deviation;
  if (noise > 0) {
    remove_white_noise(samples, noise / static_cast<double>(sorted.size()) / (deviation * deviation));
    deviation *= standardise(samples).deviation;
  }
  double reach = 10;
  for (const double value : samples) reach = std::fmax(reach, 3 * std::abs(value));
  deviation *= restore_mean(samples);

  const double origin = has_floor ? least : has_ceiling ? greatest : sorted[sorted.size() / 2];
  model.outputs.push_back({LinearModel::cells / (2 * reach), origin, step});
  for (std::size_t edge = 0; edge <= LinearModel::cells + 1; ++edge) {
    const double place = 2 * base::ratio(std::min(edge, LinearModel::cells), LinearModel::cells) - 1;
    const double warped = latent.mean + deviation * reach * place;
    const double value = std::clamp(summary.mean + summary.deviation * unwarped(warped), least, greatest);
    model.values.push_back(step > 0 ? (value - origin) / step : value);
  }
}

// Quantiles at equal steps, between which a uniform draw has mean 0 and variance 1.
Samples innovations_of(Samples residuals, std::size_t quantiles) {
  constexpr std::size_t fewest_residuals = 8;
  residuals = sorted_present(std::move(residuals));
  if (residuals.size() < fewest_residuals || residuals.front() == residuals.back()) residuals = {-1, 1};
  Samples table(quantiles);
  for (std::size_t k = 0; k < quantiles; ++k) {
    const double place = base::ratio(k * (residuals.size() - 1), quantiles - 1);
    const auto below = std::min(static_cast<std::size_t>(place), residuals.size() - 2);
    table[k] = std::lerp(residuals[below], residuals[below + 1], place - static_cast<double>(below));
  }
  const auto mean_over_cells = [&](auto of_ends) {
    return std::inner_product(table.begin() + 1, table.end(), table.begin(), 0.0, std::plus(), of_ends) /
           static_cast<double>(quantiles - 1);
  };
  const double mean = mean_over_cells(std::plus()) / 2;
  for (double& value : table) value -= mean;
  const double variance = mean_over_cells([](double a, double b) { return (a * a + a * b + b * b) / 3; });
  for (double& value : table) value /= std::sqrt(variance);
  return table;
}

}  // namespace

LinearModel::LinearModel(runtime::Stream& stream, const Original& original) {
  const std::size_t channels = original.channels;
  const auto channel_of = [&](std::span<const double> interleaved, std::size_t channel) {
    Samples own(original.length);
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = interleaved[i * channels + channel];
    return own;
  };
  const auto between = [&] { stream.progress("surrogates", 0); };
  Samples storage;
  const std::span<const double> given = stream.host_values(original.series, storage);
  Samples latent(given.size());
  for (std::size_t channel = 0; channel < channels; ++channel) {
    between();
    Samples own = channel_of(given, channel);
    add_channel(*this, own, original.summaries[channel], between);
    for (std::size_t i = 0; i < own.size(); ++i) latent[i * channels + channel] = own[i];
  }

  const Lattice lattice = best_lattice(latent, channels, between);
  stages = lattice.stages;
  quantiles = original.length;
  for (const double sine : lattice.reflections) rotations.push_back({sine, std::sqrt(1 - sine * sine)});
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const Samples table = innovations_of(channel_of(lattice.residuals, channel), quantiles);
    innovations.insert(innovations.end(), table.begin(), table.end());
  }
}

}  // namespace clrecur::surrogate
