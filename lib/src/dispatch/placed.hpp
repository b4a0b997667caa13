#pragma once

#include <chrono>

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"
#include "dispatch/placement/job.hpp"

namespace clrecur::placement {

/// One job on the side that is faster for it. A context that names a device or the host is passed through.
///
///     Placed placed(context, {.kind = "sum", .operations = n, .bytes = 4 * n, .upload_bytes = 4 * n});
///     runtime::Stream stream(placed.context());
///     ... move the inputs ...   placed.inputs_arrived();
///     ... compute and wait ...  placed.done();
///
/// On an automatic context, a Stream, device(), is_host() and queue() open the driver, which is slow: work
/// that may stay on the host calls them on `placed.context()` alone.
class Placed {
 public:
  Placed(const Context& context, const Job& job);

  /// The host or the device, with the progress callback of the given context. It is never automatic.
  [[nodiscard]] const Context& context() const { return side_; }
  [[nodiscard]] bool on_host() const { return side_.is_host(); }

  /// Starts the clock anew, for a job that begins some time after it is placed.
  void restart();
  /// The time so far went into moving the inputs. Without this call, the model subtracts its own estimate.
  void inputs_arrived();
  /// The work is complete, and the model learns from its time. A job that fails never gets here.
  void done();

  [[nodiscard]] Placement placement() const;

  /// The two sides of an automatic context, for work that has no choice. Both return any other context as it
  /// is. The second opens the driver, and is the host where there is no device.
  static Context host_side(const Context& context);
  static Context device_side(const Context& context);
  /// Whether the copy of a caller's values belongs on the device rather than on the host. It opens no driver.
  static bool prefers_upload(const Context& context, std::size_t bytes);
  /// Tells the model how long that copy took.
  static void values_arrived(const Context& context, std::size_t bytes, bool on_host, double seconds);

 private:
  using Clock = std::chrono::steady_clock;

  std::shared_ptr<Placer> placer_;
  Decision decision_;
  Context side_;
  Measurement measurement_;
  Clock::time_point began_;
};

}  // namespace clrecur::placement
