#include "io/strings.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/printable.hpp"

namespace clrecur::io {

bool same_word(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return x == y || (is_letter(x) && (x ^ y) == 'a' - 'A'); };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
}

std::optional<std::size_t> parse_count(std::string_view text) {
  std::size_t count = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return count;
}

std::string printable(std::string_view text) { return base::printable(text, text.size(), ""); }

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_characters = 40;
  return fmt::format("'{}'", base::printable(trim(text), most_characters, "..."));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace clrecur::io
