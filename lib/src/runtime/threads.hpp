#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "runtime/stream.hpp"

// Work on the host's cores. Threads last for one call, so a forked child inherits none that it would wait
// for.
namespace clrecur::runtime {

/// The units from `first` to before `end`.
struct UnitRange {
  std::size_t first;
  std::size_t end;
  /// Below threads_for(). No two ranges with the same number run at once, so it can index scratch memory.
  std::size_t thread;
  /// For units that take over some ten milliseconds: tells the share of the range that is done, and throws
  /// if the work is to stop.
  const std::function<void(double share)>& report;
};

using RangeWork = std::function<void(const UnitRange&)>;

/// Of `most` threads, those that are worth starting. A core does about 2e9 operations a second.
std::size_t threads_worth(double operations, std::size_t most);

/// The most threads that run_ranges uses. `operations` are those of all units.
std::size_t threads_for(const Stream& stream, std::size_t units, double operations);

/// Runs `work` on ranges that cover the units, begun in rising order, and reports the progress of `stage`.
/// The calling thread takes part, and others join it while the process has idle cores. `work` must not use
/// the stream. The first exception, such as Cancelled, stops all threads and is thrown here.
void run_ranges(Stream& stream, std::string_view stage, std::size_t units, double operations,
                const RangeWork& work);

}  // namespace clrecur::runtime
