#include "call.hpp"

#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "clrecur/memory.hpp"
#include "clrecur/printable.hpp"
#include "values.hpp"

namespace clrecur::python {
namespace {

// A thread that asks for the GIL once the interpreter is finalising is killed inside C++ frames, and one that
// is still in the driver when the process ends can crash it. So the exit waits for the calls of daemon
// threads, which stop at their next progress report.
std::atomic<int> running_calls = 0;
std::atomic<unsigned long> exiting_thread = 0;

bool must_stop() {
  const unsigned long thread = exiting_thread;
  return thread != 0 && thread != PyThread_get_thread_ident();
}

[[noreturn]] void end_thread() {
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error();
}

void wait_for_calls() {
  exiting_thread = PyThread_get_thread_ident();
  const nb::gil_scoped_release release;
  while (running_calls > 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

struct RunningCall {
  explicit RunningCall(nb::handle callback) : progress(callback), outer(std::exchange(current, this)) {
    ++running_calls;
  }
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;
  ~RunningCall() {
    current = outer;
    --running_calls;
  }

  static inline thread_local RunningCall* current = nullptr;

  nb::handle progress;
  RunningCall* outer;
  std::optional<nb::python_error> raised;
  std::vector<std::pair<LogLevel, std::string>> log;
};

void pass_log_on(const RunningCall& call) {
  if (call.log.empty()) return;
  const nb::object receive = nb::module_::import_("clrecur._log").attr("receive");
  for (const auto& [level, message] : call.log) receive(static_cast<int>(level), to_python(message));
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const OptionError& error) {
    set_error(PyExc_ValueError, error);
  } catch (const MemoryError& error) {
    set_error(PyExc_MemoryError, error);
  } catch (const InputError& error) {
    set_error(PyExc_ValueError, error);
  } catch (const FileError& error) {
    set_error(PyExc_OSError, error);
  } catch (const Error& error) {
    set_error(PyExc_RuntimeError, error);
  }
}

}  // namespace

void set_error(nb::handle type, const Error& error, const Message::Spelling& spelling) {
  const nb::object raised = type(to_python(printable(error.message().text(spelling), "\n")));
  raised.attr("option") = error.option().empty() ? nb::none() : to_python(error.option());
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void without_gil(nb::handle progress, const std::function<void()>& work) {
  if (must_stop()) end_thread();
  RunningCall call(progress);
  try {
    const nb::gil_scoped_release release;
    work();
  } catch (const Cancelled&) {
    if (!call.raised) end_thread();
  }
  if (call.raised) throw std::move(*call.raised);
  pass_log_on(call);
}

bool report_progress(const Progress& progress) {
  RunningCall* call = RunningCall::current;
  if (call == nullptr) return true;
  if (call->raised || must_stop()) return false;
  const nb::gil_scoped_acquire acquire;
  try {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!call->progress.is_none()) call->progress(to_python(progress.stage), progress.fraction);
  } catch (nb::python_error& error) {
    call->raised.emplace(std::move(error));
  }
  return !call->raised;
}

void report_log(LogLevel level, std::string_view message) {
  if (RunningCall::current != nullptr) RunningCall::current->log.emplace_back(level, message);
}

void bind_calls(nb::module_& module) {
  nb::register_exception_translator(translate);
  module.def("free_memory", free_memory);
  module.def("check_memory",
             [](double bytes, const char* what, const char* advice) { check_memory(bytes, what, advice); });
  module.def("wait_for_calls", wait_for_calls);
  module.def("forget_calls", [] { running_calls = 0; });
}

}  // namespace clrecur::python
