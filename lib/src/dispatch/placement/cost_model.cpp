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

// Below this size, a needless copy on the host costs less than a needless upload may.
constexpr double least_direct_upload_bytes = 2e5;

// Allocators take larger blocks from the system each time, which must clear them. A device's come from a
// pool.
constexpr double least_fresh_bytes = 32e6;

double size_of(const Work& work) { return work.operations + work.bytes; }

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
  const double seconds =
      std::max(work.launches, 1.0) * device.launch_seconds + nominal_transfer(work.result_bytes) +
      std::max(work.operations / device.operations_per_second, work.bytes / device.bytes_per_second);
  // A CPU device has only the cores that the host uses too. It gains only on arrays that it has in place.
  return can_share_ && work.host_uses_threads && !work.shares_inputs
             ? std::max(seconds, 2 * nominal_running(work, true))
             : seconds;
}

double CostModel::moved_bytes(const Work& work, bool on_host) const {
  if (on_host) return work.download_bytes;
  return work.shares_inputs && can_share_ ? 0 : work.upload_bytes;
}

double CostModel::transfer_seconds(const Work& work, bool on_host) const {
  const double bytes = moved_bytes(work, on_host);
  if (bytes <= 0) return 0;
  return nominal_transfer(bytes) *
         (on_host ? knowledge_.downloads : knowledge_.uploads).at(bytes).value_or(1);
}

double CostModel::factor(const Work& work, bool on_host) {
  const auto side = on_host ? &Record::host : &Record::device;
  const double of_kind = (record_of(work.kind, std::nullopt).*side).at(size_of(work)).value_or(1);
  return (record_of(work.kind, work.program).*side).at(size_of(work)).value_or(of_kind);
}

double CostModel::running_seconds(const Work& work, bool on_host) {
  return nominal_running(work, on_host) * factor(work, on_host);
}

bool CostModel::upload_pays(double bytes, double host_running, double device_running) const {
  // Such a device takes a copy on the host as it is, and gains only by its pool.
  if (can_share_) return bytes >= least_fresh_bytes && device_running < host_running;
  const double copy = (bytes < least_fresh_bytes ? 1 : 2) * bytes / host_bytes_per_second;
  return transfer_seconds({.upload_bytes = bytes}, false) + device_running < copy + host_running;
}

Decision CostModel::decide(const Work& work, bool is_open) {
  forget_old_records();
  Record& record = record_of(work.kind, work.program);
  const double host = running_seconds(work, true);
  const double device = running_seconds(work, false);
  const double download = transfer_seconds(work, true);
  const double upload = transfer_seconds(work, false);
  const DeviceSpeeds& speeds = knowledge_.device;
  const double opening = is_open ? 0 : speeds.open_seconds;
  const double loading = record.is_loaded ? 0 : work.builds * speeds.load_seconds;
  const double building = record.is_loaded || record.is_built ? 0 : work.builds * speeds.build_seconds;
  Decision decision{.work = work,
                    .host_seconds = host + download,
                    .device_seconds = device + upload,
                    .setup_seconds = opening + loading + building};

  if (work.only) {
    decision.on_host = work.only == Side::host;
    decision.reason = Reason::no_choice;
    return decision;
  }

  if (const double fresh = work.upload_bytes + work.download_bytes;
      work.uses == 0 && fresh >= least_direct_upload_bytes) {
    uploads_pay_ = decision.setup_seconds == 0 && upload_pays(fresh, host, device);
  }

  const double gain = host - device + (download - upload) / (1 + work.uses);
  decision.on_host = gain <= 0;
  if (decision.on_host != (decision.host_seconds <= decision.device_seconds)) {
    decision.reason = Reason::inputs_reused;
  }

  if (decision.on_host || gain >= decision.setup_seconds) return decision;

  record.lost_seconds += gain;
  lost_while_closed_ += gain;
  // Kernels serve later processes too, but each process has to open the driver anew.
  decision.on_host =
      record.lost_seconds < decision.setup_seconds || (!is_open && lost_while_closed_ < opening + loading);
  decision.reason = decision.on_host ? Reason::setup_too_long : Reason::setup_repaid;
  return decision;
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
    learn_setup(work, measurement, running - running_seconds(work, on_host));
    return;
  }
  if (measurement.transfer_seconds && moved > 0) {
    Corrections& transfers = on_host ? knowledge_.downloads : knowledge_.uploads;
    transfers.learn(moved, transfers.at(moved).value_or(1),
                    std::max(transfer, 1e-9) / nominal_transfer(moved));
  }
  const auto side = on_host ? &Record::host : &Record::device;
  const double expected = factor(work, on_host);
  const double measured = running / nominal_running(work, on_host);
  (record.*side).learn(size_of(work), expected, measured);
  (record_of(work.kind, std::nullopt).*side).learn(size_of(work), expected, measured);
}

bool CostModel::prefers_upload(double bytes) const {
  return uploads_pay_ && bytes >= (can_share_ ? least_fresh_bytes : least_direct_upload_bytes);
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
