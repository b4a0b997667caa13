#include "primitives/sort.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/program.hpp"
#include "primitives/transpose.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::primitives {
namespace {

constexpr std::size_t radix_digits = 256;
constexpr std::size_t network_lanes_on_cpu = 8;
constexpr std::size_t network_slots_on_cpu = 256;

/// Up to these lengths a CPU's core sorts a row by itself: any row, and one of enough for all cores.
constexpr std::size_t lone_row_length = std::size_t{1} << 16;
constexpr std::size_t cached_row_length = std::size_t{1} << 19;

/// As in sort_digits.cl.
struct RadixPass {
  std::uint32_t length, chunks, chunk_length, shift, input_kind, output_kind;
};

/// Sorts rows that each lie in one piece. Either output may be null.
struct RowSort {
  Stream& stream;
  Type type;
  std::size_t rows;
  std::uint32_t length;
  Buffer values;
  Buffer sorted;
  Buffer order;
  std::size_t group = 1;

  [[nodiscard]] bool indexed() const { return order.memory != nullptr; }
  [[nodiscard]] std::size_t key_bytes() const { return std::max<std::size_t>(item_size(type), 4); }
  /// As in sort_keys.cl.
  [[nodiscard]] std::uint32_t kind() const { return is_real(type) ? 2 : is_signed(type) ? 1 : 0; }
  [[nodiscard]] std::size_t keys_of_item() const { return key_bytes() == 4 ? 15 : indexed() ? 9 : 13; }
  [[nodiscard]] std::size_t network_slots() const { return group == 1 ? network_slots_on_cpu : 8 * group; }

  [[nodiscard]] std::size_t local_bytes_each() const {
    const std::size_t for_radix = keys_of_item() * (key_bytes() + (indexed() ? 4 : 0)) + 40;
    return std::max(for_radix, 8 * key_bytes() * (indexed() ? 2 : 1));
  }

  [[nodiscard]] runtime::Kernel kernel(const char* name) const {
    const char* key = key_bytes() == 4 ? "uint" : "ulong";
    runtime::Source source = grouped_source("sort", group);
    source.define("STORED", type == Type::boolean ? "uchar" : key)
        .define("KEY", key)
        .define("INDEXED", int{indexed()})
        .define("LANES", group == 1 ? network_lanes_on_cpu : 1)
        .define("SLOTS", network_slots())
        .define("ITEMS", keys_of_item())
        .add("primitives/sort_keys.cl")
        .add("primitives/sort_network.cl")
        .add("primitives/sort_digits.cl");
    if (group == 1) return stream.kernel(source.add("primitives/sort_serial.cl"), name);
    source.add("primitives/sort_counting.cl").add("primitives/group_scan.cl").add("primitives/sort_tiles.cl");
    return stream.kernel(source, name);
  }

  [[nodiscard]] bool by_network() const {
    const runtime::Kernel network = kernel("sort_network");
    if (network.max_group_size < group) return false;
    const auto width_bits = static_cast<std::uint32_t>(std::bit_width(length - 1));
    const auto slots =
        static_cast<std::uint32_t>(group == 1 ? std::max(32U, 1U << width_bits) : network_slots());
    const std::size_t rows_each = (slots >> width_bits) * (group == 1 ? network_lanes_on_cpu : 1);
    launch_pieces(stream, network, {"sort", base::divide_up(rows, rows_each), 40.0 * slots, group},
                  {values, sorted, order, kind(), std::uint64_t{rows}, length, width_bits, slots});
    return true;
  }

  void by_whole_rows() const {
    const std::size_t groups = std::min(rows, plenty_of_groups(stream, group));
    const Buffer scratch = stream.allocate(groups * 2 * length * key_bytes() * (indexed() ? 2 : 1));
    const std::uint32_t digit_bits = length < 3000 ? 8 : 11;
    launch_pieces(stream, kernel("sort_rows"), {"sort", rows, 10.0 * length, group, groups},
                  {values, sorted, order, scratch, kind(), length, digit_bits});
  }

  [[nodiscard]] RadixPass cut_into_chunks() const {
    const std::size_t tile = group == 1 ? lone_row_length / 4 : group * keys_of_item();
    const std::size_t most_tiles = runtime::ends_long_loops(stream.device()) ? 8 : 64;
    const std::size_t wanted = base::divide_up(plenty_of_groups(stream, group), rows);
    const std::size_t chunk = tile * std::min(base::divide_up(length, wanted * tile), most_tiles);
    return {length, static_cast<std::uint32_t>(base::divide_up(length, chunk)),
            static_cast<std::uint32_t>(chunk)};
  }

  [[nodiscard]] bool by_passes() const {
    const runtime::Kernel count = kernel("count_digits");
    const runtime::Kernel sum = kernel("sum_digits");
    const runtime::Kernel move = kernel("move_keys");
    if (std::min({count.max_group_size, sum.max_group_size, move.max_group_size}) < group) return false;

    RadixPass pass = cut_into_chunks();
    const Pieces chunks{"sort", rows * pass.chunks, 4.0 * std::min(pass.chunk_length, length), group};
    const auto sharers =
        static_cast<std::uint32_t>(std::bit_floor(std::min<std::size_t>(pass.chunks / 8, group / 4) | 1));
    const Buffer counts = stream.allocate(chunks.count * radix_digits * sizeof(std::uint32_t));
    const Buffer totals = stream.allocate(rows * radix_digits * sizeof(std::uint32_t));

    // The passes alternate between these, and end in the first.
    const std::size_t passes = item_size(type);
    const std::size_t size = rows * length;
    const std::array keys{sorted.memory ? sorted : stream.allocate(size * item_size(type)),
                          stream.allocate(size * item_size(type))};
    const std::array places{order, indexed() ? stream.allocate(size * sizeof(std::uint32_t)) : Buffer{}};
    for (std::size_t index = 0; index < passes; ++index) {
      const bool first = index == 0;
      const bool last = index + 1 == passes;
      const std::size_t to = (passes - 1 - index) % 2;
      pass.shift = static_cast<std::uint32_t>(8 * index);
      pass.input_kind = first ? kind() : 0;
      pass.output_kind = last ? kind() : 0;
      const Buffer& from = first ? values : keys.at(1 - to);
      const Stream::Part part(stream, "sort", index, passes);
      launch_pieces(stream, count, chunks, {from, counts, pass});
      launch_pieces(stream, sum, {"sort", rows * radix_digits * sharers / group, 1.0 * pass.chunks, group},
                    {counts, totals, pass.chunks, sharers});
      launch_pieces(stream, move, chunks,
                    {from, first ? Buffer{} : places.at(1 - to), counts, totals, last ? sorted : keys.at(to),
                     places.at(to), pass});
    }
    return true;
  }

  void run(KernelShape shape) {
    const std::size_t digit_tables = 3 * radix_digits * sizeof(std::uint32_t);
    with_largest_group(group_for(stream, shape, local_bytes_each(), digit_tables + 64),
                       [&](std::size_t tried) {
                         group = tried;
                         if (length <= network_slots()) return by_network();
                         const bool fills_cores = rows >= stream.device().compute_units;
                         if (group > 1 || length > (fills_cores ? cached_row_length : lone_row_length))
                           return by_passes();
                         by_whole_rows();
                         return true;
                       });
  }
};

}  // namespace

void check_sortable(Type type, Layout layout) {
  if (is_complex(type)) throw OptionError("complex numbers have no order to sort them by");
  if (layout.length > most_sorted_values) {
    throw InputError(fmt::format("cannot sort {} values along one axis: the limit is {}", layout.length,
                                 most_sorted_values));
  }
}

void argsort(Stream& stream, Type type, Layout layout, const Buffer& values, const Buffer& order,
             const Buffer& sorted, KernelShape shape) {
  check_sortable(type, layout);
  if (layout.size() == 0) return;
  const RowOutput sorted_rows(stream, type, layout, sorted, shape);
  const RowOutput order_rows(stream, Type::uint32, layout, order, shape);
  RowSort{stream,
          type,
          layout.rows(),
          static_cast<std::uint32_t>(layout.length),
          gather_rows(stream, type, layout, values, shape),
          sorted_rows.rows(),
          order_rows.rows()}
      .run(shape);
  sorted_rows.deliver();
  order_rows.deliver();
}

void sort(Stream& stream, Type type, Layout layout, const Buffer& values, const Buffer& sorted,
          KernelShape shape) {
  argsort(stream, type, layout, values, {}, sorted, shape);
}

}  // namespace clrecur::primitives
