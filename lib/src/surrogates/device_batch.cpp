#include "surrogates/device_batch.hpp"

#include <algorithm>
#include <bit>

#include "primitives/sort.hpp"
#include "random/draws.hpp"
#include "series/transform.hpp"

namespace clrecur::surrogate {

DeviceBatch::DeviceBatch(runtime::Stream& own_stream, const Original& own_original, std::size_t batch)
    : stream(own_stream),
      original(own_original),
      samples(copy_of_samples(Normalize::none)),
      output(stream.allocate(batch * original.values() * sizeof(double))),
      layout_{original.spec.seed, 0, original.first_block, static_cast<std::uint32_t>(original.length),
              static_cast<std::uint32_t>(original.channels)},
      source_("surrogates") {
  random::add_draws(source_);
  source_.define("NATIVE_FLOAT64", int{stream.device().fp64})
      .add("common/float64.cl")
      .add("surrogates/batch.cl");
  if (original.spec.method == SurrogateMethod::ar) {
    source_.add("surrogates/linear.cl");
  } else {
    source_.add("surrogates/resample.cl").add("surrogates/chain.cl").add("surrogates/spectral.cl");
  }
}

runtime::Buffer DeviceBatch::copy_of_samples(Normalize normalize) const {
  const RqaSpec spec{.normalize = normalize};
  const series::Piece piece{&original.series, &spec};
  if (original.series.device_samples())
    return series::joined_on_device(stream, {&piece, 1}, original.channels, Rounding::none);
  return stream.upload(series::transformed(stream, piece, Rounding::none));
}

void DeviceBatch::launch_groups(const char* name, runtime::Grid grid,
                                std::initializer_list<runtime::Argument> arguments) {
  runtime::Kernel& kernel = kernels_[name];
  if (!kernel.handle) kernel = stream.kernel(source_, name);
  std::vector<runtime::Argument> all{layout_};
  all.insert(all.end(), arguments);
  grid.group_size = std::bit_floor(std::min(kernel.max_group_size, grid.group_size));
  stream.launch(kernel, grid, all);
}

void DeviceBatch::launch(const char* name, std::size_t items, std::size_t rows,
                         std::initializer_list<runtime::Argument> arguments) {
  launch_groups(name, {{items, rows, 1}, 128}, arguments);
}

// Small groups spread the few items over all compute units.
void DeviceBatch::launch_each(const char* name, std::size_t count,
                              std::initializer_list<runtime::Argument> arguments) {
  launch_groups(name, {{count, 1, 1}, 8}, arguments);
}

void DeviceBatch::in_steps(std::size_t steps, std::size_t loops,
                           const std::function<void(std::uint32_t, std::uint32_t)>& launch) {
  constexpr std::size_t launch_loops = 32768;
  const std::size_t each = base::divide_up(launch_loops, loops);
  for (std::size_t begin = 0; begin < steps; begin += each) {
    launch(base::uint32(begin), base::uint32(std::min(begin + each, steps)));
    if ((begin / each + 1) % 32 != 0) continue;
    stream.finish();
    stream.progress("surrogates", base::ratio(begin, steps));
  }
}

runtime::Buffer DeviceBatch::permutations(std::size_t rows, std::size_t units, const runtime::Buffer& gaps,
                                          bool random) {
  const runtime::Buffer keys = stream.allocate(rows * units * sizeof(std::uint64_t));
  launch("draw_keys", units, rows, {static_cast<std::uint32_t>(units), gaps, std::uint32_t{random}, keys});
  runtime::Buffer order = stream.allocate(rows * units * sizeof(std::uint32_t));
  primitives::argsort(stream, DType::uint64, {rows, units}, keys, order);
  return order;
}

Series DeviceBatch::made(std::size_t count) const {
  return series::series_in(output, count * original.length, original.channels);
}

}  // namespace clrecur::surrogate
