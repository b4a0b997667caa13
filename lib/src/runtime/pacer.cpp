#include "runtime/pacer.hpp"

#include <algorithm>
#include <chrono>

#include "base/clock.hpp"
#include "runtime/device_size.hpp"

namespace clrecur::runtime {
namespace {

constexpr double launch_seconds = 0.1;

// Work varies with the data, so that one fast launch must not lengthen the next without bound.
constexpr double max_growth = 4;
constexpr double max_shrinkage = 64;

}  // namespace

// Much shorter launches waste a CPU: its threads take milliseconds to spread over the cores each time they
// wake.
double first_launch_work(const DeviceInfo& device) {
  return (device.kind == DeviceKind::gpu ? 4e8 : 1e8) * full_units(device);
}

Pacer::Pacer(Stream& stream, std::string_view stage, double total_work)
    : stream_(stream),
      stage_(stage),
      total_work_(total_work),
      launch_work_(first_launch_work(stream.device())) {}

std::size_t Pacer::fit(double work_each, std::size_t limit) const {
  const double pieces = std::min(launch_work_ / std::max(work_each, 1.0), static_cast<double>(limit));
  return std::max<std::size_t>(static_cast<std::size_t>(pieces), 1);
}

void Pacer::run(double work, const std::function<void()>& launch) {
  stream_.progress(stage_, done_work_ / std::max(total_work_, 1.0));
  const auto start = std::chrono::steady_clock::now();
  launch();
  done_work_ += work;
  if (done_work_ >= total_work_) return;
  stream_.finish();
  const double seconds = base::seconds_since(start);
  // A launch that was short because it held little work says nothing about the device's speed.
  if (seconds > launch_seconds || work > launch_work_ / max_growth) {
    // A launch can also be late for reasons other than its work, such as a driver that compiles on first use.
    launch_work_ = std::clamp(work * launch_seconds / seconds, std::max(launch_work_ / max_shrinkage, 1.0),
                              launch_work_ * max_growth);
  }
}

void Pacer::run_pieces(std::size_t pieces, double work_each,
                       const std::function<void(std::size_t first, std::size_t count)>& launch,
                       std::size_t limit) {
  for (std::size_t first = 0; first < pieces;) {
    const std::size_t count = fit(work_each, std::min(limit, pieces - first));
    run(work_each * static_cast<double>(count), [&] { launch(first, count); });
    first += count;
  }
}

}  // namespace clrecur::runtime
