#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "clrecur/error.hpp"
#include "clrecur/rqa_spec.hpp"
#include "clrecur/schema/record.hpp"

// Each spec has one table, which describes its options for the command, Python, C and the records.
//
// A table is a function `table(spec, option)` that calls `option(member, Option)` for each member of the
// spec. It takes the spec's C struct too, whose members have the same names.
namespace clrecur::schema {

enum Trait : unsigned {
  per_series = 1,       ///< a further series of a joint plot can have its own
  may_be_auto = 2,      ///< takes `auto_value`, which is written "auto"
  of_measures = 4,      ///< changes the measures, but not the plot
  of_search = 8,        ///< steers `auto_value`, and changes nothing once that is settled
  unreported = 16,      ///< is not among a result's parameters
  library_only = 32,    ///< is no option of the command or of Python
  in_samples = 64,      ///< counts samples, so the command and Python take a duration too
  adds_measures = 128,  ///< only says which measures there are, so a table needs no column for it
  of_estimate = 256,    ///< only the analyses of rqa() take it, and only an estimate reports it
};

/// The texts are static and end in a null character.
struct Option {
  std::string_view name;
  /// A phrase in lower case. The front ends add an enumeration's words, and the default unless it is unset.
  std::string_view help;
  unsigned traits = 0;
  /// Its list, if it can be swept.
  std::variant<std::monostate, std::vector<std::size_t> Sweep::*, std::vector<double> Sweep::*> list;
  /// Stands for the value in the command's help. Empty: one for its type.
  std::string_view value_name;
  /// The word that the command takes if none follows the option.
  std::string_view implied;

  /// The word that another option of the table must have for this one to apply.
  struct Need {
    std::string_view option;
    std::string_view word;
  } needs;

  [[nodiscard]] bool is(unsigned any_of) const { return (traits & any_of) != 0; }
};

/// Each option that has none of the traits `left_out`, with its value.
template <class Table, class Spec>
Record values_of(Table table, const Spec& spec, unsigned left_out = unreported) {
  Record record;
  table(spec, [&](const auto& member, const Option& option) {
    if (!option.is(left_out)) record.push_back({std::string(option.name), member});
  });
  return record;
}

/// The options that do not apply, since their need is not met.
template <class Table, class Spec>
std::vector<Option> idle_options(Table table, const Spec& spec) {
  const Record values = values_of(table, spec, 0);
  std::vector<Option> idle;
  table(spec, [&](const auto& /*member*/, const Option& option) {
    const auto& [other, word] = option.needs;
    if (!other.empty() && *find(values, other) != Value(word)) idle.push_back(option);
  });
  return idle;
}

/// Throws OptionError if `is_given(name)` holds for an option that does not apply.
template <class Table, class Spec, class IsGiven>
void check_needs(Table table, const Spec& spec, IsGiven is_given) {
  for (const Option& option : idle_options(table, spec)) {
    if (!is_given(option.name)) continue;
    throw OptionError(mention(option.name) + " needs " + mention(option.needs.option, option.needs.word));
  }
}

}  // namespace clrecur::schema
