#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "primitives/host_values.hpp"
#include "primitives/sort.hpp"

namespace clrecur::primitives {
namespace {

/// An integer that is in order where the value is, so that one sort serves all types.
template <class Value>
std::uint64_t rank_of(Value value, bool zeros_differ) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  if constexpr (std::is_floating_point_v<Value>) {
    if (std::isnan(value)) return std::numeric_limits<std::uint64_t>::max();
    const auto bits = std::bit_cast<std::uint64_t>(value == 0 && !zeros_differ ? 0.0 : double{value});
    return bits >= sign ? ~bits : bits + sign;
  } else {
    return static_cast<std::uint64_t>(value) + (std::is_signed_v<Value> ? sign : 0);
  }
}

/// Either output may be empty.
void sort_rows_on_host(Type type, Layout layout, Bytes values, MutableBytes sorted, MutableBytes order) {
  check_sortable(type, layout);
  if (layout.size() == 0) return;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> ranked(layout.length);
  with_plain_type(type, [&]<class Value>(Value) {
    for (std::size_t row = 0; row < layout.rows(); ++row) {
      const HostRow<const Value> from(values, layout, row);
      for (std::uint32_t i = 0; i < layout.length; ++i) ranked[i] = {rank_of(from[i], order.empty()), i};
      std::sort(ranked.begin(), ranked.end());
      if (order.empty()) {
        const HostRow<Value> to(sorted, layout, row);
        for (std::size_t i = 0; i < layout.length; ++i) to[i] = from[ranked[i].second];
      } else {
        const HostRow<std::uint32_t> to(order, layout, row);
        for (std::size_t i = 0; i < layout.length; ++i) to[i] = ranked[i].second;
      }
    }
  });
}

}  // namespace

void sort_on_host(Type type, Layout layout, Bytes values, MutableBytes sorted) {
  sort_rows_on_host(type, layout, values, sorted, {});
}

void argsort_on_host(Type type, Layout layout, Bytes values, std::span<std::uint32_t> order) {
  sort_rows_on_host(type, layout, values, {}, std::as_writable_bytes(order));
}

}  // namespace clrecur::primitives
