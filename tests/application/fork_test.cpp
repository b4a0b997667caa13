#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <latch>
#include <optional>

#include "application/job.hpp"
#include "application/spy.hpp"
#include "base/system.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "runtime/threads.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

/// Whether `job` returns true in a forked child, without hanging.
bool holds_in_child(const std::function<bool()>& job) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    try {
      _exit(job() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool is_refused_in_child(const std::function<void()>& job) {
  return holds_in_child([&] {
    try {
      job();
    } catch (const DeviceError& error) {
      return std::string_view(error.what()).find("forked") != std::string_view::npos;
    }
    return false;
  });
}

}  // namespace

TEST_CASE("a forked child gets an error, not a hang") {
  const std::vector<double> signal = job_signal();
  std::optional<Context> context(std::in_place, device_name());
  std::optional<RecurrencePlot> plot(std::in_place, *context, signal, job_spec);
  REQUIRE(is_right(plot->analyse(), signal));

  CHECK(is_refused_in_child([&] { rqa(*context, signal, job_spec); }));
  CHECK(is_refused_in_child([&] { plot->analyse(); }));
  CHECK(is_refused_in_child([] { return Context(device_name()); }));
  CHECK(is_refused_in_child([&] { Context::adopt(context->queue()); }));
  CHECK(is_refused_in_child([] { list_platforms(); }));
  CHECK(holds_in_child([&] {
    plot.reset();
    context.reset();
    return gives_right_answer(Context("host"));
  }));
  CHECK(gives_right_answer(*context));
}

TEST_CASE("a forked child leaves its parent's pinned memory alone") {
  spy.has_own_memory = true;
  std::optional<Context> context = Context::adopt(device().queue());
  spy.has_own_memory = false;
  const std::vector<char> values(std::size_t{1} << 24, 5);
  spy.mappings = spy.unmappings = 0;
  {
    runtime::Stream stream(*context);
    const runtime::Buffer buffer = stream.upload(values);
    REQUIRE(spy.mappings == 1);
    CHECK(is_refused_in_child([&] { stream.write(buffer, 0, values.data(), values.size()); }));
    CHECK(stream.download<char>(buffer, values.size()) == values);
  }
  CHECK(holds_in_child([&] {
    context.reset();
    return spy.unmappings == 0;
  }));
}

TEST_CASE("a child that is forked while all of the host's threads work has threads of its own") {
  const std::size_t threads = base::usable_cores() + 1;
  const Context context("host", {.threads = threads});
  // It returns only if that many threads run at once.
  const auto with_all_threads = [&](const std::function<void()>& on_caller) {
    runtime::Stream stream(context);
    std::latch all_began(static_cast<std::ptrdiff_t>(threads));
    std::latch caller_ended(1);
    runtime::run_ranges(stream, "test", threads, 1e12, [&](const runtime::UnitRange& range) {
      all_began.arrive_and_wait();
      if (range.thread > 0) return caller_ended.wait();
      on_caller();
      caller_ended.count_down();
    });
  };
  const std::vector<double> signal = roessler(2000);
  const RqaResult expected = rqa(context, signal, job_spec);
  with_all_threads([&] {
    CHECK(holds_in_child([&] {
      with_all_threads([] {});
      return rqa(context, signal, job_spec).diagonal == expected.diagonal;
    }));
  });
}

}  // namespace clrecur::test
