#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace clrecur::io {

using base::is_blank;
using base::trim;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

/// Removes `prefix` from the front of `text`, if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Ignores the case of ASCII letters.
bool same_word(std::string_view a, std::string_view b);

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view w) { return same_word(word, w); });
}

/// Whether an option of text files is left to the reader.
constexpr bool asks_for_detection(std::string_view option) { return option.empty() || option == "auto"; }

/// Unset unless `text` is all digits and fits.
std::optional<std::size_t> parse_count(std::string_view text);

/// Valid UTF-8 that is safe on a terminal.
std::string printable(std::string_view text);

/// A file's text for a message: printable, shortened and in quotes.
std::string excerpt(std::string_view text);

/// "1 line", "2 lines".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace clrecur::io
