#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>

#include "dispatch/shards/bytes.hpp"
#include "runtime/stream.hpp"

namespace clrecur::shards {

/// The units from `first` to before `end`.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - first; }
  bool operator==(const Range&) const = default;
};

inline constexpr std::uint64_t no_goal = std::numeric_limits<std::uint64_t>::max();

/// What one device computes at one go.
struct Assignment {
  Range range;
  /// In a stage with a goal, the result must end with the unit that brings this many events, if there is one.
  std::uint64_t event_limit = no_goal;
};

/// A finished range.
struct Piece : Assignment {
  Bytes bytes;
};

/// One device's part in a run. It stays the same through all stages, and serves one thread at a time.
struct Worker {
  std::size_t index = 0;  ///< below Run::workers(), for what the caller keeps on each device
  runtime::Stream& stream;
};

/// Work that is a row of units: lines of a plot, windows, surrogates, frames. Any range of them can be
/// computed alone, with the same result on every device. Nothing here but `fill` may depend on the devices,
/// since a checkpoint is resumed on others.
struct Stage {
  std::string name;  ///< as progress shows it
  /// What tells this stage from the others of its job.
  Fingerprint key;
  std::uint64_t units = 1;

  /// Runs on a thread for each device. It must report progress to the worker's stream, which is how it is
  /// stopped. After a DeviceError the other devices take over; any other exception ends the run.
  std::function<Bytes(const Worker&, const Assignment&)> compute;
  /// Adds to a result that of the range right after it. Unset: the bytes are appended.
  std::function<void(Bytes& result, std::string_view next)> join;

  /// The cost of the units before this one, in any measure. Unset: all cost the same.
  std::function<double(std::uint64_t unit)> work_before;
  /// How many units keep a device busy. Unset: 1.
  std::function<std::uint64_t(const DeviceInfo&)> fill;

  /// Whether later stages depend on the result. Each shard of a job array then needs all of it.
  bool steers = false;

  /// A stopping rule: the stage ends with the first unit at which there have been this many events.
  std::uint64_t goal = no_goal;
  std::function<std::uint64_t(std::string_view result)> events;
  /// The units of a result that may have ended early. A checkpoint can then go on to a later goal or more
  /// units.
  std::function<std::uint64_t(std::string_view result)> units_in;

  /// Receives, on the calling thread, the result from unit 0 on whenever it has grown.
  std::function<void(std::string_view result)> watch;
};

}  // namespace clrecur::shards
