#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "clrecur/context.hpp"
#include "runtime/opencl.hpp"

namespace clrecur::runtime {

/// Orders commands by making each wait for the one before, and adds up the times of their events.
class CommandChain {
 public:
  /// `first_kernel` is a kernel's first launch, in which some drivers finish compiling it.
  enum class Kind { transfer, kernel, first_kernel };

  /// Enqueues a command, given the length of its wait list, that list, and where to put its event.
  using Enqueue = std::function<cl_int(cl_uint, const cl_event*, cl_event*)>;

  /// `tick_seconds` is the unit of the events' times, and 0 if they carry none.
  explicit CommandChain(double tick_seconds) : tick_seconds_(tick_seconds) {}

  void add(Kind kind, std::string_view call, const Enqueue& enqueue) {
    check_process();
    std::vector<cl_event> waits = std::exchange(awaited_, {});
    if (!pending_.empty()) waits.push_back(pending_.back().event());
    cl::Event event;
    check(enqueue(static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &event()),
          call);
    pending_.push_back({std::move(event), kind});
  }

  /// The next command also waits for these.
  void wait_for(std::span<const cl_event> events) {
    awaited_.insert(awaited_.end(), events.begin(), events.end());
  }

  void finish() {
    if (pending_.empty()) return;
    guarded([&] {
      const std::vector<Command> commands = std::exchange(pending_, {});
      commands.back().event.wait();
      if (tick_seconds_ == 0) return;
      cl_ulong previous_end = 0;
      for (const auto& [event, kind] : commands) {
        const auto seconds = [this](cl_ulong from, cl_ulong to) {
          return to > from ? tick_seconds_ * static_cast<double>(to - from) : 0.0;
        };
        const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
        (kind == Kind::transfer ? timings_.transfer : timings_.kernel) += seconds(start, end);
        if (kind == Kind::first_kernel) {
          const cl_ulong submitted = event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>();
          timings_.compile += seconds(std::max(submitted, previous_end), start);
        }
        previous_end = end;
      }
    });
  }

  [[nodiscard]] bool idle() const { return pending_.empty(); }

  /// Of the finished commands; `compute` is not filled in.
  [[nodiscard]] const Timings& timings() const { return timings_; }

 private:
  struct Command {
    cl::Event event;
    Kind kind;
  };

  double tick_seconds_;
  std::vector<Command> pending_;
  std::vector<cl_event> awaited_;
  Timings timings_;
};

}  // namespace clrecur::runtime
