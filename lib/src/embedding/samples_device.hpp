#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "embedding/samples.hpp"

// The passes of prepare_samples over a series in device memory.
namespace clrecur::embedding {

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
