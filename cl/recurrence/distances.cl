// Stores distances, with NaN for a cell that is not open.
//
// Baked-in parameters:
//   EMBEDDING

kernel void store_distances(PLOT_PARAMETERS, int first_row, global Float64* distances) {
  const Plot plot = PLOT_OF(0);
  const int i = first_row + get_global_id(1);
  const int j = get_global_id(0);
  if (j >= plot.task.columns) return;
  distances[get_global_id(1) * plot.task.columns + j] =
      is_open(&plot, i, j) ? exact_distance(&plot, EMBEDDING, i, j) : FLOAT64_NAN;
}
