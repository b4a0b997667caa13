#include <cstdint>

#include "embedding/samples.hpp"
#include "primitives/float64.hpp"
#include "primitives/sort.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

// Mirrors samples.cl.
struct Strand {
  std::uint64_t first;
  std::uint64_t stride;
  std::uint64_t length;
  std::uint64_t is_float32;
};

Strand strand_of(const Series& series, const Channel& channel) {
  const DeviceSamples& samples = *series.device_samples();
  return {samples.offset + channel.index, samples.channels, samples.length,
          samples.type == SampleType::float32};
}

runtime::Kernel samples_kernel(runtime::Stream& stream, const char* name) {
  return stream.kernel(primitives::float64_source(stream, "embedding-samples").add("embedding/samples.cl"),
                       name);
}

}  // namespace

Order order_on_device(runtime::Stream& stream, const Series& series, const Channel& channel,
                      std::span<const std::size_t> ranks) {
  const primitives::Layout row{1, series.length()};
  primitives::check_sortable(DType::float64, row);
  const runtime::Buffer values = stream.allocate(row.length * sizeof(double));
  const runtime::Buffer sorted = stream.allocate(row.length * sizeof(double));
  stream.launch_items(samples_kernel(stream, "gather_channel"), {row.length, 1, 1},
                      {stream.borrow(*series.device_samples()), strand_of(series, channel), values});
  primitives::sort(stream, DType::float64, row, values, sorted);

  Order order;
  for (const std::size_t rank : ranks)
    order.ranked.push_back(stream.download<double>(sorted, 1, rank).front());
  const std::size_t count = channel.present - 1;
  stream.launch_items(samples_kernel(stream, "sorted_steps"), {count, 1, 1},
                      {sorted, std::uint64_t{count}, values});
  const Series steps = series::series_in(values, count, 1);
  order.least_step =
      series::summarise(stream, series::channels_of(steps), series::Depth::range).front().range.least;
  return order;
}

runtime::Buffer scale_on_device(runtime::Stream& stream, const Series& series, const Samples& samples) {
  const std::uint64_t channels = samples.channels.size();
  const runtime::Kernel kernel = samples_kernel(stream, "scale_channel");
  const runtime::Buffer given = stream.borrow(*series.device_samples());
  runtime::Buffer values = stream.allocate(samples.length * channels * sizeof(float));
  for (std::uint64_t place = 0; place < channels; ++place) {
    const Channel& channel = samples.channels[place];
    stream.launch_items(kernel, {samples.length, 1, 1},
                        {given, strand_of(series, channel), channel.median, channel.divisor, samples.unit,
                         place, channels, values});
  }
  return values;
}

}  // namespace clrecur::embedding
