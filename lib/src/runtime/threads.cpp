#include "runtime/threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/system.hpp"
#include "clrecur/error.hpp"

namespace clrecur::runtime {
namespace {

// Several times what it costs to start a thread.
constexpr double operations_for_a_thread = 5e5;
// A range is long enough to hide the cost of taking it, and short enough to obey a cancellation.
constexpr double least_range_operations = 1e5;
constexpr double most_range_operations = 1e7;

/// The threads of all calls that are at work in this process. The count is kept with the process's number,
/// so that a forked child starts from 0.
class BusyThreads {
 public:
  /// Counts one more, unless there are `most` already.
  bool enter(std::uint64_t most) {
    std::uint64_t seen = state_.load();
    while (true) {
      const std::uint64_t count = seen >> 32 == process_ ? seen & 0xffffffff : 0;
      if (count >= most) return false;
      if (state_.compare_exchange_weak(seen, process_ << 32 | (count + 1))) return true;
    }
  }
  void leave() { --state_; }

 private:
  static inline std::atomic<std::uint64_t> state_ = 0;
  std::uint64_t process_ = base::process_id() & 0xffffffff;
};

class RangeRun {
 public:
  RangeRun(Stream& stream, std::string_view stage, std::size_t units, double operations,
           const RangeWork& work)
      : stream_(stream), stage_(stage), units_(units), work_(work) {
    threads_ = threads_for(stream, units, operations);
    cores_ = threads_ > 1 ? std::max(stream.threads(), base::usable_cores()) : 1;
    const double in_range = std::clamp(operations / static_cast<double>(64 * threads_),
                                       least_range_operations, most_range_operations);
    const double ranges = std::max(operations / in_range, 1.0);
    step_ = std::max<std::size_t>(static_cast<std::size_t>(static_cast<double>(units) / ranges), 1);
    helpers_.reserve(threads_ - 1);
  }

  void run() {
    busy_.enter(UINT32_MAX);
    catching([&] { take_ranges(0); });
    busy_.leave();
    catching([&] {
      while (!helpers_end_soon()) lead(0);
    });
    for (std::thread& helper : helpers_) helper.join();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void take_ranges(std::size_t thread) {
    std::size_t count = 0;
    const std::function<void(double)> report = [&](double share) {
      if (is_stopped_) throw Cancelled();
      if (thread == 0) lead(share * static_cast<double>(count));
    };
    for (std::size_t first = next_.fetch_add(step_); first < units_; first = next_.fetch_add(step_)) {
      count = std::min(step_, units_ - first);
      report(0);
      work_({first, first + count, thread, report});
      done_ += count;
    }
  }

  // What only the calling thread does.
  void lead(double own_units) {
    reached_ = std::max(reached_, base::ratio(static_cast<double>(done_) + own_units, units_));
    stream_.progress(stage_, reached_);
    while (helpers_.size() + 1 < threads_ && next_ < units_ && busy_.enter(cores_)) {
      try {
        // The helper cannot end meanwhile. With MinGW's win32 threads, that would leave it a wrong handle.
        const std::lock_guard lock(mutex_);
        helpers_.emplace_back([this, thread = helpers_.size() + 1] { help(thread); });
      } catch (const std::system_error&) {
        busy_.leave();
        threads_ = helpers_.size() + 1;
      }
    }
  }

  void help(std::size_t thread) {
    catching([&] { take_ranges(thread); });
    busy_.leave();
    const std::lock_guard lock(mutex_);
    ++helpers_ended_;
    helper_ends_.notify_one();
  }

  bool helpers_end_soon() {
    std::unique_lock lock(mutex_);
    return is_stopped_ || helper_ends_.wait_for(lock, std::chrono::milliseconds(20),
                                                [&] { return helpers_ended_ == helpers_.size(); });
  }

  template <class Action>
  void catching(Action action) {
    try {
      action();
    } catch (...) {
      stop();
      // Without an exception_ptr, the system is ending the calling thread, as Python does with daemons.
      if (std::current_exception()) return;
      for (std::thread& helper : helpers_) helper.join();
      throw;
    }
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    if (!is_stopped_.exchange(true)) error_ = std::current_exception();
  }

  Stream& stream_;
  std::string_view stage_;
  std::size_t units_;
  const RangeWork& work_;
  std::size_t threads_ = 1;
  std::size_t cores_ = 1;
  std::size_t step_ = 1;
  double reached_ = 0;
  BusyThreads busy_;
  std::vector<std::thread> helpers_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> is_stopped_ = false;
  std::mutex mutex_;
  std::condition_variable helper_ends_;
  std::size_t helpers_ended_ = 0;
  std::exception_ptr error_;
};

}  // namespace

std::size_t threads_worth(double operations, std::size_t most) {
  return static_cast<std::size_t>(
      std::max(std::min(operations / operations_for_a_thread, static_cast<double>(most)), 1.0));
}

std::size_t threads_for(const Stream& stream, std::size_t units, double operations) {
  const std::size_t worth = threads_worth(operations, std::min<std::size_t>(units, UINT32_MAX));
  // A tiny job does not even ask the system for its cores.
  return worth == 1 ? 1 : std::min(worth, stream.threads());
}

void run_ranges(Stream& stream, std::string_view stage, std::size_t units, double operations,
                const RangeWork& work) {
  if (units > 0) RangeRun(stream, stage, units, operations, work).run();
}

}  // namespace clrecur::runtime
