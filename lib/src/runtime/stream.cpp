#include "runtime/stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <numeric>
#include <set>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/clock.hpp"
#include "clrecur/error.hpp"
#include "runtime/command_chain.hpp"
#include "runtime/device.hpp"
#include "runtime/side_builds.hpp"
#include "runtime/staging.hpp"

namespace clrecur::runtime {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = CommandChain::Kind;

constexpr auto progress_interval = std::chrono::milliseconds(50);

// Up to this size, filling a buffer as it is created is faster than a command.
constexpr std::size_t small_buffer_bytes = std::size_t{32} << 10;

Buffer own(cl_mem memory, std::size_t bytes) {
  return {{memory,
           [](cl_mem released) {
             if (!is_forked_child()) clReleaseMemObject(released);
           }},
          bytes};
}

void CL_CALLBACK drop_owner(cl_mem, void* owner) { delete static_cast<std::shared_ptr<void>*>(owner); }

/// Frees the idle buffers if `status` tells of a lack of memory. Returns whether a second try may succeed.
bool makes_room(const Device& device, cl_int status) {
  return (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
          status == CL_OUT_OF_HOST_MEMORY) &&
         device.idle_buffers()->clear();
}

Buffer create_buffer(const Device& device, std::size_t bytes, const void* contents) {
  check_process();
  if (bytes > device.info().max_allocation_bytes) {
    throw DeviceError(fmt::format("{} cannot hold a buffer of {} MB: its limit is {} MB", device.info().name,
                                  bytes / 1000000, device.info().max_allocation_bytes / 1000000));
  }
  const bool filled = contents != nullptr && bytes > 0;
  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateBuffer(device.context()(), CL_MEM_READ_WRITE | (filled ? CL_MEM_COPY_HOST_PTR : 0),
                                 std::max<std::size_t>(bytes, 1),
                                 filled ? const_cast<void*>(contents) : nullptr, &status);
  if (makes_room(device, status)) return create_buffer(device, bytes, contents);
  check(status, "clCreateBuffer");
  return own(memory, bytes);
}

}  // namespace

struct Stream::State {
  std::shared_ptr<Device> device;
  ProgressCallback progress;
  CommandChain commands{device->tick_seconds()};
  std::set<cl_kernel> never_launched;
  BuffersInUse buffers;
  Watcher watcher;
  Part* part = nullptr;
  std::size_t threads = 0;  // until it is asked for
  double build_seconds = 0;
  Clock::time_point began = Clock::now();
  Clock::time_point last_progress{};
  double last_fraction = 0;
  SideBuilds side_builds;

  void count_as_building(const std::function<void()>& wait) {
    if (side_builds.empty()) return;
    const Clock::time_point start = Clock::now();
    wait();
    build_seconds += base::seconds_since(start);
  }

  void report_build() const {
    if (progress && !progress({Progress::building, last_fraction})) throw Cancelled();
  }

  /// Keeps a buffer out of the pool until the commands have finished, whichever stream allocated it.
  void keep(cl_mem memory) {
    if (memory != nullptr && !buffers.has(memory)) buffers.add(device->idle_buffers()->find_lent(memory));
  }

  /// Most drivers allocate a buffer when a command first uses it.
  void add(Kind kind, std::string_view call, const CommandChain::Enqueue& enqueue) {
    commands.add(kind, call, [&](auto... events) {
      const cl_int status = enqueue(events...);
      return makes_room(*device, status) ? enqueue(events...) : status;
    });
  }

  /// Null where a transfer of this size gains nothing from it.
  [[nodiscard]] std::shared_ptr<Staging> staging_for(std::size_t bytes) const {
    if (!Staging::pays(device->info(), bytes)) return nullptr;
    check_process();
    return std::static_pointer_cast<Staging>(
        device->lasting("staging", [] { return std::make_shared<Staging>(); }));
  }

  /// For a transfer whose parts `enqueue` starts.
  template <class Enqueue>
  Staging::Commands staged(const Enqueue& enqueue) {
    return {[this, &enqueue](std::size_t offset, void* pinned, std::size_t bytes) {
              enqueue(offset, pinned, bytes);
              clFlush(device->queue()());  // a failure shows when the command is awaited
            },
            [this] { commands.finish(); }};
  }
};

Stream::Stream(const Context& context) : state_(new State{context.opened(), context.progress_}) {}

Stream::~Stream() {
  try {
    finish();
  } catch (...) {  // NOLINT(bugprone-empty-catch): no result depends on these commands
  }
}

const DeviceInfo& Stream::device() const { return state_->device->info(); }

bool Stream::is_host() const { return state_->device->is_host(); }

InputPath Stream::input_path() const { return state_->device->options().input_path; }

std::size_t Stream::threads() const {
  if (state_->threads == 0) state_->threads = state_->device->threads();
  return state_->threads;
}

void Stream::log(LogLevel level, std::string_view message) const { state_->device->log(level, message); }

void Stream::progress(std::string_view stage, double fraction) {
  if (!state_->progress && !state_->watcher) return;
  const Clock::time_point now = Clock::now();
  if (now - state_->last_progress < progress_interval) return;
  state_->last_progress = now;
  Progress report{stage, std::clamp(fraction, 0.0, 1.0)};
  for (Part* part = state_->part; part != nullptr; part = part->outer_) {
    if (part->share_ == 1) continue;
    part->reached_ = std::max(part->reached_, report.fraction);
    report = {part->stage_, std::min(part->start_ + part->share_ * part->reached_, 1.0)};
  }
  state_->last_fraction = report.fraction;
  if (state_->watcher) {
    state_->watcher(report, base::seconds_since(state_->began) - state_->build_seconds -
                                state_->commands.timings().compile);
  }
  if (state_->progress && !state_->progress(report)) throw Cancelled();
}

void Stream::watch(Watcher watcher) { state_->watcher = std::move(watcher); }

Stream::Part::Part(Stream& stream, std::string_view stage, std::size_t first, std::size_t total,
                   std::size_t count)
    : stream_(stream),
      outer_(std::exchange(stream.state_->part, this)),
      stage_(stage),
      start_(base::ratio(first, total)),
      share_(base::ratio(count, total)) {}

Stream::Part::~Part() { stream_.state_->part = outer_; }

std::span<const double> Stream::host_values(const Series& series, std::vector<double>& storage) {
  if (!series.device_samples()) return series.values();
  const DeviceSamples& samples = *series.device_samples();
  const Buffer borrowed = borrow(samples);
  const std::size_t count = samples.length * samples.channels;
  if (count == 0) return {};
  // The application may have barred the host from its own buffer.
  const std::size_t value_bytes = samples.type == SampleType::float64 ? sizeof(double) : sizeof(float);
  const Buffer buffer = allocate(count * value_bytes);
  copy(borrowed, samples.offset * value_bytes, buffer, 0, buffer.bytes);
  if (samples.type == SampleType::float64) {
    storage = download<double>(buffer, count);
  } else {
    const std::vector<float> narrow = download<float>(buffer, count);
    storage.assign(narrow.begin(), narrow.end());
  }
  return storage;
}

Timings Stream::timings() {
  finish();
  Timings timings = state_->commands.timings();
  timings.compile += state_->build_seconds;
  timings.compute = std::max(0.0, base::seconds_since(state_->began) - timings.compile);
  return timings;
}

std::filesystem::path Stream::cache_folder() const {
  return runtime::cache_folder(state_->device->options());
}

std::shared_ptr<void> Stream::lasting_object(const std::string& key,
                                             const std::function<std::shared_ptr<void>()>& make) {
  return state_->device->lasting(key, make);
}

Kernel Stream::kernel(const Source& source, const char* name) {
  return guarded([&] {
    Clock::time_point start;
    const auto before_loading = [&] {
      finish();  // or the commands that run meanwhile would count as compiling
      start = Clock::now();
    };
    state_->count_as_building([&] { state_->side_builds.wait_for(source); });
    const Device::Program program =
        state_->device->program(source, before_loading, [&] { state_->report_build(); });
    const auto kernel = std::make_shared<cl::Kernel>(program.handle, name);
    const std::size_t limit = kernel->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(state_->device->handle());
    if (program.is_new) {
      state_->build_seconds += base::seconds_since(start);
      state_->never_launched.insert(kernel->get());
    }
    return Kernel{{kernel, kernel->get()}, std::min(limit, device().max_work_group_size)};
  });
}

void Stream::build_beside(const Source& source) {
  if (!state_->side_builds.can_start(source)) return;
  state_->report_build();
  state_->side_builds.start(*state_->device, source);
}

void Stream::finish_builds() {
  state_->count_as_building([&] { state_->side_builds.wait_for_all([&] { state_->report_build(); }); });
}

bool Stream::has_program(const Source& source) const { return state_->device->has_program(source); }

bool Stream::has_cached_program(const Source& source) const {
  return state_->device->has_cached_program(source);
}

std::size_t Stream::group_size(const Kernel& kernel) const {
  return std::bit_floor(
      std::min<std::size_t>(kernel.max_group_size, device().kind == DeviceKind::cpu ? 1 : 128));
}

Buffer Stream::allocate(std::size_t bytes) {
  check_process();
  if (state_->commands.idle()) finish();  // hands back what is no longer used
  if (std::optional<Buffer> dropped = state_->buffers.reuse(bytes)) return *dropped;
  const std::shared_ptr<BufferPool>& pool = state_->device->idle_buffers();
  std::optional<Buffer> idle = pool->take(bytes);
  const Buffer whole = pool->lend(idle ? std::move(*idle) : create_buffer(*state_->device, bytes, nullptr));
  state_->buffers.add_own(whole);
  return {whole.memory, bytes};
}

Buffer Stream::zeros(std::size_t bytes) {
  if (bytes <= small_buffer_bytes) return upload(std::vector<char>(bytes));
  Buffer buffer = allocate(bytes);
  clear(buffer);
  return buffer;
}

void Stream::clear(const Buffer& buffer) {
  if (buffer.bytes == 0) return;
  state_->keep(buffer.memory.get());
  static constexpr std::array<char, 16> zero{};
  const std::size_t pattern = std::gcd(buffer.bytes, zero.size());
  state_->add(Kind::kernel, "clEnqueueFillBuffer", [&](auto... events) {
    return clEnqueueFillBuffer(state_->device->queue()(), buffer.memory.get(), zero.data(), pattern, 0,
                               buffer.bytes, events...);
  });
}

Buffer Stream::share(const std::shared_ptr<void>& memory, std::size_t bytes) {
  check_process();
  if (!can_share(device()) || bytes == 0 || bytes > device().max_allocation_bytes ||
      reinterpret_cast<std::uintptr_t>(memory.get()) % shared_alignment != 0) {
    return {};
  }
  cl_mem handle = clCreateBuffer(state_->device->context()(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                                 memory.get(), nullptr);
  if (handle == nullptr) return {};
  // Commands may outlive our last reference, so only the driver knows when the memory may go.
  auto* owner = new std::shared_ptr<void>(memory);
  Buffer buffer = own(handle, bytes);
  if (clSetMemObjectDestructorCallback(handle, drop_owner, owner) == CL_SUCCESS) return buffer;
  delete owner;
  return {};
}

Buffer Stream::borrow(const DeviceSamples& samples) {
  if (is_host()) throw InputError("a series in a cl_mem needs a context adopted from its OpenCL queue");
  return guarded([&] {
    const auto memory = std::make_shared<cl::Buffer>(samples.buffer, true);
    if (memory->getInfo<CL_MEM_CONTEXT>()() != state_->device->context()()) {
      throw InputError("the series' cl_mem belongs to another OpenCL context: adopt a queue of that context");
    }
    if (memory->getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER ||
        (memory->getInfo<CL_MEM_FLAGS>() & CL_MEM_WRITE_ONLY) != 0) {
      throw InputError("the series' cl_mem must be a buffer that kernels may read");
    }
    const std::size_t bytes = memory->getInfo<CL_MEM_SIZE>();
    const std::size_t values = bytes / (samples.type == SampleType::float64 ? sizeof(double) : sizeof(float));
    if (samples.offset > values || samples.length > (values - samples.offset) / samples.channels) {
      throw InputError(
          fmt::format("the cl_mem holds {} values, too few for {} samples of {} channels at offset {}",
                      values, samples.length, samples.channels, samples.offset));
    }
    state_->commands.wait_for(samples.wait_for);
    // One of our own must stay out of the pool while it is borrowed.
    if (auto lent = state_->device->idle_buffers()->find_lent(samples.buffer))
      return Buffer{std::move(lent), bytes};
    check(clRetainMemObject(samples.buffer), "clRetainMemObject");
    return own(samples.buffer, bytes);
  });
}

Buffer Stream::float_image(const Buffer& buffer) {
  const cl_image_format format{CL_R, CL_FLOAT};
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
  description.image_width = buffer.bytes / sizeof(float);
  description.buffer = buffer.memory.get();
  cl_mem image =
      clCreateImage(state_->device->context()(), CL_MEM_READ_ONLY, &format, &description, nullptr, nullptr);
  if (image == nullptr) return {};
  // The buffer must stay out of the pool while the image lives.
  const auto both = std::make_shared<std::array<Buffer, 2>>(std::array{buffer, own(image, buffer.bytes)});
  return {{both, image}, buffer.bytes};
}

Buffer Stream::float_image(const Buffer& buffer, std::size_t width, std::size_t height) {
  if (!device().images || width > device().max_image_width || height > device().max_image_height) return {};
  const cl_image_format format{CL_R, CL_FLOAT};
  const cl_image_desc description{CL_MEM_OBJECT_IMAGE2D, width, height};
  cl_mem memory =
      clCreateImage(state_->device->context()(), CL_MEM_READ_ONLY, &format, &description, nullptr, nullptr);
  if (memory == nullptr) return {};
  Buffer image = own(memory, width * height * sizeof(float));
  state_->keep(buffer.memory.get());
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> region{width, height, 1};
  state_->add(Kind::kernel, "clEnqueueCopyBufferToImage", [&](auto... events) {
    return clEnqueueCopyBufferToImage(state_->device->queue()(), buffer.memory.get(), memory, 0,
                                      origin.data(), region.data(), events...);
  });
  return image;
}

std::shared_ptr<const void> Stream::kept(const std::string& name, const std::function<Kept()>& make) {
  if (std::shared_ptr<const void> found = state_->device->kept().find(name)) return found;
  const Kept made = make();
  finish();  // other streams do not wait for the commands that fill its buffers
  state_->device->kept().add(name, made, device().global_memory_bytes / 16);
  return made.object;
}

Buffer Stream::upload_bytes(const void* data, std::size_t bytes) {
  if (bytes <= small_buffer_bytes) return create_buffer(*state_->device, bytes, data);
  Buffer buffer = allocate(bytes);
  write(buffer, 0, data, bytes);
  return buffer;
}

void Stream::write(const Buffer& buffer, std::size_t offset, const void* data, std::size_t bytes) {
  if (bytes == 0) return;
  const auto enqueue = [&](std::size_t first, const void* from, std::size_t count) {
    state_->add(Kind::transfer, "clEnqueueWriteBuffer", [&](auto... events) {
      return clEnqueueWriteBuffer(state_->device->queue()(), buffer.memory.get(), CL_FALSE, offset + first,
                                  count, from, events...);
    });
  };
  const std::shared_ptr<Staging> staging = state_->staging_for(bytes);
  if (!staging || !staging->write(*state_->device, data, bytes, state_->staged(enqueue)))
    enqueue(0, data, bytes);
  finish();
}

void Stream::copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
                  std::size_t bytes) {
  if (bytes == 0) return;
  state_->keep(from.memory.get());
  state_->keep(to.memory.get());
  state_->add(Kind::transfer, "clEnqueueCopyBuffer", [&](auto... events) {
    return clEnqueueCopyBuffer(state_->device->queue()(), from.memory.get(), to.memory.get(), from_offset,
                               to_offset, bytes, events...);
  });
}

void Stream::read(const Buffer& buffer, std::size_t offset, void* data, std::size_t bytes) {
  if (bytes == 0) return;
  const auto enqueue = [&](std::size_t first, void* to, std::size_t count) {
    state_->add(Kind::transfer, "clEnqueueReadBuffer", [&](auto... events) {
      return clEnqueueReadBuffer(state_->device->queue()(), buffer.memory.get(), CL_FALSE, offset + first,
                                 count, to, events...);
    });
  };
  const std::shared_ptr<Staging> staging = state_->staging_for(bytes);
  if (!staging || !staging->read(*state_->device, data, bytes, state_->staged(enqueue)))
    enqueue(0, data, bytes);
  finish();
}

void Stream::launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments) {
  if (std::find(grid.items.begin(), grid.items.end(), 0) != grid.items.end()) return;
  cl_kernel handle = kernel.handle.get();
  cl_uint index = 0;
  for (const Argument& argument : arguments) {
    state_->keep(argument.memory);
    check(argument.value != nullptr
              ? clSetKernelArg(handle, index, argument.bytes, argument.value)
              : clSetKernelArg(handle, index, sizeof(cl_mem), static_cast<const void*>(&argument.memory)),
          "clSetKernelArg");
    ++index;
  }
  const std::array<std::size_t, 3> group{grid.group_size, grid.group_across[0], grid.group_across[1]};
  const std::array items{base::round_up(grid.items[0], grid.group_size), grid.items[1], grid.items[2]};
  const Kind kind = state_->never_launched.erase(handle) > 0 ? Kind::first_kernel : Kind::kernel;
  state_->add(kind, "clEnqueueNDRangeKernel", [&](auto... events) {
    return clEnqueueNDRangeKernel(state_->device->queue()(), handle, 3, grid.first.data(), items.data(),
                                  group.data(), events...);
  });
  // Otherwise the host's work would overlap the driver's late build, and count as compiling.
  if (kind == Kind::first_kernel) finish();
}

void Stream::finish() {
  state_->commands.finish();
  state_->buffers.release();
}

}  // namespace clrecur::runtime
