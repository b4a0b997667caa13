#pragma once

// Specs cross the C boundary by their tables. A C struct that lacks an option does not compile.

#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "capi/structs.hpp"
#include "clrecur/c/rqa_spec.h"
#include "clrecur/schema/option.hpp"

namespace clrecur::capi {

/// An option as C holds it. A C struct with a member of another type fails in its _init function. Lists and
/// texts, which C holds as pointers, are left to the caller.
using CValue = std::variant<std::monostate, std::int32_t, std::uint64_t, double>;

template <class Member>
using CType =
    std::conditional_t<std::is_floating_point_v<Member>, double,
                       std::conditional_t<std::is_unsigned_v<Member> && !std::is_same_v<Member, bool>,
                                          std::uint64_t, std::int32_t>>;

template <class Member>
CValue to_c_value(const Member& member) {
  if constexpr (std::is_arithmetic_v<Member> || std::is_enum_v<Member>)
    return static_cast<CType<Member>>(member);
  return {};
}

/// What is unset is NaN, or has all bits set.
template <class Inner>
CValue to_c_value(const std::optional<Inner>& member) {
  if (member) return to_c_value(*member);
  return std::is_floating_point_v<Inner> ? CValue(unset_number) : CValue(static_cast<CType<Inner>>(-1));
}

template <class Member>
void from_c_value(Member& member, const CValue& value, [[maybe_unused]] std::string_view name) {
  if constexpr (std::is_enum_v<Member>) {
    member = to_enum<Member>(std::get<std::int32_t>(value), name);
  } else if constexpr (std::is_arithmetic_v<Member>) {
    member = static_cast<Member>(std::get<CType<Member>>(value));
  }
}

template <class Inner>
void from_c_value(std::optional<Inner>& member, const CValue& value, std::string_view name) {
  const double* real = std::get_if<double>(&value);
  member.reset();
  if (real != nullptr ? !std::isnan(*real) : value != to_c_value(member))
    from_c_value(member.emplace(), value, name);
}

/// Copies the options of a table from a spec to its C struct, or back.
template <class To, class Table, class From>
To converted(Table table, const From& from) {
  std::vector<CValue> values;
  table(from,
        [&](const auto& member, const schema::Option& /*option*/) { values.push_back(to_c_value(member)); });
  To to{};
  auto value = values.begin();
  table(to, [&](auto& member, const schema::Option& option) { from_c_value(member, *value++, option.name); });
  return to;
}

/// The caller's struct, completed with the defaults of `Spec`. Null gives the defaults.
template <class Spec, class Table, class CSpec>
CSpec read_spec(Table table, const CSpec* theirs) {
  const auto defaults = converted<CSpec>(table, Spec{});
  return theirs != nullptr ? read_struct(theirs, "spec", defaults) : defaults;
}

/// The body of an _init function.
template <class Table, class CSpec, class Spec>
clrecur_status init_spec(Table table, CSpec* theirs, std::size_t struct_size, const Spec& spec) noexcept {
  return translated([&] { init_struct(theirs, struct_size, converted<CSpec>(table, spec)); });
}

RqaSpec from_c(const clrecur_rqa_spec* spec);
/// It points into `spec`.
clrecur_rqa_spec to_c(const RqaSpec& spec);

/// A `width` and a `step` of 0 are none.
std::optional<Windows> windows_from_c(std::size_t width, std::size_t step);

}  // namespace clrecur::capi
