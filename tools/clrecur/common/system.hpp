#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// What differs between operating systems. system_posix.cpp and system_windows.cpp each define all of it.
namespace clrecur::cli {

inline constexpr int signal_status_base = 128;

/// Does what a Unix shell has done already, and Windows' shells leave to the program.
std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words);

/// Writes to standard error.
void write_error(const std::string& text);

/// Makes Ctrl-C, or a request to terminate, run `clean_up` on another thread and end the process at once,
/// with status 130 for Ctrl-C. A closed pipe becomes a failed write. Call this before any thread exists.
/// `clean_up` returns the exit status of the work so far.
void exit_on_interrupt(std::function<int()> clean_up);

/// From now on the process ends in the same way, with that status, if standard output is a pipe whose reader
/// leaves.
void exit_when_unread();

/// The columns of the terminal that standard error goes to; 0 if it goes elsewhere, or to one that takes no
/// escape codes.
std::size_t terminal_width();

bool is_output_a_terminal();

/// Whether standard input is redirected from this file.
bool is_standard_input(const std::filesystem::path& file);

/// From now on, what is written to standard output is dropped.
void discard_output();

/// Sets a variable of the environment. Call this before a driver is opened.
void set_variable(const char* name, const std::string& value);

/// Asks the desktop to show the address, and does not wait. Returns false if it has no way to.
bool open_in_browser(const std::string& address);

/// The command's program file; empty if that cannot be told.
std::filesystem::path own_file();

/// Loads one of the command's modules, from beside the command or from ../lib/clrecur, or throws Error.
const void* load_symbol(const std::string& module, const char* symbol);

/// Stops the system from translating line ends in standard input and output, and makes a console show UTF-8.
void prepare_streams();

}  // namespace clrecur::cli
