#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/commands.hpp"
#include "common/sharing.hpp"

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

// Without dashes and value.
std::string option_name(const std::string& word) {
  if (word.starts_with("--")) return word.substr(2, word.find('=') - 2);
  return word.starts_with("-o") ? "output" : word.substr(1);
}

struct MergeWords {
  std::vector<std::string> shards;
  std::vector<std::string> options;
  std::vector<std::string> names;   // of the options
  std::vector<std::string> values;  // and what they are given
};

// The options are those of a command that only the shards can name, so a shard after one is told by its
// content. The switches that are listed let a damaged or absent shard be named as such.
bool is_value_of(const std::string& option, const std::string& word) {
  constexpr std::string_view switches[] = {
      "--json", "--csv", "--histograms", "--per-vector", "--null-values", "--verbose", "--quiet", "-v", "-q"};
  if (!option.starts_with('-') || std::ranges::find(switches, option) != std::end(switches)) return false;
  if (option.starts_with("--") ? option.find('=') != std::string::npos : option.size() != 2) return false;
  return is_local_option(option_name(option)) || !is_shard_file(word);
}

MergeWords sort_words(Words words) {
  MergeWords sorted;
  for (std::size_t place = 0; place < words.size(); ++place) {
    const std::string& word = words[place];
    if (word == "--") {
      sorted.shards.insert(sorted.shards.end(), words.begin() + static_cast<std::ptrdiff_t>(place) + 1,
                           words.end());
      break;
    }
    if (word.size() > 1 && word.starts_with('-')) {
      sorted.options.push_back(word);
      sorted.names.push_back(option_name(word));
      if (word.find('=') != std::string::npos) sorted.values.push_back(word.substr(word.find('=') + 1));
      if (word.size() > 2 && word.starts_with("-o")) sorted.values.push_back(word.substr(2));
    } else if (place > 0 && is_value_of(words[place - 1], word)) {
      sorted.options.push_back(word);
      sorted.values.push_back(word);
    } else {
      sorted.shards.push_back(word);
    }
  }
  return sorted;
}

// An input is read where the shards read it. If it is gone from there, it may have come along with them.
std::string located(const RecordedCall& call, const std::string& word) {
  if (word == standard_stream || std::ranges::find(call.inputs, word) == call.inputs.end()) return word;
  const fs::path there = fs::path(call.folder) / word;
  std::error_code ignored;
  if (fs::exists(there, ignored)) return fs::equivalent(there, word, ignored) ? word : there.string();
  if (fs::exists(word, ignored)) return word;
  throw FileError(
      fmt::format("cannot find {}, which the shards were computed from and merge reads again", word));
}

std::vector<std::string> replayed_words(const RecordedCall& call, const MergeWords& given) {
  const auto is_given = [&](std::string_view name) {
    return std::ranges::find(given.names, name) != given.names.end();
  };
  const bool has_format =
      is_given("json") || is_given("csv") || std::ranges::any_of(given.values, [](const auto& value) {
        return extension(value) == ".json" || extension(value) == ".csv";
      });
  std::vector<std::string> words{call.command};
  for (const std::string& word : call.options) {
    // A file must not be able to tell merge what to write.
    if (!word.starts_with("--") || is_local_option(option_name(word))) continue;
    const std::string name = option_name(word);
    if (is_given(name) || (has_format && (name == "json" || name == "csv"))) continue;
    const std::size_t value = word.find('=') + 1;
    words.push_back(value == 0 ? word : word.substr(0, value) + located(call, word.substr(value)));
  }
  words.insert(words.end(), given.options.begin(), given.options.end());
  words.emplace_back("--");
  for (const std::string& operand : call.operands) words.push_back(located(call, operand));
  return words;
}

}  // namespace

int run_merge(Words words, Console& console) {
  if (std::ranges::any_of(words, [](const std::string& word) { return word == "--help" || word == "-h"; })) {
    print(
        "Usage: clrecur merge SHARD... [OPTION...]\n\n"
        "Adds up the files that --shard 1/K to K/K have written, in any order, and reports as the whole job\n"
        "would have. It reads the job's input again.\n\n"
        "It takes the options of the shards' command for results, figures and the device, such as:\n"
        "  -o [ --output ] FILE        write the results here; .json and .csv choose the format\n"
        "  --json                      write JSON\n"
        "  --csv                       write a tidy CSV table\n"
        "  --plot FILE                 draw the command's figure\n");
    return exit_success;
  }
  const MergeWords given = sort_words(words);
  if (given.shards.empty()) throw OptionError("no SHARD is given");
  const MergedShards& merged =
      launch().merged.emplace(std::vector<fs::path>(given.shards.begin(), given.shards.end()));
  const std::vector<std::string> replayed = replayed_words(RecordedCall::from_note(merged.note()), given);
  return run_shared_command(replayed, console);
}

}  // namespace clrecur::cli
