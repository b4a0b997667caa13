// What all channels share. lib/src/ldpc/channel.hpp is the twin.
//
// Baked-in parameters: none beyond those of ldpc/frames.cl.

// A bit's role is this flag and COUNTED.
#define TRANSMITTED 1

#if LANES == 1
#define IN_LANES(name) name
#define LANE_NUMBERS 0
#else
#define IN_LANES(name) name##_lanes
#define LANE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

// The first frame of each pack of the item's octet. Unrolled, this takes rusticl minutes to compile.
#define EACH_PACK(frame) \
  _Pragma("unroll 1") for (uint frame = 8 * get_global_id(1), end = frame + 8; frame < end; frame += LANES)

// Codewords are as ldpc/encode.cl leaves them; without `slots`, all their bits are 0.
typedef struct {
  float signal;  // these two are a Channel's
  float noise;
  float limit;  // these two are a Quantiser's
  float rounding;
  uint quads;
  uint slots;
  uint frames_before;  // those among the codewords that precede the launch's
} Link;

// One bit of the codewords of the item's octet, with the first frame's lowest.
INLINE uint sent_octet(Link link, global const uint* codewords, uint bit) {
  if (link.slots == 0) return 0;
  const uint place = link.frames_before + 8 * get_global_id(1);
  return codewords[((size_t)(place / 256) * link.slots + bit) * 8 + place % 256 / 32] >> place % 32;
}

INLINE ints ones_in_pack(uint octet, uint frame) {
  return ((ints)as_int(octet >> frame % 8) >> LANE_NUMBERS) & 1;
}

INLINE ints sent_ones(Link link, global const uint* codewords, uint frame, uint bit) {
  return ones_in_pack(sent_octet(link, codewords, bit), frame);
}

// What the decoder receives.
INLINE ints quantised(Link link, floats units, int role, ints ones) {
  units = units < link.limit ? units : (floats)link.limit;
  units = units > -link.limit ? units : (floats)-link.limit;
  units += units < 0.0f ? (floats)-link.rounding : (floats)link.rounding;
  return TO_INTS(units) * (4 * (role & TRANSMITTED)) + (role & COUNTED) + ones;
}
