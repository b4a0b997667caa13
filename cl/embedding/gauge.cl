// Measures each vector against its neighbour, bit for bit as gauge_pair in trajectory_host.cpp does.
//
// Baked-in parameters:
//   SCATTERING_PRIME  as in trajectory.hpp

// These mirror trajectory.hpp.

enum { IS_FALSE, GROWTH, NEXT_DISTANCE, LATER_DISTANCE, BLIND_DISTANCE };

typedef struct {
  uint measure;
  uint dim;
  ulong horizon;
  Float64 squared_ratio;
  Float64 squared_reach;
} Gauge;

INLINE Float64 component_distance(float a, float b) {
  return float64_abs(
      float64_subtract(float64_from_float_bits(as_uint(a)), float64_from_float_bits(as_uint(b))));
}

// NaN if a value is missing.
static Float64 squared_distance(global const float* a, global const float* b, uint count) {
  Float64 sum = 0;
  for (uint c = 0; c < count; ++c) {
    if (isnan(a[c]) || isnan(b[c])) return FLOAT64_NAN;
    const Float64 distance = component_distance(a[c], b[c]);
    sum = float64_add(sum, float64_multiply(distance, distance));
  }
  return sum;
}

static Float64 maximum_distance(global const float* a, global const float* b, uint count) {
  Float64 distance = 0;
  for (uint c = 0; c < count; ++c) distance = max(distance, component_distance(a[c], b[c]));
  return distance;
}

INLINE Float64 gauge_rows(global const float* a, global const float* b, uint channels, Gauge gauge) {
  const uint known = gauge.dim * channels;
  const Float64 one = float64_pack(1, 0);
  if (gauge.measure == IS_FALSE) {
    const Float64 before = squared_distance(a, b, known);
    const Float64 added = squared_distance(a + known, b + known, channels);
    const bool is_false = added > float64_multiply(gauge.squared_ratio, before) ||
                          float64_add(before, added) > gauge.squared_reach;
    return is_false ? one : 0;
  }
  const Float64 next = maximum_distance(a + known, b + known, channels);
  return gauge.measure == GROWTH ? max(one, float64_divide(next, maximum_distance(a, b, known))) : next;
}

INLINE Float64 later_distance(global const float* samples, Embedding embedding, uint a, uint b, Gauge gauge) {
  const ulong ahead = (gauge.dim - 1) * embedding.delay + gauge.horizon;
  if (max(a, b) + ahead >= embedding.length) return FLOAT64_NAN;
  const Float64 squared = squared_distance(samples + (a + ahead) * embedding.channels,
                                           samples + (b + ahead) * embedding.channels, embedding.channels);
  return float64_is_nan(squared) ? squared : float64_sqrt(squared);
}

// From `first` on, `neighbours` holds each vector's neighbour plus 1, or 0.
kernel void gauge_neighbours(global const float* samples, global const float* rows, global const uint* times,
                             Embedding embedding, uint vectors, global const uint* neighbours, ulong first,
                             Gauge gauge, global Float64* results) {
  const uint index = get_global_id(0);
  if (index >= vectors) return;
  uint other = neighbours[first + index];
  if (other-- == 0) {
    results[index] = FLOAT64_NAN;
  } else if (gauge.measure < LATER_DISTANCE) {
    results[index] = gauge_rows(rows + (size_t)index * row_length(embedding),
                                rows + (size_t)other * row_length(embedding), embedding.channels, gauge);
  } else {
    if (gauge.measure == BLIND_DISTANCE) other = (index * SCATTERING_PRIME >> 8) % vectors;
    results[index] = later_distance(samples, embedding, times[index], times[other], gauge);
  }
}
