#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "clrecur/context.hpp"
#include "dispatch/placement/speeds.hpp"
#include "dispatch/placement/work.hpp"

namespace clrecur::placement {

enum class Reason {
  faster,
  setup_too_long,  ///< the device would be faster, but not by as much as it takes to get ready
  setup_repaid,    ///< jobs on the host have by now lost as much time as it takes the device to get ready
  inputs_reused,   ///< it is faster only if moving the inputs counts for several jobs
  handed_back,     ///< the device began the job, and was far slower than estimated
  no_choice,
  no_device,
  forked,
};

struct Decision {
  Work work;
  bool on_host = true;
  Reason reason = Reason::faster;
  double host_seconds = 0;    ///< with transfers
  double device_seconds = 0;  ///< with transfers
  double setup_seconds = 0;   ///< opening the driver and getting the kernels, as far as that is still to do
};

/// A decision in words. `side` is where the job runs.
Placement explain(const Decision& decision, const DeviceInfo& side);

struct Measurement {
  double seconds = 0;                      ///< of the whole job
  std::optional<double> transfer_seconds;  ///< of moving its inputs
  int programs_built = 0;
  int programs_loaded = 0;
};

/// What is known of one program, or of all programs of a kind.
struct Record {
  Corrections host;
  Corrections device;
  bool is_built = false;    ///< it has run on the device, so its kernels should be in the disk cache
  double lost_seconds = 0;  ///< by running on the host for want of kernels, in any process
  std::uint64_t last_use = 0;
  bool is_loaded = false;  ///< in this process
};

/// The part of the model that outlives a process.
struct Knowledge {
  DeviceSpeeds device;
  Corrections uploads;
  Corrections downloads;
  std::map<std::uint64_t, Record> records;
};

/// Estimates a job's time on both sides, chooses one by the rule of docs/placement.md, and corrects its
/// estimates by the outcome. It has no clock, touches no device and takes no lock.
class CostModel {
 public:
  static constexpr std::size_t max_records = 512;

  explicit CostModel(Knowledge knowledge = {}, std::size_t host_threads = 1);

  Decision decide(const Work& work, bool is_open);
  void learn(const Decision& decision, const Measurement& measurement);

  /// Whether new values of this size had better go straight to the device, as the last new ones had.
  [[nodiscard]] bool prefers_upload(double bytes) const;

  /// Forgets the times of any other device.
  void set_device(const DeviceSpeeds& speeds);
  /// `can_share` tells whether the device works in the host's memory.
  void learn_opening(double seconds, bool can_share);

  [[nodiscard]] const Knowledge& knowledge() const { return knowledge_; }

 private:
  Record& record_of(std::string_view kind, std::optional<std::uint64_t> program);
  void forget_old_records();
  [[nodiscard]] double nominal_running(const Work& work, bool on_host) const;
  [[nodiscard]] double nominal_transfer(double bytes) const;
  [[nodiscard]] double moved_bytes(const Work& work, bool on_host) const;
  [[nodiscard]] double transfer_seconds(const Work& work, bool on_host) const;
  [[nodiscard]] bool upload_pays(double bytes, double host_running, double device_running) const;
  double factor(const Work& work, bool on_host);
  double running_seconds(const Work& work, bool on_host);
  void learn_setup(const Work& work, const Measurement& measurement, double seconds);

  Knowledge knowledge_;
  std::size_t host_threads_;
  std::uint64_t uses_ = 0;
  double lost_while_closed_ = 0;
  bool can_share_ = false;
  bool uploads_pay_ = false;
};

}  // namespace clrecur::placement
