#include "series/outliers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace clrecur::series {
namespace {

constexpr std::size_t judged_values = 512;

// The farthest sample of a channel, if outliers rule it.
std::optional<double> ruling_outlier(std::span<const double> values, std::size_t stride) {
  std::vector<double> some;
  const std::size_t step = (values.size() / stride / judged_values | 1) * stride;
  for (std::size_t place = 0; place < values.size(); place += step) {
    if (!std::isnan(values[place])) some.push_back(values[place]);
  }
  if (some.size() < 100) return std::nullopt;
  std::ranges::sort(some);
  const double middle = some[some.size() / 2];
  const double width = some[some.size() - 1 - some.size() / 50] - some[some.size() / 50];
  if (width == 0) return std::nullopt;

  double squares = 0;
  double count = 0;
  double farthest = middle;
  for (std::size_t place = 0; place < values.size(); place += stride) {
    const double away = (values[place] - middle) / width;
    if (std::isnan(away)) continue;
    squares += away * away;
    ++count;
    if (std::abs(values[place] - middle) > std::abs(farthest - middle)) farthest = values[place];
  }
  const bool rules = squares > 4 * count && std::abs(farthest - middle) > 100 * width;
  return rules ? std::optional(farthest) : std::nullopt;
}

}  // namespace

std::optional<Caution> outlier_caution(const Series& series) {
  if (series.device_samples()) return std::nullopt;
  for (std::size_t channel = 0; channel < series.channels() && series.length() > 0; ++channel) {
    if (const std::optional<double> value =
            ruling_outlier(series.values().subspan(channel), series.channels())) {
      return Caution{
          "outliers",
          fmt::format("a few samples as far out as {:.7g} decide the scale of the series, and with it this "
                      "result: if they are no measurements, make them missing samples",
                      *value)};
    }
  }
  return std::nullopt;
}

}  // namespace clrecur::series
