#include "dispatch/shards/planner.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::shards {
namespace {

// The seconds of a shard. A shorter one would be mostly overhead. It is what a failure loses, so it takes at
// most an eighth of the run so far, within the other two bounds.
constexpr double shortest = 0.02;
constexpr double longest_at_first = 1;
constexpr double longest_ever = 60;

}  // namespace

Planner::Planner(const Stage& stage, const Ledger& ledger, const Policy& policy, std::size_t expected)
    : stage_(stage), ledger_(ledger), policy_(policy), expected_(expected) {}

bool Planner::is_needed(std::size_t device) const {
  const Range range = devices_[device].assignment->range;
  return std::any_of(ledger_.missing().begin(), ledger_.missing().end(), [&](const Range& missing) {
    return missing.first <= range.first && range.end <= missing.end;
  });
}

void Planner::finish(std::size_t device, double seconds) {
  Device& own = devices_[device];
  own.work += work_in(stage_, own.assignment->range);
  own.seconds += std::max(seconds, 1e-6);
  own.assignment.reset();
}

void Planner::retire(std::size_t device) { devices_[device] = {{.fill = 0}}; }

bool Planner::has_gpu() const {
  return std::any_of(devices_.begin(), devices_.end(),
                     [](const Device& device) { return device.member.fill > 0 && device.member.is_gpu; });
}

double Planner::work_left(double now) const {
  double left = ledger_.missing_work();
  for (const Device& device : devices_) {
    if (!device.assignment) continue;
    left -= std::min(work_in(stage_, device.assignment->range), device.speed() * (now - device.began));
  }
  return std::max(left, 0.0);
}

double Planner::fraction(double now) const {
  const double all = ledger_.finished_work() + ledger_.missing_work();
  return all > 0 ? 1 - work_left(now) / all : 1;
}

bool Planner::can_help(double now) const {
  if (policy_.too_short_to_help == 0 || !has_gpu()) return true;
  double speed = 0;
  for (const Device& device : devices_) speed += device.member.is_gpu ? device.speed() : 0;
  return speed > 0 && work_left(now) > speed * policy_.too_short_to_help;
}

Range Planner::cut(const Device& device, Range free, double now) const {
  // Devices that are not measured yet count as equals, but for a CPU beside a GPU.
  const double speed = device.speed();
  auto equals = static_cast<double>(expected_ - std::min(expected_, devices_.size()));
  for (const Device& other : devices_) {
    if (other.member.fill == 0 || (device.member.is_gpu && !other.member.is_gpu && !can_help(now))) continue;
    equals += speed > 0 && other.speed() > 0 ? other.speed() / speed : 1;
  }
  const auto units_for = [&](double work) { return start_with_work(stage_, free, work).size(); };
  const double fair_work = work_left(now) / equals;
  const std::uint64_t fair = units_for(std::max(fair_work, speed * shortest));
  // A GPU that is alone has nothing to balance, and loses a little at the end of each shard.
  const std::uint64_t fill = device.member.fill * (equals == 1 && device.member.is_gpu ? 4 : 1);

  std::uint64_t units = fill;
  if (speed > 0) {
    const double longest = std::clamp(now / 8, longest_at_first, longest_ever);
    const double work = std::max(equals > 1 ? fair_work / 2 : fair_work, speed * shortest);
    units = std::max(fill, units_for(std::min(work, speed * longest)));
  }
  // A rest that cannot fill the device is better taken now.
  if (fair < units || fair - units < std::max(fill, equals == 1 ? units / 2 : 0)) units = fair;
  // Where the end is a guess, or the device is alone, a short shard gains nothing.
  if (stage_.goal != no_goal || equals == 1) units = std::max(units, fill);
  return {free.first, free.first + std::min({units, free.size(), policy_.most_units})};
}

std::optional<Range> Planner::overdue_range(const Device& idle, double now) const {
  // Stopping the other device takes up to a launch.
  constexpr double least_gain = 0.1;
  constexpr double unmeasured_seconds = 1;
  for (std::size_t place = 0; place < devices_.size(); ++place) {
    const Device& busy = devices_[place];
    if (!busy.assignment || !is_needed(place)) continue;
    const Range range = busy.assignment->range;
    const auto holders = std::count_if(devices_.begin(), devices_.end(), [&](const Device& device) {
      return device.assignment && device.assignment->range == range;
    });
    const auto seconds_on = [&](const Device& device, double otherwise) {
      return device.speed() > 0 ? work_in(stage_, range) / device.speed() : otherwise;
    };
    // A shard that is late is taken to need as long again.
    const double left = std::abs(seconds_on(busy, 0) - (now - busy.began));
    if (holders == 1 && left > 2 * seconds_on(idle, unmeasured_seconds) + least_gain) return range;
  }
  return std::nullopt;
}

std::optional<Assignment> Planner::next(std::size_t device, double now) {
  Device& own = devices_[device];
  if (!is_alive(device) || (!own.member.is_gpu && !can_help(now))) return std::nullopt;
  std::vector<Range> free = ledger_.missing();
  for (const Device& other : devices_) {
    if (other.assignment) free = without(free, other.assignment->range);
  }
  const std::optional<Range> range = free.empty() ? overdue_range(own, now) : cut(own, free.front(), now);
  if (!range) return std::nullopt;
  own.began = now;
  own.assignment = {*range, ledger_.event_limit(range->first)};
  return own.assignment;
}

}  // namespace clrecur::shards
