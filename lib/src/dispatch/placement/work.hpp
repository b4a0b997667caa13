#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace clrecur::placement {

enum class Side { host, device };

/// What the cost model needs to know of a piece of work. Rough figures do: the model learns how far the
/// measured times of each `kind` and `program` are from them, for each side and size.
struct Work {
  /// A static word or two that users read, such as "rqa", "elementwise" or "sort".
  std::string_view kind;
  /// A hash of what the device's kernels bake in. It must be equal from one process to the next.
  std::uint64_t program = 0;
  /// The time that its kernels take to build, in units of one small kernel's.
  double builds = 1;
  double launches = 1;

  /// Simple arithmetic operations; a sine or an exponential counts as about 20.
  double operations = 0;
  /// If not 0, those of the host's path, where that takes many more or fewer than the device's.
  double host_operations = 0;
  /// Whether the host shares them among its threads.
  bool host_uses_threads = false;
  /// Read from and written to memory.
  double bytes = 0;

  /// Inputs that lie on the host alone, and inputs that lie on the device alone.
  double upload_bytes = 0;
  double download_bytes = 0;
  /// Whether a device that can share the host's memory needs no upload.
  bool shares_inputs = false;
  /// How many jobs have already worked on these inputs, or on what they were made from, where they lie. The
  /// cost of moving them is spread over as many jobs to come, so that a loop ends up on the faster side.
  double uses = 0;
  /// Results that the caller is known to want on the host.
  double result_bytes = 0;

  /// Set if the other side cannot do the work. Where there is no device, the host gets it all the same.
  std::optional<Side> only;
};

}  // namespace clrecur::placement
