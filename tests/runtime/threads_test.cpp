#include <doctest/doctest.h>

#include <atomic>
#include <cstdlib>
#include <latch>
#include <thread>

#include "base/system.hpp"
#include "clrecur/error.hpp"
#include "runtime/threads.hpp"

#if defined(__linux__)
#include <sched.h>
#endif

namespace clrecur::test {
namespace {

using runtime::UnitRange;

constexpr double much_work = 1e12;

TEST_CASE("threads: each unit is run once, and a tiny job stays on the calling thread") {
  runtime::Stream stream(Context("host", {.threads = 3}));
  for (const double operations : {10.0, 3e6, much_work}) {
    std::vector<std::atomic<int>> runs(1001);
    std::atomic<bool> fits = true;
    const std::size_t threads = runtime::threads_for(stream, runs.size(), operations);
    const std::thread::id caller = std::this_thread::get_id();
    runtime::run_ranges(stream, "test", runs.size(), operations, [&](const UnitRange& range) {
      if (range.thread >= threads || (range.thread == 0) != (std::this_thread::get_id() == caller))
        fits = false;
      for (std::size_t unit = range.first; unit < range.end; ++unit) ++runs[unit];
    });
    CHECK_EQ(threads, operations < 100 ? 1 : 3);
    CHECK(fits);
    CHECK(std::ranges::all_of(runs, [](const std::atomic<int>& count) { return count == 1; }));
  }
}

TEST_CASE("threads: all that are asked for run at once, and a second call then gets no more") {
  const std::size_t threads = base::usable_cores() + 1;
  const Context context("host", {.threads = threads});
  runtime::Stream stream(context);
  std::latch all_began(static_cast<std::ptrdiff_t>(threads));
  std::latch second_ended(1);
  std::atomic<int> helped = 0;
  runtime::run_ranges(stream, "test", threads, much_work, [&](const UnitRange& range) {
    all_began.arrive_and_wait();
    if (range.first > 0) return second_ended.wait();
    runtime::Stream second(context);
    runtime::run_ranges(second, "test", 100'000, much_work,
                        [&](const UnitRange& own) { helped += own.thread > 0 ? 1 : 0; });
    second_ended.count_down();
  });
  CHECK_EQ(helped, 0);
}

TEST_CASE("threads: a cancellation or an error stops all of them") {
  const auto endless = [](const UnitRange& range) {
    while (true) range.report(0.5);
  };
  const Context context("host", {.threads = 3});
  const std::thread::id caller = std::this_thread::get_id();
  int reports = 0;
  runtime::Stream cancelled(context.with_progress([&](const Progress& progress) {
    CHECK(std::this_thread::get_id() == caller);
    CHECK_EQ(progress.stage, "test");
    return ++reports < 2;
  }));
  CHECK_THROWS_AS(runtime::run_ranges(cancelled, "test", 3, much_work, endless), Cancelled);
  CHECK_EQ(reports, 2);

  runtime::Stream failing(context);
  const auto fails_in_a_helper = [&](const UnitRange& range) {
    if (range.thread == 1) throw InputError("from a helper");
    endless(range);
  };
  CHECK_THROWS_WITH(runtime::run_ranges(failing, "test", 3, much_work, fails_in_a_helper), "from a helper");
}

#if defined(__linux__)
TEST_CASE("threads: their number is the option's, the variable's, or that of the cores allowed") {
  const auto threads_of = [](const ContextOptions& options) {
    return runtime::Stream(Context("host", options)).threads();
  };
  const std::string before = base::environment("CLRECUR_THREADS").value_or("");
  base::set_environment("CLRECUR_THREADS", "5");
  CHECK_EQ(threads_of({}), 5);
  CHECK_EQ(threads_of({.threads = 7}), 7);
  CHECK_THROWS_AS(threads_of({.threads = 100'000}), OptionError);
  for (const char* wrong : {"many", "-1", "2.5", "100000"}) {
    base::set_environment("CLRECUR_THREADS", wrong);
    CHECK_THROWS_AS(threads_of({}), OptionError);
  }
  base::set_environment("CLRECUR_THREADS", "");
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    CHECK_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    CHECK_EQ(threads_of({}), 1);
  }).join();
  base::set_environment("CLRECUR_THREADS", before);
}
#endif

}  // namespace
}  // namespace clrecur::test
