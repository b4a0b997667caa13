// BPSK over Gaussian noise. A work item sends a quad of neighbouring bits in an octet of neighbouring frames.
// lib/src/ldpc/channel.hpp and noise.hpp are the twins.
//
// Baked-in parameters: none beyond those of ldpc/frames.cl.

// The item's bits, which it reads once for all its frames.
typedef struct {
  int roles[4];
  uint octets[4];
} Quad;

INLINE Quad read_quad(Link link, global const uchar* roles, global const uint* codewords) {
  Quad quad;
#pragma unroll
  for (uint place = 0; place < 4; ++place) {
    const uint bit = 4 * get_global_id(0) + place;
    quad.roles[place] = roles[bit];
    quad.octets[place] = quad.roles[place] != 0 ? sent_octet(link, codewords, bit) : 0;
  }
  return quad;
}

INLINE void receive_quad(Link link, const Quad* quad, uint frame, const floats* normals,
                         global ints* frames) {
  ints llrs[4];
#pragma unroll
  for (uint place = 0; place < 4; ++place) {
    const ints ones = ones_in_pack(quad->octets[place], frame);
    const floats signal = ones != 0 ? (floats)-link.signal : (floats)link.signal;
    llrs[place] = quantised(link, fma(normals[place], (floats)link.noise, signal), quad->roles[place], ones);
  }
  const size_t at = (size_t)(frame / LANES) * link.quads + get_global_id(0);
#if LANES == 1
  ((global int4*)frames)[at] = (int4)(llrs[0], llrs[1], llrs[2], llrs[3]);
#else
  for (uint place = 0; place < 4; ++place) frames[4 * at + place] = llrs[place];
#endif
}

INLINE void find_normals(uints x, uints y, uints z, uints w, floats* normals) {
  IN_LANES(box_muller)(x, y, normals, normals + 1);
  IN_LANES(box_muller)(z, w, normals + 2, normals + 3);
}

// Each quad has a stream, in which each frame has a block.
kernel void transmit_with_philox(Link link, global const uchar* roles, global const uint* codewords,
                                 ulong seed, ulong first_stream, ulong first_frame, global ints* frames) {
  if (get_global_id(0) >= link.quads) return;
  const Quad quad = read_quad(link, roles, codewords);
  EACH_PACK(frame) {
    const IN_LANES(RandomBlock) words =
        IN_LANES(random_block)(seed, first_stream + get_global_id(0), first_frame + frame);
    floats normals[4];
    find_normals(words.x, words.y, words.z, words.w, normals);
    receive_quad(link, &quad, frame, normals, frames);
  }
}

// The scheme of Bashkirov et al., where each frame is a call with its own saved state.
kernel void transmit_with_mwc(Link link, global const uchar* roles, global const uint* codewords,
                              global const ulong* saved_states, uint div, global ints* frames) {
  if (get_global_id(0) >= link.quads) return;
  const Quad quad = read_quad(link, roles, codewords);
  const uint first = 4 * get_global_id(0);
  EACH_PACK(frame) {
    uint words[4][LANES];
    for (uint lane = 0; lane < LANES; ++lane) {
      const ulong saved = saved_states[frame + lane];
      ulong state = bashkirov_state(saved, div, first);
      words[0][lane] = (uint)state;
#pragma unroll
      for (uint place = 1; place < 4; ++place) {
        if ((first + place) % div == 0) state = bashkirov_start(saved, (first + place) / div);
        words[place][lane] = mwc_next(&state, MWC_MULTIPLIER);
      }
    }
    floats normals[4];
    find_normals(LOAD_LANES(words[0]), LOAD_LANES(words[1]), LOAD_LANES(words[2]), LOAD_LANES(words[3]),
                 normals);
    receive_quad(link, &quad, frame, normals, frames);
  }
}

// `noise` holds the standard normal numbers of one frame after another, each padded to whole quads.
kernel void transmit_with_noise(Link link, global const uchar* roles, global const uint* codewords,
                                global const float* noise, global ints* frames) {
  if (get_global_id(0) >= link.quads) return;
  const Quad quad = read_quad(link, roles, codewords);
  EACH_PACK(frame) {
    floats normals[4];
#pragma unroll
    for (uint place = 0; place < 4; ++place) {
      float values[LANES];
      for (uint lane = 0; lane < LANES; ++lane) {
        values[lane] = noise[((size_t)(frame + lane) * link.quads + get_global_id(0)) * 4 + place];
      }
      normals[place] = LOAD_LANES(values);
    }
    receive_quad(link, &quad, frame, normals, frames);
  }
}
