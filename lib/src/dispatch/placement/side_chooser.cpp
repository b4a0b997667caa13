#include "dispatch/placement/side_chooser.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/clock.hpp"
#include "base/system.hpp"
#include "dispatch/placement/model_file.hpp"
#include "runtime/device.hpp"
#include "runtime/platforms.hpp"

namespace clrecur::placement {
namespace {

// The model is saved after this much work, and at the end unless there was next to none.
constexpr double save_every_seconds = 2;
constexpr double worth_saving_seconds = 0.01;

// A forked child cannot use the device. It is told so where the host would lose more than this.
constexpr double forked_patience_seconds = 10;

}  // namespace

SideChooser::SideChooser(ContextOptions options)
    : options_(std::move(options)), host_(std::make_shared<runtime::Device>(options_)) {
  if (const std::filesystem::path folder = runtime::cache_folder(options_); !folder.empty()) {
    path_ = model_path(folder);
  }
  const std::optional<Knowledge> stored = path_.empty() ? std::nullopt : read_model(path_, options_.log);
  model_ = CostModel(stored.value_or(Knowledge()), host_->threads());
  // Without a driver, opening is free, and brings the warning that tells how to get one.
  if (const auto drivers = base::opencl_driver_files(); drivers && drivers->empty()) device();
}

SideChooser::~SideChooser() {
  try {
    if (unsaved_seconds_ >= worth_saving_seconds) save();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next process measures again
  }
}

const std::shared_ptr<runtime::Device>& SideChooser::device() {
  if (is_open_) return device_;
  {
    const std::lock_guard lock(opening_mutex_);
    if (is_open_) return device_;
    const auto start = std::chrono::steady_clock::now();
    device_ = runtime::open_device("auto", options_);
    open_seconds_ = base::seconds_since(start);
    is_open_ = true;
  }
  device_->log_warnings();
  return device_;
}

void SideChooser::measure_device() {
  const Context opened(device());
  {
    const std::lock_guard opening(opening_mutex_);
    if (is_measured_) return;
    const std::lock_guard lock(model_mutex_);
    if (!opened.is_host()) {
      if (model_.knowledge().device.name != identity_of(opened.device())) model_.set_device(probe(opened));
      model_.learn_opening(open_seconds_, runtime::can_share(opened.device()));
      unsaved_seconds_ += worth_saving_seconds;
    }
    is_measured_ = true;
  }
}

Decision SideChooser::consult(const Work& work) {
  const std::lock_guard lock(model_mutex_);
  Decision decision = model_.decide(work, is_open_);
  const bool no_device = is_open_ && device_->is_host();
  if (no_device || (!decision.on_host && !work.only && runtime::opencl_is_inherited() &&
                    decision.host_seconds - decision.device_seconds < forked_patience_seconds)) {
    decision.on_host = true;
    decision.reason = no_device ? Reason::no_device : Reason::forked;
  }
  last_ = decision;
  return decision;
}

Decision SideChooser::decide(const Work& work) {
  const Decision decision = consult(work);
  if (decision.on_host || is_measured_) return decision;
  const std::string expected = [&] {
    const std::lock_guard lock(model_mutex_);
    return model_.knowledge().device.name;
  }();
  measure_device();
  const bool is_as_expected =
      !device_->is_host() && identity_of(device_->info()) == expected &&
      !(work.host_uses_threads && !work.shares_inputs && runtime::can_share(device_->info()));
  return is_as_expected ? decision : consult(work);
}

void SideChooser::learn(const Decision& decision, const Measurement& measurement) {
  {
    const std::lock_guard lock(model_mutex_);
    model_.learn(decision, measurement);
    unsaved_seconds_ += measurement.seconds;
    if (unsaved_seconds_ < save_every_seconds) return;
  }
  save();
}

bool SideChooser::prefers_upload(std::size_t bytes) {
  const std::lock_guard lock(model_mutex_);
  return model_.prefers_upload(static_cast<double>(bytes)) && !runtime::opencl_is_inherited() &&
         bytes <= device_->info().max_allocation_bytes;
}

void SideChooser::overrule(const Decision& decision) {
  const std::lock_guard lock(model_mutex_);
  last_ = decision;
}

void SideChooser::save() {
  std::unique_lock lock(model_mutex_);
  unsaved_seconds_ = 0;
  if (path_.empty()) return;
  const Knowledge knowledge = model_.knowledge();
  lock.unlock();
  write_model(path_, knowledge);
}

Placement SideChooser::describe(const Decision& decision) {
  return explain(decision, (decision.on_host ? host_ : device())->info());
}

Placement SideChooser::describe_last() {
  std::unique_lock lock(model_mutex_);
  const std::optional<Decision> last = last_;
  lock.unlock();
  return last ? describe(*last) : Placement{.device = host_->info(), .reason = "no job has been placed yet"};
}

}  // namespace clrecur::placement
