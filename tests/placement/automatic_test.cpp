#include <doctest/doctest.h>

#include <cmath>
#include <thread>

#include "clrecur/clrecur.h"
#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"
#include "dispatch/placed.hpp"
#include "dispatch/placement/model_file.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::placement {
namespace {

constexpr Job tiny_job{.kind = "tiny", .operations = 10};
constexpr Job huge_job{.kind = "huge", .operations = 1e14};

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

TEST_CASE("a named side is forced") {
  CHECK(Placed(test::host(), huge_job).on_host());
  const Placed placed(test::device(), tiny_job);
  CHECK_EQ(placed.context().queue(), test::device().queue());
  CHECK_EQ(placed.placement().reason, "the device was asked for");
  CHECK_FALSE(placed.placement().host_seconds);
  CHECK_FALSE(test::device().is_automatic());
}

TEST_CASE("the first long job measures the device, and later contexts start from that") {
  const test::ScratchFolder cache;
  std::string name;
  {
    const Context context("auto", {.cache_dir = cache.path()});
    Placed placed(context, huge_job);
    CHECK_FALSE(placed.context().is_automatic());
    CHECK_EQ(placed.context().queue(), context.queue());
    name = context.device().name;
    CHECK_EQ(context.last_placement().device.name, name);
    placed.done();
  }
  const DeviceSpeeds speeds = read_model(model_path(cache.path()), {}).value().device;
  CHECK(speeds.name.starts_with(name));
  CHECK_NE(speeds.transfer_bytes_per_second, DeviceSpeeds().transfer_bytes_per_second);

  const Context next("auto", {.cache_dir = cache.path()});
  CHECK_EQ(Placed(next, tiny_job).placement().setup_seconds.value(),
           doctest::Approx(speeds.open_seconds + speeds.load_seconds + speeds.build_seconds));
}

TEST_CASE("threads that need the device at once share one queue") {
  const Context context("auto", {.cache_dir = ""});
  std::vector<_cl_command_queue*> queues(4);
  std::vector<std::thread> threads;
  threads.reserve(queues.size());
  for (_cl_command_queue*& queue : queues) {
    threads.emplace_back([&] {
      Placed(context, tiny_job).done();
      queue = Placed(context, huge_job).context().queue();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (_cl_command_queue* queue : queues) CHECK_EQ(queue, context.queue());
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
