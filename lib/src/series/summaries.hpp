#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "base/arithmetic.hpp"
#include "clrecur/series.hpp"
#include "runtime/stream.hpp"
#include "series/statistics.hpp"

// Summaries of samples, computed where the samples are. Host and device give equal bits.
namespace clrecur::series {

/// Consecutive samples of one channel.
struct Stretch {
  const Series* series = nullptr;
  std::size_t channel = 0;
  std::size_t first = 0;
  std::size_t length = 0;
};

/// Each channel at full length.
std::vector<Stretch> channels_of(const Series& series);

/// Of the samples that are not missing.
struct Summary {
  ValueRange range{.whole_numbers = false};
  std::size_t count = 0;
  double mean = 0;
  double deviation = 0;  ///< of the population

  /// With n - 1 in place of n.
  [[nodiscard]] double sample_deviation() const {
    return count > 1 ? deviation * std::sqrt(base::ratio(count, count - 1)) : 0;
  }
};

/// How much of a Summary is wanted. Samples with an infinity among them have no moments.
enum class Depth { range, moments };

/// A summary of each `pooled` consecutive stretches.
std::vector<Summary> summarise(runtime::Stream& stream, std::span<const Stretch> stretches, Depth depth,
                               std::size_t pooled = 1);

/// Of the samples that are not missing, none of which may be infinite.
struct Total {
  double sum = 0;
  std::size_t count = 0;

  [[nodiscard]] double mean() const { return base::ratio(sum, count); }
};

/// The plain sum of each stretch.
std::vector<Total> add_up(runtime::Stream& stream, std::span<const Stretch> stretches);

/// Throws as check_finite does if `summary`, of some of the series' samples, shows an infinity.
void refuse_infinity(runtime::Stream& stream, const Series& series, const Summary& summary,
                     const Message& name);

/// A view of the float64 samples at the start of a buffer.
Series series_in(const runtime::Buffer& buffer, std::size_t length, std::size_t channels);

}  // namespace clrecur::series
