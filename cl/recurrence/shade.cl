// Reduces strips of the matrix to pixels. Baked-in parameters: none.
//
// Along a side of n cells and p pixels, lengths are in units of which a cell has p and a pixel has n. Every
// overlap is then a whole number, and a pixel's total is its share of recurrent area times rows * columns.

INLINE uint cell_of(global const uint* row, uint column) {
  return row[column / 32] >> (31 - column % 32) & 1;
}

// The recurrent cells from `first` to `last`, both included.
INLINE uint cells_from_to(global const uint* row, uint first, uint last) {
  uint count = 0;
  for (uint word = first / 32; word <= last / 32; ++word) {
    const uint head = word == first / 32 ? ~0U >> first % 32 : ~0U;
    const uint tail = word == last / 32 ? ~0U << (31 - last % 32) : ~0U;
    count += popcount(row[word] & head & tail);
  }
  return count;
}

// An item takes one row of the strip, which starts at the region's row `first_row`, and one column of pixels.
kernel void shade(global const uint* strip, uint pitch, uint first_row, uint rows, uint columns,
                  uint pixel_rows, uint pixel_columns, global Counter* pixels) {
  const uint pixel_column = get_global_id(0);
  if (pixel_column >= pixel_columns) return;
  global const uint* row = strip + get_global_id(1) * pitch;
  const ulong left = (ulong)pixel_column * columns;
  const ulong right = left + columns;
  const uint first = (uint)(left / pixel_columns);
  const uint last = (uint)((right - 1) / pixel_columns);
  const ulong width = (ulong)cells_from_to(row, first, last) * pixel_columns -
                      cell_of(row, first) * (left - (ulong)first * pixel_columns) -
                      cell_of(row, last) * ((ulong)(last + 1) * pixel_columns - right);
  if (width == 0) return;

  const ulong top = (ulong)(first_row + get_global_id(1)) * pixel_rows;
  const ulong pixel_row = top / rows;
  const ulong height = min((ulong)pixel_rows, (pixel_row + 1) * rows - top);
  global Counter* pixel = pixels + pixel_row * pixel_columns + pixel_column;
  counter_add(pixel, width * height);
  if (height < pixel_rows) counter_add(pixel + pixel_columns, width * (pixel_rows - height));
}
