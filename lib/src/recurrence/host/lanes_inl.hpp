// What the files of kernels share. Highway includes it once for each instruction set, and flips the macro.
#if defined(CLRECUR_HOST_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CLRECUR_HOST_LANES_INL
#undef CLRECUR_HOST_LANES_INL
#else
#define CLRECUR_HOST_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "clrecur/rqa_spec.hpp"
#include "recurrence/host/words.hpp"

HWY_BEFORE_NAMESPACE();
namespace clrecur::recurrence::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;

template <class Tag>
HWY_INLINE Word bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return hn::MaxLanes(Tag()) <= 8 ? bytes[0] : Word{bytes[0]} | Word{bytes[1]} << 8;
}

/// Adds a component to exact keys, as the twin does.
template <Metric metric>
HWY_INLINE hn::Vec<Doubles> exactly_included(hn::Vec<Doubles> keys, hn::Vec<Doubles> gaps) {
  if constexpr (metric == Metric::euclidean) return hn::Add(keys, hn::Mul(gaps, gaps));
  return metric == Metric::maximum ? hn::Max(keys, hn::Abs(gaps)) : hn::Add(keys, hn::Abs(gaps));
}

}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
