#include "primitives/scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "primitives/program.hpp"

namespace clrecur::primitives {
namespace {

/// Of the chunks of an item: on a CPU in a row that lies in one piece, and in rows that lie side by side.
constexpr std::size_t whole_chunk_length = 4096;
constexpr std::size_t strided_chunk_length = 128;

/// Rows are short if so many fit a tile.
constexpr std::size_t fewest_short_rows = 8;

/// As in scan.cl.
struct ScanChunks {
  std::uint64_t length, inner, chunks, chunk_length, count;
};

std::array<const char*, 2> extremes_of(Type type) {
  switch (type) {
    case Type::boolean: return {"0", "1"};
    case Type::int32: return {"INT_MIN", "INT_MAX"};
    case Type::int64: return {"LONG_MIN", "LONG_MAX"};
    case Type::uint32: return {"0", "UINT_MAX"};
    case Type::uint64: return {"0", "ULONG_MAX"};
    default: return {"-INFINITY", "INFINITY"};
  }
}

struct Scanner {
  Stream& stream;
  Type type;
  ScanOp op;
  std::size_t group = 1;

  [[nodiscard]] std::size_t values_of_item() const { return item_size(type) <= 4 ? 15 : 7; }

  [[nodiscard]] runtime::Kernel kernel(const char* name) const {
    runtime::Source source = typed_source(stream, "scan", group, type);
    source.define("OPERATION", static_cast<int>(op))
        .define("LEAST", extremes_of(type)[0])
        .define("GREATEST", extremes_of(type)[1])
        .define("ITEMS", values_of_item())
        .add("primitives/scan_operation.cl")
        .add("primitives/group_scan.cl")
        .add("primitives/scan.cl");
    return stream.kernel(source, name);
  }

  [[nodiscard]] double work_of(std::size_t values) const {
    return (op == ScanOp::log_add ? 20 : 1) * static_cast<double>(values);
  }

  [[nodiscard]] bool run_short_rows(Layout layout, std::size_t rows_each, bool exclusive,
                                    const Buffer& values, const Buffer& results) const {
    const runtime::Kernel step = kernel("scan_short_rows");
    if (step.max_group_size < group) return false;
    launch_pieces(
        stream, step,
        {"scan", base::divide_up(layout.outer, rows_each), work_of(rows_each * layout.length), group},
        {values, results, std::uint64_t{layout.outer}, static_cast<std::uint32_t>(layout.length),
         std::uint32_t{exclusive}});
    return true;
  }

  /// False if the kernels do not allow the group.
  [[nodiscard]] bool run(Layout layout, bool exclusive, const Buffer& values, const Buffer& results) const {
    const bool tiled = group > 1 && layout.inner == 1;
    const std::size_t tile = group * values_of_item();
    const std::size_t rows_in_tile = tile / (layout.length | 1);
    if (tiled && rows_in_tile >= fewest_short_rows && layout.outer > 1) {
      return run_short_rows(layout, rows_in_tile, exclusive, values, results);
    }
    const std::size_t chunk_length = tiled               ? tile
                                     : layout.inner == 1 ? whole_chunk_length
                                                         : strided_chunk_length;
    const Layout totals = layout.with_length(base::divide_up(layout.length, chunk_length));
    const ScanChunks chunks{layout.length, layout.inner, totals.length, chunk_length, totals.size()};
    const double work = work_of(std::min(layout.length, chunk_length));
    const auto launch = [&](const char* name, std::initializer_list<runtime::Argument> arguments) {
      const runtime::Kernel step = kernel(name);
      if (tiled && step.max_group_size < group) return false;
      tiled ? launch_pieces(stream, step, {"scan", totals.size(), work, group}, arguments)
            : launch_each(stream, step, "scan", totals.size(), work, arguments);
      return true;
    };

    Buffer carries;
    if (totals.length > 1) {
      const Stream::Part part(stream, "scan", 0, 2);
      const Buffer sums = stream.allocate(totals.size() * item_size(type));
      carries = stream.allocate(sums.bytes);
      if (!launch(tiled ? "total_tiles" : "total_chunks", {values, sums, chunks})) return false;
      if (!run(totals, true, sums, carries)) return false;
    }
    const Stream::Part part(stream, "scan", totals.length > 1 ? 1 : 0, totals.length > 1 ? 2 : 1);
    return launch(tiled ? "scan_tiles" : "scan_chunks",
                  {values, carries, results, chunks, std::uint32_t{exclusive}});
  }
};

}  // namespace

void check_scan(Type type, ScanOp op) {
  const bool is_arithmetic = op == ScanOp::sum || op == ScanOp::product;
  if (is_arithmetic || (op == ScanOp::log_add ? is_real(type) : !is_complex(type))) return;
  throw OptionError(fmt::format("a scan by {} does not take {} numbers", to_name(op),
                                is_complex(type) ? "complex" : "whole"));
}

void scan(Stream& stream, Type type, Layout layout, Scan what, const Buffer& values, const Buffer& results,
          KernelShape shape) {
  check_scan(type, what.op);
  if (layout.size() == 0) return;
  Scanner scanner{stream, type, what.op};
  with_largest_group(group_for(stream, shape, (scanner.values_of_item() + 2) * item_size(type)),
                     [&](std::size_t group) {
                       scanner.group = group;
                       return scanner.run(layout, what.exclusive, values, results);
                     });
}

}  // namespace clrecur::primitives
