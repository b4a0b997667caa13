#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/host/kernels.hpp"
#include "recurrence/host/shortcuts.hpp"
#include "recurrence/terms/job.hpp"
#include "runtime/threads.hpp"

namespace clrecur::recurrence::host {

/// How coarsely work is cut. Tests change it, so that short series take the paths of long ones.
struct Grain {
  /// Work counts as this many times its size when threads and shortcuts are chosen.
  double weight = 1;
  /// What a request may hold besides its memory for each sample.
  std::size_t held_bytes = std::size_t{32} << 20;
  Shortcuts shortcuts = Shortcuts::that_pay;
};

/// The operations, as run_ranges counts them, that cells take with the filter, and with exact distances.
inline double screening_operations(double cells, std::size_t components) {
  return cells * static_cast<double>(components + 10) / 16;
}
inline double exact_operations(double cells, std::size_t components) {
  return cells * static_cast<double>(components + 8) / 4;
}

/// What each thread keeps from one range to the next.
template <class State>
class PerThread {
 public:
  explicit PerThread(std::size_t threads) : states_(threads) {}

  /// Makes it from `arguments` when the thread first asks.
  template <class... Arguments>
  State& of(std::size_t thread, const Arguments&... arguments) {
    if (!states_[thread]) states_[thread] = std::make_unique<State>(arguments...);
    return *states_[thread];
  }

  template <class Visitor>
  void for_each(Visitor&& visit) {
    for (const std::unique_ptr<State>& state : states_) {
      if (state) visit(*state);
    }
  }

 private:
  std::vector<std::unique_ptr<State>> states_;
};

/// The threads that work on one task: all of the stream's, or the one that took the task from among many.
class Threads {
 public:
  /// Progress expects `runs` calls of `run`.
  Threads(runtime::Stream& stream, std::string_view stage, const Grain& grain, std::size_t runs = 1)
      : stream_(&stream), stage_(stage), grain_(grain), runs_(runs) {}
  /// The calling thread alone, which calls `report` now and then.
  Threads(std::function<void(double)> report, const Grain& grain)
      : grain_(grain), report_(std::move(report)) {}

  [[nodiscard]] const Grain& grain() const { return grain_; }

  [[nodiscard]] std::size_t count(std::size_t units, double operations) const {
    return stream_ == nullptr ? 1 : runtime::threads_for(*stream_, units, operations * grain_.weight);
  }

  void run(std::size_t units, double operations, const runtime::RangeWork& work) {
    if (stream_ == nullptr) return work({0, units, 0, report_});
    const runtime::Stream::Part part(*stream_, stage_, std::min(begun_++, runs_), runs_);
    runtime::run_ranges(*stream_, stage_, units, operations * grain_.weight, work);
  }

  /// Calls `work(state, i, count)` for the strips of `rows`, with a state for each thread that is made from
  /// `arguments`.
  template <class State, class Work, class... Arguments>
  PerThread<State> run_strips(const LineRange& rows, double operations, Work work,
                              const Arguments&... arguments) {
    const std::size_t strips = base::divide_up(rows.size(), strip_rows);
    PerThread<State> states(count(strips, operations));
    run(strips, operations, [&](const runtime::UnitRange& range) {
      State& state = states.of(range.thread, arguments...);
      for (std::size_t strip = range.first; strip < range.end; ++strip) {
        if (strip % 16 == 15) range.report(base::ratio(strip - range.first, range.end - range.first));
        const std::size_t before = strip * strip_rows;
        work(state, static_cast<std::size_t>(rows.first) + before,
             std::min(strip_rows, rows.size() - before));
      }
    });
    return states;
  }

 private:
  runtime::Stream* stream_ = nullptr;
  std::string_view stage_;
  Grain grain_;
  std::size_t runs_ = 1;
  std::size_t begun_ = 0;
  std::function<void(double)> report_;
};

/// Calls `work(task, threads)` for each task. Those that are a small part of all `operations` run side by
/// side on one thread each, and the others in turn on all threads.
void for_each_task(runtime::Stream& stream, std::string_view stage, const Grain& grain,
                   std::span<const double> operations, std::size_t runs,
                   const std::function<void(std::size_t task, Threads& threads)>& work);

}  // namespace clrecur::recurrence::host
