#pragma once

#include <cstddef>
#include <cstdint>

#include "random/draws.hpp"

// Multiply-with-carry: x(n) = (a x(n-1) + c(n-1)) mod b with b = 2^32, and the quotient as c(n). A state is
// c b + x. A step multiplies it by a modulo m = a b - 1, which is how it jumps. cl/random/mwc.cl has those
// of these functions that kernels need, under the same names.
namespace clrecur::random {

/// m and (m - 1) / 2 are prime, so the period is (m - 1) / 2, about 2^62.9.
inline constexpr std::uint32_t mwc_multiplier = 3947008974U;

/// Steps, and returns the new x.
constexpr std::uint32_t mwc_next(std::uint64_t& state, std::uint32_t multiplier = mwc_multiplier) {
  state = std::uint64_t{low_word(state)} * multiplier + high_word(state);
  return low_word(state);
}

constexpr std::uint64_t mwc_modulus(std::uint32_t multiplier) {
  return (std::uint64_t{multiplier} << 32) - 1;
}

/// A state from 1 to m - 1, drawn with Philox.
std::uint64_t mwc_start(std::uint64_t seed, std::uint64_t stream, std::uint32_t multiplier = mwc_multiplier);

/// What mwc_apply takes to make `steps` steps: a^(steps - 2) mod m.
std::uint64_t mwc_jump(std::uint64_t steps, std::uint32_t multiplier = mwc_multiplier);

/// mwc_jump(1) for every multiplier.
inline constexpr std::uint64_t mwc_step = std::uint64_t{1} << 32;

/// state * jump * a^2 mod m, in about 20 operations.
std::uint64_t mwc_apply(std::uint64_t state, std::uint64_t jump, std::uint32_t multiplier = mwc_multiplier);

/// As mwc_apply `times` times, in logarithmic time.
std::uint64_t mwc_repeat(std::uint64_t state, std::uint64_t jump, std::uint64_t times,
                         std::uint32_t multiplier = mwc_multiplier);

inline std::uint64_t mwc_skip(std::uint64_t state, std::uint64_t steps,
                              std::uint32_t multiplier = mwc_multiplier) {
  return mwc_repeat(state, mwc_step, steps, multiplier);
}

/// Counts the multipliers for which m and (m - 1) / 2 are prime, from mwc_multiplier downwards.
std::uint32_t mwc_multiplier_of(std::size_t stream);

// The scheme of Bashkirov et al. One call makes N words from a saved state, `div` from each stream in turn.

/// The saved state with stream^3 added to both x and c, modulo b, after 1 + stream % 3 discarded draws.
constexpr std::uint64_t bashkirov_start(std::uint64_t saved, std::uint32_t stream) {
  const std::uint32_t cube = stream * stream * stream;
  std::uint64_t state = std::uint64_t{high_word(saved) + cube} << 32 | (low_word(saved) + cube);
  for (std::uint32_t draw = 0; draw <= stream % 3; ++draw) mwc_next(state);
  return state;
}

/// The state whose x is the word `index` of a call. That of the word N - 1 is saved for the next call.
constexpr std::uint64_t bashkirov_state(std::uint64_t saved, std::uint32_t div, std::uint32_t index) {
  std::uint64_t state = bashkirov_start(saved, index / div);
  for (std::uint32_t draw = 0; draw <= index % div; ++draw) mwc_next(state);
  return state;
}

constexpr std::uint32_t bashkirov_word(std::uint64_t saved, std::uint32_t div, std::uint32_t index) {
  return low_word(bashkirov_state(saved, div, index));
}

}  // namespace clrecur::random
