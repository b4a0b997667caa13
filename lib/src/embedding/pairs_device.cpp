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

std::uint32_t narrow(std::size_t value) { return static_cast<std::uint32_t>(value); }

std::size_t histogram_copies(const DeviceInfo& device, std::size_t dims, KernelShape shape) {
  // Some drivers keep a little local memory for themselves.
  const std::size_t room = std::min<std::uint64_t>(device.local_memory_bytes, 32768) * 31 / 32;
  const std::size_t fitting = std::bit_floor(room / (dims * device_bins * sizeof(std::uint32_t)));
  return std::min<std::size_t>(fitting, shape == KernelShape::cpu ? 4 : 8);
}

std::vector<std::uint32_t> padded(std::vector<std::uint32_t> values, std::size_t length) {
  values.resize(length);
  return values;
}

}  // namespace

DevicePairs::DevicePairs(runtime::Stream& stream, const Vectors& vectors, KernelShape shape)
    : stream_(stream),
      host_vectors_(vectors),
      vectors_(vectors.size()),
      dims_(vectors.dims),
      components_(vectors.dims * vectors.channels),
      lanes_(shape == KernelShape::cpu ? 8 : 1),
      stride_(base::round_up(vectors_, lanes_)),
      tile_(components_per_launch / components_),
      copies_(histogram_copies(stream.device(), dims_, shape)),
      source_("embedding"),
      rows_(stream.upload(vectors.rows)),
      window_begin_(stream.upload(padded(vectors.window_begin, stride_))),
      window_end_(stream.upload(padded(vectors.window_end, stride_))) {
  source_.define("DIMS", dims_).define("CHANNELS", vectors.channels).define("LANES", lanes_);
  source_.define("BINS", device_bins).define("BIN_SHIFT", bin_shift).define("FIRST_BIN", first_bin);
  source_.define("COPIES", std::max<std::size_t>(copies_, 1));
  source_.add("embedding/lanes.cl").add("embedding/correlation.cl").add("embedding/neighbours.cl");
}

runtime::Grid DevicePairs::grid(const runtime::Kernel& kernel, std::size_t rows) const {
  return {.items = {base::divide_up(rows, lanes_), 1, 1},
          .group_size = lanes_ > 1 ? 1 : std::min<std::size_t>(kernel.max_group_size, 128)};
}

DistanceCounts DevicePairs::count_distances() {
  if (copies_ == 0) return count_distances_on_host(stream_, host_vectors_);
  const runtime::Kernel kernel = stream_.kernel(source_, "count_distances");
  const runtime::Buffer totals = stream_.zeros(dims_ * device_bins * sizeof(std::uint64_t));

  // The work of the columns from `column` on, which form a triangle.
  const auto work_from = [&](std::size_t column) {
    const auto side = static_cast<double>(vectors_ - column);
    return side * side * static_cast<double>(components_) / 2;
  };
  runtime::Pacer pacer(stream_, "correlation sums", work_from(0));
  for (std::size_t first = 0; first < vectors_;) {
    const std::size_t end = first + pacer.fit(work_from(first) - work_from(first + 1), vectors_ - first);
    runtime::Grid tiles = grid(kernel, vectors_ - first / lanes_ * lanes_);
    tiles.items[1] = base::divide_up(end - first, tile_);
    pacer.run(work_from(first) - work_from(end), [&] {
      stream_.launch(
          kernel, tiles,
          {rows_, window_begin_, narrow(vectors_), narrow(first), narrow(end), narrow(tile_), totals});
    });
    first = end;
  }

  DistanceCounts counts;
  for (std::size_t dim = 0; dim < dims_; ++dim) {
    counts.push_back(stream_.download<std::uint64_t>(totals, radius_count, dim * device_bins));
  }
  return counts;
}

Neighbours DevicePairs::find_neighbours(Metric metric) {
  const runtime::Kernel kernel =
      stream_.kernel(source_, metric == Metric::euclidean ? "nearest_euclidean" : "nearest_maximum");
  const runtime::Buffer closeness = stream_.zeros(dims_ * stride_ * sizeof(std::uint32_t));
  const runtime::Buffer indices = stream_.zeros(dims_ * stride_ * sizeof(std::uint32_t));

  const auto column_work = static_cast<double>(vectors_ * components_);
  runtime::Pacer pacer(stream_, "neighbours", column_work * static_cast<double>(vectors_));
  pacer.run_pieces(vectors_, column_work, [&](std::size_t first, std::size_t count) {
    for (std::size_t begin = first; begin < first + count; begin += tile_) {
      const std::size_t end = std::min(begin + tile_, first + count);
      stream_.launch(kernel, grid(kernel, vectors_),
                     {rows_, window_begin_, window_end_, narrow(vectors_), narrow(stride_), narrow(begin),
                      narrow(end), closeness, indices});
    }
  });

  Neighbours neighbours;
  for (std::size_t dim = 0; dim < dims_; ++dim) {
    neighbours.push_back(stream_.download<std::uint32_t>(indices, vectors_, dim * stride_));
    // The kernel counts from 1, and its 0 wraps round to `no_neighbour`.
    for (std::uint32_t& index : neighbours.back()) --index;
  }
  return neighbours;
}

}  // namespace clrecur::embedding
