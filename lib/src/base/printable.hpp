#pragma once

#include <utf8/checked.h>

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace clrecur::base {

/// One line of UTF-8 that a terminal, cairo and XML accept. A control character becomes a space, what is no
/// character becomes U+FFFD, and `ellipsis` replaces all past the first `most` characters.
inline std::string printable(std::string_view text, std::size_t most, std::string_view ellipsis) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  std::string line;
  auto next = valid.begin();
  for (std::size_t count = 0; next != valid.end() && count < most; ++count) {
    const char32_t code = utf8::next(next, valid.end());
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool noncharacter = (code & 0xFFFEU) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
    utf8::append(control ? U' ' : noncharacter ? U'\uFFFD' : code, std::back_inserter(line));
  }
  if (next != valid.end()) line += ellipsis;
  return line;
}

}  // namespace clrecur::base
