#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "clrecur/context.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/kept_objects.hpp"
#include "runtime/opencl.hpp"
#include "runtime/source.hpp"

namespace clrecur::runtime {

/// The folder of cached kernels and of the cost model; empty if there is none.
std::filesystem::path cache_folder(const ContextOptions& options);

/// What the copies of a Context share: a queue and the programs built for it. Thread-safe.
class Device {
 public:
  /// The host, which is a fallback if an OpenCL device was wanted.
  explicit Device(ContextOptions options, bool is_fallback = false);
  Device(DeviceInfo info, const cl::CommandQueue& queue, ContextOptions options);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const ContextOptions& options() const { return options_; }
  /// Of the host, for one call.
  [[nodiscard]] std::size_t threads() const;
  [[nodiscard]] bool is_host() const { return objects_ == nullptr; }
  [[nodiscard]] const cl::Device& handle() const { return objects_->device; }
  [[nodiscard]] const cl::Context& context() const { return objects_->context; }
  [[nodiscard]] const cl::CommandQueue& queue() const { return objects_->queue; }
  KeptObjects& kept() { return kept_; }
  /// The unit of its events' times; 0 if they carry none.
  [[nodiscard]] double tick_seconds() const;
  [[nodiscard]] const std::shared_ptr<BufferPool>& idle_buffers() const { return idle_buffers_; }

  void log(LogLevel level, std::string_view message) const;
  /// Says what a user should know of this device. It is apart from opening, which may hold a lock.
  void log_warnings() const;

  struct Program {
    cl::Program handle;
    bool is_new = false;  ///< whether this call had to load or build it
  };
  /// From memory, from the disk cache or from the compiler. A failed build throws DeviceError with its log.
  /// `before_loading` runs first unless the program is in memory, and `before_building` if it is not on disk
  /// either.
  Program program(const Source& source, const std::function<void()>& before_loading,
                  const std::function<void()>& before_building);
  bool has_program(const Source& source);
  [[nodiscard]] bool has_cached_program(const Source& source) const;

  /// What Stream::lasting gives.
  std::shared_ptr<void> lasting(const std::string& key, const std::function<std::shared_ptr<void>()>& make);

 private:
  struct Objects {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    std::map<std::string, cl::Program> programs;
    std::map<std::string, std::shared_ptr<void>> lasting;
  };

  [[nodiscard]] std::string build_options(const Source& source) const;
  [[nodiscard]] std::string cache_key(const Source& source, const std::string& text) const;
  void dump(const Source& source, const std::string& text) const;
  [[nodiscard]] std::optional<cl::Program> load(const Source& source, const std::string& key) const;
  [[nodiscard]] cl::Program build(const Source& source, const std::string& text) const;
  void store(const std::string& key, const cl::Program& program) const;

  DeviceInfo info_;
  ContextOptions options_;
  DiskCache disk_cache_{{}};
  bool is_fallback_ = false;
  bool profiles_ = false;
  std::mutex programs_mutex_;
  std::unique_ptr<Objects> objects_;
  std::shared_ptr<BufferPool> idle_buffers_;
  bool can_divide_exactly_ = false;
  KeptObjects kept_;
};

}  // namespace clrecur::runtime
