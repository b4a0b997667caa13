#pragma once

#include <map>
#include <vector>

#include "dispatch/shards/stage.hpp"

namespace clrecur::shards {

/// The part of a stage that a process is to compute.
struct Quota {
  std::vector<Range> ranges;     ///< rising
  std::uint64_t goal = no_goal;  ///< the events at which it may stop
};

Quota whole_quota(const Stage& stage);

/// That of shard `index`, from 0, of a job array. It follows from the stage alone.
Quota shard_quota(const Stage& stage, std::uint64_t index, std::uint64_t count);

double work_in(const Stage& stage, Range range);

/// The shortest start of `range` that holds `work`, or else all of it.
Range start_with_work(const Stage& stage, Range range, double work);

/// What is left of rising `ranges` without `removed`.
std::vector<Range> without(const std::vector<Range>& ranges, Range removed);

/// The finished pieces of a stage. They may come in any order, and neighbours are joined.
class Ledger {
 public:
  Ledger(const Stage& stage, Quota quota);

  /// Ignores a piece that overlaps an earlier one. Throws CheckpointError if it is past the stage's end.
  void add(Piece piece);

  /// The ranges of the quota that are still needed, rising.
  [[nodiscard]] const std::vector<Range>& missing() const { return missing_; }
  [[nodiscard]] bool is_complete() const { return missing_.empty(); }

  [[nodiscard]] double finished_work() const;
  /// With a goal, an estimate from the events so far.
  [[nodiscard]] double missing_work() const;

  /// The most events that the goal can still lack at `unit`.
  [[nodiscard]] std::uint64_t event_limit(std::uint64_t unit) const;

  /// The piece from unit 0 on; null if there is none.
  [[nodiscard]] const Piece* prefix() const;
  [[nodiscard]] std::vector<Piece> pieces() const;

 private:
  struct Entry {
    Piece piece;
    std::uint64_t events = 0;
  };
  using Entries = std::map<std::uint64_t, Entry>;

  void join_next(Entries::iterator entry);
  void join_neighbours(Entries::iterator entry);
  void grow_prefix();
  void cut_at_goal();

  const Stage& stage_;
  Quota quota_;
  Entries entries_;  // by first unit
  std::vector<Range> missing_;
};

}  // namespace clrecur::shards
