#include "common/values.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <concepts>
#include <system_error>

#include "clrecur/error.hpp"

namespace clrecur::cli {
namespace {

std::from_chars_result from_text(std::string_view text, std::integral auto& value) {
  return std::from_chars(text.data(), text.data() + text.size(), value);
}

// Not every standard library can do this, and older releases of fast_float report no overflow or underflow.
std::from_chars_result from_text(std::string_view text, double& value) {
  const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  const bool has_digits = text.find_first_of("123456789") < text.find_first_of("eE");
  const bool is_lost = error == std::errc{} && has_digits && (value == 0 || std::isinf(value));
  return {stop, is_lost ? std::errc::result_out_of_range : error};
}

template <class Number>
std::errc read_number(std::string_view text, Number& value) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [stop, error] = from_text(text, value);
  return stop == text.data() + text.size() ? error : std::errc::invalid_argument;
}

std::optional<std::size_t> range_value(std::size_t from, std::size_t to, std::size_t step, std::size_t k) {
  if (k > (to - from) / step) return std::nullopt;
  return from + k * step;
}

// Rounding to 15 digits undoes the binary error of the sum, so 0.1:0.3:0.1 ends in the very number 0.3.
std::optional<double> range_value(double from, double to, double step, std::size_t k) {
  if (k == 0) return from;
  double value = 0;
  const std::string digits = fmt::format("{:.15g}", from + static_cast<double>(k) * step);
  if (read_number(digits, value) != std::errc{} || value > to) return std::nullopt;
  return value;
}

template <class Number>
void append_range(const Argument& item, std::vector<Number>& values) {
  const std::vector<Argument> parts = item.split(':');
  if (parts.size() > 3) item.refuse("a range from:to or from:to:step");
  Number from{};
  Number step = 1;
  parse(parts[0], from);
  Number to = from;
  if (parts.size() > 1) parse(parts[1], to);
  if (parts.size() > 2) parse(parts[2], step);
  if (to < from || step <= 0) item.refuse("a rising range from:to:step");
  if (parts.size() == 2 && from < to && to - from < step) item.refuse("from:to:step for so short a range");

  for (std::size_t k = 0; const auto value = range_value(from, to, step, k); ++k) {
    if (values.size() == max_list_values) item.refuse(fmt::format("at most {} values", max_list_values));
    values.push_back(*value);
    if (from == to) break;
  }
}

}  // namespace

void Argument::refuse(std::string_view expected) const {
  throw OptionError(fmt::format("{} expects {}, not '{}'", option, expected, text));
}

std::vector<Argument> Argument::split(char separator) const {
  std::vector<Argument> pieces;
  for (std::string_view rest = text;;) {
    const std::size_t end = rest.find(separator);
    pieces.push_back({option, rest.substr(0, end)});
    if (end == std::string_view::npos) return pieces;
    rest.remove_prefix(end + 1);
  }
}

std::uint64_t parse_count(const Argument& argument, std::uint64_t largest) {
  std::uint64_t value = 0;
  const std::errc error = read_number(argument.text, value);
  if (error == std::errc::invalid_argument) argument.refuse("a whole number that is not negative");
  if (error != std::errc{} || value > largest) argument.refuse("a smaller number");
  return value;
}

void parse(const Argument& argument, std::string& value) { value = argument.text; }

void parse(const Argument& argument, double& value) {
  if (read_number(argument.text, value) != std::errc{} || !std::isfinite(value)) {
    argument.refuse("a finite number");
  }
}

bool is_list(std::string_view text) { return text.find_first_of(",:") != std::string_view::npos; }

void parse(const Argument& argument, std::vector<std::size_t>& values) {
  for (const Argument& item : argument.split(',')) append_range(item, values);
}

void parse(const Argument& argument, std::vector<double>& values) {
  for (const Argument& item : argument.split(',')) append_range(item, values);
}

}  // namespace clrecur::cli
