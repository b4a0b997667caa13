#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clrecur/schema/option.hpp"
#include "common/console.hpp"
#include "common/durations.hpp"
#include "common/values.hpp"

namespace clrecur::cli {

using Words = std::span<const std::string>;

struct Option {
  std::string name;
  /// Stands for the value in the help; empty for a switch.
  std::string value_name;
  std::string help;
  std::string group;
  /// A switch gets an empty text, or "no" for its negative form.
  std::function<void(const Argument&)> apply;
  char letter = 0;
  bool repeatable = false;
  /// It takes a duration too, and then gets a stand-in.
  bool counts_samples = false;
  /// Adds --no-NAME to a switch.
  bool negatable = false;
  /// Makes the value optional: the next word counts as the value only if it is among `choices`, or for a
  /// count of samples, if it starts with a digit and names no file.
  std::string_view implicit_value;
  std::span<const std::string_view> choices;
};

/// "a, b or c".
std::string one_of(std::span<const std::string_view> words);

/// Sets a member of a spec, whose option may take "auto".
template <class Member>
void parse(const Argument& argument, Member& member, const schema::Option& option) {
  if constexpr (std::is_same_v<Member, std::size_t> || std::is_same_v<Member, std::optional<std::size_t>>) {
    if (option.is(schema::may_be_auto)) {
      member = argument.text == "auto" ? auto_value : parse_count(argument, auto_value - 1);
      return;
    }
  }
  parse(argument, member);
}

/// The options of one subcommand. Each writes to a variable, which must outlive the set.
class OptionSet {
 public:
  OptionSet(std::string usage, std::string summary)
      : usage_(std::move(usage)), summary_(std::move(summary)) {}

  /// Heads the options that are added next.
  void group(std::string title) { group_ = std::move(title); }

  Option& add_action(std::string name, std::string value_name, std::string help,
                     std::function<void(const Argument&)> apply);

  /// One whose target is a list of texts may be given several times.
  template <class Member>
  Option& add(const std::string& name, const std::string& value_name, const std::string& help, Member& target,
              const schema::Option& option = {}) {
    Option& added = add_action(name, value_name, help, [&target, option](const Argument& given) {
      cli::parse(given, target, option);
    });
    added.repeatable = std::is_same_v<Member, std::vector<std::string>>;
    return added;
  }
  void add_switch(const std::string& name, const std::string& help, bool& target) {
    add(name, "", help, target);
  }

  /// An option of a table. The member holds its default.
  template <class Member>
  Option& add(Member& member, const schema::Option& option) {
    Option& added = add(dashed(option.name), "", std::string(option.help), member, option);
    describe_value(added, option, form_of(member), member);
    return added;
  }

  /// The options of a table that have all the traits `with` and none of `without`.
  template <class Table, class Spec>
  void add_all(Table table, Spec& spec, unsigned with = 0, unsigned without = 0) {
    table(spec, [&](auto& member, const schema::Option& option) {
      if ((option.traits & with) == with && !option.is(without | schema::library_only)) add(member, option);
    });
  }

  /// Adds those options of `other` that this set lacks. They are not in the help, and do nothing.
  void accept(const OptionSet& other);

  /// The option of this name, which must have been added.
  Option& at(std::string_view name);

  /// Applies the options in the order in which they were added, so that a later one can override an earlier
  /// one. If --help is among the words, prints the help instead and returns false.
  [[nodiscard]] bool parse(Words words);

  [[nodiscard]] const Durations& durations() const { return durations_; }

  /// The words that are no options.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  /// Throws OptionError unless there is exactly one. `what` is its name in the usage line.
  [[nodiscard]] const std::string& only_operand(std::string_view what) const;

  /// Throws OptionError if there is one.
  void forbid_operands() const;

  [[nodiscard]] bool given(std::string_view name) const;
  /// The name of each option that was given, and one word that gives it again.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> given_words() const;
  /// Throws OptionError if both were given.
  void forbid_together(std::string_view first, std::string_view second) const;
  /// Throws OptionError if operands stand both right after the option's value and elsewhere, as they do when
  /// the shell has made several files of that value.
  void forbid_several_files(std::string_view name, std::string_view advice) const;
  /// Throws "--NAME needs `what`" if the option was given and `met` is false.
  void require(std::string_view name, bool met, std::string_view what) const;

  /// require() for each option of a table but the seed, which several tables share.
  template <class Table, class Spec>
  void require_all(Table table, const Spec& spec, bool met, std::string_view what) const {
    table(spec, [&](const auto& /*member*/, const schema::Option& option) {
      if (option.name != "seed") require(dashed(option.name), met, what);
    });
  }

  /// Throws OptionError if an option of the table was given, and its need is not met.
  template <class Table, class Spec>
  void check_needs(Table table, const Spec& spec) const {
    schema::check_needs(table, spec, [this](std::string_view name) { return given(dashed(name)); });
  }

 private:
  struct Given {
    std::string name;
    std::string text;
    /// The operands right after its value, which a shell's pattern may have put there.
    std::vector<std::string> followers;
  };

  static void describe_value(Option& added, const schema::Option& option, Form form,
                             const schema::Value& usual);
  [[nodiscard]] std::vector<std::string> with_explicit_values(Words words) const;
  [[nodiscard]] std::string unknown_option_message(const std::string& word) const;
  [[nodiscard]] std::string help() const;
  void split(Words words);
  void apply(const Option& option);

  std::string usage_;
  std::string summary_;
  std::string group_;
  std::deque<Option> options_;
  std::vector<Given> given_;
  std::vector<std::string> operands_;
  Durations durations_;
};

/// "; did you mean 'X'?" for the candidate that `word` begins or nearly spells; otherwise empty.
std::string suggestion(std::string_view word, Words candidates);

}  // namespace clrecur::cli
