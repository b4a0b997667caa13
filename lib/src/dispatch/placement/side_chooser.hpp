#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"

namespace clrecur::placement {

/// What the copies of an automatic Context share: the host, the device once it is needed, and the cost model.
/// Thread-safe.
class SideChooser {
 public:
  explicit SideChooser(ContextOptions options);
  SideChooser(const SideChooser&) = delete;
  SideChooser& operator=(const SideChooser&) = delete;
  ~SideChooser();

  [[nodiscard]] const std::shared_ptr<runtime::Device>& host() const { return host_; }
  /// Opens the driver on its first call. It is the host where there is no device.
  const std::shared_ptr<runtime::Device>& device();

  Decision decide(const Work& work);
  void learn(const Decision& decision, const Measurement& measurement);
  bool prefers_upload(std::size_t bytes);
  /// Makes it the latest decision, though the model did not take it.
  void overrule(const Decision& decision);

  Placement describe(const Decision& decision);
  Placement describe_last();

 private:
  Decision consult(const Work& work);
  void measure_device();
  void save();

  ContextOptions options_;
  std::filesystem::path path_;  // empty without a cache
  std::shared_ptr<runtime::Device> host_;

  std::mutex opening_mutex_;
  std::shared_ptr<runtime::Device> device_;
  std::atomic<bool> is_open_ = false;
  std::atomic<bool> is_measured_ = false;
  double open_seconds_ = 0;

  std::mutex model_mutex_;
  CostModel model_;
  std::optional<Decision> last_;
  double unsaved_seconds_ = 0;  // of the jobs that the file knows nothing of
};

}  // namespace clrecur::placement
