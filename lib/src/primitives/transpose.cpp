#include "primitives/transpose.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "primitives/program.hpp"

namespace clrecur::primitives {
namespace {

bool has_whole_rows(Layout layout) { return layout.inner == 1 || layout.length == 1 || layout.size() == 0; }

const char* element_of_width(std::size_t bytes) {
  if (bytes == 1) return "uchar";
  return bytes == 4 ? "uint" : bytes == 8 ? "ulong" : "uint4";
}

/// From (outer, length, inner) to (outer, inner, length).
void transpose(Stream& stream, Type type, Layout layout, const Buffer& from, const Buffer& to,
               KernelShape shape) {
  const auto bits_of = [](std::size_t count) {
    return static_cast<std::uint32_t>(std::bit_width(count - 1));
  };
  with_largest_group(group_for(stream, shape, 5 * item_size(type)), [&](std::size_t group) {
    const std::uint32_t tile_bits = group == 1 ? 10 : bits_of(4 * group);
    runtime::Source source = grouped_source("transpose", group);
    source.define("ELEMENT", element_of_width(item_size(type))).define("TILE_BITS", tile_bits);
    const runtime::Kernel kernel = stream.kernel(source.add("primitives/transpose.cl"), "transpose");
    if (kernel.max_group_size < group) return false;

    const std::uint32_t width_bits =
        std::min(bits_of(layout.inner), tile_bits - std::min(bits_of(layout.length), tile_bits / 2));
    const std::size_t tiles = layout.outer * base::divide_up(layout.inner, std::size_t{1} << width_bits) *
                              base::divide_up(layout.length, std::size_t{1} << (tile_bits - width_bits));
    launch_pieces(stream, kernel, {"transpose", tiles, static_cast<double>(2U << tile_bits), group},
                  {from, to, std::uint64_t{layout.length}, std::uint64_t{layout.inner}, width_bits});
    return true;
  });
}

}  // namespace

Buffer gather_rows(Stream& stream, Type type, Layout layout, const Buffer& values, KernelShape shape) {
  if (has_whole_rows(layout)) return values;
  Buffer rows = stream.allocate(layout.size() * item_size(type));
  transpose(stream, type, layout, values, rows, shape);
  return rows;
}

RowOutput::RowOutput(Stream& stream, Type type, Layout layout, const Buffer& output, KernelShape shape)
    : stream_(stream),
      type_(type),
      layout_(layout),
      shape_(shape),
      output_(output),
      rows_(!output.memory || has_whole_rows(layout) ? output
                                                     : stream.allocate(layout.size() * item_size(type))) {}

void RowOutput::deliver() const {
  if (rows_.memory == output_.memory) return;
  transpose(stream_, type_, {layout_.outer, layout_.inner, layout_.length}, rows_, output_, shape_);
}

}  // namespace clrecur::primitives
