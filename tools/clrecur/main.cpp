#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "clrecur/version.hpp"
#include "common/commands.hpp"
#include "common/output.hpp"
#include "common/ranks.hpp"
#include "common/sharing.hpp"
#include "common/system.hpp"

namespace clrecur::cli {
namespace {

struct Command {
  std::string_view name;
  std::string_view summary;
  // It has one of these two.
  int (*run_alone)(Words, Console&);
  std::unique_ptr<SharedCommand> (*shared)(Console&) = nullptr;

  int run(Words words, Console& console) const {
    if (shared == nullptr) return run_alone(words, console);
    const std::unique_ptr<SharedCommand> command = shared(console);
    return command->options.parse(words) ? command->run(console) : exit_success;
  }
};

constexpr Command commands[] = {
    {"rqa", "measure the recurrences of one or many series", nullptr, rqa_command},
    {"plot", "draw a recurrence or distance plot, or export its matrix", run_plot},
    {"view", "explore a recurrence plot in the browser, like a map", run_view},
    {"info", "list the channels of a file, with their units, rates and gaps", run_info},
    {"embed", "choose the delay and the embedding dimension", run_embed},
    {"entropy", "give sample, approximate and multiscale entropy", run_entropy},
    {"couple", "give a matrix of the coupling between channels", run_couple},
    {"compare", "give the differences between two segments, with intervals", run_compare},
    {"images", "write the plots of many series as one array, for machine learning", run_images},
    {"significance", "test the measures against those of surrogates", nullptr, significance_command},
    {"surrogate", "write surrogates of a series", run_surrogate},
    {"generate", "write a test signal", run_generate},
    {"hmm", "train and use hidden Markov models, and find regimes", run_hmm},
    {"ldpc", "measure the error rates of an LDPC code", nullptr, ldpc_command},
    {"merge", "add up the shards of a job array", run_merge},
    {"devices", "list the OpenCL devices", run_devices},
    {"tune", "find and store the fastest kernels for a device", run_tune},
    {"bench", "measure a device's speed", run_bench},
    {"selftest", "check a device's answers against the host's", run_selftest},
};

std::string overview() {
  std::string text =
      "Usage: clrecur COMMAND [OPTION...]\n\n"
      "Recurrence analysis of time series on any OpenCL device.\n\n"
      "Commands:\n";
  for (const Command& command : commands) text += fmt::format("  {:<14}{}\n", command.name, command.summary);
  return text +
         "\nExample:\n"
         "  clrecur generate roessler --length 5000 -o x.txt\n"
         "  clrecur rqa x.txt --dim 3 --delay 6 --threshold 1.2 --plot x.png\n\n"
         "'clrecur COMMAND --help' lists a command's options, and 'clrecur --version' gives the version.\n";
}

const Command* find_command(std::string_view name) {
  const Command* found = std::ranges::find(commands, name, &Command::name);
  return found == std::end(commands) ? nullptr : found;
}

[[noreturn]] void refuse_command(std::string_view word) {
  if (word.starts_with('-')) throw OptionError(fmt::format("a command must come before '{}'", word));
  std::vector<std::string> names;
  for (const Command& command : commands) names.emplace_back(command.name);
  throw OptionError(fmt::format("unknown command '{}'{}", word, suggestion(word, names)));
}

int dispatch(Words words, Console& console) {
  if (words.empty()) {
    write_error(overview());
    return exit_usage;
  }
  console.quote_on_one_line(words);
  const std::string& first = words.front();
  if (const Command* command = find_command(first)) return command->run(words.subspan(1), console);
  if (first == "--version") {
    print(fmt::format("clrecur {}\n", version()));
    return exit_success;
  }
  if (first != "--help" && first != "-h" && first != "help") refuse_command(first);
  if (words.size() == 1) {
    print(overview());
    return exit_success;
  }
  const Command* topic = find_command(words[1]);
  if (topic == nullptr) refuse_command(words[1]);
  return topic->run(std::vector<std::string>{"--help"}, console);
}

struct Outcome {
  int status = exit_success;
  std::string error;
};

int status_so_far(const Console& console) { return console.has_told_error() ? exit_failure : exit_success; }

Outcome outcome_of(Words words, const Console& console, const std::function<int()>& work) {
  try {
    return {work()};
  } catch (const OptionError& error) {
    const std::string command = find_command(words.front()) == nullptr ? "" : words.front() + " ";
    return {exit_usage,
            fmt::format("{}\nSee 'clrecur {}--help'.", console.spelled(error.message()), command)};
  } catch (const ClosedPipe& error) {
    if (has_files_to_write()) return {exit_failure, error.what()};
    return {status_so_far(console)};
  } catch (const Error& error) {
    return {exit_failure, console.spelled(error.message())};
  } catch (const std::bad_alloc&) {
    return {exit_failure, "out of memory"};
  } catch (const std::exception& error) {
    return {exit_failure, error.what()};
  }
}

bool is_shared(Words words) {
  const Command* command = words.empty() ? nullptr : find_command(words.front());
  return command != nullptr && command->shared != nullptr;
}

// Of several ranks, the first alone speaks, gives the exit status, and runs the commands that are not shared.
int run(Words words, Console& console) {
  std::shared_ptr<Ranks> ranks;
  std::string skipped;
  const Outcome outcome = outcome_of(words, console, [&] {
    console.is_muted = Ranks::is_follower();
    if (console.is_muted) discard_output();
    ranks = Ranks::join();
    if (ranks && is_shared(words)) launch().cluster = ranks;
    if (!ranks || is_shared(words)) return dispatch(words, console);
    for (const std::string& word : words) skipped.append(word).append(1, '\0');
    return console.is_muted ? exit_success : dispatch(words, console);
  });
  if (!outcome.error.empty()) console.error(outcome.error);
  const std::string others_error = ranks ? ranks->leave({outcome.error, skipped}) : "";
  if (console.is_muted) return exit_success;
  if (others_error.empty() || !outcome.error.empty()) return outcome.status;
  console.error(others_error);
  return exit_failure;
}

// A wheel or an archive brings a font, and settings for the fontconfig that is linked into it.
void use_bundled_fonts() {
  std::error_code ignored;
  const std::filesystem::path settings = own_file().parent_path().parent_path() / "share/clrecur/fonts.conf";
  if (std::getenv("FONTCONFIG_FILE") == nullptr && std::filesystem::exists(settings, ignored))
    set_variable("FONTCONFIG_FILE", settings.string());
}

}  // namespace

void accept_shared_options(OptionSet& options, Console& console) {
  for (const Command& command : commands) {
    if (command.shared != nullptr) options.accept(command.shared(console)->options);
  }
}

int run_shared_command(Words words, Console& console) {
  if (!is_shared(words))
    throw CheckpointError(fmt::format("the shards are of an unknown command, '{}'", words.front()));
  return dispatch(words, console);
}

}  // namespace clrecur::cli

int main(int argc, char** argv) {
  static clrecur::cli::Console console;
  clrecur::cli::prepare_streams();
  clrecur::cli::use_bundled_fonts();
  clrecur::cli::exit_on_interrupt([] {
    clrecur::OutputFile::discard_all();
    console.erase_progress();
    return clrecur::cli::status_so_far(console);
  });
  const int status = clrecur::cli::run(
      clrecur::cli::with_wildcards_expanded({argv + std::min(argc, 1), argv + argc}), console);
  console.erase_progress();
  return status;
}
