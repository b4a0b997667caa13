#include "io/array.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "io/axis.hpp"
#include "io/formats.hpp"
#include "io/grid.hpp"
#include "io/stored_array.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

double from_float16(std::uint64_t bits) {
  const auto exponent = static_cast<int>(bits >> 10U & 0x1FU);
  const auto fraction = static_cast<double>(bits & 0x3FFU);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31 && fraction != 0) return base::not_a_number;
  if (exponent == 31) magnitude = base::infinity;
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

double from_bits(std::uint64_t bits, RawType type) {
  switch (type) {
    case RawType::int8: return static_cast<std::int8_t>(bits);
    case RawType::int16: return static_cast<std::int16_t>(bits);
    case RawType::int32: return static_cast<std::int32_t>(bits);
    case RawType::int64: return static_cast<double>(static_cast<std::int64_t>(bits));
    case RawType::float16: return from_float16(bits);
    case RawType::float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case RawType::float64: return std::bit_cast<double>(bits);
    default: return static_cast<double>(bits);
  }
}

/// For numbers that lie as the machine holds them.
template <class Number>
void load_native(const char* bytes, std::size_t step, std::span<double> values, std::size_t values_step) {
  const auto load = [&](std::size_t index) {
    Number number{};
    std::memcpy(&number, bytes + index * sizeof number, sizeof number);
    return static_cast<double>(number);
  };
  if (step == 1 && values_step == 1) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = load(i);
  } else {
    for (std::size_t i = 0, from = 0; i < values.size(); i += values_step, from += step)
      values[i] = load(from);
  }
}

/// The whole number at a row and a channel. Empty unless labels are wanted that float64 may not tell apart.
using DigitsAt = std::function<std::string(std::size_t row, std::size_t channel)>;

/// Reads `frames` rows of `columns`, among which may be a time column.
Recording read_columns(Collector& collector, std::vector<Column> columns, std::size_t frames,
                       StoredArray& stored, const DigitsAt& digits_at, const ReadOptions& options) {
  const auto value_at = [&](std::size_t row, std::size_t channel) { return stored.value_at(row, channel); };
  const ColumnPeek peek =
      peek_into(frames, [&](std::size_t row, std::size_t channel) { return stored.peek_at(row, channel); });
  mark_axis_columns(columns, peek, options.flatten);
  const std::vector<std::size_t> chosen = collector.choose(columns);
  const std::optional<TimeColumns> time = find_time_columns(columns, chosen, peek);
  const SampleRange& range = collector.range();
  Grid grid;
  if (time) {
    grid = find_grid(times_of_rows(*time, std::min(frames, range.end), value_at), time->kind, options,
                     collector.recording());
  }
  const auto sample_at = [&](std::size_t sample, std::size_t channel) {
    const std::optional<std::size_t> row = grid.row_at(sample);
    return row ? value_at(*row, channel) : base::not_a_number;
  };
  const std::size_t samples = frames + grid.absent();
  if (digits_at) {
    collector.for_each_wanted(chosen, samples, [&](std::size_t sample, std::size_t channel) {
      const std::optional<std::size_t> row = grid.row_at(sample);
      row ? collector.add_whole_label(digits_at(*row, channel), value_at(*row, channel))
          : collector.add_missing();
    });
  } else if (!grid.holes.empty()) {
    collect_frames(collector, chosen, samples, sample_at);
  } else if (options.flatten || options.categorical) {
    collect_frames(collector, chosen, samples, value_at);
  } else {
    stored.collect(collector, chosen, samples);
  }
  if (time && time->is_axis && !options.flatten) {
    const DateOrigin origin{grid.times.front(), time->has_hours() || grid.is_unpacked};
    std::vector<double> times = grid.take_times(range, collector.recording().length());
    if (time->kind == TimeKind::date_parts || grid.is_unpacked) {
      set_dates(collector.recording(), std::move(times), origin);
    } else {
      set_times(collector.recording(), std::move(times), columns[time->columns.front()].name);
    }
  }
  return collector.finish();
}

/// The two sides of an array; those of length 1 do not count.
std::pair<std::size_t, std::size_t> matrix_shape(std::vector<std::size_t> shape) {
  if (element_count(shape) == std::size_t{0}) throw InputError("the array is empty");
  if (shape.size() > 2) std::erase(shape, std::size_t{1});
  if (shape.size() > 2) {
    throw InputError(fmt::format("the array has {} dimensions; a series has 1 or 2", shape.size()));
  }
  shape.resize(2, 1);
  return {shape[0], shape[1]};
}

}  // namespace

std::size_t size_of(RawType type) {
  constexpr std::size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

std::uint64_t load_unsigned(const char* bytes, std::size_t size, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t k = 0; k < size; ++k) {
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? k : size - 1 - k]);
  }
  return value;
}

double load_value(const char* bytes, RawType type, bool big_endian) {
  return from_bits(load_unsigned(bytes, size_of(type), big_endian), type);
}

void load_values(const char* bytes, std::size_t step, RawType type, bool big_endian, std::span<double> values,
                 std::size_t values_step) {
  if (type == RawType::float16 || big_endian != (std::endian::native == std::endian::big)) {
    const std::size_t size = size_of(type);
    for (std::size_t i = 0, from = 0; i < values.size(); i += values_step, from += step)
      values[i] = load_value(bytes + from * size, type, big_endian);
    return;
  }
  constexpr decltype(&load_native<double>) loaders[] = {
      load_native<std::int8_t>,   load_native<std::uint8_t>,  load_native<std::int16_t>,
      load_native<std::uint16_t>, load_native<std::int32_t>,  load_native<std::uint32_t>,
      load_native<std::int64_t>,  load_native<std::uint64_t>, nullptr,
      load_native<float>,         load_native<double>};
  loaders[static_cast<std::size_t>(type)](bytes, step, values, values_step);
}

double value_of(const Array& array, std::size_t index) {
  return load_value(array.bytes.data() + index * size_of(array.type), array.type, array.big_endian);
}

std::optional<std::size_t> element_count(std::span<const std::size_t> shape) {
  std::size_t count = 1;
  for (const std::size_t side : shape) {
    if (side != 0 && count > std::numeric_limits<std::size_t>::max() / side) return std::nullopt;
    count *= side;
  }
  return count;
}

void collect_frames(Collector& collector, const std::vector<std::size_t>& chosen, std::size_t frames,
                    const ValueAt& value_at) {
  collector.for_each_wanted(chosen, frames, [&](std::size_t frame, std::size_t channel) {
    if (!collector.add(value_at(frame, channel))) refuse_infinity(frame, channel);
  });
}

void refuse_infinity(std::size_t frame, std::size_t channel) {
  throw InputError(fmt::format("sample {}, column {}: ", frame + 1, channel + 1) + infinity_advice());
}

Recording read_array(const Array& array, Layout layout, const ReadOptions& options) {
  Input input(array.bytes, {});
  return read_array(array, input, 0, layout, options);
}

Recording read_array(const Array& array, Input& input, std::uint64_t offset, Layout layout,
                     const ReadOptions& options) {
  auto [frames, channels] = matrix_shape(array.shape);
  std::size_t frame_stride = array.column_major ? 1 : channels;
  std::size_t channel_stride = array.column_major ? frames : 1;

  Collector collector(options);
  // Flattening goes along rows, so it leaves a table as it stands.
  const bool wide = channels > frames && (frames == 1 || !options.flatten);
  if (array.shape.size() > 1 && (layout == Layout::rows || (layout == Layout::automatic && wide))) {
    if (layout == Layout::automatic && frames > 1) {
      collector.recording().notes.push_back(fmt::format(
          "the array is {} x {}: each row is read as a channel (see --layout)", frames, channels));
    }
    std::swap(frames, channels);
    std::swap(frame_stride, channel_stride);
  }
  if (channels > most_columns) {
    throw InputError(fmt::format("{} channels are more than the limit of {}", channels, most_columns));
  }
  if (array.type == RawType::float32) collector.round_sentinels_to_float();
  StoredArray stored(array, input, offset, {frame_stride, channel_stride});
  DigitsAt digits_at;
  if (options.categorical && (array.type == RawType::int64 || array.type == RawType::uint64)) {
    digits_at = [&](std::size_t frame, std::size_t channel) {
      const std::uint64_t bits = load_unsigned(stored.bytes_at(frame, channel), 8, array.big_endian);
      return array.type == RawType::int64 ? std::to_string(static_cast<std::int64_t>(bits))
                                          : std::to_string(bits);
    };
  }
  return read_columns(collector, std::vector<Column>(channels), frames, stored, digits_at, options);
}

Recording read_raw(Input& input, RawType type, const ReadOptions& options) {
  input.check_size();
  if (options.raw_offset >= input.size()) {
    throw InputError(mention("raw_offset") + fmt::format(" {} leaves none of its {}", options.raw_offset,
                                                         counted(input.size(), "byte")));
  }
  const std::size_t bytes = input.size() - options.raw_offset;
  const std::size_t size = size_of(type);
  if (bytes % size != 0 || bytes / size % options.raw_channels != 0) {
    throw InputError(
        fmt::format("{} do not divide into samples of {} of {}: the file is truncated, or ",
                    counted(bytes, "byte"), counted(options.raw_channels, "channel"), to_name(type)) +
        mention("raw_type") + ", " + mention("raw_channels") + " or " + mention("raw_offset") + " is wrong");
  }
  const std::size_t frames = bytes / size / options.raw_channels;
  return read_array({{}, type, options.big_endian, {frames, options.raw_channels}}, input, options.raw_offset,
                    Layout::columns, options);
}

}  // namespace clrecur::io
