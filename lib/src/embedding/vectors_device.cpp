#include <algorithm>
#include <bit>

#include "base/arithmetic.hpp"
#include "embedding/trajectory.hpp"
#include "embedding/vectors.hpp"
#include "primitives/float64.hpp"
#include "primitives/scan.hpp"

namespace clrecur::embedding {
namespace {

struct Numbering {
  std::uint32_t vectors = 0;
  /// For each time up to the length, the vectors that begin before it. Null if no sample is missing.
  runtime::Buffer before;
};

Numbering number_vectors(runtime::Stream& stream, const Samples& samples, const Embedding& shape) {
  const auto has_gaps = [&](const Channel& channel) { return channel.present < samples.length; };
  if (std::ranges::none_of(samples.channels, has_gaps))
    return {shape.length - std::min(shape.dims * shape.delay, shape.length)};

  const std::size_t times = samples.length + 1;
  const runtime::Buffer marks = stream.allocate(times * sizeof(std::uint32_t));
  const runtime::Buffer before = stream.allocate(times * sizeof(std::uint32_t));
  stream.launch_items(vectors_kernel(stream, "mark_complete"), {times, 1, 1},
                      {samples.device_values, shape, marks});
  primitives::scan(stream, DType::uint32, {1, times}, {.exclusive = true}, marks, before);
  return {stream.download<std::uint32_t>(before, 1, samples.length).front(), before};
}

}  // namespace

runtime::Kernel vectors_kernel(runtime::Stream& stream, const char* name) {
  runtime::Source source = primitives::float64_source(stream, "embedding-vectors");
  source.define("STATE_OFFSET", state_offset).define("STATE_SHIFT", state_shift);
  source.define("SCATTERING_PRIME", std::to_string(scattering_prime) + "UL");
  return stream.kernel(source.add("embedding/vectors.cl").add("embedding/gauge.cl"), name);
}

std::size_t DeviceVectors::count(runtime::Stream& stream, const Samples& samples, const Embedding& shape) {
  return number_vectors(stream, samples, shape).vectors;
}

DeviceVectors::DeviceVectors(runtime::Stream& stream, const Samples& samples, const Embedding& shape,
                             std::size_t theiler)
    : embedding(shape) {
  const Numbering numbering = number_vectors(stream, samples, shape);
  size = numbering.vectors;
  rows = stream.allocate(size * shape.row_length() * sizeof(float));
  times = stream.allocate(size * sizeof(std::uint32_t));
  window_begin = stream.zeros(base::round_up(size, window_padding) * sizeof(std::uint32_t));
  window_end = stream.zeros(base::round_up(size, window_padding) * sizeof(std::uint32_t));
  const runtime::Buffer counter = stream.zeros(sizeof pairs);
  stream.launch_items(vectors_kernel(stream, "gather_vectors"), {samples.length, 1, 1},
                      {samples.device_values, shape, numbering.before, size,
                       static_cast<std::uint32_t>(std::min(theiler, samples.length)), rows, times,
                       window_begin, window_end, counter});
  pairs = stream.download<std::uint64_t>(counter, 1).front();
}

States DeviceVectors::count_states(runtime::Stream& stream, std::size_t dims) const {
  // Under two thirds of the slots are taken, so that searches stay short.
  const std::uint32_t slots = std::bit_ceil(size + size / 2 + 1);
  const runtime::Buffer totals = stream.zeros(sizeof(States));
  stream.launch_items(vectors_kernel(stream, "count_states"), {size, 1, 1},
                      {rows, embedding, size, static_cast<std::uint32_t>(dims * embedding.channels), slots,
                       stream.zeros(2 * sizeof(std::uint32_t) * slots), totals});
  return stream.download<States>(totals, 1).front();
}

}  // namespace clrecur::embedding
