#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/clock.hpp"
#include "dispatch/placement/speeds.hpp"
#include "runtime/stream.hpp"

namespace clrecur::placement {
namespace {

double shortest_run(runtime::Stream& stream, int runs, const std::function<void()>& work) {
  double shortest = base::infinity;
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    stream.finish();
    shortest = std::min(shortest, base::seconds_since(start));
  }
  return std::max(shortest, 1e-7);
}

}  // namespace

std::string identity_of(const DeviceInfo& device) {
  return device.name + ", driver " + device.driver_version;
}

DeviceSpeeds probe(const Context& device) {
  runtime::Stream stream(device);
  const DeviceInfo& info = stream.device();
  const bool is_cpu = info.kind == DeviceKind::cpu;
  const std::size_t bytes = std::min<std::size_t>(info.max_allocation_bytes, std::size_t{8} << 20);
  const std::vector<char> values(bytes, 1);
  const runtime::Buffer from = stream.allocate(bytes);
  const runtime::Buffer to = stream.allocate(bytes);

  DeviceSpeeds speeds{.name = identity_of(info), .build_seconds = is_cpu ? 0.6 : 0.3};
  const double upload = shortest_run(stream, 3, [&] { stream.write(from, 0, values.data(), bytes); });
  const double copy = shortest_run(stream, 3, [&] { stream.copy(from, 0, to, 0, bytes); });
  speeds.transfer_seconds = shortest_run(stream, 10, [&] { stream.write(from, 0, values.data(), 4); });
  speeds.launch_seconds = shortest_run(stream, 10, [&] { stream.copy(from, 0, to, 0, 4); });
  const auto rate = [&](double seconds, double fixed_seconds) {
    return static_cast<double>(bytes) / std::max(seconds - fixed_seconds, seconds / 4);
  };
  speeds.transfer_bytes_per_second = rate(upload, speeds.transfer_seconds);
  speeds.bytes_per_second = 2 * rate(copy, speeds.launch_seconds);
  const double lanes = is_cpu ? 4 : 64;
  speeds.operations_per_second =
      lanes * std::max(info.compute_units, 1U) * std::max(info.clock_mhz, 1000U) * 1e6;
  return speeds;
}

}  // namespace clrecur::placement
