#include "recurrence/transform.hpp"

#include <fmt/core.h>

#include <cmath>

#include "clrecur/error.hpp"
#include "recurrence/statistics.hpp"

namespace clrecur::recurrence {
namespace {

// A constant channel becomes zeros.
void normalise(std::vector<double>& values, std::size_t channels, Normalize kind) {
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const Channels own{values, channels, channel};
    const Moments moments = kind == Normalize::zscore ? moments_of({&own, 1}) : Moments{};
    const ValueRange range = kind == Normalize::minmax ? range_of(own) : ValueRange{};
    // Halving is exact, and keeps the differences finite.
    const double origin = (kind == Normalize::zscore ? moments.mean : range.least) / 2;
    const double unit = kind == Normalize::zscore ? moments.deviation / 2 : range.half_width();
    for (std::size_t index = channel; index < values.size(); index += channels) {
      values[index] = (values[index] / 2 - origin) / (unit > 0 ? unit : 1);
    }
  }
}

// The Lehmer code of the values' order; of equal values, the earlier is the smaller.
double pattern_number(const double* first, std::size_t dim, std::size_t stride) {
  double number = 0;
  for (std::size_t lag = 0; lag < dim; ++lag) {
    if (std::isnan(first[lag * stride])) return base::not_a_number;
    number *= static_cast<double>(dim - lag);
    for (std::size_t later = lag + 1; later < dim; ++later)
      number += first[later * stride] < first[lag * stride] ? 1 : 0;
  }
  return number;
}

}  // namespace

double rounded_to_float32(double value) {
  constexpr double rounds_to_infinity = 0x1.ffffffp127;
  return std::abs(value) >= rounds_to_infinity ? value * base::infinity : static_cast<float>(value);
}

bool needs_transform(const RqaSpec& spec, Rounding rounding) {
  return spec.normalize != Normalize::none || rounding != Rounding::none ||
         spec.match == Match::order_pattern;
}

std::vector<double> transformed(std::span<const double> values, std::size_t channels, const RqaSpec& spec,
                                Rounding rounding, std::string_view name) {
  std::vector<double> result(values.begin(), values.end());
  if (spec.normalize != Normalize::none) normalise(result, channels, spec.normalize);
  if (rounding != Rounding::none) {
    for (double& value : result) {
      const double rounded = rounded_to_float32(value);
      if (std::isinf(rounded))
        throw InputError(fmt::format("{} holds {}, which float32 cannot hold", name, value));
      value = rounded;
    }
  }
  if (spec.match == Match::order_pattern) {
    const std::size_t stride = spec.delay * channels;
    for (std::size_t index = 0; index < result.size(); ++index) {
      const bool whole = (spec.dim - 1) * stride < result.size() - index;
      result[index] = whole ? pattern_number(&result[index], spec.dim, stride) : 0;
    }
  }
  return result;
}

}  // namespace clrecur::recurrence
