#pragma once

#include <chrono>
#include <mutex>
#include <set>

#include "dispatch/shards/stored_file.hpp"

namespace clrecur::shards {

/// The finished pieces of a context's jobs, in memory and perhaps in a checkpoint. Thread-safe.
class Store {
 public:
  /// In memory alone.
  Store() = default;
  /// Reads the checkpoint if it exists. Throws if it cannot be used, or could not be written.
  explicit Store(std::filesystem::path checkpoint);
  /// Of merged shards: it takes no other job.
  explicit Store(StoredRuns merged) : jobs_(std::move(merged)), is_closed_(true) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// A checkpoint takes a new job only once each of its own has been asked for. Else it is that of another
  /// sequence of calls, and this throws CheckpointError. Returns the value by which the job is kept.
  std::uint64_t claim(const Fingerprint& fingerprint);

  [[nodiscard]] bool holds(std::uint64_t job) const;
  [[nodiscard]] std::vector<Piece> pieces(std::uint64_t job, std::uint64_t stage) const;
  void put(std::uint64_t job, std::uint64_t stage, std::vector<Piece> pieces);

  /// Whether there is a checkpoint, it was not saved within `interval`, and saving has so far taken no more
  /// than 2% of the time.
  [[nodiscard]] bool is_due(std::chrono::milliseconds interval) const;
  /// Writes the checkpoint, if there is one and it lacks something.
  void save();

  /// For ShardLabel::terms, which save_shard() fills in.
  void add_terms(std::uint64_t terms);
  void save_shard(const std::filesystem::path& path, ShardLabel label) const;

 private:
  using Clock = std::chrono::steady_clock;

  mutable std::mutex mutex_;
  std::filesystem::path checkpoint_;
  StoredRuns jobs_;
  std::set<std::uint64_t> unclaimed_;
  std::set<std::uint64_t> terms_;
  bool is_closed_ = false;
  bool has_news_ = false;
  Clock::time_point opened_ = Clock::now();
  Clock::time_point saved_ = opened_;
  Clock::duration saving_{};
};

}  // namespace clrecur::shards
