#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"

namespace clrecur::io {

/// The options' values as characters; unset where they are to be detected. Both throw OptionError.
std::optional<char> parse_delimiter(std::string_view word);
std::optional<char> parse_decimal(std::string_view word);

/// The delimiter of a text of which these are sample_lines(). Throws InputError if it is ambiguous.
char detect_delimiter(const std::vector<std::string_view>& sample, const ReadOptions& options);

}  // namespace clrecur::io
