#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"
#include "io/collector.hpp"
#include "io/input.hpp"

// Arrays of binary numbers, whatever file they came from.
namespace clrecur::io {

std::size_t size_of(RawType type);

/// The integer in the first `size` bytes.
std::uint64_t load_unsigned(const char* bytes, std::size_t size, bool big_endian);

/// The same in two's complement, with the lowest byte first.
inline std::int64_t load_signed(const char* bytes, std::size_t size) {
  const std::int64_t sign = std::int64_t{1} << (8 * size - 1);
  return (static_cast<std::int64_t>(load_unsigned(bytes, size, false)) ^ sign) - sign;
}

/// The number of this type in the first bytes.
double load_value(const char* bytes, RawType type, bool big_endian);

/// The same for every `values_step`th of `values`, from every `step`th number in `bytes`.
void load_values(const char* bytes, std::size_t step, RawType type, bool big_endian, std::span<double> values,
                 std::size_t values_step);

/// The value of a channel at a frame. Frames are asked for in rising order, but for a look at the axes.
using ValueAt = std::function<double(std::size_t frame, std::size_t channel)>;

/// Collects the samples that the options select from `frames` values in each of the `chosen` channels.
void collect_frames(Collector& collector, const std::vector<std::size_t>& chosen, std::size_t frames,
                    const ValueAt& value_at);

[[noreturn]] void refuse_infinity(std::size_t frame, std::size_t channel);

/// Densely packed values. `bytes` holds at least as many as `shape` asks for.
struct Array {
  std::string_view bytes;
  RawType type = RawType::float64;
  bool big_endian = false;
  std::vector<std::size_t> shape;
  bool column_major = false;
};

/// The value at a place in `bytes`.
double value_of(const Array& array, std::size_t index);

/// The number of values; unset if it overflows.
std::optional<std::size_t> element_count(std::span<const std::size_t> shape);

Recording read_array(const Array& array, Layout layout, const ReadOptions& options);
/// Of an array whose values lie in the input from `offset` on, and not in its `bytes`.
Recording read_array(const Array& array, Input& input, std::uint64_t offset, Layout layout,
                     const ReadOptions& options);

}  // namespace clrecur::io
