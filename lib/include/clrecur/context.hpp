#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "clrecur/device.hpp"
#include "clrecur/export.h"
#include "clrecur/opencl_handles.h"

namespace clrecur {

namespace runtime {
class Device;
class Stream;
}  // namespace runtime

namespace dispatch {
struct Sides;
}

namespace placement {
class SideChooser;
}

namespace shards {
struct Resources;
}

enum class LogLevel { debug, info, warning };
using LogCallback = std::function<void(LogLevel level, std::string_view message)>;

struct Progress {
  /// The stage that is reported before each build of kernels, with the fraction of the report before it.
  static constexpr std::string_view building = "building kernels";

  std::string_view stage;  ///< what is being computed, such as "threshold" or "lines"
  double fraction = 0;     ///< of this stage, from 0 to 1
};

/// Runs on the calling thread about ten times a second. Returning false makes the call throw Cancelled.
using ProgressCallback = std::function<bool(const Progress&)>;

/// How kernels read their input. All give equal results; a path that cannot hold an input gives way to
/// `buffer`.
enum class InputPath { automatic, buffer, image, local };

/// Where the time of a call went, in seconds. `transfer` and `kernel` lie within `compute`. Of several
/// devices, the one that was busy longest counts.
struct Timings {
  double compile = 0;   ///< building kernels or loading them from the cache
  double transfer = 0;  ///< copies between host and device, by OpenCL events
  double kernel = 0;    ///< kernels, by OpenCL events
  double compute = 0;   ///< the whole call by the clock, less `compile`
};

/// Where a job ran, and why.
struct Placement {
  std::string job;    ///< such as "rqa"; empty if no job is meant
  DeviceInfo device;  ///< of the kind `host` for the host
  std::string reason;
  // What an automatic context estimated, with transfers. Unset where there was no choice.
  std::optional<double> host_seconds;
  std::optional<double> device_seconds;
  /// Opening the driver and building kernels, which the device still needed besides `device_seconds`.
  std::optional<double> setup_seconds;
  std::size_t devices = 1;  ///< that shared the job in this process, of which `device` is the first
  std::size_t ranks = 1;
};

struct ContextOptions {
  /// The folder of cached kernel binaries and of the cost model. Unset: CLRECUR_CACHE_DIR, or else the user's
  /// cache folder. An empty path turns the disk cache off.
  std::optional<std::filesystem::path> cache_dir;
  /// A folder that receives the source of every program that is used. Unset: CLRECUR_DUMP_KERNELS.
  std::optional<std::filesystem::path> dump_kernels;
  InputPath input_path = InputPath::automatic;
  /// Receives warnings and details. The library itself never prints.
  LogCallback log;
  /// The most threads that one call uses on the host, up to 1,024. 0: CLRECUR_THREADS, or else one for each
  /// core that the process may use.
  std::size_t threads = 0;
};

/// A device, its queue and its compiled kernels. Copies are cheap and share all three.
/// Several threads may use one context at once.
class CLRECUR_API Context {
 public:
  /// The device that CLRECUR_DEVICE names, or else "auto".
  Context();

  /// `device` is "auto", "gpu", "cpu", "host", an index of list_platforms() or a part of a device's name;
  /// empty stands for CLRECUR_DEVICE, or else "auto". "auto" runs each job on the host or on the best device,
  /// whichever is faster, and opens the driver only when it needs to. Where OpenCL has no device, it takes
  /// the host and logs a warning. Any other absent device throws DeviceError. "all", or a list such as "0,1",
  /// takes several devices, as shards.hpp tells.
  explicit Context(std::string_view device, ContextOptions options = {});

  /// Works on an application's cl_command_queue, which is retained. Calls return when their commands are
  /// done.
  static Context adopt(_cl_command_queue* queue, ContextOptions options = {});

  /// A copy whose calls report to `progress`.
  [[nodiscard]] Context with_progress(ProgressCallback progress) const;

  [[nodiscard]] bool is_automatic() const { return chooser_ != nullptr; }
  /// Of the latest job of this context or a copy of it, on any thread.
  [[nodiscard]] Placement last_placement() const;

  /// This and the next two describe an automatic context's device, wherever jobs run, and open its driver.
  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] bool is_host() const;

  /// The cl_command_queue, which stays the context's; null on the host.
  [[nodiscard]] _cl_command_queue* queue() const;

 private:
  friend struct dispatch::Sides;
  friend class placement::SideChooser;
  friend class runtime::Stream;
  friend struct shards::Resources;
  CLRECUR_HIDDEN explicit Context(std::shared_ptr<runtime::Device> device);
  [[nodiscard]] CLRECUR_HIDDEN const std::shared_ptr<runtime::Device>& opened() const;

  // One of these two is null.
  std::shared_ptr<runtime::Device> device_;
  std::shared_ptr<placement::SideChooser> chooser_;
  std::shared_ptr<const shards::Resources>
      resources_;  // null for one device alone; else `device_` is its first
  ProgressCallback progress_;
};

}  // namespace clrecur
