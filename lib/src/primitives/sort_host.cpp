#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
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

using Ranked = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

/// A long row is first sorted by the 33 leading bits of its ranks, which leaves few that are out of order.
void sort_ranks(Ranked& ranked, Ranked& spare) {
  constexpr unsigned digit_bits = 11;
  constexpr unsigned low_bits = 64 - 3 * digit_bits;
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  if (ranked.size() < digits / 4) return std::sort(ranked.begin(), ranked.end());
  spare.resize(ranked.size());
  for (unsigned shift = low_bits; shift < 64; shift += digit_bits) {
    std::array<std::uint32_t, digits> places{};
    for (const auto& each : ranked) ++places[(each.first >> shift) % digits];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const auto& each : ranked) spare[places[(each.first >> shift) % digits]++] = each;
    ranked.swap(spare);
  }
  for (auto first = ranked.begin(), end = first; first != ranked.end(); first = end) {
    while (end != ranked.end() && end->first >> low_bits == first->first >> low_bits) ++end;
    if (!std::is_sorted(first, end)) std::sort(first, end);
  }
}

/// Either output may be empty.
void sort_rows_on_host(Type type, Layout layout, Bytes values, MutableBytes sorted, MutableBytes order) {
  check_sortable(type, layout);
  if (layout.size() == 0) return;
  Ranked ranked(layout.length);
  Ranked spare;
  with_plain_type(type, [&]<class Value>(Value) {
    for (std::size_t row = 0; row < layout.rows(); ++row) {
      const HostRow<const Value> from(values, layout, row);
      for (std::uint32_t i = 0; i < layout.length; ++i) ranked[i] = {rank_of(from[i], order.empty()), i};
      sort_ranks(ranked, spare);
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
