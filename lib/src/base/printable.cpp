#include "clrecur/printable.hpp"

#include <utf8/unchecked.h>

#include <algorithm>

namespace clrecur {
namespace {

bool is_obeyed(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  auto invalid = utf8::find_invalid(text.begin(), text.end());
  for (auto next = text.begin(); next != text.end();) {
    const auto first = next;
    // A byte that is no UTF-8 stands for itself, as in Latin-1.
    const char32_t code = next == invalid ? static_cast<unsigned char>(*next++) : utf8::unchecked::next(next);
    if (first == invalid) invalid = utf8::find_invalid(next, text.end());
    const bool is_kept = !is_obeyed(code) || kept.find(*first) != std::string_view::npos;
    shown += is_kept ? std::string_view(first, next) : "?";
  }
  return shown;
}

}  // namespace clrecur
