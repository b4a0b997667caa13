// One round of k-means over a random selection of the steps, for a series that must stay on the device.
// The host twin is in k_means.cpp.
//
// Baked-in parameters: those of numbers.cl.

// As Round of k_means.cpp.
typedef struct {
  ulong seed;
  ulong stream;
  uint selected;  // one step is drawn from each of this many equal stretches
  uint slices;
  uint centres;
  uint by_distance;
} Round;

// An item takes every slices-th selected step. For each centre and channel, `moments` gets the count of the
// steps that are nearest, the sum of their deviations and that of the squares. `keys` gets the slice's best
// bid to be the next centre, and `picks` that step. The highest bid wins with a chance in proportion to its
// squared distance, or if not `by_distance` with an equal chance.
kernel void assign_to_centres(global const void* values, Series series, Round round,
                              global const Wide* centres, global const real* weights, global real* moments,
                              global real* keys, global Wide* picks) {
  const uint slice = get_global_id(0);
  if (slice >= round.slices) return;
  const uint channels = series.channels;
  global real* own = moments + (size_t)slice * round.centres * channels * 3;
  for (uint i = 0; i < round.centres * channels * 3; ++i) own[i] = 0;
  real best_key = -1;
  uint best_step = 0;
  for (uint index = slice; index < round.selected; index += round.slices) {
    const uint first = (ulong)index * series.steps / round.selected;
    const uint end = (ulong)(index + 1) * series.steps / round.selected;
    const uint step = first + random_word(round.seed, 0, index) % (end - first);
    real least = INFINITY;
    uint nearest = 0;
    for (uint centre = 0; centre < round.centres; ++centre) {
      real distance = 0;
      for (uint c = 0; c < channels; ++c) {
        const real deviation =
            wide_difference(observation(values, series, step, c), centres[centre * channels + c]);
        if (!isnan(deviation)) distance += weights[c] * deviation * deviation;
      }
      if (distance < least) {
        least = distance;
        nearest = centre;
      }
    }
    for (uint c = 0; c < channels; ++c) {
      const real deviation =
          wide_difference(observation(values, series, step, c), centres[nearest * channels + c]);
      if (isnan(deviation)) continue;
      own[3 * (nearest * channels + c)] += 1;
      own[3 * (nearest * channels + c) + 1] += deviation;
      own[3 * (nearest * channels + c) + 2] += deviation * deviation;
    }
    const real chance = ((random_word(round.seed, round.stream, index) >> 9) + (real)0.5f) * 0x1p-23f;
    const real key = (round.by_distance ? least : 1) / -log(chance);
    if (key > best_key) {
      best_key = key;
      best_step = step;
    }
  }
  keys[slice] = best_key;
  for (uint c = 0; c < channels; ++c) picks[slice * channels + c] = observation(values, series, best_step, c);
}

// Copies the steps of the `count` highest bids to `best`, and spends their keys.
kernel void take_best_picks(global real* keys, global const Wide* picks, uint slices, uint channels,
                            uint count, global Wide* best) {
  if (get_global_id(0) != 0) return;
  for (uint taken = 0; taken < count; ++taken) {
    uint winner = 0;
    for (uint slice = 1; slice < slices; ++slice) winner = keys[slice] > keys[winner] ? slice : winner;
    keys[winner] = -INFINITY;
    for (uint c = 0; c < channels; ++c) best[taken * channels + c] = picks[winner * channels + c];
  }
}

kernel void add_slices(global const real* moments, uint slices, uint width, global real* totals) {
  const uint index = get_global_id(0);
  if (index >= width) return;
  Wide sum = 0;
  for (size_t slice = 0; slice < slices; ++slice) sum = wide_add(sum, moments[slice * width + index]);
  totals[index] = sum.x + sum.y;
}
