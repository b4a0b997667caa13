// Multiply-with-carry and the scheme of Bashkirov et al. lib/src/random/mwc.hpp is the host twin, and says
// what the functions compute.
//
// Baked-in parameters: none.

#define MWC_MULTIPLIER 3947008974U

INLINE uint mwc_next(ulong* state, uint multiplier) {
  *state = (ulong)(uint)*state * multiplier + (*state >> 32);
  return (uint)*state;
}

INLINE ulong mwc_modulus(uint multiplier) { return ((ulong)multiplier << 32) - 1; }

INLINE ulong mwc_apply(ulong state, ulong jump, uint multiplier) {
  // Two steps of the generator shorten the 128-bit product by 64 bits.
  const ulong low = state * jump;
  const ulong once = (ulong)(uint)low * multiplier + (low >> 32);
  const ulong twice = (ulong)(uint)once * multiplier + (once >> 32);
  const ulong sum = twice + mul_hi(state, jump);
  return sum < twice || sum >= mwc_modulus(multiplier) ? sum - mwc_modulus(multiplier) : sum;
}

INLINE ulong mwc_repeat(ulong state, ulong jump, ulong times, uint multiplier) {
  for (; times != 0; times >>= 1) {
    if ((times & 1) != 0) state = mwc_apply(state, jump, multiplier);
    jump = mwc_apply(jump, jump, multiplier);
  }
  return state;
}

INLINE ulong bashkirov_start(ulong saved, uint stream) {
  const uint cube = stream * stream * stream;
  ulong state = (ulong)((uint)(saved >> 32) + cube) << 32 | ((uint)saved + cube);
  const uint more = stream % 3;
  mwc_next(&state, MWC_MULTIPLIER);
  if (more > 0) mwc_next(&state, MWC_MULTIPLIER);
  if (more > 1) mwc_next(&state, MWC_MULTIPLIER);
  return state;
}

INLINE ulong bashkirov_state(ulong saved, uint div, uint index) {
  ulong state = bashkirov_start(saved, index / div);
  for (uint draw = 0; draw <= index % div; ++draw) mwc_next(&state, MWC_MULTIPLIER);
  return state;
}
