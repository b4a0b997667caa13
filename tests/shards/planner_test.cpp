// The planner with made-up devices and a made-up clock.

#include "dispatch/shards/planner.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace clrecur::shards {
namespace {

struct MadeUpDevice {
  double speed = 1;  ///< units in a second
  Member member;
  double stalls_at = 1e9;  ///< a shard that would end later never does
};

struct Schedule {
  double seconds = 0;
  std::size_t shards = 0;
  double longest_shard = 0;
  std::vector<std::uint64_t> units;  ///< of each device
};

Schedule play(std::uint64_t units, const std::vector<MadeUpDevice>& devices) {
  const Stage stage{.units = units};
  Ledger ledger(stage, whole_quota(stage));
  Planner planner(stage, ledger, {}, devices.size());
  for (const MadeUpDevice& device : devices) planner.add(device.member);
  Schedule schedule{.units = std::vector<std::uint64_t>(devices.size())};
  std::vector<double> began(devices.size());
  for (double& now = schedule.seconds; !ledger.is_complete() && now < 1e4;) {
    double next_event = now + 0.02;
    for (std::size_t place = 0; place < devices.size(); ++place) {
      if (planner.assignment(place) && !planner.is_needed(place)) planner.drop(place);
      if (!planner.assignment(place) && planner.next(place, now)) began[place] = now;
      if (!planner.assignment(place)) continue;
      const Assignment shard = *planner.assignment(place);
      const double seconds = static_cast<double>(shard.range.size()) / devices[place].speed;
      if (began[place] + seconds > devices[place].stalls_at) continue;
      next_event = std::min(next_event, began[place] + seconds);
      if (began[place] + seconds > now) continue;
      planner.finish(place, seconds);
      ledger.add({shard});
      ++schedule.shards;
      schedule.units[place] += shard.range.size();
      schedule.longest_shard = std::max(schedule.longest_shard, seconds);
    }
    now = std::max(now, next_event);
  }
  return schedule;
}

}  // namespace

TEST_CASE("equal devices finish together, in few shards") {
  const Schedule schedule = play(1'600'000, std::vector<MadeUpDevice>(16, {10'000, {512}}));
  CHECK_LT(schedule.seconds, 10 * 1.02);
  CHECK_LT(schedule.shards, 16 * 40);
}

TEST_CASE("devices that need many units at once still finish together") {
  const Schedule schedule = play(100'000'000, std::vector<MadeUpDevice>(64, {30'000, {300'000, true}}));
  CHECK_LT(schedule.seconds, 100'000'000.0 / 64 / 30'000 * 1.02);
}

TEST_CASE("each device does the share that its speed allows") {
  const Schedule schedule = play(1'110'000, {{100'000, {100}}, {10'000, {100}}, {1000, {100}}});
  CHECK_LT(schedule.seconds, 10 * 1.02);
  CHECK_EQ(static_cast<double>(schedule.units[2]), doctest::Approx(10'000).epsilon(0.1));
}

TEST_CASE("a device that is far too slow, or that stalls, does not hold up the others") {
  CHECK_LT(play(100'000, {{10'000, {100}}, {0.01, {100}}}).seconds, 10.1);
  CHECK_LT(play(100'000, {{10'000, {100}}, {10'000, {100}, 2.5}}).seconds, 8.3);
}

TEST_CASE("a CPU helps a GPU with a long job, and keeps out of a short one") {
  const std::vector<MadeUpDevice> devices{{1e6, {1000, true}}, {1e5, {10}}};
  CHECK_EQ(play(1'000'000, devices).units[1], 0);
  CHECK_LT(play(30'000'000, devices).seconds, 28);
}

TEST_CASE("no shard of a long run takes much over a minute") {
  CHECK_LT(play(3'000'000, {{1000, {100}}}).longest_shard, 61);
}

}  // namespace clrecur::shards
