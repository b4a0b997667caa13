#pragma once

#include <map>
#include <optional>
#include <string>

#include "clrecur/context.hpp"

namespace clrecur::placement {

/// What a device's fixed costs and rates were measured to be. The defaults stand for a device that was never
/// opened. They are a good GPU's, so that a job which may gain from one gets to try.
struct DeviceSpeeds {
  std::string name;  ///< with the driver's version; empty until it is measured
  double open_seconds = 0.3;
  double build_seconds = 0.3;  ///< of one small kernel
  double load_seconds = 0.005;
  double launch_seconds = 20e-6;
  double transfer_seconds = 15e-6;  ///< of the smallest transfer
  double transfer_bytes_per_second = 8e9;
  double bytes_per_second = 200e9;
  double operations_per_second = 5e12;
};

/// What tells one device's measurements from another's.
std::string identity_of(const DeviceInfo& device);

/// Times commands, transfers and copies, in some tens of milliseconds. It builds no kernel: the rate of
/// operations comes from the device's size, and jobs then correct it.
DeviceSpeeds probe(const Context& device);

/// How many times longer jobs took than their nominal time, for each power of two of their size.
struct Corrections {
  struct Entry {
    double factor = 1;
    // Of this process alone, so that a busy spell does not mislead later ones.
    double latest = 0;
    double confirmed = 0;  ///< the lesser of the last two
  };

  /// That of the nearest size that was measured; unset if none is within a factor of about 4.
  [[nodiscard]] std::optional<double> at(double size) const;
  /// A time was `measured` times the nominal one, where `expected` was the factor in use.
  void learn(double size, double expected, double measured);

  std::map<int, Entry> by_size;
};

}  // namespace clrecur::placement
