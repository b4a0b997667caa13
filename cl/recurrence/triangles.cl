// Counts the links and triangles at the nodes of a network from two strips of its adjacency matrix.
// Baked-in parameters: none.

// A work group takes the node `first_node` + its number, whose row is in the strip `own`, which starts at the
// node `own_first`. It counts the triangles (node, j, k) with j < k whose j is a row of the strip `other`,
// and its links to those rows. Strips start at multiples of 32, and `pitch` is even.
kernel void count_triangles(global const uint* own, uint own_first, uint first_node, global const uint* other,
                            uint other_first, uint other_rows, uint pitch, global Counter* degrees,
                            global Counter* triangles) {
  const uint node = first_node + get_global_id(1);
  const uint item = get_local_id(0);
  global const uint* row = own + (ulong)(node - own_first) * pitch;
  ulong count = 0;
  uint links = 0;
  for (uint word = other_first / 32; word * 32 < other_first + other_rows; ++word) {
    for (uint later = row[word]; later != 0; ++links) {
      const uint cell = clz(later);
      later &= ~(0x80000000U >> cell);
      global const uint* neighbour = other + (ulong)(word * 32 + cell - other_first) * pitch;
      if (item == 0) {
        count += popcount(later & neighbour[word]);
        if (word % 2 == 0) count += popcount(row[word + 1] & neighbour[word + 1]);
      }
      for (uint pair = word / 2 + 1 + item; pair < pitch / 2; pair += get_local_size(0)) {
        count += popcount(((global const ulong*)row)[pair] & ((global const ulong*)neighbour)[pair]);
      }
    }
  }
  if (count != 0) counter_add(triangles + node, count);
  if (item == 0) counter_add(degrees + node, links);
}
