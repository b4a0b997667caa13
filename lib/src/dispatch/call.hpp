#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"
#include "dispatch/shards/run.hpp"
#include "runtime/stream.hpp"

namespace clrecur::dispatch {

/// One public call of any module: the side that is faster for it, its stream there, and its times. A context
/// that names a device or the host leaves no choice.
///
///     Call call(context, {.kind = "sum", .operations = n, .bytes = 4 * n, .upload_bytes = 4 * n});
///     ... compute on call.stream() ...
///     call.finish(result);
///
/// On an automatic context, a Stream, device(), is_host() and queue() open the driver, which is slow. Work
/// that may stay on the host asks the call's stream instead.
class Call {
 public:
  Call(const Context& context, const placement::Work& work);

  /// The one that was given.
  [[nodiscard]] const Context& context() const { return context_; }
  runtime::Stream& stream() { return *stream_; }
  [[nodiscard]] bool on_host() const { return stream_->is_host(); }

  /// For work that turns out not to suit an automatic context's device. It replaces the stream.
  void keep_off_device();

  /// Runs `job`. If an automatic context's device proves far slower than its estimate, that stops the job,
  /// replaces the stream, and runs the job again on the host. `release` must then drop what is on the stream.
  void run_or_hand_back(
      const std::function<void(runtime::Stream&)>& job, const std::function<void()>& release = [] {});

  /// Starts the run that shares stages among all that the context has. What the caller keeps on its workers'
  /// streams must be gone before the call is.
  shards::Run& start_run(const std::function<void(shards::Fingerprint&)>& describe);
  /// Null until one is started.
  shards::Run* run() { return run_ ? &*run_ : nullptr; }

  /// Starts the cost model's clock anew, for work that begins some time after the call does.
  void restart();
  /// The time so far went into moving the inputs. Without this, the cost model subtracts its own estimate.
  void inputs_arrived();
  /// Runs work of the caller's, whose time does not count as the call's.
  void aside(const std::function<void()>& work);
  /// Waits for the stream and its builds, and lets the cost model learn from the time. A call that fails
  /// never gets here.
  void finish();
  /// Stamps the result too.
  template <class Result>
  void finish(Result& result) {
    finish();
    stamp(std::span(&result, 1));
  }

  /// Sets the `seconds` and the `placement` of each.
  template <class Result>
  void stamp(std::span<Result> results) {
    const Timings taken = seconds();
    const auto where = std::make_shared<const Placement>(placement());
    for (Result& result : results) {
      result.seconds = taken;
      result.placement = where;
    }
  }
  Timings seconds();
  [[nodiscard]] Placement placement() const;
  /// Gives the placement's reason, also after the call. Most callers never ask, and the text takes time.
  [[nodiscard]] std::function<std::string()> reason() const;

 private:
  void choose_side(const placement::Work& work);

  Context context_;
  placement::Decision decision_;
  placement::Measurement measurement_;
  std::chrono::steady_clock::time_point began_;
  double seconds_aside_ = 0;
  std::optional<runtime::Stream> stream_;
  std::optional<shards::Run> run_;
};

}  // namespace clrecur::dispatch
