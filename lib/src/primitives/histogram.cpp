#include "primitives/histogram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/host_values.hpp"
#include "primitives/program.hpp"
#include "primitives/transpose.hpp"

namespace clrecur::primitives {
namespace {

/// As in histogram.cl.
struct Binning {
  std::uint64_t length, chunks;
  std::uint32_t chunk_length, row_bins, bins;
  float origin, bins_per_unit;
  std::uint32_t padding;
};

/// The nearest Value that is at least `edge`, or at most `edge` if `side` is -1.
template <class Value>
std::optional<Value> value_beside(double edge, int side) {
  using Limits = std::numeric_limits<Value>;
  if constexpr (Limits::is_integer) {
    const double whole = side > 0 ? std::ceil(edge) : std::floor(edge);
    if (whole >= std::ldexp(1.0, Limits::digits))
      return side > 0 ? std::nullopt : std::optional(Limits::max());
    if (whole < static_cast<double>(Limits::min()))
      return side > 0 ? std::optional(Limits::min()) : std::nullopt;
    return static_cast<Value>(whole);
  } else {
    const auto near = static_cast<Value>(edge);
    const bool is_beyond = side > 0 ? near < edge : near > edge;
    return is_beyond ? std::nextafter(near, static_cast<Value>(side) * Limits::infinity()) : near;
  }
}

/// The least Value of each bin that has one, and then the greatest of the last bin. Empty if no bin can be
/// filled.
template <class Value>
std::vector<Value> bin_limits(std::span<const double> edges) {
  std::vector<Value> limits;
  for (const double edge : edges.first(edges.size() - 1)) {
    if (const auto least = value_beside<Value>(edge, 1)) limits.push_back(*least);
  }
  const auto greatest = value_beside<Value>(edges.back(), -1);
  if (limits.empty() || !greatest) return {};
  limits.push_back(*greatest);
  return limits;
}

}  // namespace

void check_histogram(Type type, std::span<const double> edges) {
  if (is_complex(type)) throw OptionError("a histogram does not take complex numbers");
  if (edges.size() < 2 || edges.size() > most_histogram_bins + 1) {
    throw InputError(
        fmt::format("a histogram needs from 2 to {} edges, not {}", most_histogram_bins + 1, edges.size()));
  }
  for (std::size_t index = 0; index < edges.size(); ++index) {
    if (std::isnan(edges[index])) throw InputError(fmt::format("edge {} of the histogram is NaN", index));
    if (index > 0 && edges[index] < edges[index - 1]) {
      throw InputError(fmt::format("the edges of a histogram must not fall, but {} follows {} at index {}",
                                   edges[index], edges[index - 1], index));
    }
  }
}

void histogram(Stream& stream, Type type, Layout layout, std::span<const double> edges, const Buffer& values,
               const Buffer& counts, KernelShape shape) {
  check_histogram(type, edges);
  const std::size_t bins = edges.size() - 1;
  const Buffer limits =
      with_plain_type(type, [&]<class Value>(Value) { return stream.upload(bin_limits<Value>(edges)); });
  if (layout.size() == 0 || limits.bytes == 0) {
    stream.clear({counts.memory, layout.rows() * bins * sizeof(std::uint64_t)});
    return;
  }
  const Buffer rows = gather_rows(stream, type, layout, values, shape);
  const RowOutput output(stream, Type::uint64, layout.with_length(bins), counts, shape);
  stream.clear({output.rows().memory, layout.rows() * bins * sizeof(std::uint64_t)});

  constexpr std::size_t bins_of_item = 16;
  with_largest_group(group_for(stream, shape, bins_of_item * sizeof(std::uint32_t)), [&](std::size_t group) {
    runtime::Source source = typed_source(stream, "histogram", group, type);
    source.define("SHARED_BINS", group == 1 ? 4096 : bins_of_item * group).add("primitives/histogram.cl");
    const runtime::Kernel kernel = stream.kernel(source, "histogram");
    if (kernel.max_group_size < group) return false;
    const std::size_t chunk = group == 1 ? 65536 : 128 * group;
    const Binning binning{layout.length,
                          base::divide_up(layout.length, chunk),
                          static_cast<std::uint32_t>(chunk),
                          static_cast<std::uint32_t>(bins),
                          static_cast<std::uint32_t>(limits.bytes / item_size(type) - 1),
                          static_cast<float>(edges.front()),
                          static_cast<float>(base::ratio(bins, edges.back() - edges.front()))};
    const double work = 4.0 * static_cast<double>(std::min(layout.length, chunk));
    launch_pieces(stream, kernel, {"histogram", layout.rows() * binning.chunks, work, group},
                  {rows, limits, output.rows(), binning});
    return true;
  });
  output.deliver();
}

void histogram_on_host(Type type, Layout layout, std::span<const double> edges, Bytes values,
                       std::span<std::uint64_t> counts) {
  check_histogram(type, edges);
  std::fill(counts.begin(), counts.end(), 0);
  if (layout.size() == 0) return;
  with_plain_type(type, [&]<class Value>(Value) {
    const std::vector<Value> limits = bin_limits<Value>(edges);
    for (std::size_t row = 0; row < layout.rows() && !limits.empty(); ++row) {
      const HostRow<const Value> from(values, layout, row);
      const HostRow<std::uint64_t> to(std::as_writable_bytes(counts), layout.with_length(edges.size() - 1),
                                      row);
      for (std::size_t i = 0; i < layout.length; ++i) {
        if (!(from[i] >= limits.front() && from[i] <= limits.back())) continue;
        const auto above = std::upper_bound(limits.begin(), limits.end() - 1, from[i]);
        ++to[static_cast<std::size_t>(above - limits.begin()) - 1];
      }
    }
  });
}

}  // namespace clrecur::primitives
