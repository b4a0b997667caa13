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

// An item takes one row and one of `parts` parts of the columns, of which each pixel has the same number.
// A task's unit is 2^unit_exponents[task].
kernel void sum_distances(PLOT_PARAMETERS, int first_task, int first_row, int end_row, uint parts,
                          uint pixel_rows, uint pixel_columns, global const int* unit_exponents,
                          global DistanceSum* sums) {
  const int task = first_task + get_global_id(2);
  const Plot plot = PLOT_OF(task);
  const int i = first_row + get_global_id(0);
  const ulong part = get_global_id(1);
  if (i >= min(end_row, plot.task.rows)) return;
  const int end = (int)(((part + 1) * plot.task.columns + parts - 1) / parts);
  ulong high = 0;
  ulong low = 0;
  uint cells = 0;
  for (int j = (int)((part * plot.task.columns + parts - 1) / parts); j < end; ++j) {
    if (!is_open(&plot, i, j)) continue;
    const Unpacked distance = float64_unpack(exact_distance(&plot, EMBEDDING, i, j));
    const ulong units = rounded_shift(distance.significand, unit_exponents[task] - distance.exponent);
    high += units >> 32;
    low += (uint)units;
    ++cells;
  }
  if (cells == 0) return;
  const ulong pixel_row = (ulong)i * pixel_rows / plot.task.rows;
  global DistanceSum* sum =
      sums + ((ulong)task * pixel_rows + pixel_row) * pixel_columns + part / (parts / pixel_columns);
  counter_add(&sum->high, high + (low >> 32));
  counter_add(&sum->low, (uint)low);
  counter_add(&sum->cells, cells);
}
