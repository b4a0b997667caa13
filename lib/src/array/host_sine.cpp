// Highway includes this file once more for each instruction set.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "array/host_loops.hpp"
#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "array/host_sine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clrecur::arrays::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <bool is_cosine>
float plain_wave(float x) {
  return is_cosine ? std::cos(x) : std::sin(x);
}

#if HWY_HAVE_FLOAT64
using Doubles = hn::ScalableTag<double>;
using Floats = hn::Rebind<float, Doubles>;

// Up to here, the half turns times the 31 bits of `pi_high` are exact.
constexpr float largest_angle = 1e6;
constexpr double pi_high = 0x1.921fb544p+1;
constexpr double pi_low = 0x1.0b4611a626331p-33;

// In float64, so that the one rounding to float32 is nearly all of the error.
template <bool is_cosine>
HWY_INLINE hn::Vec<Floats> wave(hn::Vec<Floats> angles) {
  const Doubles tag;
  const auto x = hn::PromoteTo(tag, angles);
  // Adding this rounds to a whole number, and leaves that in the last bits.
  const auto rounder = hn::Set(tag, 0x1.8p52);
  const auto turns = hn::MulAdd(x, hn::Set(tag, std::numbers::inv_pi), hn::Set(tag, is_cosine ? 0.5 : 0));
  const auto rounded = hn::Add(turns, rounder);
  const auto whole = hn::Sub(hn::Sub(rounded, rounder), hn::Set(tag, is_cosine ? 0.5 : 0));
  const auto rest =
      hn::NegMulAdd(whole, hn::Set(tag, pi_low), hn::NegMulAdd(whole, hn::Set(tag, pi_high), x));
  const auto square = hn::Mul(rest, rest);
  auto series = hn::Set(tag, 1.0 / 6227020800);
  const auto add_term = [&](double factor)
                            HWY_ATTR { series = hn::MulAdd(series, square, hn::Set(tag, factor)); };
  add_term(-1.0 / 39916800);
  add_term(1.0 / 362880);
  add_term(-1.0 / 5040);
  add_term(1.0 / 120);
  add_term(-1.0 / 6);
  add_term(1);
  const auto sign = hn::ShiftLeft<63>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), rounded));
  return hn::DemoteTo(Floats(), hn::Xor(hn::Mul(rest, series), hn::BitCast(tag, sign)));
}

// A value's result must not depend on its place or its neighbours.
template <bool is_cosine>
float lone_wave(float x) {
  return std::abs(x) <= largest_angle ? hn::GetLane(wave<is_cosine>(hn::Set(Floats(), x)))
                                      : plain_wave<is_cosine>(x);
}

template <bool is_cosine>
void waves(const LoopInputs& inputs, void* output, std::size_t count) {
  const auto* from = static_cast<const float*>(inputs[0]);
  auto* to = static_cast<float*>(output);
  const std::size_t lanes = hn::Lanes(Floats());
  for (std::size_t i = 0; i < count; i += lanes) {
    if (i + lanes <= count) {
      const auto angles = hn::LoadU(Floats(), from + i);
      if (hn::AllTrue(Floats(), hn::Le(hn::Abs(angles), hn::Set(Floats(), largest_angle)))) {
        hn::StoreU(wave<is_cosine>(angles), Floats(), to + i);
        continue;
      }
    }
    for (std::size_t k = i; k < std::min(i + lanes, count); ++k) to[k] = lone_wave<is_cosine>(from[k]);
  }
}
#else
template <bool is_cosine>
void waves(const LoopInputs& inputs, void* output, std::size_t count) {
  const auto* from = static_cast<const float*>(inputs[0]);
  std::transform(from, from + count, static_cast<float*>(output), plain_wave<is_cosine>);
}
#endif

Loop wave_loop(bool is_cosine) { return is_cosine ? waves<true> : waves<false>; }

}  // namespace
}  // namespace clrecur::arrays::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::arrays {

HWY_EXPORT(wave_loop);

Loop sine_loop() { return HWY_DYNAMIC_DISPATCH(wave_loop)(false); }
Loop cosine_loop() { return HWY_DYNAMIC_DISPATCH(wave_loop)(true); }

}  // namespace clrecur::arrays
#endif
