// 32-bit counters in local memory, which a work group shares.
//
// Baked-in parameters:
//   GROUP  work items in a group

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

INLINE void group_increment(local uint* counter) {
#if GROUP == 1
  ++*counter;
#else
  atomic_inc(counter);
#endif
}

INLINE void group_clear(local uint* counters, int count) {
  for (int index = get_local_id(0); index < count; index += GROUP) counters[index] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Adds the work group's counters to global ones.
INLINE void group_flush(local const uint* counters, int count, global Counter* totals) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int index = get_local_id(0); index < count; index += GROUP) {
    if (counters[index] != 0) counter_add(totals + index, counters[index]);
  }
}
