#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>

#include "runtime/stream.hpp"

namespace clrecur::runtime {

/// A first guess at the work that even a slow device of the kind finishes in a fraction of a second.
double first_launch_work(const DeviceInfo& device);

/// Cuts long work into launches of about 100 ms, since display drivers reset longer ones, and reports
/// progress between them. Work is counted in units of about ten arithmetic operations.
class Pacer {
 public:
  Pacer(Stream& stream, std::string_view stage, double total_work);

  /// How many pieces of `work_each` the next launch should hold: at least 1 and at most `limit`.
  [[nodiscard]] std::size_t fit(double work_each, std::size_t limit) const;

  /// Runs `launch`, which enqueues `work`. Unless that is the last of the work, waits for it, learns the
  /// device's speed from it and reports progress.
  void run(double work, const std::function<void()>& launch);

  /// Calls `launch(first, count)` until the pieces from 0 to `pieces` are done; `count` is at most `limit`.
  void run_pieces(std::size_t pieces, double work_each,
                  const std::function<void(std::size_t first, std::size_t count)>& launch,
                  std::size_t limit = std::numeric_limits<std::size_t>::max());

 private:
  Stream& stream_;
  std::string_view stage_;
  double total_work_;
  double done_work_ = 0;
  double launch_work_;
};

}  // namespace clrecur::runtime
