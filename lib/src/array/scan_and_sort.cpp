#include <cmath>

#include "array/access.hpp"
#include "array/eager.hpp"
#include "array/types.hpp"
#include "clrecur/array_algorithms.hpp"
#include "primitives/scan.hpp"
#include "primitives/sort.hpp"

namespace clrecur {
namespace arrays {
namespace {

DType scan_type(ScanOp op, DType type) {
  if (op == ScanOp::min || op == ScanOp::max) return type;
  return op == ScanOp::log_add ? promote_types(type, DType::float32) : sum_type(type);
}

Array sort_along(const Array& array, std::ptrdiff_t axis, bool indexed) {
  const char* name = indexed ? "argsort" : "sort";
  const DType type = plain_type(array, name);
  const primitives::Layout layout = layout_along(array.shape(), checked_axis(axis, array.ndim()));
  primitives::check_sortable(type, layout);
  const auto size = static_cast<double>(layout.size());
  return run_eagerly({
      .kind = name,
      .inputs = {array},
      .shape = array.shape(),
      .type = indexed ? DType::uint32 : type,
      .operations = 200 * size,
      .host_operations = 8 * size * std::log2(static_cast<double>(layout.length) + 1),
      .launches = 6,
      .computes = false,
      .on_device =
          [&](runtime::Stream& stream, auto inputs, const runtime::Buffer& result) {
            indexed ? primitives::argsort(stream, type, layout, inputs[0], result)
                    : primitives::sort(stream, type, layout, inputs[0], result);
          },
      .on_host =
          [&](runtime::Stream&, auto inputs, primitives::MutableBytes result) {
            if (!indexed) return primitives::sort_on_host(type, layout, inputs[0], result);
            primitives::argsort_on_host(type, layout, inputs[0],
                                        {reinterpret_cast<std::uint32_t*>(result.data()), layout.size()});
          },
  });
}

}  // namespace
}  // namespace arrays

Array scan(ScanOp op, const Array& array, const ScanOptions& options) {
  const DType type = arrays::scan_type(op, arrays::plain_type(array, "scan"));
  primitives::check_scan(type, op);
  const primitives::Layout layout =
      arrays::layout_along(array.shape(), arrays::checked_axis(options.axis, array.ndim()));
  const primitives::Scan what{op, options.exclusive};
  return arrays::run_eagerly({
      .kind = "scan",
      .inputs = {arrays::in_type(array, type)},
      .shape = array.shape(),
      .type = type,
      .operations = (op == ScanOp::log_add ? 80 : 4) * static_cast<double>(layout.size()),
      .launches = 3,
      .variant = static_cast<std::uint64_t>(op),
      .on_device =
          [&](runtime::Stream& stream, auto inputs, const runtime::Buffer& result) {
            primitives::scan(stream, type, layout, what, inputs[0], result);
          },
      .on_host =
          [&](runtime::Stream&, auto inputs, primitives::MutableBytes result) {
            primitives::scan_on_host(type, layout, what, inputs[0], result);
          },
  });
}

Array sort(const Array& array, std::ptrdiff_t axis) { return arrays::sort_along(array, axis, false); }

Array argsort(const Array& array, std::ptrdiff_t axis) {
  return arrays::sort_along(array, axis, true).astype(DType::int64);
}

}  // namespace clrecur
