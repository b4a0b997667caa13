#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/commands.hpp"
#include "common/sharing.hpp"

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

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

// A default of version 0.1.0 that has changed, for every call or under a convention.
struct OldDefault {
  std::string_view word;
  std::string_view command;  // empty: all that analyse plots
};

constexpr OldDefault old_defaults[] = {
    {"--ties=include"},
    {"--gaps=close"},
    {"--threshold-cells=counted"},
    {"--no-strict-rate"},
    {"--no-euclidean-neighbours"},
    {"--no-sample-deviation"},
    {"--no-common-range"},
    {"--method=iaaft", "significance"},
};

// Version 0.1.0 took no knee for the delay, and kept the plain Theiler window under auto.
void name_old_search(std::vector<std::string>& words) {
  const auto has = [&](std::string_view start) {
    return std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(start); });
  };
  const bool seeks_delay = has("--delay=auto") || has("--joint-delay=auto");
  if (!seeks_delay && !has("--dim=auto") && !has("--joint-dim=auto")) return;
  std::erase(words, "--delay-method=mutual-information");
  if (seeks_delay && !has("--delay-method=")) words.emplace_back("--delay-method=first-minimum");
  // These two conventions have a window of 0, as a cross plot has.
  if (!has("--theiler=") && !has("--cross") && !has("--convention=accrqa") && !has("--convention=crqa"))
    words.emplace_back("--theiler=1");
}

// Names each old default, unless the call gives that option itself.
RecordedCall with_its_defaults(RecordedCall call) {
  const bool has_second_series = std::ranges::any_of(call.options, [](const std::string& word) {
    return word.starts_with("--cross") || word.starts_with("--joint");
  });
  if (call.defaults < 3 && has_second_series) call.options.emplace_back("--align=position");
  if (call.defaults > 1) return call;
  const auto name_of = [](std::string_view word) { return word.substr(0, word.find('=')); };
  const bool analyses_plots = call.command == "rqa" || call.command == "significance";
  for (const auto& [word, command] : old_defaults) {
    const bool applies = command.empty() ? analyses_plots : command == call.command;
    if (applies && std::ranges::count(call.options, name_of(word), name_of) == 0)
      call.options.emplace_back(word);
  }
  // Labels have no sentinels, and "none" may be one of them.
  const auto asks_for_labels = [](const std::string& word) { return word.ends_with("match=category"); };
  if (std::ranges::none_of(call.options, asks_for_labels)) call.options.emplace_back("--missing=none");
  name_old_search(call.options);
  return call;
}

std::vector<std::string> replayed_words(const RecordedCall& call, const OptionSet& options, bool has_format) {
  std::vector<std::string> words{call.command};
  for (const std::string& word : call.options) {
    if (!word.starts_with("--")) continue;
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(2, equals - 2);
    // A file must not be able to tell merge what to write.
    if (is_local_option(name) || options.given(name) || (has_format && (name == "json" || name == "csv")))
      continue;
    words.push_back(equals == std::string::npos
                        ? word
                        : word.substr(0, equals + 1) + located(call, word.substr(equals + 1)));
  }
  for (const auto& [name, word] : options.given_words()) words.push_back(word);
  words.emplace_back("--");
  for (const std::string& operand : call.operands) words.push_back(located(call, operand));
  return words;
}

}  // namespace

int run_merge(Words words, Console& console) {
  OptionSet options(
      "merge SHARD... [OPTION...]",
      "Adds up the files that --shard 1/K to K/K have written, in any order, and reports as the whole job\n"
      "would have. It reads the job's input again. Besides the options below, it takes those of the\n"
      "shards' command for results, figures and the device, such as --plot FILE.");
  ReportOptions destination;
  destination.add_to(options);
  accept_shared_options(options, console);
  if (!options.parse(words)) return exit_success;

  const std::vector<std::string>& shards = options.operands();
  if (shards.empty()) throw OptionError("no SHARD is given");
  const MergedShards& merged = launch().merged.emplace(std::vector<fs::path>(shards.begin(), shards.end()));
  const RecordedCall call = with_its_defaults(RecordedCall::from_note(merged.note()));
  return run_shared_command(replayed_words(call, options, destination.format != ReportFormat::text), console);
}

}  // namespace clrecur::cli
