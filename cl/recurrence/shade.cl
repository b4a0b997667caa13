// Reduces a region of the matrix to pixels. Baked-in parameters: none of its own.
//
// Along a side of n cells and p pixels, lengths are in units of which a cell has p and a pixel has n. Every
// overlap is then a whole number, and a pixel's total is its share of recurrent area times rows * columns.

// Mirrors ShadedRegion in strips.cpp.
typedef struct {
  int first_row;
  uint rows;
  int first_column;
  uint columns;
  uint pixel_rows;
  uint pixel_columns;
} ShadedRegion;

// The row of pixels in which the row of each lane begins, and its height there. The rest is in the next.
typedef struct {
  WordLanes pixel_row;
  WordLanes height;
} RowPlaces;

// A row's recurrent width in the pixel that it is passing is `cells` whole cells and `units`, which may be
// negative.
INLINE void add_widths(global Counter* pixels, const ShadedRegion* region, const RowPlaces* places,
                       uint pixel_column, Words cells, Ints units) {
  if (!any_cell(cells | WIDE(as_uint)(units))) return;
  const WordLanes whole = {cells};
  const WordLanes rest = {WIDE(as_uint)(units)};
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    const ulong width = (long)whole.lane[lane] * region->pixel_columns + (int)rest.lane[lane];
    if (width == 0) continue;
    const uint height = places->height.lane[lane];
    global Counter* pixel = pixels + places->pixel_row.lane[lane] * region->pixel_columns + pixel_column;
    counter_add(pixel, width * height);
    if (height < region->pixel_rows)
      counter_add(pixel + region->pixel_columns, width * (region->pixel_rows - height));
  }
}

GROUP_KERNEL void shade(WALK_PARAMETERS, RULE_PARAMETERS, ShadedRegion region, global Counter* pixels) {
  START_WALK;
  if (FOLDED_GAIN) cursor.scale = limits[WALK_TASK].scale;
  RowPlaces places;
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    const ulong top = (ulong)(walk.line + lane - region.first_row) * region.pixel_rows;
    places.pixel_row.lane[lane] = (uint)(top / region.rows);
    places.height.lane[lane] = (uint)min((ulong)region.pixel_rows, region.rows - top % region.rows);
  }

  // The pixel ends `part` units into the cell `edge`.
  uint pixel_column =
      (uint)((ulong)(walk.begin - region.first_column) * region.pixel_columns / region.columns);
  const ulong right = (ulong)(pixel_column + 1) * region.columns;
  uint edge = region.first_column + (uint)(right / region.pixel_columns);
  uint part = (uint)(right % region.pixel_columns);
  Words counted = 0;
  Ints lent = 0;  // the units of the first counted cell that the pixel before has got

  const int end_column = region.first_column + region.columns;
  for (int step = walk.begin; step < min(walk.end, end_column); step += 32) {
    seek(&cursor, input, &walk, step);
    Words valid = valid_cells(&walk, step);
    if (step + 32 > end_column) valid &= ~cells_from(step, (Ints)(end_column));
    Words cells = recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid);
    while (edge - step < 32) {
      const Words later = cells & ~0U >> (edge - step);
      const Ints taken = WIDE(as_int)((cells >> (31 - (edge - step)) & 1U) * part);
      add_widths(pixels, &region, &places, pixel_column++, counted + popcount(cells ^ later), taken - lent);
      cells = later;
      counted = 0;
      lent = taken;
      edge += region.columns / region.pixel_columns;
      part += region.columns % region.pixel_columns;
      if (part >= region.pixel_columns) {
        part -= region.pixel_columns;
        ++edge;
      }
    }
    counted += popcount(cells);
  }
  add_widths(pixels, &region, &places, pixel_column, counted, -lent);
}
