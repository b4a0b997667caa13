// Copies the columns, in the order of the curve, into blocks of 32, and finds the box around each.
// Baked-in parameters: none of its own.

// A block holds 32 values of each component in turn. A task's boxes are an array for each bound.
#define BLOCK_FLOATS (32 * COMPONENTS)

// `order` has `pitch` entries for each task, a multiple of 32.
kernel void gather_blocks(PLOT_PARAMETERS, global const float* planes, global const uint* order, int pitch,
                          global float* blocks, global float* boxes) {
  const Plot plot = PLOT_OF(get_global_id(1));
  const int block = get_global_id(0);
  if (32 * block >= pitch) return;
  const ulong task_block = get_global_id(1) * (pitch / 32);
  for (int component = 0; component < COMPONENTS; ++component) {
    float least = FAR;
    float greatest = -FAR;
    for (int cell = 0; cell < 32; ++cell) {
      const int column = order[32 * (task_block + block) + cell];
      const float value = planes[vector_place(&plot, true, column) + component_offset(scene, component)];
      const bool used = is_used(&plot, true, column);
      blocks[(task_block + block) * BLOCK_FLOATS + 32 * component + cell] = used ? value : FAR;
      if (!used) continue;
      least = min(least, value);
      greatest = max(greatest, value);
    }
    global float* bounds = boxes + 2 * (task_block * COMPONENTS + component * (pitch / 32)) + block;
    bounds[0] = least;
    bounds[pitch / 32] = greatest;
  }
}
