#include "dispatch/placement/cost_model.hpp"

#include <doctest/doctest.h>

#include <random>

#include "dispatch/placement/model_file.hpp"
#include "dispatch/placement/pace.hpp"
#include "support/scratch.hpp"

namespace clrecur::placement {
namespace {

// A machine whose times are known, and are not what the model starts out with.
struct Simulation {
  double host_seconds;
  double device_seconds;
  double upload_seconds = 0;
  double open_seconds = 0.4;
  double build_seconds = 0.5;
  Work work{.kind = "test", .operations = 1e6};

  CostModel model{Knowledge()};
  bool is_open = false;
  bool is_built = false;
  bool is_loaded = false;
  double total = 0;

  Decision run(double noise = 1) {
    const Decision decision = model.decide(work, is_open);
    Measurement measurement{.seconds = noise * (decision.on_host ? host_seconds : device_seconds)};
    if (!decision.on_host) {
      if (!is_open) total += open_seconds;
      if (!is_loaded) (is_built ? measurement.programs_loaded : measurement.programs_built) = 1;
      measurement.transfer_seconds = work.upload_bytes > 0 ? upload_seconds : 0;
      measurement.seconds += *measurement.transfer_seconds + (is_built ? 0 : build_seconds);
      is_open = is_built = is_loaded = true;
    }
    model.learn(decision, measurement);
    total += measurement.seconds;
    return decision;
  }

  void start_new_process() {
    Knowledge knowledge = model.knowledge();
    for (auto& [key, record] : knowledge.records) record.is_loaded = false;
    model = CostModel(knowledge);
    is_open = is_loaded = false;
  }
};

TEST_CASE("a short job stays on the host, and a long one goes to the device at once") {
  CostModel model;
  const Decision brief = model.decide({.kind = "test", .operations = 1e8}, false);
  CHECK(brief.on_host);
  CHECK(brief.reason == Reason::setup_too_long);
  CHECK_LT(brief.device_seconds, brief.host_seconds);
  const Decision lengthy = model.decide({.kind = "test", .operations = 1e11}, false);
  CHECK_FALSE(lengthy.on_host);
  CHECK(lengthy.reason == Reason::faster);
  CHECK(model.decide({.kind = "test", .operations = 10}, true).reason == Reason::faster);
}

TEST_CASE("the host's threads count for work that uses them") {
  CostModel model({}, 16);
  CHECK_FALSE(model.decide({.kind = "serial", .operations = 1e10}, false).on_host);
  CHECK(model.decide({.kind = "shared", .operations = 1e10, .host_uses_threads = true}, false).on_host);
}

TEST_CASE("a job that one side cannot do goes to the other at any cost") {
  CostModel model;
  CHECK(model.decide({.kind = "test", .operations = 1e14, .only = Side::host}, true).on_host);
  CHECK_FALSE(model.decide({.kind = "test", .operations = 1, .only = Side::device}, false).on_host);
}

TEST_CASE("a loop takes at most three times the time of the better side, and ends up there") {
  std::mt19937_64 random(5);
  const auto uniform = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  for (const double host : {2e-4, 1e-3, 2e-2}) {
    for (const double ratio : {0.02, 0.4, 2.5, 30.0}) {
      INFO("host ", host, ", device over host ", ratio);
      Simulation loop{host, host * ratio};
      const int jobs = static_cast<int>(4 / host);
      int late_on_the_slower_side = 0;
      for (int done = 1; done <= jobs; ++done) {
        const bool on_host = loop.run(1 + 0.1 * uniform()).on_host;
        late_on_the_slower_side += done > jobs * 3 / 4 && on_host != (ratio > 1) ? 1 : 0;
        const double best = std::min(done * host, 0.9 + done * host * ratio);
        // Only running a job on the device can show how slow it is there.
        if (loop.total > 3 * best + 3 * host * ratio)
          FAIL("after ", done, " jobs: ", loop.total, " s against ", best, " s");
      }
      CHECK_LE(late_on_the_slower_side, 1 + jobs / 100);
    }
  }
}

TEST_CASE("one disturbed measurement does not keep a loop off the faster side") {
  for (const double slowdown : {3.0, 100.0}) {
    Simulation loop{.host_seconds = 1e-3, .device_seconds = 6e-4};
    while (loop.run().on_host) continue;
    CHECK_FALSE(loop.run(slowdown).on_host);
    for (int job = 0; job < 100 * slowdown; ++job) loop.run();
    int on_host = 0;
    for (int job = 0; job < 100; ++job) on_host += loop.run().on_host ? 1 : 0;
    CHECK_LE(on_host, 3);
  }
}

TEST_CASE("a shorter time is believed at once, and a longer one when it is confirmed") {
  CostModel model;
  const Work work{.kind = "test", .operations = 1e9};
  const auto estimate_after = [&](double seconds) {
    model.learn({.work = work}, {.seconds = seconds});
    return model.decide(work, false).host_seconds;
  };
  CHECK_EQ(estimate_after(0.1), doctest::Approx(0.1));
  CHECK_EQ(estimate_after(10), doctest::Approx(0.15));
  CHECK_EQ(estimate_after(0.2), doctest::Approx(0.2));
  const Work other_program{.kind = "test", .program = 1, .operations = 2e9};
  CHECK_EQ(model.decide(other_program, false).host_seconds, doctest::Approx(0.4).epsilon(1e-3));
  CHECK_EQ(estimate_after(10), doctest::Approx(0.3));
  CHECK_EQ(estimate_after(10), doctest::Approx(10));

  // Later processes believe less of it.
  const test::ScratchFolder folder;
  REQUIRE(write_model(folder / "model.json", model.knowledge()));
  CHECK_EQ(CostModel(read_model(folder / "model.json", {}).value()).decide(work, false).host_seconds,
           doctest::Approx(0.45));
}

TEST_CASE("a side that is estimated to be slower is never tried") {
  Simulation loop{.host_seconds = 1e-5, .device_seconds = 1e-6};
  for (int job = 0; job < 200'000; ++job) {
    if (!loop.run().on_host) FAIL("job ", job, " went to the device");
  }
}

TEST_CASE("a fixed cost that small jobs met is not multiplied by the size of a large one") {
  Simulation small{.host_seconds = 1, .device_seconds = 3e-4};
  small.work = {.kind = "test", .bytes = 1e6, .only = Side::device};
  for (int job = 0; job < 10; ++job) small.run();
  const Work large{.kind = "test", .bytes = 1e9};
  const double at_full_bandwidth = large.bytes / DeviceSpeeds().bytes_per_second;
  const double estimate = small.model.decide(large, true).device_seconds;
  CHECK_GT(estimate, at_full_bandwidth);
  CHECK_LT(estimate, 1.1 * at_full_bandwidth);
}

TEST_CASE(
    "a device gives up if it is far slower than estimated, and the host can start over and be done first") {
  const auto overrun = [](double host, double device, double seconds, double fraction) {
    Pace pace({.host_seconds = host, .device_seconds = device});
    CHECK_FALSE(pace.overrun({"lines", 0}, 0));
    return pace.overrun({"lines", fraction}, seconds);
  };
  CHECK_EQ(overrun(10, 1, 1, 0.01).value(), doctest::Approx(100));
  CHECK_FALSE(overrun(200, 1, 1, 0.01));     // the host is slower still
  CHECK_FALSE(overrun(40, 30, 1, 0.01));     // the estimate was not far off
  CHECK_FALSE(overrun(10, 1, 95, 0.95));     // little is left
  CHECK_FALSE(overrun(10, 1, 0.1, 0.0001));  // it has hardly begun

  // The time of earlier stages is not that of this one.
  for (const char* stage : {"threshold", "lines"}) {
    Pace pace({.host_seconds = 10, .device_seconds = 1});
    CHECK_FALSE(pace.overrun({"threshold", 0.9}, 5));
    CHECK_FALSE(pace.overrun({stage, 0}, 5.5));
    CHECK_FALSE(pace.overrun({stage, 0.2}, 6.5));
  }
}

TEST_CASE("repeated processes build kernels in the end, but only if each gains more than opening takes") {
  for (const double seconds : {0.05, 0.8}) {
    Simulation command{.host_seconds = seconds, .device_seconds = 1e-3, .build_seconds = 3};
    command.work = {.kind = "test", .builds = 10, .operations = seconds * 2e9};
    CHECK(command.run().on_host);
    for (int process = 0; process < 100; ++process) {
      command.start_new_process();
      command.run();
    }
    CHECK_EQ(command.is_built, seconds > command.open_seconds);
    CHECK_EQ(command.is_open, seconds > command.open_seconds);
  }
}

TEST_CASE("data stays where it is for one job, and moves for many") {
  CostModel model;
  Work work{.kind = "test", .bytes = 4e9, .upload_bytes = 4e9};
  model.learn({.work = work, .on_host = false}, {.seconds = 1, .programs_built = 1});
  CHECK(model.decide(work, true).on_host);
  work.uses = 3;
  const Decision moved = model.decide(work, true);
  CHECK_FALSE(moved.on_host);
  CHECK(moved.reason == Reason::inputs_reused);
  CHECK_FALSE(model.decide({.kind = "test", .bytes = 1e3, .download_bytes = 4e9}, true).on_host);
}

TEST_CASE("a device in the host's memory takes arrays at once, and other inputs still cost their upload") {
  CostModel model;
  model.learn_opening(0.1, true);
  const Work copied{.kind = "test", .bytes = 4e9, .upload_bytes = 4e9};
  Work shared = copied;
  shared.shares_inputs = true;
  model.learn({.work = shared, .on_host = false}, {.seconds = 1, .programs_built = 1});
  const Decision decision = model.decide(shared, true);
  CHECK_FALSE(decision.on_host);
  CHECK(decision.reason == Reason::faster);
  model.learn(decision, {.seconds = decision.device_seconds, .transfer_seconds = 1e-6});
  CHECK(model.decide(copied, true).on_host);

  model.learn_opening(0.1, false);
  CHECK(model.decide(shared, true).on_host);
}

TEST_CASE("new values go straight to the device only while jobs gain by that") {
  CostModel model;
  const Work heavy{.kind = "test", .operations = 1e9, .upload_bytes = 4e6};
  model.decide(heavy, false);
  CHECK_FALSE(model.prefers_upload(4e6));
  model.learn({.work = heavy, .on_host = false}, {.seconds = 1, .programs_built = 1});
  model.decide(heavy, true);
  CHECK(model.prefers_upload(4e6));
  CHECK_FALSE(model.prefers_upload(4e3));
  model.decide({.kind = "test", .operations = 10, .download_bytes = 4e6}, true);
  CHECK_FALSE(model.prefers_upload(4e6));
}

TEST_CASE("where new values go follows from how long uploads take") {
  CostModel model;
  const Work light{.kind = "test", .operations = 10, .upload_bytes = 4e6};
  model.learn({.work = light, .on_host = false}, {.seconds = 1, .programs_built = 1});
  const auto uploads_after = [&](double seconds) {
    for (int run = 0; run < 10; ++run)
      model.learn({.work = light, .on_host = false},
                  {.seconds = seconds + 20e-6, .transfer_seconds = seconds});
    model.decide(light, true);
    return model.prefers_upload(4e6);
  };
  CHECK_FALSE(uploads_after(600e-6));
  CHECK(uploads_after(200e-6));
  CHECK_FALSE(uploads_after(1500e-6));
}

TEST_CASE("a device in the host's memory takes new values only where its pool saves fresh pages") {
  CostModel model;
  model.learn_opening(0.1, true);
  const Work heavy{.kind = "test", .operations = 1e9, .upload_bytes = 4e7};
  model.learn({.work = heavy, .on_host = false}, {.seconds = 1, .programs_built = 1});
  model.decide(heavy, true);
  CHECK(model.prefers_upload(4e7));
  CHECK_FALSE(model.prefers_upload(4e6));
}

TEST_CASE("the model forgets the programs that were used longest ago") {
  CostModel model;
  const Work kept{.kind = "test", .operations = 1e6};
  model.learn({.work = kept, .on_host = false}, {.seconds = 1, .programs_built = 1});
  for (std::uint64_t program = 1; program < 3 * CostModel::max_records; ++program) {
    model.decide({.kind = "test", .program = program}, true);
    if (program % 100 == 0) CHECK_EQ(model.decide(kept, true).setup_seconds, 0);
  }
  CHECK_LE(model.knowledge().records.size(), CostModel::max_records);
}

}  // namespace
}  // namespace clrecur::placement
