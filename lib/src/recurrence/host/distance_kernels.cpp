// Highway includes this file once more for each instruction set.
#include "recurrence/host/distance_kernels.hpp"

#include <bit>

#include "base/arithmetic.hpp"
#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recurrence/host/distance_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "recurrence/host/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clrecur::recurrence::host::HWY_NAMESPACE {
namespace {

using embedding::FanMask;
using embedding::tree_fan;
using DoubleVector = hn::Vec<Doubles>;
constexpr std::size_t doubles = hn::MaxLanes(Doubles());

template <Metric metric>
void distances_by(std::span<const std::size_t> offsets, const double* row, const double* columns,
                  std::size_t count, double* found) {
  const Doubles tag;
  for (std::size_t j = 0; j < count; j += 2 * doubles) {
    DoubleVector first = hn::Zero(tag);
    DoubleVector second = first;
    for (const std::size_t offset : offsets) {
      const DoubleVector own = hn::Set(tag, row[offset]);
      first = exactly_included<metric>(first, hn::Sub(own, hn::LoadU(tag, columns + offset + j)));
      second = exactly_included<metric>(second, hn::Sub(own, hn::LoadU(tag, columns + offset + j + doubles)));
    }
    hn::StoreU(metric == Metric::euclidean ? hn::Sqrt(first) : first, tag, found + j);
    hn::StoreU(metric == Metric::euclidean ? hn::Sqrt(second) : second, tag, found + j + doubles);
  }
}

void distances(Metric metric, std::span<const std::size_t> offsets, const double* row, const double* columns,
               std::size_t count, double* found) {
  switch (metric) {
    case Metric::maximum: return distances_by<Metric::maximum>(offsets, row, columns, count, found);
    case Metric::manhattan: return distances_by<Metric::manhattan>(offsets, row, columns, count, found);
    default: return distances_by<Metric::euclidean>(offsets, row, columns, count, found);
  }
}

UnitSum add_units(std::span<const double> distances, const std::array<double, 2>& factors) {
  const Doubles tag;
  const hn::RebindToUnsigned<Doubles> sums;
  // Adding this rounds a smaller number to a whole one, which is then the low bits of the sum.
  const DoubleVector whole = hn::Set(tag, 0x1p52);
  auto total = hn::Zero(sums);
  auto small = hn::Zero(sums);
  auto cells = hn::Zero(sums);
  const auto add = [&](DoubleVector some) HWY_ATTR {
    const DoubleVector units = hn::Mul(hn::Mul(some, hn::Set(tag, factors[0])), hn::Set(tag, factors[1]));
    const auto is_small = hn::BitCast(sums, hn::VecFromMask(tag, hn::Lt(units, whole)));
    const auto rounded = hn::Sub(hn::BitCast(sums, hn::Add(units, whole)), hn::BitCast(sums, whole));
    total = hn::Add(total, hn::And(rounded, is_small));
    small = hn::Sub(small, is_small);
    cells = hn::Sub(cells, hn::BitCast(sums, hn::VecFromMask(tag, hn::Eq(units, units))));
  };
  std::size_t first = 0;
  for (; first + doubles <= distances.size(); first += doubles) add(hn::LoadU(tag, &distances[first]));
  if (first < distances.size()) {
    add(hn::IfThenElse(hn::FirstN(tag, distances.size() - first), hn::LoadU(tag, &distances[first]),
                       hn::Set(tag, base::not_a_number)));
  }
  return {hn::GetLane(hn::SumOfLanes(sums, total)),
          static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(sums, small))),
          static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(sums, cells)))};
}

constexpr std::size_t fan_parts = tree_fan / doubles;

// A box takes the same steps as a vector in it, on gaps that are no greater, and rounding keeps that order.
template <Metric metric, bool of_boxes>
HWY_INLINE void find_keys_by(const RowProbe& probe, const double* values, DoubleVector* keys) {
  const Doubles tag;
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < fan_parts; ++part) keys[part] = hn::Zero(tag);
  for (const double component : probe.vector) {
    const DoubleVector own = hn::Set(tag, component);
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < fan_parts; ++part) {
      DoubleVector gaps = hn::Sub(own, hn::LoadU(tag, values + part * doubles));
      if constexpr (of_boxes) {
        const DoubleVector over = hn::Sub(own, hn::LoadU(tag, values + tree_fan + part * doubles));
        gaps = hn::Min(gaps, hn::Max(over, hn::Zero(tag)));
      }
      keys[part] = exactly_included<metric>(keys[part], gaps);
    }
    values += of_boxes ? 2 * tree_fan : tree_fan;
  }
}

template <bool of_boxes>
HWY_INLINE void find_keys(const RowProbe& probe, const double* values, DoubleVector* keys) {
  switch (probe.metric) {
    case Metric::maximum: return find_keys_by<Metric::maximum, of_boxes>(probe, values, keys);
    case Metric::manhattan: return find_keys_by<Metric::manhattan, of_boxes>(probe, values, keys);
    default: return find_keys_by<Metric::euclidean, of_boxes>(probe, values, keys);
  }
}

HWY_INLINE FanMask keys_up_to(const DoubleVector* keys, double last) {
  Word found = 0;
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < fan_parts; ++part)
    found |= bits_of(Doubles(), hn::Le(keys[part], hn::Set(Doubles(), last))) << part * doubles;
  return static_cast<FanMask>(found);
}

FanMask reach(const RowProbe& probe, const double* boxes) {
  DoubleVector keys[fan_parts];
  find_keys<true>(probe, boxes, keys);
  return keys_up_to(keys, probe.last_within);
}

SiftedLeaf sift_leaf(const RowProbe& probe, const double* values, const std::uint32_t* columns,
                     FanMask members, double* found) {
  DoubleVector keys[fan_parts];
  find_keys<false>(probe, values, keys);
  const hn::ScalableTag<std::uint32_t> tag;
  Word in_band = 0;
  HWY_UNROLL(8)
  for (std::size_t first = 0; first < tree_fan; first += hn::MaxLanes(tag)) {
    const auto places = hn::Sub(hn::LoadU(tag, columns + first), hn::Set(tag, probe.band_first));
    in_band |= bits_of(tag, hn::Lt(places, hn::Set(tag, probe.band_size))) << first;
  }
  const auto open = static_cast<FanMask>(members & ~in_band);
  const FanMask below = keys_up_to(keys, probe.last_below);
  const FanMask within = keys_up_to(keys, probe.last_within) & ~below;
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < fan_parts; ++part)
    hn::StoreU(keys[part], Doubles(), found + part * doubles);
  return {static_cast<std::uint32_t>(std::popcount(below & open)), within & open};
}

DistanceKernels distance_kernels() { return {distances, add_units, reach, sift_leaf}; }

}  // namespace
}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::recurrence::host {

HWY_EXPORT(distance_kernels);

DistanceKernels best_distance_kernels() { return HWY_DYNAMIC_DISPATCH(distance_kernels)(); }

}  // namespace clrecur::recurrence::host
#endif
