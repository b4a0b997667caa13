// Finds the least and the greatest of the BLOCK samples from each place on, for cull.cl.
//
// Baked-in parameters:
//   BLOCK

// `planes` holds `count` samples, and gets `count` least ones and then `count` greatest ones after them.
kernel void find_boxes(global float* planes, uint count) {
  const uint place = get_global_id(0);
  if (place >= count) return;
  float least = planes[place];
  float greatest = least;
  for (uint next = 1; next < BLOCK; ++next) {
    const float sample = planes[min(place + next, count - 1)];
    least = sample < least ? sample : least;
    greatest = sample > greatest ? sample : greatest;
  }
  planes[count + place] = least;
  planes[2 * (ulong)count + place] = greatest;
}
