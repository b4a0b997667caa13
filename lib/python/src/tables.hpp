#pragma once

#include "clrecur/schema/option.hpp"
#include "values.hpp"

// Keywords from the tables of the specs.
namespace clrecur::python {

/// Sets a member of a spec, whose option may take "auto".
template <class Member>
void assign(Member& member, nb::handle value, const schema::Option& option) {
  if constexpr (std::is_same_v<Member, std::size_t> || std::is_same_v<Member, std::optional<std::size_t>>) {
    if (option.is(schema::may_be_auto) && nb::isinstance<nb::str>(value) && value.equal(nb::str("auto"))) {
      member = auto_value;
      return;
    }
  }
  assign(member, value, option.name.data());
}

/// `spec` with the options of its table that the dict holds.
template <class Table, class Spec>
Spec read(Table table, const nb::dict& options, Spec spec) {
  const FromDict given{options};
  table(spec, [&](auto& member, const schema::Option& option) {
    if (const nb::handle value = given.find(option.name.data())) assign(member, value, option);
  });
  return spec;
}

template <class Member>
schema::Record type_of(const Member& member) {
  if constexpr (std::is_enum_v<Member>) {
    const std::span words = value_names(member);
    return {{"type", "str"}, {"choices", schema::List(words.begin(), words.end())}};
  } else if constexpr (std::is_arithmetic_v<Member>) {
    return {{"type", std::is_same_v<Member, bool> ? "bool" : std::is_integral_v<Member> ? "int" : "float"}};
  } else {
    return {{"type", std::is_same_v<Member, std::string> ? "str" : "list"}};
  }
}

template <class Inner>
schema::Record type_of(const std::optional<Inner>& /*member*/) {
  return type_of(Inner{});
}

/// An option as _keywords.py takes it. The member holds its default.
template <class Member>
nb::dict describe(const Member& member, const schema::Option& option) {
  return from_record(type_of(member) + schema::Record{{"name", option.name},
                                                      {"help", option.help},
                                                      {"default", member},
                                                      {"per_series", option.is(schema::per_series)},
                                                      {"may_be_auto", option.is(schema::may_be_auto)},
                                                      {"in_samples", option.is(schema::in_samples)},
                                                      {"sweepable", option.list.index() != 0}});
}

/// The options that have all the traits `with` and none of `without`.
template <class Table, class Spec>
nb::list describe_table(Table table, const Spec& defaults, unsigned with = 0, unsigned without = 0) {
  nb::list options;
  table(defaults, [&](const auto& member, const schema::Option& option) {
    if ((option.traits & with) == with && !option.is(without | schema::library_only))
      options.append(describe(member, option));
  });
  return options;
}

}  // namespace clrecur::python
