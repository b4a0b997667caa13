#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

#include "application/job.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

struct ApplicationError {};

/// Far too long to finish within a test, so that a call must end by its callback.
const std::vector<double>& endless_signal() {
  static const std::vector<double> signal = roessler(1'000'000);
  return signal;
}

}  // namespace

TEST_CASE("progress rises on the calling thread until the callback cancels") {
  for (const Context& context : {device(), host()}) {
    std::vector<double> fractions;
    const Context reporting =
        context.with_progress([&, caller = std::this_thread::get_id()](const Progress& now) {
          CHECK(std::this_thread::get_id() == caller);
          CHECK_FALSE(now.stage.empty());
          if (now.stage == Progress::building) return true;
          fractions.push_back(now.fraction);
          // Makes the next report due, however fast the device is.
          std::this_thread::sleep_for(std::chrono::milliseconds(60));
          return fractions.size() < 3;
        });
    CHECK_THROWS_AS(rqa(reporting, endless_signal(), job_spec), Cancelled);
    REQUIRE(fractions.size() == 3);
    CHECK(std::is_sorted(fractions.begin(), fractions.end()));
    CHECK(fractions.back() > 0);
    CHECK(fractions.back() < 1);
    CHECK(gives_right_answer(context));
  }
}

TEST_CASE("an exception from the progress callback reaches the caller, and the context works on") {
  for (const Context& context : {device(), host()}) {
    const Context throwing = context.with_progress([](const Progress& now) {
      if (now.fraction > 0) throw ApplicationError();
      return true;
    });
    CHECK_THROWS_AS(rqa(throwing, endless_signal(), job_spec), ApplicationError);
    CHECK(gives_right_answer(context));
  }
}

TEST_CASE("an exception from the log callback reaches the caller, and the context works on") {
  bool throws = true;
  const Context context(device_name(), {.log = [&](LogLevel, std::string_view) {
                          if (throws) throw ApplicationError();
                        }});
  CHECK_THROWS_AS(gives_right_answer(context), ApplicationError);
  throws = false;
  CHECK(gives_right_answer(context));
}

TEST_CASE("a callback may call the library") {
  int right_answers = 0;
  const Context reporting = device().with_progress([&](const Progress&) {
    right_answers += gives_right_answer(device(), 1) ? 1 : 0;
    return true;
  });
  CHECK(gives_right_answer(reporting));
  CHECK(right_answers > 0);
}

}  // namespace clrecur::test
