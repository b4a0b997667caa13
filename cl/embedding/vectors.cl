// Makes the delay vectors of vectors.hpp, and counts their states.
//
// Baked-in parameters:
//   STATE_OFFSET, STATE_SHIFT  the grid on which states are told apart

// Mirrors vectors.hpp.
typedef struct {
  uint length;
  uint channels;
  uint dims;
  uint delay;
} Embedding;

INLINE uint row_length(Embedding embedding) { return (embedding.dims + 1) * embedding.channels; }

INLINE float component_at(global const float* samples, Embedding embedding, uint time, uint component) {
  const size_t later = time + component / embedding.channels * embedding.delay;
  return samples[later * embedding.channels + component % embedding.channels];
}

// For each time up to the length itself, 1 if a vector without a missing sample begins there.
kernel void mark_complete(global const float* samples, Embedding embedding, global uint* marks) {
  const uint time = get_global_id(0);
  if (time > embedding.length) return;
  bool is_complete = time + embedding.dims * embedding.delay < embedding.length;
  for (uint component = 0; is_complete && component < row_length(embedding); ++component) {
    is_complete = !isnan(component_at(samples, embedding, time, component));
  }
  marks[time] = is_complete;
}

// `before` holds the running sums of the marks, and is null for a series without gaps.
INLINE uint vectors_before(global const uint* before, uint vectors, uint time) {
  return before ? before[time] : min(time, vectors);
}

kernel void gather_vectors(global const float* samples, Embedding embedding, global const uint* before,
                           uint vectors, uint theiler, global float* rows, global uint* times,
                           global uint* window_begin, global uint* window_end, global Counter* pairs) {
  const uint time = get_global_id(0);
  if (time >= embedding.length) return;
  const uint index = vectors_before(before, vectors, time);
  if (vectors_before(before, vectors, time + 1) == index) return;
  for (uint component = 0; component < row_length(embedding); ++component) {
    rows[(size_t)index * row_length(embedding) + component] =
        component_at(samples, embedding, time, component);
  }
  times[index] = time;
  const uint begin = vectors_before(before, vectors, max(time + 1, theiler) - theiler);
  window_begin[index] = begin;
  window_end[index] = vectors_before(before, vectors, min(time + theiler, embedding.length));
  counter_add(pairs, begin);
}

// As state_level in vectors_host.cpp.
INLINE uint state_level(float value) {
  return (uint)(((long)(value * 0x1p40f) + STATE_OFFSET) >> STATE_SHIFT);
}

INLINE bool same_state(global const float* a, global const float* b, uint components) {
  for (uint component = 0; component < components; ++component) {
    if (state_level(a[component]) != state_level(b[component])) return false;
  }
  return true;
}

// Puts the vectors into a hash table of `slots`, a power of two, by their first `components`. A slot holds
// its first vector's index plus 1, and whether another followed. `totals` gets the numbers of both.
kernel void count_states(global const float* rows, Embedding embedding, uint vectors, uint components,
                         uint slots, global uint* table, global uint* totals) {
  const uint index = get_global_id(0);
  if (index >= vectors) return;
  global const float* row = rows + (size_t)index * row_length(embedding);
  uint hash = 0;
  for (uint component = 0; component < components; ++component) {
    hash = (hash ^ state_level(row[component])) * 0x9e3779b1U;
    hash ^= hash >> 15;
  }
  for (;; ++hash) {
    global uint* slot = table + 2 * (hash & (slots - 1));
    const uint owner = atomic_cmpxchg(slot, 0, index + 1);
    if (owner == 0) {
      atomic_inc(totals);
      return;
    }
    if (same_state(row, rows + (size_t)(owner - 1) * row_length(embedding), components)) {
      if (atomic_xchg(slot + 1, 1) == 0) atomic_inc(totals + 1);
      return;
    }
  }
}
