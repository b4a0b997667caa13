#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clrecur/rqa_spec.hpp"
#include "runtime/stream.hpp"

namespace clrecur::embedding {

/// A channel that varies. Its values are in the series' units.
struct Channel {
  std::size_t index = 0;
  /// The samples that are not missing.
  std::size_t present = 0;
  double least = 0;
  /// The 0.5% quantile.
  double low = 0;
  double median = 0;
  /// The 99.5% quantile.
  double high = 0;
  double greatest = 0;
  double deviation = 0;
  /// The least difference between two values.
  double resolution = 0;
  /// What `normalize` divides by.
  double divisor = 1;
};

/// A series in the form that all methods work on. Each channel is centred on its median, and all are divided
/// by one power of two, which keeps equal distances equal. Constant channels are left out.
struct Samples {
  std::size_t length = 0;
  std::vector<Channel> channels;
  /// What a distance of 1 is in the series' units.
  double unit = 1;
  /// The least difference between two values of the channel where that is least.
  double resolution = 0;
  /// The root of the channels' mean variance.
  double deviation = 0;

  /// Interleaved, NaN where missing. They are multiples of 2^-40 within (-1/2, 1/2), so that distances are
  /// below 1 and no square of a difference is denormal. Empty if they are on the device.
  std::vector<float> values;
  runtime::Buffer device_values;

  [[nodiscard]] bool on_device() const { return device_values.memory != nullptr; }
  [[nodiscard]] std::span<const float> sample(std::size_t time) const {
    return std::span(values).subspan(time * channels.size(), channels.size());
  }
  /// What becomes of one of the series' values.
  [[nodiscard]] float scaled(const Channel& channel, double value) const;
};

inline constexpr std::size_t min_samples = 16;

/// The samples stay where the series is, and have equal bits on both sides. Throws InputError if the series
/// holds an infinity, is constant or has fewer than `min_samples`.
Samples prepare_samples(runtime::Stream& stream, const Series& series, Normalize normalize);

// Its passes over a series in device memory.

/// What sorting tells of a channel.
struct Order {
  /// The values at the ranks that were asked for.
  std::vector<double> ranked;
  /// Between values that differ.
  double least_step = 0;
};

Order order_on_device(runtime::Stream& stream, const Series& series, const Channel& channel,
                      std::span<const std::size_t> ranks);

/// The `device_values` of samples that are complete but for those.
runtime::Buffer scale_on_device(runtime::Stream& stream, const Series& series, const Samples& samples);

}  // namespace clrecur::embedding
