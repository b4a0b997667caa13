#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

#include "clrecur/error.hpp"
#include "clrecur/names.hpp"

namespace clrecur::base {

/// Throws an OptionError that names the option and the bound which it passes.
inline void check_range(std::string_view name, std::size_t value, std::size_t least, std::size_t most) {
  if (value >= least && value <= most) return;
  throw OptionError(mention(name) + fmt::format(" must be at {} {}, not {}", value < least ? "least" : "most",
                                                value < least ? least : most, value));
}

/// The same for a real number, which may be unset.
inline void check_number(std::string_view name, std::optional<double> value, double least, double most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw OptionError(mention(name) + fmt::format(" must be from {:g} to {:g}, not {}", least, most, *value));
}

/// Throws OptionError if an enumeration among the options of a table has none of its values.
template <class Table, class Spec>
void check_choices(Table table, const Spec& spec) {
  table(spec, []<class Member>(const Member& member, const auto& option) {
    if constexpr (std::is_enum_v<Member>)
      check_range(option.name, static_cast<std::size_t>(member), 0, value_names(member).size() - 1);
  });
}

}  // namespace clrecur::base
