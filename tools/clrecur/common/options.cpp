#include "common/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <filesystem>
#include <numeric>
#include <sstream>

#include "clrecur/error.hpp"
#include "common/output.hpp"
#include "common/record.hpp"

namespace clrecur::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 100;
constexpr unsigned help_description_width = 70;

void describe(po::options_description& description, const Option& option, std::string name) {
  if (option.letter != 0) name.append(1, ',').append(1, option.letter);
  if (option.value_name.empty()) {
    description.add_options()(name.c_str(), option.help.c_str());
  } else {
    description.add_options()(name.c_str(), po::value<std::string>()->value_name(option.value_name),
                              option.help.c_str());
  }
}

std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : first) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == second[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool is_choice(const Option& option, std::string_view word) {
  if (option.counts_samples) {
    std::error_code ignored;
    return word.find_first_of("0123456789") == 0 && !std::filesystem::is_regular_file(word, ignored);
  }
  return std::ranges::find(option.choices, boost::to_lower_copy(std::string(word))) != option.choices.end();
}

}  // namespace

Option& OptionSet::add_action(std::string name, std::string value_name, std::string help,
                              std::function<void(const Argument&)> apply) {
  options_.push_back({std::move(name), std::move(value_name), std::move(help), group_, std::move(apply)});
  return options_.back();
}

void OptionSet::describe_value(Option& added, const schema::Option& option, Form form, const Value& usual) {
  added.value_name = option.value_name.empty() ? form.value_name : option.value_name;
  added.negatable = added.value_name.empty();
  added.counts_samples = option.is(schema::in_samples);
  if (added.counts_samples) added.value_name += "|TIME";
  added.choices = form.choices;
  added.implicit_value = option.implied;
  if (!form.choices.empty()) added.help += ": " + one_of(form.choices);
  if (option.is(schema::may_be_auto) && !usual.is_unset()) added.help += ", or auto";
  if (added.repeatable) added.help += "; may be repeated";
  if (!option.implied.empty()) {
    added.value_name = fmt::format("[{}]", added.value_name);
    added.help +=
        fmt::format("; {} if {} follows", option.implied, form.choices.empty() ? "nothing" : "no word");
  }
  const std::string shown = usual == Value(true) ? "on" : exact_text(usual);
  if (!shown.empty() && usual != Value(false)) added.help += fmt::format(" (default: {})", shown);
}

void OptionSet::accept(const OptionSet& other) {
  for (Option option : other.options_) {
    if (std::ranges::count(options_, option.name, &Option::name) > 0) continue;
    option.group.clear();
    option.apply = [](const Argument&) {};
    options_.push_back(std::move(option));
  }
}

Option& OptionSet::at(std::string_view name) { return *std::ranges::find(options_, name, &Option::name); }

bool OptionSet::parse(Words words) {
  const auto end = std::ranges::find(words, "--");
  if (std::any_of(words.begin(), end, [](const std::string& w) { return w == "--help" || w == "-h"; })) {
    print(help());
    return false;
  }
  split(words);
  for (const Option& option : options_) apply(option);
  return true;
}

// Boost would let an optional value swallow a file name, and a missing value swallow the next option.
std::vector<std::string> OptionSet::with_explicit_values(Words words) const {
  std::vector<std::string> result(words.begin(), words.end());
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const auto option = std::ranges::find_if(options_, [&](const Option& o) {
      return words[i] == "--" + o.name || (o.letter != 0 && words[i] == std::string{'-', o.letter});
    });
    if (option == options_.end() || option->value_name.empty()) continue;
    const bool has_next = i + 1 < words.size() && !words[i + 1].starts_with("--");
    if (!option->implicit_value.empty() && !(has_next && is_choice(*option, words[i + 1]))) {
      result[i].append("=").append(option->implicit_value);
    } else if (!has_next) {
      throw OptionError(fmt::format("{} needs a value: {}", words[i], option->value_name));
    }
  }
  return result;
}

void OptionSet::split(Words words) {
  po::options_description description;
  for (const Option& option : options_) {
    describe(description, option, option.name);
    if (option.negatable) describe(description, option, "no-" + option.name);
  }
  try {
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(with_explicit_values(words)).options(description).style(style).run();
    auto words_left = static_cast<std::size_t>(std::ranges::find(words, "--") - words.begin());
    bool follows_value = false;
    for (const po::option& item : parsed.options) {
      const std::string text = item.value.empty() ? "" : item.value.front();
      if (!item.string_key.empty()) follows_value = item.original_tokens.size() > 1;
      follows_value = follows_value && words_left > 0;
      words_left -= std::min(words_left, item.original_tokens.size());
      if (item.string_key.empty()) {
        operands_.push_back(text);
        if (follows_value) given_.back().followers.push_back(text);
      } else if (item.string_key.starts_with("no-")) {
        given_.push_back({item.string_key.substr(3), "no"});
      } else {
        given_.push_back({item.string_key, text});
      }
    }
  } catch (const po::unknown_option& error) {
    throw OptionError(unknown_option_message(error.get_option_name()));
  } catch (const po::error& error) {
    throw OptionError(error.what());
  }
}

void OptionSet::apply(const Option& option) {
  const std::string written = "--" + option.name;
  bool seen = false;
  for (const Given& item : given_) {
    if (item.name != option.name) continue;
    if (seen && !option.repeatable) throw OptionError(fmt::format("{} is given more than once", written));
    if (item.text.empty() && !option.value_name.empty()) {
      throw OptionError(fmt::format("{} needs a value: {}", written, option.value_name));
    }
    seen = true;
    const bool is_duration = option.counts_samples && io::is_in_time(item.text);
    option.apply({written, is_duration ? durations_.add({written, item.text}) : item.text});
  }
}

std::string OptionSet::unknown_option_message(const std::string& word) const {
  std::vector<std::string> names;
  names.reserve(options_.size());
  for (const Option& option : options_) names.push_back("--" + option.name);
  const std::string name = word.substr(0, word.find('='));
  return fmt::format("unknown option '{}'{}", name, suggestion(name, names));
}

std::string OptionSet::help() const {
  std::ostringstream text;
  text << "Usage: clrecur " << usage_ << "\n\n" << summary_ << '\n';
  for (auto option = options_.begin(); option != options_.end() && !option->group.empty();) {
    const std::string& title = option->group;
    po::options_description description(title, help_width, help_description_width);
    for (; option != options_.end() && option->group == title; ++option) {
      describe(description, *option, (option->negatable ? "[no-]" : "") + option->name);
    }
    text << '\n';
    description.print(text, help_width - help_description_width);
  }
  return text.str();
}

const std::string& OptionSet::only_operand(std::string_view what) const {
  if (operands_.empty()) throw OptionError(fmt::format("no {} is given", what));
  if (operands_.size() > 1) {
    throw OptionError(
        fmt::format("one {} is expected, but '{}' follows '{}'", what, operands_[1], operands_[0]));
  }
  return operands_.front();
}

void OptionSet::forbid_operands() const {
  if (!operands_.empty()) throw OptionError(fmt::format("'{}' is not expected", operands_.front()));
}

bool OptionSet::given(std::string_view name) const {
  return std::ranges::any_of(given_, [&](const Given& item) { return item.name == name; });
}

std::vector<std::pair<std::string, std::string>> OptionSet::given_words() const {
  std::vector<std::pair<std::string, std::string>> words;
  for (const auto& [name, text, followers] : given_) {
    const bool is_switch = std::ranges::find(options_, name, &Option::name)->value_name.empty();
    words.emplace_back(
        name, is_switch ? (text.empty() ? "--" : "--no-") + name : fmt::format("--{}={}", name, text));
  }
  return words;
}

void OptionSet::forbid_together(std::string_view first, std::string_view second) const {
  if (given(first) && given(second)) {
    throw OptionError(fmt::format("--{} and --{} exclude each other", first, second));
  }
}

void OptionSet::forbid_several_files(std::string_view name, std::string_view advice) const {
  for (const auto& [option, text, followers] : given_) {
    if (option != name || followers.empty() || followers.size() == operands_.size()) continue;
    throw OptionError(
        fmt::format("--{} takes one file, but '{}' follows '{}': {}", name, followers.front(), text, advice));
  }
}

void OptionSet::require(std::string_view name, bool met, std::string_view what) const {
  if (!met && given(name)) throw OptionError(fmt::format("--{} needs {}", name, what));
}

std::string suggestion(std::string_view word, Words candidates) {
  const std::string* best = nullptr;
  std::size_t best_distance = 3;
  for (const std::string& candidate : candidates) {
    const bool overlaps = word.size() > 2 && (candidate.starts_with(word) || word.starts_with(candidate));
    const std::size_t distance = std::min<std::size_t>(edit_distance(word, candidate), overlaps ? 2 : 3);
    if (distance >= best_distance) continue;
    best = &candidate;
    best_distance = distance;
  }
  return best == nullptr ? "" : fmt::format("; did you mean '{}'?", *best);
}

std::string one_of(std::span<const std::string_view> words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text.append(i == 0 ? "" : i + 1 < words.size() ? ", " : " or ").append(words[i]);
  }
  return text;
}

}  // namespace clrecur::cli
