#include "plot/printable.hpp"

#include <array>
#include <cstddef>

namespace clrecur::plot {
namespace {

struct Character {
  char32_t code = 0;
  /// 0 if the text does not begin with a character.
  std::size_t bytes = 0;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead >= 0xf8 || bytes > text.size()) return {};
  char32_t code = lead & (0x7fU >> bytes);
  for (std::size_t k = 1; k < bytes; ++k) {
    if (!continues_character(text[k])) return {};
    code = code << 6 | (text[k] & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least_code{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool noncharacter = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
  if (code < least_code[bytes] || code > 0x10ffff || surrogate || noncharacter) return {};
  return {code, bytes};
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::size_t max_characters = 300;
  std::string line;
  for (std::size_t count = 0; !text.empty() && count < max_characters; ++count) {
    const auto [code, bytes] = first_character(text);
    if (bytes == 0) {
      line += "\xef\xbf\xbd";
    } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      line += ' ';
    } else {
      line += text.substr(0, bytes);
    }
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  if (!text.empty()) line += ellipsis;
  return line;
}

}  // namespace clrecur::plot
