// Adds up distances as whole numbers of a small unit, so that the order of the additions does not matter.
//
// Baked-in parameters:
//   EMBEDDING

// Mirrors DistanceSum in job.hpp: the units are high * 2^32 + low.
typedef struct {
  Counter high;
  Counter low;
  Counter cells;
} DistanceSum;

// The distance in units, rounded to the nearest even number. The last bit of `first` is one unit, and the
// distance is below twice `first`.
INLINE ulong units_of(Float64 distance, Float64 first) {
  return distance < first ? float64_add(distance, first) - first : distance - first + (1UL << 52);
}

// Whether the row and these columns are; the last word may tell of a few more.
INLINE bool is_valid(const Plot* plot, int i, int begin, int end) {
  if (!HAS_GAPS) return true;
  bool valid = valid_word(plot, row_place(plot, i)) >> 31 != 0;
  for (int j = begin; j < end && valid; j += 32) valid = valid_word(plot, column_place(plot, j)) == ~0U;
  return valid;
}

// Adds up the units of a row's cells, all of which count. Returns false if some distance was above `first`.
INLINE bool sum_plainly(const Plot* plot, Embedding embedding, int i, int begin, int end, Float64 first,
                        ulong* units) {
  ulong sum = 0;
  uint greatest = 0;
#pragma unroll 8
  for (int j = begin; j < end; ++j) {
    const Float64 raised = float64_add(exact_distance(plot, embedding, i, j), first);
    sum += raised;
    greatest = max(greatest, (uint)(raised >> 32));
  }
  *units = sum - (end - begin) * first;
  return greatest >> 20 == first >> 52;
}

// An item takes one row and one of `parts` parts of the columns, of which each pixel has the same number.
// A task's unit is 2^unit_exponents[task]. With `above_only`, the band is at least 1, and it takes the cells
// with j > i.
kernel void sum_distances(PLOT_PARAMETERS, int first_task, int first_row, int end_row, uint parts,
                          uint pixel_rows, uint pixel_columns, int above_only,
                          global const int* unit_exponents, global DistanceSum* sums) {
  const int task = first_task + get_global_id(2);
  const Plot plot = PLOT_OF(task);
  const int i = first_row + get_global_id(0);
  const ulong part = get_global_id(1);
  if (i >= min(end_row, plot.task.rows)) return;
  const int end = (int)(((part + 1) * plot.task.columns + parts - 1) / parts);
  const int begin = (int)((part * plot.task.columns + parts - 1) / parts);
  if (above_only && i + 1 >= end) return;
  const Float64 first = (ulong)(unit_exponents[task] + 52 + 1023) << 52;
  ulong high = 0;
  ulong low = 0;
  uint cells = 0;
  // Neighbouring items keep to the same column, and so share its loads.
  for (int start = begin; start < end; start += 512) {
    const int stop = min(start + 512, end);
    if (above_only && stop <= i) continue;
    const bool is_plain = (start >= i + scene.band || (stop <= i - scene.band && !above_only)) &&
                          is_valid(&plot, i, start, stop);
    ulong units = 0;
    if (is_plain && sum_plainly(&plot, EMBEDDING, i, start, stop, first, &units)) {
      cells += stop - start;
    } else {
      units = 0;
      for (int j = start; j < stop; ++j) {
        if (!is_open(&plot, i, j) || (above_only && j < i)) continue;
        units += units_of(exact_distance(&plot, EMBEDDING, i, j), first);
        ++cells;
      }
    }
    high += units >> 32;
    low += (uint)units;
  }
  if (cells == 0) return;
  const ulong pixel_row = (ulong)i * pixel_rows / plot.task.rows;
  global DistanceSum* sum =
      sums + ((ulong)task * pixel_rows + pixel_row) * pixel_columns + part / (parts / pixel_columns);
  counter_add(&sum->high, high + (low >> 32));
  counter_add(&sum->low, (uint)low);
  counter_add(&sum->cells, cells);
}
