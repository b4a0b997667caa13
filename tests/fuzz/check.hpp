#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "clrecur/error.hpp"
#include "clrecur/io/read.hpp"
#include "io/strings.hpp"

namespace clrecur::fuzz {

inline void require(bool holds) {
  if (!holds) std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Takes a byte from the front of the input, to choose options with.
inline unsigned take_byte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<unsigned char>(input.front());
  input.remove_prefix(1);
  return byte;
}

/// The options that all formats share, from one byte; 0 gives the defaults.
inline io::ReadOptions take_options(std::string_view& input) {
  constexpr const char* columns[] = {"", "all", "1", "2", "2:", "x", "3,1", "x:y"};
  const unsigned bits = take_byte(input);
  io::ReadOptions options{.column = columns[bits % 8],
                          .samples = (bits & 8U) != 0 ? "2::2" : "",
                          .flatten = (bits & 16U) != 0,
                          .categorical = (bits & 32U) != 0};
  if ((bits & 64U) != 0) options.missing = {"1", "M", "inf"};
  if ((bits & 128U) != 0) options.layout = io::Layout::rows;
  return options;
}

/// Any input gives one of the library's errors, or a recording that keeps every promise of its header.
template <class Read>
void check_outcome(const io::ReadOptions& options, Read read) {
  const auto require_printable = [](std::string_view text) { require(io::printable(text) == text); };
  try {
    const io::Recording recording = read();
    require(recording.length() > 0 && recording.values.size() % recording.channels == 0);
    require(recording.names.size() == recording.channels && recording.units.size() == recording.channels);
    require(recording.times.empty() || recording.times.size() == recording.length());
    require(!recording.sampling_rate ||
            (*recording.sampling_rate > 0 && std::isfinite(*recording.sampling_rate)));
    for (const double value : recording.values) {
      require(!std::isinf(value));
      require(!options.categorical || !(value >= static_cast<double>(recording.categories.size())));
    }
    for (const auto* texts : {&recording.names, &recording.units, &recording.notes, &recording.categories}) {
      for (const std::string& text : *texts) require_printable(text);
    }
  } catch (const Error& error) {
    require_printable(error.what());
  }
}

inline void check_reading(std::string_view bytes, const io::ReadOptions& options) {
  check_outcome(options, [&] { return io::parse_recording(bytes, options); });
}

}  // namespace clrecur::fuzz
