#include "runtime/command_chain.hpp"

#include <algorithm>
#include <utility>

namespace clrecur::runtime {

void CommandChain::add(Kind kind, std::string_view call, const Enqueue& enqueue) {
  check_process();
  std::vector<cl_event> waits = std::exchange(awaited_, {});
  if (!pending_.empty()) waits.push_back(pending_.back().event());
  cl::Event event;
  check(enqueue(static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &event()), call);
  pending_.push_back({std::move(event), kind});
}

void CommandChain::wait_for(std::span<const cl_event> events) {
  awaited_.insert(awaited_.end(), events.begin(), events.end());
}

void CommandChain::finish() {
  if (pending_.empty()) return;
  guarded([&] {
    const std::vector<Command> commands = std::exchange(pending_, {});
    commands.back().event.wait();
    if (!profiled_) return;
    cl_ulong previous_end = 0;
    for (const auto& [event, kind] : commands) {
      const auto seconds = [](cl_ulong from, cl_ulong to) {
        return to > from ? 1e-9 * static_cast<double>(to - from) : 0.0;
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

}  // namespace clrecur::runtime
