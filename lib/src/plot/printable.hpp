#pragma once

#include <string>
#include <string_view>

namespace clrecur::plot {

/// One line that cairo and XML accept: control characters become spaces, what is not UTF-8 becomes U+FFFD,
/// and an ellipsis replaces all past 300 characters.
std::string printable(std::string_view text);

inline constexpr std::string_view ellipsis = "…";

constexpr bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace clrecur::plot
