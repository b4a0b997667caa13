#include "series/transform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::series {
namespace {

void normalise(runtime::Stream& stream, std::vector<double>& values, std::size_t channels,
               const RqaSpec& spec) {
  const Series series(values, channels);
  const Depth depth = spec.normalize == Normalize::zscore ? Depth::moments : Depth::range;
  const std::vector<Scaling> scalings = scalings_of(summarise(stream, channels_of(series), depth), spec);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const auto [origin, unit] = scalings[channel];
    for (std::size_t index = channel; index < values.size(); index += channels) {
      values[index] = (values[index] / 2 - origin) / unit;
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

std::vector<Scaling> scalings_of(std::span<const Summary> channels, const RqaSpec& spec) {
  ValueRange common;
  for (const Summary& summary : channels) common.include(summary.range);
  std::vector<Scaling> scalings;
  for (const Summary& summary : channels) {
    const ValueRange& range = spec.common_range ? common : summary.range;
    const double deviation = spec.sample_deviation ? summary.sample_deviation() : summary.deviation;
    // Halving is exact, and keeps the differences finite.
    const double origin = (spec.normalize == Normalize::zscore ? summary.mean : range.least) / 2;
    const double unit = spec.normalize == Normalize::zscore ? deviation / 2 : range.half_width();
    scalings.push_back({origin, unit > 0 ? unit : 1});
  }
  return scalings;
}

std::vector<double> transformed(runtime::Stream& stream, const Piece& piece, Rounding rounding) {
  const RqaSpec& spec = *piece.spec;
  const std::size_t channels = piece.series->channels();
  std::vector<double> storage;
  const std::span<const double> values = stream.host_values(*piece.series, storage);
  std::vector<double> result(values.begin(), values.end());
  if (spec.normalize != Normalize::none) normalise(stream, result, channels, spec);
  if (rounding != Rounding::none) {
    for (double& value : result) {
      const double rounded = rounded_to_float32(value);
      if (std::isinf(rounded))
        throw InputError(fmt::format("{} holds {}, which float32 cannot hold", piece.name, value));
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

std::vector<double> joined_on_host(runtime::Stream& stream, std::span<const Piece> pieces,
                                   std::size_t channels, Rounding rounding) {
  std::vector<double> joined(pieces.back().end_sample() * channels);
  for (const Piece& piece : pieces) {
    const std::vector<double> values = transformed(stream, piece, rounding);
    const std::size_t own = piece.series->channels();
    for (std::size_t sample = 0; sample < piece.series->length(); ++sample) {
      std::copy_n(&values[sample * own], own,
                  &joined[(piece.first_sample + sample) * channels + piece.first_channel]);
    }
  }
  return joined;
}

}  // namespace clrecur::series
