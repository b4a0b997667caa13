#pragma once

#include <functional>
#include <span>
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

  /// Without `profiled`, the events carry no times.
  explicit CommandChain(bool profiled) : profiled_(profiled) {}

  void add(Kind kind, std::string_view call, const Enqueue& enqueue);

  /// The next command also waits for these.
  void wait_for(std::span<const cl_event> events);

  void finish();
  [[nodiscard]] bool idle() const { return pending_.empty(); }

  /// Of the finished commands; `compute` is not filled in.
  [[nodiscard]] const Timings& timings() const { return timings_; }

 private:
  struct Command {
    cl::Event event;
    Kind kind;
  };

  bool profiled_;
  std::vector<Command> pending_;
  std::vector<cl_event> awaited_;
  Timings timings_;
};

}  // namespace clrecur::runtime
