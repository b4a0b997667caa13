#pragma once

#include <memory>
#include <utility>

#include "common/console.hpp"
#include "common/options.hpp"

// The subcommands. Each takes the words after its name, and returns the exit status or throws.
namespace clrecur::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

int run_bench(Words words, Console& console);
int run_selftest(Words words, Console& console);
int run_tune(Words words, Console& console);
int run_devices(Words words, Console& console);
int run_compare(Words words, Console& console);
int run_couple(Words words, Console& console);
int run_entropy(Words words, Console& console);
int run_images(Words words, Console& console);
int run_embed(Words words, Console& console);
int run_generate(Words words, Console& console);
int run_hmm(Words words, Console& console);
int run_info(Words words, Console& console);
int run_merge(Words words, Console& console);
int run_plot(Words words, Console& console);
int run_surrogate(Words words, Console& console);
int run_view(Words words, Console& console);

/// A subcommand whose job is split into shards. Its options exist before it runs, since `merge` takes them
/// too.
class SharedCommand {
 public:
  explicit SharedCommand(OptionSet own) : options(std::move(own)) {}
  virtual ~SharedCommand() = default;

  /// Follows the parsing of `options`.
  virtual int run(Console& console) = 0;

  OptionSet options;
};

std::unique_ptr<SharedCommand> ldpc_command(Console& console);
std::unique_ptr<SharedCommand> rqa_command(Console& console);
std::unique_ptr<SharedCommand> significance_command(Console& console);

/// Lets `options` accept those of every shared command.
void accept_shared_options(OptionSet& options, Console& console);
/// Runs the shared command that the first word names.
int run_shared_command(Words words, Console& console);

}  // namespace clrecur::cli
