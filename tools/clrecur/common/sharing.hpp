#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/shards.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {

/// How this process came to run its command.
struct Launch {
  std::shared_ptr<Cluster> cluster;    ///< under mpirun
  std::optional<MergedShards> merged;  ///< under `clrecur merge`
};

Launch& launch();

/// The call that a shard's file records, so that `clrecur merge` can make it again.
struct RecordedCall {
  std::string folder;
  std::string command;
  std::vector<std::string> options;  ///< each a word such as --dim=3
  std::vector<std::string> operands;
  std::vector<std::string> inputs;  ///< the values and operands that name files to read
  /// Rises when defaults change. The shards of version 0.1.0 do not state it, and have 1.
  int defaults = 3;

  [[nodiscard]] std::string note() const;
  /// Throws CheckpointError unless `note` is one that note() has made.
  static RecordedCall from_note(std::string_view note);
};

/// Whether an option, named without its dashes, tells where a job runs or what files it writes.
bool is_local_option(std::string_view name);

/// --checkpoint, --shard and --exchange, for the commands whose jobs are split into shards.
class SharingOptions {
 public:
  explicit SharingOptions(std::string command) : call_{.command = std::move(command)} {}

  /// Follows DeviceOptions::add_to.
  void add_to(OptionSet& options);

  /// Takes the place of check_outputs(). `destination` is the value of --output, and is not among `outputs`.
  void check(const OptionSet& options, const std::string& destination, std::vector<std::string> outputs,
             const std::vector<std::string>& inputs);

  /// Takes the place of DeviceOptions::open.
  [[nodiscard]] Context open(const DeviceOptions& device, Console& console);

  /// Whether this process writes results: it is neither a shard, nor a rank after the first.
  [[nodiscard]] bool reports() const;

  /// After the computation. Writes the file of a shard.
  void finish() const;

 private:
  RecordedCall call_;
  std::string checkpoint_;
  std::string exchange_;
  std::string destination_;
  std::size_t shard_number_ = 0;
  std::size_t shard_count_ = 0;
  std::optional<Shard> shard_;
};

}  // namespace clrecur::cli
