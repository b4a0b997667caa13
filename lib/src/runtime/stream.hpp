#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/series.hpp"
#include "runtime/kept_objects.hpp"
#include "runtime/source.hpp"

struct _cl_kernel;

namespace clrecur::runtime {

/// A shared reference to a cl_mem. The default one is a null kernel argument.
struct Buffer {
  std::shared_ptr<_cl_mem> memory;
  std::size_t bytes = 0;
};

/// Whether the device computes in the host's memory as fast as in any other.
inline bool can_share(const DeviceInfo& device) {
  return device.kind == DeviceKind::cpu && device.shares_host_memory;
}

/// Memory to be shared begins at a multiple of the size of OpenCL's widest type.
inline constexpr std::size_t shared_alignment = 128;

/// A kernel object of one thread's own: setting arguments is not thread-safe.
struct Kernel {
  std::shared_ptr<_cl_kernel> handle;
  std::size_t max_group_size = 1;
};

/// A kernel argument: a buffer, or a number or struct of exactly the kernel's type. It refers to its value,
/// and so lives only within the call of Stream::launch.
struct Argument {
  Argument(const Buffer& buffer) : memory(buffer.memory.get()) {}
  template <class Value>
  requires std::is_trivially_copyable_v<Value> Argument(const Value& argument)
      : value(&argument), bytes(sizeof argument) {}

  _cl_mem* memory = nullptr;
  const void* value = nullptr;
  std::size_t bytes = 0;
};

/// Work items in three dimensions. Groups extend along the first, whose count is rounded up to whole groups.
struct Grid {
  std::array<std::size_t, 3> items{1, 1, 1};
  std::size_t group_size = 1;
  /// For kernels of other libraries: a group's extent in the other two dimensions, and the first item's
  /// index.
  std::array<std::size_t, 2> group_across{1, 1};
  std::array<std::size_t, 3> first{};
};

/// The commands of one call, which run in order even on an out-of-order queue, with their timings, progress
/// and log. A stream serves one thread, and waits for its commands when it ends. Failures throw DeviceError.
/// On the host, only the members down to `timings` may be used.
class Stream {
 public:
  explicit Stream(const Context& context);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] const DeviceInfo& device() const;
  [[nodiscard]] bool is_host() const;
  [[nodiscard]] InputPath input_path() const;
  /// The most that work on the host may use: see threads.hpp. It stays the same while the stream lives.
  [[nodiscard]] std::size_t threads() const;
  void log(LogLevel level, std::string_view message) const;

  /// Cheap enough to call for each row of a plot. Throws Cancelled if the callback says so.
  void progress(std::string_view stage, double fraction);

  /// Gets each report of progress before the callback does, with the stream's seconds so far but for those of
  /// builds. What it throws stops the work.
  using Watcher = std::function<void(const Progress& progress, double seconds)>;
  void watch(Watcher watcher);

  /// While it lives, progress counts as that of `count` of `total` equal parts, from the part `first` on.
  /// Where there is more than one part, `stage` replaces the names of the stages within.
  class Part {
   public:
    Part(Stream& stream, std::string_view stage, std::size_t first, std::size_t total, std::size_t count = 1);
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    ~Part();

   private:
    friend class Stream;
    Stream& stream_;
    Part* outer_;
    std::string_view stage_;
    double start_;
    double share_;
    double reached_ = 0;  // a part may hold several stages, and progress must not go back
  };

  /// The values of a series: its own if it is on the host, or else a copy in `storage`.
  std::span<const double> host_values(const Series& series, std::vector<double>& storage);

  /// Since the stream began. Waits for its commands.
  Timings timings();

  /// The folder of cached kernels; empty if there is none.
  [[nodiscard]] std::filesystem::path cache_folder() const;

  /// An object that lives as long as the context's device, made when `key` is first used. Threads share it.
  template <class Value>
  std::shared_ptr<Value> lasting(const std::string& key) {
    return std::static_pointer_cast<Value>(lasting_object(key, [] { return std::make_shared<Value>(); }));
  }

  /// Builds the program unless it is cached. A build is reported as progress first, and so can be cancelled.
  Kernel kernel(const Source& source, const char* name);
  /// Has another thread build the program, if one is free.
  void build_beside(const Source& source);
  /// Waits for those builds, as the stream's end does too.
  void finish_builds();
  /// Whether it is in memory, and whether it is in the disk cache.
  [[nodiscard]] bool has_program(const Source& source) const;
  [[nodiscard]] bool has_cached_program(const Source& source) const;

  /// The group size for a kernel with no wish of its own.
  [[nodiscard]] std::size_t group_size(const Kernel& kernel) const;

  Buffer allocate(std::size_t bytes);
  Buffer zeros(std::size_t bytes);
  void clear(const Buffer& buffer);

  /// A buffer that is the host's own memory, if the device is one that `can_share` it, and else null. It
  /// keeps `memory` alive. Once either side has written to it, the other may not use it any more.
  Buffer share(const std::shared_ptr<void>& memory, std::size_t bytes);

  /// The application's buffer, checked for context and size. Later commands wait for its events.
  Buffer borrow(const DeviceSamples& samples);

  /// A one-dimensional image of single floats over the buffer; null if the device cannot make it.
  Buffer float_image(const Buffer& buffer);

  /// A two-dimensional image with a copy of the buffer's floats; null if the device cannot make it.
  Buffer float_image(const Buffer& buffer, std::size_t width, std::size_t height);

  /// The object that the context keeps under `name`, from `make` if there is none. Threads share it. The
  /// context lets go of those that were used longest ago.
  std::shared_ptr<const void> kept(const std::string& name, const std::function<Kept()>& make);

  /// Returns when `values` has been read.
  template <class Value>
  Buffer upload(std::span<const Value> values) {
    return upload_bytes(values.data(), values.size_bytes());
  }
  template <class Value>
  Buffer upload(const std::vector<Value>& values) {
    return upload(std::span(values));
  }

  /// `count` values, from the value `first` on.
  template <class Value>
  std::vector<Value> download(const Buffer& buffer, std::size_t count, std::size_t first = 0) {
    std::vector<Value> values(count);
    read(buffer, first * sizeof(Value), values.data(), count * sizeof(Value));
    return values;
  }

  /// Offsets are in bytes. `read` and `write` return when they are done with `data`.
  void read(const Buffer& buffer, std::size_t offset, void* data, std::size_t bytes);
  void write(const Buffer& buffer, std::size_t offset, const void* data, std::size_t bytes);
  void copy(const Buffer& from, std::size_t from_offset, const Buffer& to, std::size_t to_offset,
            std::size_t bytes);

  /// Does nothing if the grid is empty.
  void launch(const Kernel& kernel, const Grid& grid, std::span<const Argument> arguments);
  void launch(const Kernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) {
    launch(kernel, grid, std::span(arguments.begin(), arguments.size()));
  }

  /// Launches a kernel whose items do little and share nothing, in groups that any driver can vectorise.
  void launch_items(const Kernel& kernel, const std::array<std::size_t, 3>& items,
                    std::initializer_list<Argument> arguments) {
    launch(kernel, {items, std::min<std::size_t>(kernel.max_group_size, 64)}, arguments);
  }

  void finish();

 private:
  Buffer upload_bytes(const void* data, std::size_t bytes);
  std::shared_ptr<void> lasting_object(const std::string& key,
                                       const std::function<std::shared_ptr<void>()>& make);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clrecur::runtime
