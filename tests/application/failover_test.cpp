// A driver that fails one of two devices in the middle of a job.
#include <doctest/doctest.h>

#include "application/job.hpp"
#include "application/spy.hpp"
#include "dispatch/shards/resources.hpp"
#include "support/device.hpp"

namespace clrecur::test {

TEST_CASE("a job outlives a device whose driver starts to fail") {
  std::size_t warnings = 0;
  const Context flaky(device_name(),
                      {.cache_dir = "", .log = [&](LogLevel level, std::string_view line) {
                         warnings += level == LogLevel::warning && line.ends_with("take its shards") ? 1 : 0;
                       }});
  shards::Resources resources{{flaky, device()}};
  resources.policy.most_units = 20;
  const Context both = resources.context_like(flaky);
  std::vector<double> periodic(500);
  for (std::size_t sample = 0; sample < periodic.size(); ++sample) periodic[sample] = sample % 9 < 4 ? 0 : 2;
  // Neither device is to be still building kernels while the other does all the work.
  CHECK((gives_right_answer(flaky) && gives_right_answer(device())));

  int launches = 0;
  for (const std::vector<double>& signal : {job_signal(), periodic, std::vector<double>(500, 1)}) {
    spy.launches_until_failure = launches;
    spy.failing_queue = flaky.queue();
    warnings = 0;
    CHECK(is_right(rqa(both, signal, job_spec), signal));
    CHECK_EQ(warnings, 1);
    spy.failing_queue = nullptr;
    launches += 2;
  }
}

}  // namespace clrecur::test
