#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "values.hpp"

// Running the library without the GIL, yet open to Ctrl-C, progress reports and the interpreter's exit.
namespace clrecur::python {

/// Runs `work` without the GIL. `progress` is None or a Python callable. What it or a signal handler raises
/// stops the work and is raised from here; the library's log lines are passed on as well.
void without_gil(nanobind::handle progress, const std::function<void()>& work);

/// Makes `error` Python's current exception, with the option at fault as its attribute `option`.
void set_error(nanobind::handle type, const Error& error, const Message::Spelling& spelling = spell);

/// The callbacks of every context. They report to the without_gil() that this thread is in.
bool report_progress(const Progress& progress);
void report_log(LogLevel level, std::string_view message);

void bind_calls(nanobind::module_& module);

}  // namespace clrecur::python
