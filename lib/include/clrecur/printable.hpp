#pragma once

#include <string>
#include <string_view>

#include "clrecur/export.h"

namespace clrecur {

/// A user's text with '?' for each character that a terminal would obey, unless it is among `kept`: the
/// control characters of ASCII, of Latin-1 and of Unicode, and those that reverse the direction of the text.
CLRECUR_API std::string printable(std::string_view text, std::string_view kept = {});

}  // namespace clrecur
