#include <cmath>
#include <limits>

#include "primitives/host_values.hpp"
#include "primitives/scan.hpp"

namespace clrecur::primitives {
namespace {

/// Rows that lie side by side advance together, in the order of memory.
template <class Value, class Running, class Combine>
void scan_rows_on_host(Layout layout, bool exclusive, Bytes values, MutableBytes results, Running identity,
                       Combine combine) {
  const auto* from = reinterpret_cast<const Value*>(values.data());
  auto* to = reinterpret_cast<Value*>(results.data());
  std::vector<Running> running(layout.inner);
  for (std::size_t outer = 0; outer < layout.outer; ++outer) {
    for (std::size_t i = 0; i < layout.length; ++i) {
      for (Running& total : running) {
        const Running before = i == 0 ? identity : total;
        total = i == 0 ? Running{*from} : combine(before, Running{*from});
        *to++ = static_cast<Value>(exclusive ? before : total);
        ++from;
      }
    }
  }
}

}  // namespace

void scan_on_host(Type type, Layout layout, Scan what, Bytes values, MutableBytes results) {
  check_scan(type, what.op);
  if (layout.size() == 0) return;
  with_value_type(type, [&]<class Value>(Value) {
    const auto run = [&](auto identity, auto combine) {
      scan_rows_on_host<Value>(layout, what.exclusive, values, results, identity, combine);
    };
    if (what.op == ScanOp::sum) run(Wide<Value>{0}, [](auto a, auto b) { return add_values(a, b); });
    if (what.op == ScanOp::product) run(Value{1}, [](Value a, Value b) { return multiply_values(a, b); });
    if constexpr (!is_complex_value<Value>) {
      using Limits = std::numeric_limits<Value>;
      const Value least = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
      const Value greatest = Limits::has_infinity ? Limits::infinity()
                             : sizeof(Value) == 1 ? 1
                                                  : Limits::max();
      if (what.op == ScanOp::min)
        run(greatest, [](Value a, Value b) { return a < b || std::isnan(a) ? a : b; });
      if (what.op == ScanOp::max) run(least, [](Value a, Value b) { return a > b || std::isnan(a) ? a : b; });
      if constexpr (Limits::has_infinity) {
        if (what.op == ScanOp::log_add) run(double{least}, log_of_sum<double>);
      }
    }
  });
}

}  // namespace clrecur::primitives
