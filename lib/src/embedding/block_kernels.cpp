// Highway includes this file once more for each instruction set.
#include "embedding/block_kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "embedding/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clrecur::embedding::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Bins = hn::RebindToSigned<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

template <Metric metric>
HWY_INLINE hn::Vec<Floats> grown(hn::Vec<Floats> distances, hn::Vec<Floats> gaps) {
  return metric == Metric::euclidean ? hn::Add(distances, hn::Mul(gaps, gaps))
                                     : hn::Max(distances, hn::Abs(gaps));
}

HWY_INLINE hn::Vec<Bins> bins_of(hn::Vec<Floats> distances) {
  const auto leading = hn::ShiftRight<bin_shift>(hn::BitCast(Bins(), distances));
  const auto bins = hn::Max(hn::Sub(leading, hn::Set(Bins(), first_bin)), hn::Zero(Bins()));
  return hn::Min(bins, hn::Set(Bins(), radius_count));
}

void paired_bins(const BlockPairs& given, std::uint32_t* bins) {
  const BlockPairs pairs = given;  // which no store can alias
  const Floats tag;
  const hn::RebindToUnsigned<Floats> stored;
  for (std::size_t first = 0; first < block_vectors; first += lanes) {
    const float* own = pairs.own;
    const float* others = pairs.others + first;
    auto distances = hn::Zero(tag);
    auto earlier = hn::Zero(Bins());
    for (std::size_t dim = 0; dim < pairs.dims; ++dim) {
      for (const float* end = own + pairs.channels; own != end; ++own, others += block_vectors)
        distances = grown<Metric::maximum>(distances, hn::Sub(hn::Set(tag, *own), hn::LoadU(tag, others)));
      const auto found = bins_of(distances);
      if (dim % 2 == 0) earlier = hn::Mul(found, hn::Set(Bins(), bin_slots));
      hn::StoreU(hn::BitCast(stored, hn::Add(earlier, found)), stored,
                 bins + dim / 2 * block_vectors + first);
    }
  }
}

void sample_bins(const SamplePairs& given, std::size_t count, std::int8_t* bins) {
  const SamplePairs pairs = given;
  const Floats tag;
  const hn::Rebind<std::int8_t, Floats> bytes;
  for (std::size_t first = 0; first < count; first += lanes) {
    auto distances =
        hn::Abs(hn::Sub(hn::LoadU(tag, pairs.own + first), hn::LoadU(tag, pairs.others + first)));
    for (std::size_t channel = 1; channel < pairs.channels; ++channel) {
      const std::size_t place = channel * pairs.pitch + first;
      distances = grown<Metric::maximum>(
          distances, hn::Sub(hn::LoadU(tag, pairs.own + place), hn::LoadU(tag, pairs.others + place)));
    }
    hn::StoreU(hn::DemoteTo(bytes, bins_of(distances)), bytes, bins + first);
  }
}

void peaks(const std::int8_t* bins, std::size_t count, std::size_t dims, std::size_t delay,
           std::uint16_t* codes) {
  const hn::ScalableTag<std::int8_t> bytes;
  const hn::ScalableTag<std::int16_t> wide;
  const hn::Rebind<std::int8_t, decltype(wide)> narrow;
  const hn::RebindToUnsigned<decltype(wide)> stored;
  const auto base = hn::Set(wide, static_cast<std::int16_t>(dims));
  for (const std::int8_t* end = bins + count; bins < end; bins += block_vectors, codes += block_vectors) {
    HWY_ALIGN std::int8_t before[block_vectors];
    HWY_ALIGN std::int8_t after[block_vectors];
    for (std::size_t first = 0; first < block_vectors; first += hn::Lanes(bytes)) {
      const auto own = hn::LoadU(bytes, bins + first);
      auto earlier = hn::Zero(bytes);
      auto later = hn::Zero(bytes);
      auto steps_back = hn::Set(bytes, static_cast<std::int8_t>(dims - 1));
      auto steps_on = hn::Zero(bytes);
      for (std::size_t lag = delay; lag < dims * delay; lag += delay) {
        earlier = hn::Max(earlier, hn::LoadU(bytes, bins + first - lag));
        later = hn::Max(later, hn::LoadU(bytes, bins + first + lag));
        // A true lane is -1.
        steps_back = hn::Add(steps_back, hn::VecFromMask(bytes, hn::Gt(earlier, own)));
        steps_on = hn::Sub(steps_on, hn::VecFromMask(bytes, hn::Gt(own, later)));
      }
      hn::Store(steps_back, bytes, before + first);
      hn::Store(steps_on, bytes, after + first);
    }
    for (std::size_t first = 0; first < block_vectors; first += hn::Lanes(wide)) {
      auto code = hn::PromoteTo(wide, hn::LoadU(narrow, bins + first));
      code = hn::Add(hn::Mul(code, base), hn::PromoteTo(wide, hn::LoadU(narrow, before + first)));
      code = hn::Add(hn::Mul(code, base), hn::PromoteTo(wide, hn::LoadU(narrow, after + first)));
      hn::StoreU(hn::BitCast(stored, code), stored, codes + first);
    }
  }
}

constexpr std::size_t fan_parts = tree_fan / lanes;

// Calls `take(dim, distances)` for each of the probe's dimensions, counted from its first. A box takes the
// same steps as a vector in it, on gaps that are no greater, and rounding keeps that order.
template <Metric metric, bool of_boxes, class Take>
HWY_INLINE void for_each_dim(const Probe& probe, const float* values, Take take) {
  const Floats tag;
  hn::Vec<Floats> distances[fan_parts];
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < fan_parts; ++part) distances[part] = hn::Zero(tag);
  const float* own = probe.own;
  for (std::size_t dim = probe.first_dim; dim <= probe.last_dim; ++dim) {
    for (const float* end = probe.own + dim * probe.channels; own != end; ++own) {
      const auto value = hn::Set(tag, *own);
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < fan_parts; ++part) {
        auto gaps = hn::Sub(value, hn::LoadU(tag, values + part * lanes));
        if constexpr (of_boxes) {
          const auto over = hn::Sub(value, hn::LoadU(tag, values + tree_fan + part * lanes));
          gaps = hn::Min(gaps, hn::Max(over, hn::Zero(tag)));
        }
        distances[part] = grown<metric>(distances[part], gaps);
      }
      values += of_boxes ? 2 * tree_fan : tree_fan;
    }
    take(dim - probe.first_dim, distances);
  }
}

template <Metric metric>
void improve(const Probe& probe, const float* values, const std::uint32_t* vectors) {
  const hn::RebindToUnsigned<Floats> tag;
  const auto none = hn::Set(tag, ~std::uint32_t{0});
  const auto window = hn::Set(tag, probe.window_end - probe.window_begin);
  hn::Vec<decltype(tag)> is_barred[fan_parts];
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < fan_parts; ++part) {
    const auto place = hn::Sub(hn::LoadU(tag, vectors + part * lanes), hn::Set(tag, probe.window_begin));
    is_barred[part] = hn::VecFromMask(tag, hn::Lt(place, window));
  }
  for_each_dim<metric, false>(probe, values, [&](std::size_t dim, const hn::Vec<Floats>* distances) HWY_ATTR {
    // Less 1, the bits of a distance of 0 are the greatest.
    hn::Vec<decltype(tag)> keys[fan_parts];
    auto least = none;
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < fan_parts; ++part) {
      keys[part] = hn::Or(hn::Add(hn::BitCast(tag, distances[part]), none), is_barred[part]);
      least = hn::Min(least, keys[part]);
    }
    const auto best = std::bit_cast<std::uint32_t>(probe.distances[dim]);
    if (hn::AllFalse(tag, hn::Lt(least, hn::Set(tag, best)))) return;
    least = hn::MinOfLanes(tag, least);
    auto earliest = none;
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < fan_parts; ++part) {
      earliest = hn::Min(
          earliest, hn::IfThenElse(hn::Eq(keys[part], least), hn::LoadU(tag, vectors + part * lanes), none));
    }
    const std::uint32_t found = hn::GetLane(least) + 1;
    const std::uint32_t vector = hn::GetLane(hn::MinOfLanes(tag, earliest));
    probe.nearest[dim] = found < best ? vector : std::min(vector, probe.nearest[dim]);
    probe.distances[dim] = std::bit_cast<float>(found);
  });
}

template <Metric metric>
FanMask reach(const Probe& probe, const float* boxes) {
  const Floats tag;
  FanMask found = 0;
  for_each_dim<metric, true>(probe, boxes, [&](std::size_t dim, const hn::Vec<Floats>* distances) HWY_ATTR {
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < fan_parts; ++part) {
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(tag, hn::Le(distances[part], hn::Set(tag, probe.distances[dim])), bytes.data());
      found |= (FanMask{bytes[0]} | FanMask{bytes[1]} << 8) << part * lanes;
    }
  });
  return found;
}

template <Metric metric>
constexpr NearKernels near_kernels{improve<metric>, reach<metric>};

BlockKernels block_kernels() {
  return {paired_bins, sample_bins, peaks, near_kernels<Metric::euclidean>, near_kernels<Metric::maximum>};
}

}  // namespace
}  // namespace clrecur::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::embedding {

HWY_EXPORT(block_kernels);

BlockKernels best_block_kernels() { return HWY_DYNAMIC_DISPATCH(block_kernels)(); }

}  // namespace clrecur::embedding
#endif
