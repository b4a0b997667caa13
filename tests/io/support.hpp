#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "clrecur/error.hpp"
#include "clrecur/io/read.hpp"

namespace clrecur::test {

/// The values with spaces between them, which compares NaN as equal and prints well.
inline std::string joined(const std::vector<double>& values) {
  std::string text;
  for (const double value : values) {
    text += fmt::format("{}{}", text.empty() ? "" : " ", std::isnan(value) ? "NA" : fmt::format("{}", value));
  }
  return text;
}

/// The values that the bytes hold, or "error: " and the message, with each option in angle brackets.
inline std::string outcome(std::string_view bytes, const io::ReadOptions& options = {}) {
  try {
    return joined(io::parse_recording(bytes, options).values);
  } catch (const InputError& error) {
    return "error: " +
           error.message().text([](const Mention& named) { return "<" + Message::plain(named) + ">"; });
  }
}

inline std::string notes_of(const io::Recording& recording) {
  std::string text;
  for (const std::string& note : recording.notes) text += note + '\n';
  return text;
}

inline std::string file_bytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::string integer_bytes(std::uint64_t value, std::size_t size, bool big_endian = false) {
  std::string bytes;
  for (std::size_t k = 0; k < size; ++k) bytes += static_cast<char>(value >> (8 * k));
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

inline std::string int16_bytes(std::initializer_list<int> values, bool big_endian = false) {
  std::string bytes;
  for (const int value : values) bytes += integer_bytes(static_cast<std::uint64_t>(value), 2, big_endian);
  return bytes;
}

inline void check_holds(const std::string& text, std::string_view part) {
  CHECK_MESSAGE(text.find(part) != std::string::npos, fmt::format("'{}' lacks '{}'", text, part));
}

struct TextCase {
  std::string_view text;
  /// The values, or a part of the error.
  std::string_view expected;
  io::ReadOptions options = {};
};

inline void check_values(std::initializer_list<TextCase> cases) {
  for (const TextCase& c : cases) {
    INFO(std::string(c.text));
    CHECK(outcome(c.text, c.options) == std::string(c.expected));
  }
}

inline void check_errors(std::initializer_list<TextCase> cases) {
  for (const TextCase& c : cases) {
    INFO(std::string(c.text));
    check_holds(outcome(c.text, c.options), "error: input: ");
    check_holds(outcome(c.text, c.options), c.expected);
  }
}

inline void check_notes(std::initializer_list<TextCase> cases) {
  for (const TextCase& c : cases) check_holds(notes_of(io::parse_recording(c.text, c.options)), c.expected);
}

}  // namespace clrecur::test
