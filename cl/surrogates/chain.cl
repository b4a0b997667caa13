// Orders of a series of categories that keep the counts of its transitions. lib/src/surrogates/chain.hpp
// explains the graph, and holds the host twin. Baked-in parameters: none of its own.

// How far a surrogate has come. It starts as zeros.
typedef struct {
  ulong draws;
  uint joined;   // the vertices, from the last one down, that are known to be in the tree
  uint at;       // the vertex of the walk, unless `is_away` is 0
  uint is_away;  // 0 where a walk is to begin
  uint marks;    // whether the walk has found the tree, and is now being added to it
  uint step;     // of the path
  uint unused;
} ChainWalk;

// Each surrogate gets its own `edges`, and its own count of those that each vertex has `left`.
kernel void start_chains(Batch batch, global const uint* first_edges, global const uint* all_edges,
                         global const uint* vertex_of, uint vertices, global uint* edges, global uint* left) {
  if (ITEM >= batch.length) return;
  edges[ROW * batch.length + ITEM] = all_edges[ITEM];
  if (ITEM >= vertices) return;
  left[ROW * vertices + ITEM] =
      ITEM == vertex_of[batch.length - 1] ? first_edges[ITEM + 1] - first_edges[ITEM] : 0;
}

// An item takes some moves of one surrogate.
kernel void walk_chains(Batch batch, uint count, global const uint* first_edges, global const uint* vertex_of,
                        uint vertices, uint moves, global ChainWalk* walks, global uint* edges,
                        global uint* left, global uint* picks) {
  if (ITEM >= count) return;
  edges += ITEM * batch.length;
  left += ITEM * vertices;
  ChainWalk walk = walks[ITEM];
  for (; moves > 0 && walk.step < batch.length; --moves) {
    const bool grows = walk.joined < vertices;
    const uint at = walk.is_away ? walk.at : grows ? vertices - 1 - walk.joined : 0;
    global uint* own = edges + first_edges[at];
    const uint size = first_edges[at + 1] - first_edges[at];
    walk.is_away = !grows || left[at] == 0;
    if (!walk.is_away) {
      walk.joined += walk.marks;
      walk.marks ^= 1;
      continue;
    }
    const uint last = grows ? 0 : --left[at];
    const uint choices = !grows ? last : walk.marks ? 0 : size;
    uint place = 0;
    if (choices > 0)
      place = !grows +
              random_below(batch.seed, batch.first + ITEM, 4 * batch.first_block + walk.draws++, choices);
    const uint sample = own[place];
    own[place] = own[last];
    own[last] = sample;
    if (walk.marks) left[at] = size;
    if (!grows) picks[ITEM * batch.length + walk.step++] = sample;
    walk.at = vertex_of[sample + 1];
  }
  walks[ITEM] = walk;
}
