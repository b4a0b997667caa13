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
  trial,           ///< the other side is thought faster, but this one has hardly been measured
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

  // Of this process alone.
  bool is_loaded = false;
  double doubt_seconds = 0;  ///< lost since the last trial, if the unused side is as fast as it might be
};

/// The part of the model that outlives a process.
struct Knowledge {
  DeviceSpeeds device;
  Corrections uploads;
  Corrections downloads;
  std::map<std::uint64_t, Record> records;
};

/// Predicts a job's time on both sides, chooses one, and learns from the outcome. It has no clock, touches no
/// device and takes no lock.
///
/// A one-off cost is paid as skis are bought: once doing without has cost as much. Where the estimates are
/// right, that takes at most twice the time that knowing all jobs to come would.
class CostModel {
 public:
  static constexpr std::size_t max_records = 512;

  explicit CostModel(Knowledge knowledge = {}, std::size_t host_threads = 1);

  Decision decide(const Work& work, bool is_open);
  void learn(const Decision& decision, const Measurement& measurement);

  /// Whether new values of this size had better go straight to the device, as the last new ones had.
  [[nodiscard]] bool prefers_upload(double bytes) const;
  /// How long new values took to reach that side.
  void learn_arrival(double bytes, bool on_host, double seconds);

  /// Forgets the times of any other device.
  void set_device(const DeviceSpeeds& speeds);
  /// `can_share` tells whether the device works in the host's memory.
  void learn_opening(double seconds, bool can_share);

  [[nodiscard]] const Knowledge& knowledge() const { return knowledge_; }

 private:
  struct Prediction {
    double running = 0;
    double transfer = 0;  ///< of the inputs
    double doubt = 1;     ///< `running` may be too long by this factor
  };

  Record& record_of(std::string_view kind, std::optional<std::uint64_t> program);
  void forget_old_records();
  [[nodiscard]] double nominal_running(const Work& work, bool on_host) const;
  [[nodiscard]] double nominal_transfer(double bytes) const;
  [[nodiscard]] double moved_bytes(const Work& work, bool on_host) const;
  [[nodiscard]] double transfer_seconds(const Work& work, bool on_host) const;
  [[nodiscard]] bool upload_pays(double bytes, double host_running, double device_running) const;
  Prediction predict(const Work& work, const Record& record, bool on_host);
  void learn_transfer(Corrections& corrections, double bytes, double seconds) const;
  void learn_setup(const Work& work, const Measurement& measurement, double seconds);

  Knowledge knowledge_;
  std::size_t host_threads_;
  Corrections host_copies_;  // which depend on the state of this process's allocator
  std::uint64_t uses_ = 0;
  double lost_while_closed_ = 0;
  bool can_share_ = false;
  bool uploads_pay_ = false;
};

}  // namespace clrecur::placement
