#pragma once

#include <chrono>
#include <functional>

#include "dispatch/shards/resources.hpp"
#include "dispatch/shards/worker_threads.hpp"

// The two roles in a stage. Rank 0 plans, joins and saves; the other ranks relay between it and their
// devices.
namespace clrecur::shards {

/// What stays the same through a run.
struct Workplace {
  const Resources& resources;
  WorkerThreads& threads;
  runtime::Stream& stream;  ///< the caller's
  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
};

/// Rank 0's dealings with the store. What they throw ends the stage on all ranks.
struct Bookkeeping {
  /// Adds the pieces that earlier runs have finished.
  std::function<void(Ledger&)> open;
  /// Called when there are new pieces, until it returns true. `is_last` leaves it no choice.
  std::function<bool(const Ledger&, bool is_last)> keep;
};

/// `name` is the same on all ranks that work on the same stage of the same job.
std::vector<Piece> lead_stage(const Workplace& place, const Stage& stage, std::uint64_t name, Quota quota,
                              const Bookkeeping& books);

std::vector<Piece> follow_stage(const Workplace& place, const Stage& stage, std::uint64_t name);

}  // namespace clrecur::shards
