#include "dispatch/placement/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "runtime/disk_cache.hpp"
#include "runtime/threads.hpp"

namespace clrecur::placement {
namespace {

// One core. Only the first job of a kind depends on these.
constexpr double host_call_seconds = 2e-6;
constexpr double host_operations_per_second = 2e9;
constexpr double host_bytes_per_second = 10e9;

// A trial waits until the doubt is worth this many times what the trial is expected to lose.
constexpr double trial_patience = 4;
// Any measurement may have been disturbed, so this share of the time goes into trying a side that is ready.
constexpr double retrial_share = 0.01;
// The probe has measured transfers, so one that is slower than expected by more than this was disturbed.
constexpr double most_transfer_surprise = 3;

// Below this size, a needless copy on the host costs less than a needless upload may.
constexpr double least_direct_upload_bytes = 2e5;

// Allocators take larger blocks from the system each time, which must clear them. A device's come from a
// pool.
constexpr double least_fresh_bytes = 32e6;

double nominal_host_copy(double bytes) {
  return (bytes < least_fresh_bytes ? 1 : 2) * bytes / host_bytes_per_second;
}

double size_of(const Work& work) { return work.operations + work.bytes; }

double doubt_of(const Corrections::Estimate& estimate) {
  // A first run meets cold caches and sleeping threads.
  if (!estimate.is_measured || estimate.runs == 1) return 4;
  return estimate.runs < 3 ? 2 : 1;
}

}  // namespace

CostModel::CostModel(Knowledge knowledge, std::size_t host_threads)
    : knowledge_(std::move(knowledge)), host_threads_(host_threads) {
  for (const auto& [key, record] : knowledge_.records) uses_ = std::max(uses_, record.last_use);
}

Record& CostModel::record_of(std::string_view kind, std::optional<std::uint64_t> program) {
  const std::uint64_t of_kind = runtime::checksum(kind);
  Record& record = knowledge_.records[program ? (of_kind ^ *program) * 0x9e3779b97f4a7c15 : of_kind];
  record.last_use = ++uses_;
  return record;
}

void CostModel::forget_old_records() {
  if (knowledge_.records.size() + 2 <= max_records) return;
  std::vector<std::uint64_t> uses;
  uses.reserve(knowledge_.records.size());
  for (const auto& [key, record] : knowledge_.records) uses.push_back(record.last_use);
  const auto cut = uses.end() - max_records * 3 / 4;
  std::nth_element(uses.begin(), cut, uses.end());
  std::erase_if(knowledge_.records, [&](const auto& entry) { return entry.second.last_use <= *cut; });
}

double CostModel::nominal_transfer(double bytes) const {
  const DeviceSpeeds& device = knowledge_.device;
  return bytes > 0 ? device.transfer_seconds + bytes / device.transfer_bytes_per_second : 0;
}

double CostModel::nominal_running(const Work& work, bool on_host) const {
  if (on_host) {
    const double operations = work.host_operations > 0 ? work.host_operations : work.operations;
    const auto threads =
        static_cast<double>(runtime::threads_worth(operations, work.host_uses_threads ? host_threads_ : 1));
    return host_call_seconds +
           std::max(operations / threads / host_operations_per_second, work.bytes / host_bytes_per_second);
  }
  const DeviceSpeeds& device = knowledge_.device;
  return std::max(work.launches, 1.0) * device.launch_seconds + nominal_transfer(work.result_bytes) +
         std::max(work.operations / device.operations_per_second, work.bytes / device.bytes_per_second);
}

double CostModel::moved_bytes(const Work& work, bool on_host) const {
  if (on_host) return work.download_bytes;
  return work.shares_inputs && can_share_ ? 0 : work.upload_bytes;
}

double CostModel::transfer_seconds(const Work& work, bool on_host) const {
  const double bytes = moved_bytes(work, on_host);
  if (bytes <= 0) return 0;
  return nominal_transfer(bytes) * (on_host ? knowledge_.downloads : knowledge_.uploads).at(bytes).factor;
}

CostModel::Prediction CostModel::predict(const Work& work, const Record& record, bool on_host) {
  const auto side = on_host ? &Record::host : &Record::device;
  const Corrections::Estimate own = (record.*side).at(size_of(work));
  const Corrections::Estimate known =
      (record.*side).by_size.empty() ? (record_of(work.kind, std::nullopt).*side).at(size_of(work)) : own;
  const double nominal = nominal_running(work, on_host);
  double running = nominal * known.factor;
  if (!on_host && known.size_ratio < 1 && known.factor > 1) {
    // What a smaller job lost may grow with the size, or be a fixed cost such as waking threads.
    const double fixed =
        nominal_running({.launches = work.launches, .result_bytes = work.result_bytes}, false);
    const double lost = (known.factor - 1) * (fixed + (nominal - fixed) * known.size_ratio);
    running = std::sqrt(running * (nominal + lost));
  }
  return {running, transfer_seconds(work, on_host), doubt_of(own)};
}

bool CostModel::upload_pays(double bytes, double host_running, double device_running) const {
  // Such a device takes a copy on the host as it is, and gains only by its pool.
  if (can_share_) return bytes >= least_fresh_bytes && device_running < host_running;
  // The first copies pay for fresh pages, and none would correct them once values are uploaded.
  const Corrections::Estimate copies = host_copies_.at(bytes);
  const double copy = nominal_host_copy(bytes) * (doubt_of(copies) > 1 ? 1 : copies.factor);
  return transfer_seconds({.upload_bytes = bytes}, false) + device_running < copy + host_running;
}

Decision CostModel::decide(const Work& work, bool is_open) {
  forget_old_records();
  Record& record = record_of(work.kind, work.program);
  const Prediction host = predict(work, record, true);
  const Prediction device = predict(work, record, false);
  const DeviceSpeeds& speeds = knowledge_.device;
  const double opening = is_open ? 0 : speeds.open_seconds;
  const double loading = record.is_loaded ? 0 : work.builds * speeds.load_seconds;
  const double building = record.is_loaded || record.is_built ? 0 : work.builds * speeds.build_seconds;
  Decision decision{.work = work,
                    .host_seconds = host.running + host.transfer,
                    .device_seconds = device.running + device.transfer,
                    .setup_seconds = opening + loading + building};

  if (work.only) {
    decision.on_host = work.only == Side::host;
    decision.reason = Reason::no_choice;
    return decision;
  }

  if (const double fresh = work.upload_bytes + work.download_bytes;
      work.uses == 0 && fresh >= least_direct_upload_bytes) {
    uploads_pay_ = decision.setup_seconds == 0 && upload_pays(fresh, host.running, device.running);
  }

  const auto cost = [&](const Prediction& side, double doubt = 1) {
    return side.running / doubt + side.transfer / (1 + work.uses);
  };
  const double gain = cost(host) - cost(device);
  decision.on_host = gain <= 0;
  if (decision.on_host != (decision.host_seconds <= decision.device_seconds)) {
    decision.reason = Reason::inputs_reused;
  }

  if (gain > 0 && decision.setup_seconds > 0) {
    if (gain >= decision.setup_seconds) return decision;
    record.lost_seconds += gain;
    lost_while_closed_ += gain;
    // Kernels serve later processes too, but each process has to open the driver anew.
    decision.on_host =
        record.lost_seconds < decision.setup_seconds || (!is_open && lost_while_closed_ < opening + loading);
    decision.reason = decision.on_host ? Reason::setup_too_long : Reason::setup_repaid;
    return decision;
  }

  const Prediction& used = decision.on_host ? host : device;
  const Prediction& unused = decision.on_host ? device : host;
  const double least_gain = decision.setup_seconds > 0 ? 0 : retrial_share * trial_patience * used.running;
  const double possible_gain = std::max(cost(used) - cost(unused, unused.doubt), least_gain);
  if (possible_gain <= 0) return decision;
  const double expected_loss =
      std::max(unused.running + unused.transfer - used.running - used.transfer, used.running / 2);
  const bool is_due = record.doubt_seconds > trial_patience * expected_loss + decision.setup_seconds;
  record.doubt_seconds = is_due ? 0 : record.doubt_seconds + possible_gain;
  if (is_due) {
    decision.on_host = !decision.on_host;
    decision.reason = Reason::trial;
  }
  return decision;
}

void CostModel::learn_transfer(Corrections& corrections, double bytes, double seconds) const {
  const double most = most_transfer_surprise * corrections.at(bytes).factor;
  corrections.learn(bytes, std::min(std::max(seconds, 1e-9) / nominal_transfer(bytes), most));
}

void CostModel::learn_setup(const Work& work, const Measurement& measurement, double seconds) {
  double& known =
      measurement.programs_built > 0 ? knowledge_.device.build_seconds : knowledge_.device.load_seconds;
  const double measured = std::max(seconds / std::max(work.builds, 1.0), 1e-4);
  known = (known + std::clamp(measured, known / 4, known * 4)) / 2;
}

void CostModel::learn(const Decision& decision, const Measurement& measurement) {
  const Work& work = decision.work;
  const bool on_host = decision.on_host;
  const double moved = moved_bytes(work, on_host);
  const double transfer = measurement.transfer_seconds.value_or(
      std::min(transfer_seconds(work, on_host), 0.9 * measurement.seconds));
  const double running = std::max(measurement.seconds - transfer, 1e-8);
  Record& record = record_of(work.kind, work.program);
  if (!on_host) {
    record.is_built = record.is_loaded = true;
    record.lost_seconds = 0;
  }
  if (measurement.programs_built + measurement.programs_loaded > 0) {
    // Drivers finish a build in the first launch, so the job's own time is unknown.
    learn_setup(work, measurement, running - predict(work, record, on_host).running);
    return;
  }
  if (measurement.transfer_seconds && moved > 0) {
    learn_transfer(on_host ? knowledge_.downloads : knowledge_.uploads, moved, transfer);
  }
  const auto side = on_host ? &Record::host : &Record::device;
  const double factor = running / nominal_running(work, on_host);
  (record.*side).learn(size_of(work), factor);
  (record_of(work.kind, std::nullopt).*side).learn(size_of(work), factor);
}

bool CostModel::prefers_upload(double bytes) const {
  return uploads_pay_ && bytes >= (can_share_ ? least_fresh_bytes : least_direct_upload_bytes);
}

void CostModel::learn_arrival(double bytes, bool on_host, double seconds) {
  if (bytes < least_direct_upload_bytes) return;
  if (on_host) {
    host_copies_.learn(bytes, std::min(seconds / nominal_host_copy(bytes), most_transfer_surprise));
  } else {
    learn_transfer(knowledge_.uploads, bytes, seconds);
  }
}

void CostModel::set_device(const DeviceSpeeds& speeds) {
  knowledge_.device = speeds;
  knowledge_.uploads = knowledge_.downloads = {};
  for (auto& [key, record] : knowledge_.records) {
    record.device = {};
    record.is_built = record.is_loaded = false;
  }
}

void CostModel::learn_opening(double seconds, bool can_share) {
  can_share_ = can_share;
  // A driver that the process has loaded before opens at once, which says nothing of the next process.
  double& known = knowledge_.device.open_seconds;
  known = (known + std::clamp(seconds, known / 4, known * 4)) / 2;
}

}  // namespace clrecur::placement
