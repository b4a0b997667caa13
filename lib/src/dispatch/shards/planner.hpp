#pragma once

#include <optional>
#include <vector>

#include "dispatch/shards/ledger.hpp"

namespace clrecur::shards {

/// What tests change, so that little work has many edges and reaches every device.
struct Policy {
  /// A CPU can hardly shorten what GPUs finish within these seconds, but its launches can lengthen it.
  double too_short_to_help = 2;
  std::uint64_t most_units = std::numeric_limits<std::uint64_t>::max();
};

/// What the planner is told of a device.
struct Member {
  std::uint64_t fill = 1;  ///< Stage::fill; 0 for a device that has failed
  bool is_gpu = false;
};

/// Decides which device computes which range. Shards follow each device's measured speed, and shrink towards
/// the end so that all finish together. Times are seconds since the run began; there is no clock in here.
class Planner {
 public:
  /// `expected` devices will be added, though some may come late.
  Planner(const Stage& stage, const Ledger& ledger, const Policy& policy, std::size_t expected);

  /// Devices are numbered from 0 in this order.
  void add(const Member& member) { devices_.push_back({member}); }

  /// For an idle device. Once all is handed out, this may be a range that a much slower device still has.
  std::optional<Assignment> next(std::size_t device, double now);

  [[nodiscard]] const std::optional<Assignment>& assignment(std::size_t device) const {
    return devices_[device].assignment;
  }
  /// Whether the ledger still lacks the device's range.
  [[nodiscard]] bool is_needed(std::size_t device) const;

  /// The device has computed its range in that time.
  void finish(std::size_t device, double seconds);
  /// It has stopped without a result.
  void drop(std::size_t device) { devices_[device].assignment.reset(); }
  /// It has failed, and gets no more.
  void retire(std::size_t device);
  [[nodiscard]] bool is_alive(std::size_t device) const { return devices_[device].member.fill > 0; }

  /// An estimate of the share of the work that is done.
  [[nodiscard]] double fraction(double now) const;

 private:
  struct Device {
    Member member;
    std::optional<Assignment> assignment;
    double began = 0;
    double work = 0;  // of its finished shards
    double seconds = 0;

    /// 0 until it is measured.
    [[nodiscard]] double speed() const { return seconds > 0 ? work / seconds : 0; }
  };

  [[nodiscard]] bool has_gpu() const;
  [[nodiscard]] double work_left(double now) const;
  [[nodiscard]] bool can_help(double now) const;
  [[nodiscard]] Range cut(const Device& device, Range free, double now) const;
  [[nodiscard]] std::optional<Range> overdue_range(const Device& idle, double now) const;

  const Stage& stage_;
  const Ledger& ledger_;
  Policy policy_;
  std::size_t expected_;
  std::vector<Device> devices_;
};

}  // namespace clrecur::shards
