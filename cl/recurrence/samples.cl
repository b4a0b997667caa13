// Reads the samples as the application or the host gave them.
//
// Baked-in parameters:
//   CHANNELS  values in each sample

// Mirrors RawLayout in device_layout.hpp.
typedef struct {
  ulong offset;  // in values
  uint length;
  uint unused;
} RawLayout;

INLINE Float64 raw_value(global const uint* values, bool is_float32, RawLayout layout, long sample,
                         uint channel) {
  const ulong index = layout.offset + sample * CHANNELS + channel;
  return is_float32 ? float64_from_float_bits(values[index]) : ((global const Float64*)values)[index];
}
