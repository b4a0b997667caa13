#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/export.h"

// Contexts that split recurrence analyses, significance tests and LDPC simulations into shards, with the
// results of one device. Other work runs on the context's first device. See docs/clusters.md.
namespace clrecur {

namespace shards {
class Store;
}

/// The devices of a context such as Context("all") or Context("0,1"); one for any other.
CLRECUR_API std::vector<DeviceInfo> devices_of(const Context& context);

/// A copy of `context` that saves finished shards in `file`, and skips those that it holds already. The file
/// serves one sequence of calls. Throws CheckpointError if it is damaged or too new; a call throws it if the
/// file holds other data or parameters. The file is then left as it is.
CLRECUR_API Context with_checkpoint(const Context& context, const std::filesystem::path& file);

/// Processes that make the same calls on the same data, and a way to pass bytes between them, such as MPI.
/// It is used on the calling thread alone. What a member throws ends the call on that rank.
class CLRECUR_API Cluster {
 public:
  struct Place {
    std::size_t rank = 0;
    std::size_t ranks = 1;
    std::size_t node_rank = 0;  ///< among the processes of this machine
    std::size_t node_ranks = 1;
  };
  struct Message {
    std::size_t sender = 0;
    std::string bytes;
  };

  virtual ~Cluster() = default;

  [[nodiscard]] virtual Place place() const = 0;
  /// Messages from one rank to another keep their order. Only one of over 256 bytes may wait for its
  /// receiver.
  virtual void send(std::size_t rank, std::string_view bytes) = 0;
  /// Returns at once if no message has arrived.
  virtual std::optional<Message> receive() = 0;
};

/// A context whose calls all ranks compute together, and whose results all receive. It serves one call at a
/// time. The ranks of a machine share out the devices that `device` stands for. Only rank 0 uses a
/// checkpoint.
CLRECUR_API Context cluster_context(std::shared_ptr<Cluster> cluster, std::string_view device = {},
                                    const ContextOptions& options = {});

/// One of `count` processes that make the same calls without talking to each other, as in a job array.
class CLRECUR_API Shard {
 public:
  /// `number` counts from 1. Each shard repeats the search for a threshold or for neighbours, unless all name
  /// one folder to `exchange` its parts in.
  Shard(const Context& context, std::size_t number, std::size_t count,
        const std::filesystem::path& exchange = {});

  /// Its calls compute this shard's part alone. Discard what they return.
  [[nodiscard]] const Context& context() const { return context_; }

  /// Writes the parts of all calls so far. `note` is for MergedShards::note().
  void save(const std::filesystem::path& file, std::string_view note = {}) const;

 private:
  Context context_;
};

/// Whether the file begins as a shard or a checkpoint does.
CLRECUR_API bool is_shard_file(const std::filesystem::path& path);

/// The files of all shards of a job.
class CLRECUR_API MergedShards {
 public:
  /// In any order. Throws CheckpointError if a shard is missing, repeated, damaged or of another job.
  explicit MergedShards(std::span<const std::filesystem::path> files);

  /// That of shard 1.
  [[nodiscard]] const std::string& note() const { return note_; }

  /// A copy of `context` on which the shards' calls return their whole results. Any other call that could be
  /// split throws CheckpointError.
  [[nodiscard]] Context context(const Context& context) const;

 private:
  std::shared_ptr<shards::Store> store_;
  std::string note_;
};

}  // namespace clrecur
