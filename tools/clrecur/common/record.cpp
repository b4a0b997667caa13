#include "common/record.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/console.hpp"

namespace clrecur::cli {

Record plain_fields(const Record& record) {
  Record plain;
  for (const auto& [name, value] : record) {
    if (!value.as<schema::Reals>() && !value.as<schema::Wholes>() && !value.as<List>() && !value.as<Record>())
      plain.push_back({name, value});
  }
  return plain;
}

std::string exact_text(const Value& value) {
  if (const std::string* text = value.as<std::string>()) return *text;
  if (const auto* count = value.as<std::uint64_t>()) return std::to_string(*count);
  if (const auto* whole = value.as<std::int64_t>()) return std::to_string(*whole);
  if (const auto* truth = value.as<bool>()) return *truth ? "true" : "false";
  const double* real = value.as<double>();
  if (real == nullptr) return "";
  if (std::isnan(*real)) return "NaN";
  // The point keeps a reader from taking a real number for a count.
  std::string digits = fmt::format("{}", *real);
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return digits;
}

std::string readable_text(const Value& value) {
  if (value.is_unset()) return "-";
  const double* real = value.as<double>();
  if (real == nullptr || std::isnan(*real)) return printable(exact_text(value));
  // Six digits would make neighbouring times of a long recording look alike.
  if (std::abs(*real) >= 1e4) return fmt::format("{:.12g}", std::round(*real * 100) / 100);
  return fmt::format("{:.6g}", *real);
}

std::string phrase(const Field& field) {
  const std::string text = readable_text(field.value);
  // A column that its file does not name is called "column N", and flattened ones "columns M to N".
  constexpr std::string_view word = "column";
  for (const std::string_view start : {"column ", "columns "}) {
    if (field.name.ends_with(word) && text.starts_with(start)) return field.name + text.substr(word.size());
  }
  return fmt::format("{} {}", field.name, text);
}

}  // namespace clrecur::cli
