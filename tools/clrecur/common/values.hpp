#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clrecur/names.hpp"

// Turns the text of an option into its value. Every failure is an OptionError that names the option.
namespace clrecur::cli {

/// The text that was given, with the option as the user writes it, such as "--dim".
struct Argument {
  std::string_view option;
  std::string_view text;

  /// Throws "OPTION expects `expected`, not TEXT".
  [[noreturn]] void refuse(std::string_view expected) const;
  /// The pieces of the text between `separator`s; at least one.
  [[nodiscard]] std::vector<Argument> split(char separator) const;
};

inline constexpr std::size_t max_list_values = 10'000;

std::uint64_t parse_count(const Argument& argument, std::uint64_t largest);

/// A switch, whose text is empty, or "no" for its negative form.
inline void parse(const Argument& argument, bool& value) { value = argument.text.empty(); }
void parse(const Argument& argument, std::string& value);
/// Adds the text.
inline void parse(const Argument& argument, std::vector<std::string>& values) {
  values.emplace_back(argument.text);
}
/// Takes finite numbers only.
void parse(const Argument& argument, double& value);

template <std::unsigned_integral Count>
void parse(const Argument& argument, Count& value) {
  value = static_cast<Count>(parse_count(argument, static_cast<Count>(-1)));
}

template <class Enum>
requires std::is_enum_v<Enum>
void parse(const Argument& argument, Enum& value) { value = from_name<Enum>(argument.text, argument.option); }

template <class Value>
void parse(const Argument& argument, std::optional<Value>& value) {
  parse(argument, value.emplace());
}

/// Whether the text is written as a list, even if that has one value.
bool is_list(std::string_view text);

/// A list is values and ranges `from:to[:step]`, separated by commas.
void parse(const Argument& argument, std::vector<std::size_t>& values);
void parse(const Argument& argument, std::vector<double>& values);

/// How the help shows a value.
struct Form {
  std::string_view value_name;  ///< empty for a switch
  std::span<const std::string_view> choices;
};

template <class Value>
Form form_of(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return {"WORD", value_names(value)};
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return {std::is_same_v<Value, bool> ? "" : std::is_integral_v<Value> ? "N" : "X"};
  } else {
    return {std::is_same_v<Value, std::string> || std::is_same_v<Value, std::vector<std::string>> ? "TEXT"
                                                                                                  : "LIST"};
  }
}

template <class Value>
Form form_of(const std::optional<Value>& /*value*/) {
  return form_of(Value{});
}

}  // namespace clrecur::cli
