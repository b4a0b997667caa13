#pragma once

#include <map>
#include <string>

#include "clrecur/context.hpp"

namespace clrecur::placement {

/// What a device's fixed costs and rates were measured to be. The defaults stand for a device that was never
/// opened. They are a common GPU's, so that a job which may gain from one gets to try.
struct DeviceSpeeds {
  std::string name;  ///< with the driver's version; empty until it is measured
  double open_seconds = 0.3;
  double build_seconds = 0.3;  ///< of one small kernel
  double load_seconds = 0.005;
  double launch_seconds = 20e-6;
  double transfer_seconds = 15e-6;  ///< of the smallest transfer
  double transfer_bytes_per_second = 8e9;
  double bytes_per_second = 200e9;
  double operations_per_second = 1e12;
};

/// What tells one device's measurements from another's.
std::string identity_of(const DeviceInfo& device);

/// Times commands, transfers and copies, in some tens of milliseconds. It builds no kernel: the rate of
/// operations comes from the device's size, and jobs then correct it.
DeviceSpeeds probe(const Context& device);

/// How many times longer jobs took than their nominal time, for each power of two of their size.
class Corrections {
 public:
  struct Entry {
    double factor = 1;
    int runs = 0;  ///< in this process
  };
  struct Estimate {
    double factor = 1;
    bool is_measured = false;  ///< at about this size
    int runs = 0;
    double size_ratio = 1;  ///< of the size that was measured to this one
  };

  [[nodiscard]] Estimate at(double size) const;
  void learn(double size, double factor);

  std::map<int, Entry> by_size;
};

}  // namespace clrecur::placement
