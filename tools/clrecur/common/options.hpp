#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
  /// Adds --no-NAME to a switch.
  bool negatable = false;
  std::string_view implicit_value;
  std::span<const std::string_view> choices;

  /// Makes the value optional: the next word counts as the value only if it is a word of the enumeration.
  template <class Enum>
  void imply(Enum value) {
    implicit_value = to_name(value);
    choices = value_names(value);
  }
};

/// The options of one subcommand. Each writes to a variable, which must outlive the set.
class OptionSet {
 public:
  OptionSet(std::string usage, std::string summary);

  /// Heads the options that are added next.
  void group(std::string title) { group_ = std::move(title); }

  Option& add_action(std::string name, std::string value_name, std::string help,
                     std::function<void(const Argument&)> apply);
  Option& add_switch(std::string name, std::string help, bool& target);

  template <class Value>
  Option& add(const std::string& name, const std::string& value_name, const std::string& help,
              Value& target) {
    return add_action(name, value_name, help,
                      [&target](const Argument& argument) { cli::parse(argument, target); });
  }

  /// An option that may be given several times.
  void add_repeated(std::string name, std::string value_name, std::string help,
                    std::vector<std::string>& target);

  /// Applies the options in the order in which they were added, so that a later one can override an earlier
  /// one. If --help is among the words, prints the help instead and returns false.
  [[nodiscard]] bool parse(Words words);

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
  /// Throws "--NAME needs `what`" if the option was given and `met` is false.
  void require(std::string_view name, bool met, std::string_view what) const;

  /// Runs a check of the library's, whose messages begin with a name such as max_dim, and writes that name as
  /// the option.
  void check_with_option_names(const std::function<void()>& check) const;

 private:
  struct Given {
    std::string name;
    std::string text;
  };

  [[nodiscard]] std::vector<std::string> with_explicit_values(Words words) const;
  [[nodiscard]] std::string unknown_option_message(const std::string& word) const;
  [[nodiscard]] std::string help() const;
  void split(Words words);
  void apply(const Option& option) const;

  std::string usage_;
  std::string summary_;
  std::string group_;
  std::deque<Option> options_;
  std::vector<Given> given_;
  std::vector<std::string> operands_;
};

/// "; did you mean 'X'?" for the candidate that `word` begins or nearly spells; otherwise empty.
std::string suggestion(std::string_view word, Words candidates);

/// "a, b or c".
std::string one_of(std::span<const std::string_view> words);

}  // namespace clrecur::cli
