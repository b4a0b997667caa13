#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "values.hpp"

// Running the library without the GIL, yet open to Ctrl-C, progress reports and the interpreter's exit.
namespace clrecur::python {

/// Runs `work` without the GIL. `progress` is None or a Python callable. What it or a signal handler raises
/// stops the work and is raised from here; the library's log lines are passed on as well.
void without_gil(nanobind::handle progress, const std::function<void()>& work);

/// The same, and returns what `work` does.
template <class Work>
auto computed(nanobind::handle progress, Work work) {
  std::optional<decltype(work())> result;
  without_gil(progress, [&] { result.emplace(work()); });
  return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): without_gil() has returned
}

/// Makes `error` Python's current exception, with the option at fault as its attribute `option`.
void set_error(nanobind::handle type, const Error& error, const Message::Spelling& spelling = spell);

/// The callbacks of every context. They report to the without_gil() that this thread is in.
bool report_progress(const Progress& progress);
void report_log(LogLevel level, std::string_view message);

void bind_calls(nanobind::module_& module);

}  // namespace clrecur::python
