#include <algorithm>

#include "base/arithmetic.hpp"
#include "embedding/pairs.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::embedding {
namespace {

/// One more than the radii, for the pairs inside the Theiler window that a work item cannot skip.
constexpr std::size_t device_bins = radius_count + 1;

/// Components that an item visits in one launch. It keeps a group's counts within 32 bits, and loops under
/// the 65,535 iterations at which rusticl ends them.
constexpr std::size_t components_per_launch = 16384;

std::size_t lanes_for(const DeviceInfo& device, primitives::KernelShape shape) {
  using enum primitives::KernelShape;
  const bool suits_cpu = shape == cpu || (shape == automatic && device.kind == DeviceKind::cpu);
  return suits_cpu ? DeviceVectors::window_padding : 1;
}

/// Of the histogram in local memory; 0 if not even one fits.
std::size_t histogram_copies(const DeviceInfo& device, std::size_t dims, std::size_t lanes) {
  // Some drivers keep a little local memory for themselves.
  const std::size_t room = std::min<std::uint64_t>(device.local_memory_bytes, 32768) * 31 / 32;
  const std::size_t fitting = std::bit_floor(room / (dims * device_bins * sizeof(std::uint32_t)));
  return std::min<std::size_t>(fitting, lanes > 1 ? 4 : 8);
}

}  // namespace

DevicePairs::DevicePairs(runtime::Stream& stream, const DeviceVectors& vectors, primitives::KernelShape shape)
    : stream_(stream),
      vectors_(vectors),
      dims_(vectors.embedding.dims),
      components_(dims_ * vectors.embedding.channels),
      lanes_(lanes_for(stream.device(), shape)),
      stride_(base::round_up(vectors.size, lanes_)),
      tile_(components_per_launch / components_),
      source_("embedding") {
  source_.define("DIMS", dims_).define("CHANNELS", vectors.embedding.channels).define("LANES", lanes_);
  source_.define("BINS", device_bins).define("BIN_SHIFT", bin_shift).define("FIRST_BIN", first_bin);
  source_.define("COPIES", histogram_copies(stream.device(), dims_, lanes_));
  source_.add("embedding/lanes.cl").add("embedding/correlation.cl").add("embedding/neighbours.cl");
}

runtime::Grid DevicePairs::grid(const runtime::Kernel& kernel, std::size_t rows) const {
  return {.items = {base::divide_up(rows, lanes_), 1, 1},
          .group_size = lanes_ > 1 ? 1 : std::min<std::size_t>(kernel.max_group_size, 128)};
}

DistanceCounts DevicePairs::count_distances() {
  const runtime::Kernel kernel = stream_.kernel(source_, "count_distances");
  const runtime::Buffer totals = stream_.zeros(dims_ * device_bins * sizeof(std::uint64_t));

  // The work of the columns from `column` on, which form a triangle.
  const auto work_from = [&](std::size_t column) {
    const auto side = static_cast<double>(vectors_.size - column);
    return side * side * static_cast<double>(components_) / 2;
  };
  runtime::Pacer pacer(stream_, "correlation sums", work_from(0));
  for (std::size_t first = 0; first < vectors_.size;) {
    const std::size_t end = first + pacer.fit(work_from(first) - work_from(first + 1), vectors_.size - first);
    runtime::Grid tiles = grid(kernel, vectors_.size - first / lanes_ * lanes_);
    tiles.items[1] = base::divide_up(end - first, tile_);
    pacer.run(work_from(first) - work_from(end), [&] {
      stream_.launch(kernel, tiles,
                     {vectors_.rows, vectors_.window_begin, vectors_.size, base::uint32(first),
                      base::uint32(end), base::uint32(tile_), totals});
    });
    first = end;
  }

  DistanceCounts counts;
  for (std::size_t dim = 0; dim < dims_; ++dim) {
    counts.push_back(stream_.download<std::uint64_t>(totals, radius_count, dim * device_bins));
  }
  return counts;
}

runtime::Buffer DevicePairs::find_neighbours(Metric metric) {
  const runtime::Kernel kernel =
      stream_.kernel(source_, metric == Metric::euclidean ? "nearest_euclidean" : "nearest_maximum");
  const runtime::Buffer closeness = stream_.zeros(dims_ * stride_ * sizeof(std::uint32_t));
  runtime::Buffer indices = stream_.zeros(dims_ * stride_ * sizeof(std::uint32_t));

  const auto column_work = static_cast<double>(vectors_.size * components_);
  runtime::Pacer pacer(stream_, "neighbours", column_work * static_cast<double>(vectors_.size));
  pacer.run_pieces(vectors_.size, column_work, [&](std::size_t first, std::size_t count) {
    for (std::size_t begin = first; begin < first + count; begin += tile_) {
      const std::size_t end = std::min(begin + tile_, first + count);
      stream_.launch(kernel, grid(kernel, vectors_.size),
                     {vectors_.rows, vectors_.window_begin, vectors_.window_end, vectors_.size,
                      base::uint32(stride_), base::uint32(begin), base::uint32(end), closeness, indices});
    }
  });
  return indices;
}

}  // namespace clrecur::embedding
