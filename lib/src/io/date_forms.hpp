#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clrecur::io {

/// A plainer spelling of "1950Q1", "Jan-80", "2 days 10:30:00", "Thu Mar 25 10:30:00 2021" and
/// "2021-03-25 10:30 EDT". Unset for a cell of any other form. `has_day` is for "Jan-31".
std::optional<std::string> plainer_date(std::string_view cell, bool has_day = false);

/// From 1940 to 2039.
constexpr unsigned full_year(unsigned two_digits) { return two_digits + (two_digits < 40 ? 2000 : 1900); }

}  // namespace clrecur::io
