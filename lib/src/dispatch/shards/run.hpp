#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "dispatch/shards/stage.hpp"

namespace clrecur::shards {

/// Whether the context has several devices, a cluster, a checkpoint or a shard of a job array. Without any, a
/// Run computes each stage at one go on the caller's stream.
bool is_spread(const Context& context);

/// A context whose calls give whole results even in a shard of a job array, for what later work depends on.
Context whole(const Context& context);

class SpreadRun;

/// One job on all that a context has: its devices, the ranks of its cluster, its checkpoint. In a cluster
/// every rank makes the same runs with the same stages, and gets the same results and errors.
class Run {
 public:
  /// `stream` is the caller's on `context`, for progress and the log. `describe` adds the kind of job, its
  /// data and its parameters to a fingerprint; it is called here, if at all.
  Run(const Context& context, runtime::Stream& stream, const std::function<void(Fingerprint&)>& describe);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  /// What the caller keeps on the workers' streams must be gone by now.
  ~Run();

  /// The devices of this process.
  [[nodiscard]] std::size_t workers() const;
  /// About how many devices share each stage, in all ranks and shards.
  [[nodiscard]] std::size_t breadth() const;

  /// Whether the stored job lacks the fingerprint's revision. The caller must then throw if that rule
  /// changes a result.
  [[nodiscard]] bool is_earlier() const;

  /// One piece from unit 0 on, or none if there are no units. Only in a shard of a job array, unless the
  /// stage steers or the context is whole(), there may be any number of pieces, in rising order. Its results
  /// are never shown, so callers need only get through with those pieces.
  std::vector<Piece> compute(const Stage& stage);

  /// The clock's time so far, with the builds, kernels and transfers of this process's busiest device.
  Timings timings();

 private:
  runtime::Stream& stream_;
  std::unique_ptr<SpreadRun> spread_;  // null unless the context is spread
};

}  // namespace clrecur::shards
