#pragma once

#include <cstddef>
#include <functional>
#include <string>

// What differs between operating systems. system.cpp is the command's one file with such calls.
namespace clrecur::cli {

/// Makes Ctrl-C, or a request to terminate, run `clean_up` on another thread and end the process at once,
/// with status 130 for Ctrl-C. A closed pipe becomes a failed write. Call this before any thread exists.
/// `clean_up` returns the exit status of the work so far.
void exit_on_interrupt(std::function<int()> clean_up);

/// From now on the process ends in the same way, with that status, if standard output is a pipe whose reader
/// leaves.
void exit_when_unread();

/// The columns of the terminal that standard error goes to; 0 if it goes elsewhere.
std::size_t terminal_width();

bool is_output_a_terminal();

/// From now on, what is written to standard output is dropped.
void discard_output();

/// Sets a variable of the environment. Call this before a driver is opened.
void set_variable(const char* name, const std::string& value);

/// Loads one of the command's modules, from beside the command or from ../lib/clrecur, or throws Error.
const void* load_symbol(const std::string& module, const char* symbol);

/// Stops the system from translating line ends in standard input and output.
void use_binary_streams();

}  // namespace clrecur::cli
