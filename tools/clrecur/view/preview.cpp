#include "view/preview.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clrecur::cli::view {
namespace {

constexpr std::size_t most_sampled_vectors = 8192;
constexpr std::size_t most_sampled_values = std::size_t{1} << 21;
constexpr std::size_t preview_pixels = 512;

/// Lays the samples of some vectors `stride` apart, so that an embedding with that delay has just those.
struct Sampler {
  std::size_t stride;
  std::size_t largest_dim;

  [[nodiscard]] Series of(const Series& series, const RqaSpec& spec, std::size_t vectors) const {
    const std::size_t count = std::min(vectors, stride);
    const std::size_t channels = series.channels();
    std::vector<double> values(((largest_dim - 1) * stride + count) * channels,
                               std::numeric_limits<double>::quiet_NaN());
    for (std::size_t place = 0; place < count; ++place) {
      // Even steps would beat with a rhythm of the signal.
      const std::size_t first = place * vectors / count;
      const std::size_t scattered = (place * place * 0x9e3779b97f4a7c15) >> 32;
      const std::size_t vector = first + scattered % ((place + 1) * vectors / count - first);
      for (std::size_t k = 0; k < spec.dim; ++k) {
        std::ranges::copy(series.values().subspan((vector + k * spec.delay) * channels, channels),
                          &values[(k * stride + place) * channels]);
      }
    }
    return Series::owning(std::move(values), channels);
  }

  [[nodiscard]] RqaSpec thinned(RqaSpec spec, std::size_t vectors) const {
    const auto thin = [&](std::optional<std::size_t>& count) {
      if (count && vectors > stride) count = (*count * stride + vectors - 1) / vectors;
    };
    thin(spec.neighbours);
    thin(spec.theiler);
    spec.delay = stride;
    spec.detrend = false;
    spec.deseason.reset();
    return spec;
  }
};

}  // namespace

std::optional<Picture> preview(const Scene& scene) {
  const auto& [input, spec, choices] = scene.plot;
  std::vector specs{spec};
  std::size_t channels = input.series.channels();
  for (const JointSeries& further : input.joint) {
    specs.push_back(further.spec.value_or(spec));
    channels += further.series.channels();
  }
  if (is_precomputed(spec) ||
      std::ranges::any_of(specs, [](const RqaSpec& own) { return own.lags.has_value(); }))
    return std::nullopt;
  const std::size_t dim = std::ranges::max(specs, {}, &RqaSpec::dim).dim;
  const Sampler sampler{
      std::clamp<std::size_t>(most_sampled_values / dim / channels, 2, most_sampled_vectors), dim};

  RqaInput sampled(sampler.of(input.series, spec, scene.rows));
  if (input.cross) sampled.cross = sampler.of(*input.cross, spec, scene.columns);
  for (std::size_t k = 1; k < specs.size(); ++k)
    sampled.joint.push_back(
        {sampler.of(input.joint[k - 1].series, specs[k], scene.rows), sampler.thinned(specs[k], scene.rows)});
  // The host builds no kernels.
  Picture picture =
      RecurrencePlot(Context("host"), sampled, sampler.thinned(spec, scene.columns)).picture(preview_pixels);
  picture.region = {0, scene.rows, 0, scene.columns};
  return picture;
}

}  // namespace clrecur::cli::view
