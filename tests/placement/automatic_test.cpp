#include <doctest/doctest.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "clrecur/clrecur.h"
#include "clrecur/recurrence_plot.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"
#include "dispatch/call.hpp"
#include "dispatch/placement/model_file.hpp"
#include "dispatch/sides.hpp"
#include "recurrence/placing.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::placement {
namespace {

using dispatch::Call;
using dispatch::Sides;

constexpr Work tiny_job{.kind = "tiny", .operations = 10};
constexpr Work huge_job{.kind = "huge", .operations = 1e14};

// Each opened device has one queue, and one description.
bool runs_on(Call& call, const Context& context) { return &call.stream().device() == &context.device(); }

TEST_CASE("an automatic context analyses a short series on the host, and says why") {
  const Context context("auto", {.cache_dir = ""});
  CHECK(context.is_automatic());
  CHECK(context.last_placement().job.empty());
  const std::vector<double> signal = roessler(300);
  const RqaResult result = rqa(context.with_progress({}), signal, {.dim = 3, .delay = 6, .threshold = 1.2});
  CHECK(result.placement->device.kind == DeviceKind::host);
  CHECK_GT(result.placement->setup_seconds.value(), result.placement->host_seconds.value());
  CHECK_EQ(context.last_placement().job, "rqa");
  CHECK_EQ(context.last_placement().reason, result.placement->reason);

  // These still describe the device.
  CHECK_FALSE(context.is_host());
  CHECK(context.device().is_default);
  CHECK(context.queue() != nullptr);
}

TEST_CASE("a sweep of embeddings does not wait for a device's kernels, but a long series does") {
  const Context context("auto", {.cache_dir = "", .threads = 2});
  const std::vector<double> samples(2'000'000);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1.2};
  const Sweep sweep{.dim = {2, 3, 4, 5}, .delay = {2, 4, 6, 8, 10, 12}};
  const auto start = [&](std::size_t length) { return RqaInput(std::span(samples).first(length)); };
  CHECK(Call(context, recurrence::work_of(start(20'000), spec, sweep)).on_host());
  CHECK(Call(context, recurrence::work_of(start(50'000), spec)).on_host());
  CHECK_FALSE(CostModel({}, 2).decide(recurrence::work_of(samples, spec), false).on_host);
}

TEST_CASE("with nothing measured, 16 cores keep a sweep, and a million samples go to the device") {
  const std::vector<double> samples(1'000'000);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1.2};
  const auto decide = [&](std::size_t length, const Sweep& sweep) {
    return CostModel({}, 16).decide(recurrence::work_of(std::span(samples).first(length), spec, sweep),
                                    false);
  };
  const Decision swept = decide(20'000, {.dim = {2, 3, 4, 5}, .delay = {2, 4, 6, 8, 10, 12}});
  CHECK(swept.on_host);
  CHECK_EQ(swept.setup_seconds, decide(20'000, {}).setup_seconds);
  CHECK(decide(200'000, {}).on_host);
  CHECK_FALSE(decide(1'000'000, {}).on_host);
  CHECK_GT(decide(1'000'000, {}).setup_seconds, swept.setup_seconds);
}

TEST_CASE("a device that crawls hands the job to the host, unless it has no choice") {
  const Context context("auto", {.cache_dir = ""});
  Work work{.kind = "crawling", .operations = 1e6, .host_operations = 1e11};
  const auto sides_of = [](Call& call) {
    std::string sides;
    call.run_or_hand_back([&](runtime::Stream& stream) {
      sides += stream.is_host() ? "host " : "device ";
      if (stream.is_host()) return;
      stream.progress("crawling", 0);
      std::this_thread::sleep_for(std::chrono::milliseconds(600));
      stream.progress("crawling", 1e-6);
      sides += "done";
    });
    return sides;
  };
  Call handed(context, work);
  CHECK_EQ(sides_of(handed), "device host ");
  CHECK(handed.placement().device.kind == DeviceKind::host);
  CHECK(handed.placement().reason.starts_with("the device began the job"));
  CHECK_EQ(context.last_placement().reason, handed.placement().reason);

  work.only = Side::device;
  Call bound(context, work);
  CHECK_EQ(sides_of(bound), "device done");
  CHECK_GT(Call(context, {.kind = "crawling", .operations = 1e6}).placement().device_seconds.value(),
           handed.placement().device_seconds.value());
}

TEST_CASE("a plot and a sweep that crawl on the device are finished on the host") {
  const std::vector<double> signal = roessler(6000);
  const RqaSpec spec{.dim = 3, .delay = 6, .rate = 0.05};
  const Sweep sweep{.rate = {0.01, 0.02, 0.05, 0.1}};
  const auto crawling = [&](const Sweep& lists) {
    const Context context("auto", {.cache_dir = ""});
    Call(context, huge_job).finish();
    const Work work = recurrence::work_of(signal, spec, lists);
    for (int k = 0; k < 20; ++k) {
      Sides::chooser(context)->learn({.work = work, .on_host = false}, {.seconds = 1e-3});
      Sides::chooser(context)->learn({.work = work, .on_host = true}, {.seconds = 0.02});
    }
    return context.with_progress([context](const Progress& progress) {
      if (progress.stage != Progress::building && context.last_placement().device.kind != DeviceKind::host)
        std::this_thread::sleep_for(std::chrono::milliseconds(550));
      return true;
    });
  };
  const RqaResult expected = rqa(test::host(), signal, spec);
  RecurrencePlot plot(crawling({}), signal, spec);
  for (const RqaResult& result : {plot.analyse(), rqa_sweep(crawling(sweep), signal, spec, sweep).at(2)}) {
    CHECK(result.placement->reason.starts_with("the device began the job"));
    CHECK_EQ(result.threshold, expected.threshold);
    CHECK_EQ(result.recurrent_cells, expected.recurrent_cells);
    CHECK(result.diagonal == expected.diagonal);
  }
  CHECK_EQ(plot.picture(20).values, RecurrencePlot(test::host(), signal, spec).picture(20).values);
}

TEST_CASE("a CPU device does not get what the host does on all its cores") {
  const Context context("auto", {.cache_dir = "", .threads = 1});
  const std::vector<double> samples(100'000);
  const bool is_cpu = context.device().kind == DeviceKind::cpu;
  CHECK_EQ(Call(context, recurrence::work_of(samples, {.dim = 3, .network = true})).on_host(), is_cpu);
}

TEST_CASE("a named side is forced") {
  CHECK(Call(test::host(), huge_job).on_host());
  Call call(test::device(), tiny_job);
  CHECK(runs_on(call, test::device()));
  CHECK_EQ(call.placement().reason, "the device was asked for");
  CHECK_FALSE(call.placement().host_seconds);
  CHECK_FALSE(test::device().is_automatic());
}

TEST_CASE("the first long job measures the device, and later contexts start from that") {
  const test::ScratchFolder cache;
  std::string name;
  {
    const Context context("auto", {.cache_dir = cache.path()});
    Call call(context, huge_job);
    CHECK_FALSE(call.on_host());
    CHECK(runs_on(call, context));
    name = context.device().name;
    CHECK_EQ(context.last_placement().device.name, name);
    call.finish();
  }
  const DeviceSpeeds speeds = read_model(model_path(cache.path()), {}).value().device;
  CHECK(speeds.name.starts_with(name));
  CHECK_NE(speeds.transfer_bytes_per_second, DeviceSpeeds().transfer_bytes_per_second);

  const Context next("auto", {.cache_dir = cache.path()});
  CHECK_EQ(Call(next, tiny_job).placement().setup_seconds.value(),
           doctest::Approx(speeds.open_seconds + speeds.load_seconds + speeds.build_seconds));
}

TEST_CASE("threads that need the device at once share one queue") {
  const Context context("auto", {.cache_dir = ""});
  std::vector<const DeviceInfo*> devices(4);
  std::vector<std::thread> threads;
  threads.reserve(devices.size());
  for (const DeviceInfo*& device : devices) {
    threads.emplace_back([&] {
      Call(context, tiny_job).finish();
      device = &Call(context, huge_job).stream().device();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const DeviceInfo* device : devices) CHECK_EQ(device, &context.device());
}

TEST_CASE("C asks where the last job ran") {
  const clrecur_context_options options{.struct_size = sizeof options, .cache_dir = ""};
  clrecur_context* context = nullptr;
  REQUIRE_EQ(clrecur_context_create("auto", &options, &context), CLRECUR_OK);
  const std::vector<double> signal = roessler(100);
  const clrecur_series series{.struct_size = sizeof series, .length = 100, .values = signal.data()};
  clrecur_results* results = nullptr;
  REQUIRE_EQ(clrecur_rqa_batch(context, &series, 1, nullptr, &results), CLRECUR_OK);

  clrecur_placement placement{.struct_size = sizeof placement};
  REQUIRE_EQ(clrecur_context_last_placement(context, &placement), CLRECUR_OK);
  CHECK_EQ(std::string(placement.job), "rqa");
  CHECK_EQ(std::string(placement.device), "host");
  CHECK_EQ(placement.on_host, 1);
  CHECK_GT(placement.setup_seconds, placement.host_seconds);
  CHECK_NE(clrecur_context_last_placement(nullptr, &placement), CLRECUR_OK);
  CHECK_NE(clrecur_context_last_placement(context, nullptr), CLRECUR_OK);
  clrecur_results_destroy(results);
  clrecur_context_destroy(context);
}

}  // namespace
}  // namespace clrecur::placement
