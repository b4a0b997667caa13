#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// These need the one above.
#include <shellapi.h>
#include <shlwapi.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "clrecur/error.hpp"
#include "common/system.hpp"

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

// A console outlives the command, and gets its settings back.
const UINT first_code_page = GetConsoleOutputCP();

void restore_console() {
  std::fflush(stdout);
  SetConsoleOutputCP(first_code_page);
}

bool is_console(DWORD stream) {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream), &mode) != 0;
}

bool takes_escape_codes(HANDLE console) {
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) != 0 &&
         SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::vector<fs::path> matches_of(const fs::path& pattern) {
  std::vector<fs::path> found{{}};
  std::error_code ignored;
  for (const fs::path& part : pattern) {
    std::vector<fs::path> longer;
    for (const fs::path& start : found) {
      if (part.native().find_first_of(L"*?") == std::wstring::npos) {
        longer.push_back(start / part);
        continue;
      }
      for (const fs::directory_entry& entry : fs::directory_iterator(start.empty() ? "." : start, ignored)) {
        const fs::path name = entry.path().filename();
        const bool is_hidden = name.native().starts_with(L'.') && !part.native().starts_with(L'.');
        if (!is_hidden && PathMatchSpecW(name.c_str(), part.c_str()) != 0) longer.push_back(start / name);
      }
    }
    found = std::move(longer);
  }
  std::erase_if(found, [&](const fs::path& path) { return !fs::exists(path, ignored); });
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace

std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words) {
  std::vector<std::string> expanded;
  for (std::string& word : words) {
    const bool is_pattern = !word.starts_with('-') && word.find_first_of("*?") != std::string::npos;
    const std::vector<fs::path> matches = is_pattern ? matches_of(word) : std::vector<fs::path>();
    for (const fs::path& match : matches) expanded.push_back(match.string());
    if (matches.empty()) expanded.push_back(std::move(word));
  }
  return expanded;
}

void write_error(const std::string& text) {
  DWORD written = 0;
  // The C library would hand a console the bytes of a character one by one.
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

void exit_on_interrupt(std::function<int()> clean_up) {
  // Never destroyed, since it may run while the process exits.
  static const auto* const last_work = new std::function<int()>(std::move(clean_up));
  // Windows runs this on a thread of its own, also when the console is closed.
  SetConsoleCtrlHandler(
      [](DWORD) -> BOOL {
        (*last_work)();
        SetConsoleOutputCP(first_code_page);
        std::_Exit(signal_status_base + SIGINT);
      },
      TRUE);
}

void exit_when_unread() {}

std::size_t terminal_width() {
  HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!takes_escape_codes(console) || GetConsoleScreenBufferInfo(console, &screen) == 0) return 0;
  return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left + 1);
}

bool is_output_a_terminal() { return is_console(STD_OUTPUT_HANDLE); }

bool is_standard_input(const fs::path& file) {
  HANDLE stream = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(stream) != FILE_TYPE_DISK) return false;
  HANDLE opened = CreateFileW(file.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, 0, nullptr);
  if (opened == INVALID_HANDLE_VALUE) return false;
  BY_HANDLE_FILE_INFORMATION input{};
  BY_HANDLE_FILE_INFORMATION named{};
  const bool is_known =
      GetFileInformationByHandle(stream, &input) != 0 && GetFileInformationByHandle(opened, &named) != 0;
  CloseHandle(opened);
  return is_known && input.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
         input.nFileIndexHigh == named.nFileIndexHigh && input.nFileIndexLow == named.nFileIndexLow;
}

void discard_output() { std::ignore = std::freopen("NUL", "wb", stdout); }

void set_variable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

bool open_in_browser(const std::string& address) {
  constexpr INT_PTR last_error_code = 32;
  return reinterpret_cast<INT_PTR>(ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr,
                                                 SW_SHOWNORMAL)) > last_error_code;
}

fs::path own_file() {
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

const void* load_symbol(const std::string&, const char*) { throw Error("it is not built on Windows"); }

void prepare_streams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  if (!is_console(STD_OUTPUT_HANDLE) && !is_console(STD_ERROR_HANDLE)) return;
  SetConsoleOutputCP(CP_UTF8);
  std::atexit(restore_console);
}

}  // namespace clrecur::cli
#endif
