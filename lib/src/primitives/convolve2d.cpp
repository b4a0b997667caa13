#include "primitives/convolve2d.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/host_values.hpp"
#include "primitives/program.hpp"

namespace clrecur::primitives {
namespace {

/// Kernels count the places along a side, and its reflection, in 32 bits.
constexpr std::size_t longest_side = std::size_t{1} << 29;

constexpr std::size_t tile_rows_of_item = 4;
constexpr std::size_t tile_bytes_of_item = 64;

/// As in convolve2d.cl.
struct alignas(8) PlaneShape {
  std::array<std::int32_t, 2> size, weights, results, corner;
  std::uint64_t planes, boundary;
};

/// The place of the first value in the window of the first result.
std::int32_t window_start(Overlap mode, std::size_t weights) {
  return -static_cast<std::int32_t>(mode == Overlap::full   ? weights - 1
                                    : mode == Overlap::same ? weights / 2
                                                            : 0);
}

PlaneShape plane_shape(const Convolution2d& what) {
  const auto pair = [](Extent extent) {
    return std::array{static_cast<std::int32_t>(extent.width), static_cast<std::int32_t>(extent.height)};
  };
  const Overlap mode = what.options.mode;
  return {pair(what.image),
          pair(what.weights),
          pair(result_extent(what)),
          {window_start(mode, what.weights.width), window_start(mode, what.weights.height)},
          what.planes,
          static_cast<std::uint64_t>(what.options.boundary)};
}

std::size_t tile_width(std::size_t group) { return std::min<std::size_t>(group, 32); }
std::size_t tile_space(Type type, std::size_t group) {
  return tile_bytes_of_item * std::max<std::size_t>(group, 16) / item_size(type);
}
std::size_t results_of_item(Type type, std::size_t group) { return group > 1 ? 1 : is_real(type) ? 16 : 4; }

runtime::Kernel convolution_kernel(Stream& stream, Type type, std::size_t group, InputPath path) {
  runtime::Source source = typed_source(stream, "convolution", group, type);
  source.define("WIDTH", results_of_item(type, group))
      .define("TILE_WIDTH", tile_width(group))
      .define("TILE_ROWS", tile_rows_of_item)
      .define("TILE_SPACE", tile_space(type, group))
      .define("WITH_IMAGES", int{type == Type::float32 && stream.device().images})
      .add("primitives/products.cl")
      .add("primitives/convolve2d.cl");
  return stream.kernel(source, path == InputPath::image   ? "convolve_image"
                               : path == InputPath::local ? "convolve_tiles"
                                                          : "convolve_buffer");
}

/// Where in a row or column of `size` values the one for a place is; -1 for a zero.
std::ptrdiff_t place_inside(std::ptrdiff_t at, std::ptrdiff_t size, Boundary boundary) {
  if (at >= 0 && at < size) return at;
  if (boundary == Boundary::zero) return -1;
  if (boundary == Boundary::nearest) return at < 0 ? 0 : size - 1;
  const std::ptrdiff_t period = boundary == Boundary::reflect ? 2 * size : size;
  const std::ptrdiff_t phase = (at % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

template <class Value>
void convolve_plane_on_host(Stream& stream, const PlaneShape& plane, const Value* image, const Value* weights,
                            Value* results) {
  const auto boundary = static_cast<Boundary>(plane.boundary);
  const std::ptrdiff_t across = plane.weights[0];
  std::vector<Wide<Value>> line(static_cast<std::size_t>(plane.results[0] + across - 1));
  std::vector<Wide<Value>> sums(static_cast<std::size_t>(plane.results[0]));
  for (std::ptrdiff_t row = 0; row < plane.results[1]; ++row) {
    stream.progress("convolve", base::ratio(row, plane.results[1]));
    std::fill(sums.begin(), sums.end(), 0);
    for (std::ptrdiff_t y = 0; y < plane.weights[1]; ++y) {
      const std::ptrdiff_t source = place_inside(plane.corner[1] + row + y, plane.size[1], boundary);
      for (std::ptrdiff_t x = 0; x < std::ssize(line); ++x) {
        const std::ptrdiff_t column = place_inside(plane.corner[0] + x, plane.size[0], boundary);
        line.data()[x] = source < 0 || column < 0 ? Value{} : image[source * plane.size[0] + column];
      }
      for (std::ptrdiff_t x = 0; x < across; ++x) {
        const Wide<Value> weight = weights[(plane.weights[1] - y) * across - 1 - x];
        const Wide<Value>* values = line.data() + x;
        for (std::size_t j = 0; j < sums.size(); ++j)
          sums[j] = add_values(sums[j], multiply_values(values[j], weight));
      }
    }
    for (const Wide<Value>& sum : sums) *results++ = static_cast<Value>(sum);
  }
}

}  // namespace

Extent result_extent(const Convolution2d& what) {
  const auto& [image_height, image_width] = what.image;
  const auto& [height, width] = what.weights;
  const std::string sizes = fmt::format("cannot convolve an image of {} by {} with weights of {} by {}",
                                        image_height, image_width, height, width);
  const auto [shortest, longest] = std::minmax({image_height, image_width, height, width});
  if (shortest == 0 || longest > longest_side) {
    throw InputError(fmt::format("{}: each side must have from 1 to {} values", sizes, longest_side));
  }
  if (what.options.mode == Overlap::full) return {image_height + height - 1, image_width + width - 1};
  if (what.options.mode == Overlap::same) return what.image;
  if (height > image_height || width > image_width) {
    throw InputError(sizes + ": in the mode valid, the weights must fit into the image");
  }
  return {image_height - height + 1, image_width - width + 1};
}

InputPath convolve2d(Stream& stream, Type type, const Convolution2d& what, const Buffer& images,
                     const Buffer& weights, const Buffer& results, InputPath path, KernelShape shape) {
  const PlaneShape plane = plane_shape(what);
  const Extent extent = result_extent(what);
  if (what.planes == 0) return InputPath::buffer;
  const double work = static_cast<double>(what.weights.size()) / 2 + 2;
  const auto group_in = [&](KernelShape wanted) { return group_for(stream, wanted, tile_bytes_of_item); };

  bool tiled = false;
  if (path == InputPath::local || path == InputPath::automatic) {
    with_largest_group(group_in(path == InputPath::local ? KernelShape::gpu : shape), [&](std::size_t group) {
      const Extent tile{group / tile_width(group) * tile_rows_of_item, tile_width(group)};
      const Extent read{tile.height + what.weights.height - 1, tile.width + what.weights.width - 1};
      if (group == 1 || read.size() > tile_space(type, group)) return true;
      const runtime::Kernel kernel = convolution_kernel(stream, type, group, InputPath::local);
      if (kernel.max_group_size < group) return false;
      const std::size_t tiles = what.planes * base::divide_up(extent.height, tile.height) *
                                base::divide_up(extent.width, tile.width);
      launch_pieces(stream, kernel, {"convolve", tiles, work * static_cast<double>(tile.size()), group},
                    {images, weights, results, plane});
      tiled = true;
      return true;
    });
  }
  if (tiled) return InputPath::local;

  Buffer image;
  if (path == InputPath::image && type == Type::float32) {
    image = stream.float_image(images, what.image.width, what.planes * what.image.height);
  }
  const InputPath taken = image.memory ? InputPath::image : InputPath::buffer;
  const std::size_t group = group_in(shape);
  const std::size_t each = image.memory ? 1 : results_of_item(type, group);
  launch_each(stream, convolution_kernel(stream, type, group, taken), "convolve",
              what.planes * extent.height * base::divide_up(extent.width, each),
              work * static_cast<double>(each), {image.memory ? image : images, weights, results, plane});
  return taken;
}

void convolve2d_on_host(Stream& stream, Type type, const Convolution2d& what, Bytes images, Bytes weights,
                        MutableBytes results) {
  const PlaneShape plane = plane_shape(what);
  const std::size_t result_size = result_extent(what).size();
  with_value_type(type, [&]<class Value>(Value) {
    for (std::size_t index = 0; index < what.planes; ++index) {
      const Stream::Part part(stream, "convolve", index, what.planes);
      convolve_plane_on_host(stream, plane,
                             reinterpret_cast<const Value*>(images.data()) + index * what.image.size(),
                             reinterpret_cast<const Value*>(weights.data()),
                             reinterpret_cast<Value*>(results.data()) + index * result_size);
    }
  });
}

}  // namespace clrecur::primitives
