#include "io/strings.hpp"

#include <fmt/core.h>

#include <charconv>

namespace clrecur::io {
namespace {

/// Takes one character from the front of `text`, which is not empty.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  bool valid = lead >= 0xC2 && lead <= 0xF4 && size <= text.size();
  char32_t code = lead & (0x7FU >> size);
  for (std::size_t k = 1; valid && k < size; ++k) {
    const auto next = static_cast<unsigned char>(text[k]);
    valid = (next & 0xC0U) == 0x80;
    code = code << 6U | (next & 0x3FU);
  }
  constexpr char32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  valid = valid && code >= smallest[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  text.remove_prefix(valid ? size : 1);
  return valid ? code : lead;
}

}  // namespace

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

void append_utf8(std::string& text, char32_t code) {
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[trailing] | code >> (6 * trailing));
  for (unsigned k = trailing; k-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * k) & 0x3FU));
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char32_t code = take_character(text);
    append_utf8(result, code < 0x20 || (code >= 0x7F && code < 0xA0) ? U' ' : code);
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_characters = 40;
  text = trim(text);
  std::string_view rest = text;
  for (std::size_t k = 0; k < most_characters && !rest.empty(); ++k) take_character(rest);
  return fmt::format("'{}{}'", printable(text.substr(0, text.size() - rest.size())),
                     rest.empty() ? "" : "...");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace clrecur::io
