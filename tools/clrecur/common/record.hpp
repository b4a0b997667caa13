#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "clrecur/names.hpp"

namespace clrecur::cli {

/// One cell of a report, which each format writes in its own way. An enumeration becomes its word.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string> held;

  Value() = default;
  Value(bool value) : held(value) {}
  Value(double value) : held(value) {}
  Value(std::int64_t value) : held(value) {}
  Value(std::string value) : held(std::move(value)) {}
  Value(std::string_view value) : held(std::string(value)) {}
  Value(const char* value) : held(std::string(value)) {}

  template <std::unsigned_integral Count>
  Value(Count value) : held(static_cast<std::uint64_t>(value)) {}

  template <class Enum>
  requires std::is_enum_v<Enum> Value(Enum value) : Value(to_name(value)) {}

  template <class Inner>
  Value(const std::optional<Inner>& value) : Value(value ? Value(*value) : Value()) {}

  [[nodiscard]] bool is_unset() const { return held.index() == 0; }
  [[nodiscard]] const std::string* text() const { return std::get_if<std::string>(&held); }
  [[nodiscard]] const double* real() const { return std::get_if<double>(&held); }
  bool operator==(const Value&) const = default;
};

struct Field {
  std::string name;
  Value value;
};

using Record = std::vector<Field>;

/// With every digit that it takes to read the same number back. An unset value is empty; text is unchanged.
std::string exact_text(const Value& value);

/// For the eye: six digits, and no control characters.
std::string readable_text(const Value& value);

/// Such as "dim 3", for a line of text.
std::string phrase(const Field& field);

void append(Record& record, Record more);

}  // namespace clrecur::cli
