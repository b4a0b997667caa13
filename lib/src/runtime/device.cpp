#include "runtime/device.hpp"

#include <fmt/core.h>

#include "base/checks.hpp"
#include "base/paths.hpp"
#include "base/system.hpp"
#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "clrecur/threads.hpp"
#include "clrecur/version.hpp"
#include "runtime/diverted_log.hpp"
#include "runtime/program_counts.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::runtime {
namespace {

// A long-running application may sweep parameters that are baked in.
constexpr std::size_t max_programs_in_memory = 512;

std::size_t idle_buffer_bytes(const DeviceInfo& info) {
  if (checks_accesses(info)) return 0;
  const std::size_t share = info.global_memory_bytes / 8;
  return info.shares_host_memory ? std::min(share, std::size_t{1} << 30) : share;
}

ContextOptions with_threads(ContextOptions options) {
  base::check_range("threads", options.threads, 0, max_threads);
  if (options.threads == 0 && base::environment("CLRECUR_THREADS")) options.threads = default_threads();
  return options;
}

}  // namespace

std::filesystem::path cache_folder(const ContextOptions& options) {
  if (options.cache_dir) return *options.cache_dir;
  if (const auto folder = base::environment("CLRECUR_CACHE_DIR")) return base::path_of(*folder);
  const std::filesystem::path caches = base::user_cache_folder();
  return caches.empty() ? caches : caches / "clrecur";
}

Device::Device(ContextOptions options, bool is_fallback)
    : info_{.name = "host", .compute_units = 1, .shares_host_memory = true, .fp64 = true},
      options_(with_threads(std::move(options))),
      is_fallback_(is_fallback) {}

Device::Device(DeviceInfo info, const cl::CommandQueue& queue, ContextOptions options)
    : info_(std::move(info)),
      options_(with_threads(std::move(options))),
      disk_cache_(cache_folder(options_)),
      profiles_((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_PROFILING_ENABLE) != 0),
      objects_(new Objects{queue.getInfo<CL_QUEUE_DEVICE>(), queue.getInfo<CL_QUEUE_CONTEXT>(), queue, {}}),
      idle_buffers_(std::make_shared<BufferPool>(idle_buffer_bytes(info_))),
      can_divide_exactly_(
          (handle().getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
  if (const auto folder = base::environment("CLRECUR_DUMP_KERNELS"); folder && !options_.dump_kernels)
    options_.dump_kernels = base::path_of(*folder);
}

Device::~Device() {
  // Releasing its parent's queue would hang a forked child.
  if (!is_host() && is_forked_child()) std::ignore = objects_.release();
}

double Device::tick_seconds() const {
  if (!profiles_) return 0;
  return counts_mach_ticks(info_) ? base::mach_tick_seconds() : 1e-9;
}

std::size_t Device::threads() const { return options_.threads > 0 ? options_.threads : base::usable_cores(); }

void Device::log(LogLevel level, std::string_view message) const {
  if (options_.log) (diverted_log == nullptr ? options_.log : *diverted_log)(level, message);
}

void Device::log_warnings() const {
  if (is_fallback_) {
    log(LogLevel::warning,
        fmt::format("no OpenCL device was found, so all work runs on the host. {}", driver_advice()));
  }
  if (ends_long_loops(info_)) {
    log(LogLevel::warning,
        "llvmpipe silently ends long loops, so results on more than about 500 samples may be wrong: use "
        "PoCL");
  }
}

Device::Program Device::program(const Source& source, const std::function<void()>& before_loading,
                                const std::function<void()>& before_building) {
  const std::string memory_key = source.key();
  {
    const std::lock_guard lock(programs_mutex_);
    const auto found = objects_->programs.find(memory_key);
    if (found != objects_->programs.end()) return {found->second};
  }
  // No lock is held from here on: a build must not stall other threads, and the log is the application's
  // code.
  before_loading();
  const std::string text = source.text();
  dump(source, text);
  const std::string disk_key = cache_key(source, text);
  std::optional<cl::Program> program = load(source, disk_key);
  if (!program) before_building();
  log(LogLevel::debug,
      fmt::format(fmt::runtime(program ? "loaded {} from the cache" : "building {}"), source.name()));
  ++(program ? program_counts().loaded : program_counts().built);
  if (!program) {
    program = build(source, text);
    store(disk_key, *program);
  }
  const std::lock_guard lock(programs_mutex_);
  if (objects_->programs.size() >= max_programs_in_memory) objects_->programs.clear();
  return {objects_->programs.try_emplace(memory_key, *program).first->second, true};
}

bool Device::has_program(const Source& source) {
  const std::string key = source.key();
  const std::lock_guard lock(programs_mutex_);
  return objects_->programs.contains(key);
}

bool Device::has_cached_program(const Source& source) const {
  return disk_cache_.enabled() && disk_cache_.has(cache_key(source, source.text()));
}

std::shared_ptr<void> Device::lasting(const std::string& key,
                                      const std::function<std::shared_ptr<void>()>& make) {
  const std::lock_guard lock(programs_mutex_);
  std::shared_ptr<void>& value = objects_->lasting[key];
  if (!value) value = make();
  return value;
}

std::string Device::build_options(const Source& source) const {
  // Without -w some drivers print a count of warnings on the application's standard error.
  std::string options = "-cl-std=CL1.2 -w";
  if (breaks_when_optimising(info_)) options += " -cl-opt-disable -DNO_INLINING";
  const bool is_refused = source.options() == exact_division_option && !can_divide_exactly_;
  return source.options().empty() || is_refused ? options : options + " " + source.options();
}

std::string Device::cache_key(const Source& source, const std::string& text) const {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", version(), info_.platform, info_.name,
                     info_.opencl_version, info_.driver_version, build_options(source), text);
}

void Device::dump(const Source& source, const std::string& text) const {
  if (!options_.dump_kernels || options_.dump_kernels->empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(*options_.dump_kernels, ignored);
  OutputFile file(*options_.dump_kernels / fmt::format("{}-{:016x}.cl", source.name(), checksum(text)));
  file.write(text);
  file.commit();
}

std::optional<cl::Program> Device::load(const Source& source, const std::string& key) const {
  const std::optional<std::string> binary = disk_cache_.load(key);
  if (!binary) return std::nullopt;
  try {
    cl::Program program(context(), {handle()}, cl::Program::Binaries{{binary->begin(), binary->end()}});
    program.build({handle()}, build_options(source).c_str());
    return program;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

cl::Program Device::build(const Source& source, const std::string& text) const {
  cl::Program program(context(), text);
  const cl_int status =
      clBuildProgram(program(), 1, &handle()(), build_options(source).c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    throw DeviceError(
        fmt::format("cannot build the program {} for {} (OpenCL error {}). The driver's log:\n{}",
                    source.name(), info_.name, status, program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(handle())));
  }
  return program;
}

void Device::store(const std::string& key, const cl::Program& program) const {
  if (!disk_cache_.enabled()) return;
  std::string binary;
  try {
    // An adopted context may have further devices, whose binaries are empty.
    for (const auto& bytes : program.getInfo<CL_PROGRAM_BINARIES>()) {
      if (!bytes.empty()) binary.assign(bytes.begin(), bytes.end());
    }
  } catch (const cl::Error&) {
    binary.clear();
  }
  if (binary.empty() || !disk_cache_.store(key, binary)) {
    log(LogLevel::info, "a kernel could not be saved in the cache, and will be built again next time");
  }
}

}  // namespace clrecur::runtime
