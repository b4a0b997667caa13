#pragma once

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
int run_embed(Words words, Console& console);
int run_generate(Words words, Console& console);
int run_hmm(Words words, Console& console);
int run_ldpc(Words words, Console& console);
int run_merge(Words words, Console& console);
int run_plot(Words words, Console& console);
int run_rqa(Words words, Console& console);
int run_significance(Words words, Console& console);
int run_surrogate(Words words, Console& console);

/// Runs the command that the first word names, which must be one whose job is split into shards.
int run_shared_command(Words words, Console& console);

}  // namespace clrecur::cli
