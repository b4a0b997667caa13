// Work groups may take a line in pieces, side by side. Each counts the runs within its piece, and leaves
// those at the two ends to be joined. Baked-in parameters: none.

// A piece that is one run has WHOLE added to its length in `tail`, and no head.
typedef struct {
  uint head;
  uint tail;
} Piece;

#define WHOLE 0x80000000U

// `pieces` has a row of `lines` for each of `count` pieces. `open` may be null; else it holds, from `first`
// on, the run that leads into each line's pieces. Unless the lines end here, it gets the run that leads out.
kernel void join_pieces(global const Piece* pieces, int lines, int count, global uint* open, int first,
                        int lines_end, global Counter* counters, uint section) {
  const int line = get_global_id(0);
  if (line >= lines) return;
  uint length = open != 0 ? open[first + line] : 0;
  for (int place = 0; place < count; ++place) {
    const Piece piece = pieces[(ulong)place * lines + line];
    if (piece.tail >= WHOLE) {
      length += piece.tail - WHOLE;
      continue;
    }
    if (length + piece.head != 0) counter_add(counters + section + length + piece.head, 1);
    length = piece.tail;
  }
  if (!lines_end) {
    open[first + line] = length;
  } else if (length != 0) {
    counter_add(counters + section + length, 1);
  }
}
