// The times of a call, on a driver whose kernels last until they are waited for.
#include <doctest/doctest.h>

#include <chrono>
#include <thread>

#include "application/job.hpp"
#include "application/spy.hpp"
#include "base/clock.hpp"
#include "dispatch/shards/resources.hpp"
#include "dispatch/shards/run.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

void dawdle() { std::this_thread::sleep_for(std::chrono::milliseconds(200)); }

struct LongKernels {
  LongKernels() { spy.kernels_last_until_awaited = true; }
  ~LongKernels() { spy.kernels_last_until_awaited = false; }

  static runtime::Source source() { return runtime::Source("gather").add("recurrence/gather.cl"); }

  // The first launch of a new kernel is waited for at once, so there are two.
  static void leave_running(runtime::Stream& stream) {
    const runtime::Kernel kernel = stream.kernel(source(), "gather");
    const runtime::Buffer buffer = stream.zeros(64);
    for (int launch = 0; launch < 2; ++launch) {
      stream.launch_items(kernel, {1, 1, 1}, {buffer, std::uint32_t{0}, std::uint32_t{1}, buffer, buffer});
    }
  }

  void check(const Timings& seconds) const {
    CHECK_GT(seconds.kernel, 0);
    CHECK_LE(seconds.kernel + seconds.transfer, seconds.compute);
    CHECK_LE(seconds.compile + seconds.compute, base::seconds_since(began));
  }

  std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
  const Context slow_to_build{device_name(), {.cache_dir = "", .log = [](LogLevel, std::string_view line) {
                                                if (line.starts_with("building")) dawdle();
                                              }}};
};

TEST_CASE_FIXTURE(LongKernels, "compute holds the kernels that were launched before a build") {
  runtime::Stream stream(slow_to_build);
  leave_running(stream);
  stream.kernel(source().define("ANOTHER", 1), "gather");
  check(stream.timings());
  check(rqa(slow_to_build, job_signal(), job_spec).seconds);
}

TEST_CASE_FIXTURE(LongKernels, "compute holds the kernels of devices that work side by side") {
  shards::Resources resources{{device(), device()}};
  resources.policy.most_units = 1;
  const Context both = resources.context_like(device());
  runtime::Stream stream(both);
  shards::Run run(both, stream, {});
  shards::Stage stage{.name = "waiting", .units = 2};
  stage.compute = [](const shards::Worker& worker, const shards::Assignment&) {
    leave_running(worker.stream);
    dawdle();
    return shards::Bytes();
  };
  run.compute(stage);
  check(run.timings());
}

}  // namespace
}  // namespace clrecur::test
