#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "dispatch/shards/stage.hpp"

namespace clrecur::shards {

/// The finished pieces of each stage, by the fingerprints of its job and of its key.
using StoredRun = std::map<std::uint64_t, std::vector<Piece>>;
using StoredRuns = std::map<std::uint64_t, StoredRun>;

/// What tells a shard's file from a checkpoint, in which `count` is 0.
struct ShardLabel {
  std::uint64_t number = 0;  ///< from 1
  std::uint64_t count = 0;
  std::string note;
  std::uint64_t terms = 0;  ///< a fingerprint of the stopping rules, which those of the jobs leave out
};

struct StoredFile {
  ShardLabel label;
  StoredRuns runs;
};

/// Replaces the file at one stroke, and only when the new one is on the disk.
void write_stored(const std::filesystem::path& path, const ShardLabel& label, const StoredRuns& runs);

/// Throws CheckpointError if the file is of another kind, damaged or too new.
StoredFile read_stored(const std::filesystem::path& path);

}  // namespace clrecur::shards
