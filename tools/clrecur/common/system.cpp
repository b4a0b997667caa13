#include "common/system.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <tuple>
#include <utility>

#include "clrecur/error.hpp"

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#else
#include <dlfcn.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace clrecur::cli {
namespace {

constexpr int signal_status_base = 128;
constexpr std::size_t usual_terminal_width = 80;

// Never destroyed, since it may run while the process exits.
std::function<int()>& last_work() {
  static auto* const work = new std::function<int()>;
  return *work;
}

}  // namespace

#if defined(_WIN32)

void exit_on_interrupt(std::function<int()> clean_up) {
  last_work() = std::move(clean_up);
  // Windows runs this handler on a thread of its own.
  std::signal(SIGINT, [](int number) {
    last_work()();
    std::_Exit(signal_status_base + number);
  });
}

void exit_when_unread() {}

std::size_t terminal_width() { return _isatty(_fileno(stderr)) != 0 ? usual_terminal_width : 0; }

bool is_output_a_terminal() { return _isatty(_fileno(stdout)) != 0; }

void discard_output() { std::ignore = std::freopen("NUL", "wb", stdout); }

void set_variable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

const void* load_symbol(const std::string&, const char*) { throw Error("it is not built on Windows"); }

void use_binary_streams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

#else

// Drivers built on LLVM replace signal handlers, and neither a kernel build nor a read can be cancelled. So
// the signals stay blocked in every thread, where no handler sees them, and one thread waits for them.
void exit_on_interrupt(std::function<int()> clean_up) {
  sigset_t blocked;
  sigset_t awaited;
  sigemptyset(&blocked);
  sigemptyset(&awaited);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) sigaddset(&blocked, number);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup and a shell's background jobs ask that a signal be ignored.
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&awaited, number);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);

  last_work() = std::move(clean_up);
  std::thread([awaited] {
    int number = 0;
    if (sigwait(&awaited, &number) != 0) return;
    last_work()();
    std::_Exit(signal_status_base + number);
  }).detach();
}

void exit_when_unread() {
  struct stat output {};
  if (fstat(STDOUT_FILENO, &output) != 0 || !S_ISFIFO(output.st_mode)) return;
  std::thread([] {
    pollfd closing{STDOUT_FILENO, 0, 0};
    if (poll(&closing, 1, -1) != 1) return;
    // A run that is nearly over ends by itself, with its own errors and status.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    std::_Exit(last_work()());
  }).detach();
}

std::size_t terminal_width() {
  if (isatty(STDERR_FILENO) == 0) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_terminal_width;
}

bool is_output_a_terminal() { return isatty(STDOUT_FILENO) != 0; }

void discard_output() { std::ignore = std::freopen("/dev/null", "wb", stdout); }

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

const void* load_symbol(const std::string& module, const char* symbol) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  fs::path path = module;  // where the command cannot find itself, the loader searches
  if (!folder.empty()) {
    path = fs::exists(folder / module, ignored) ? folder / module
                                                : folder.parent_path() / "lib/clrecur" / module;
    if (!fs::exists(path, ignored)) throw Error("it was built or installed without " + module);
  }
  // MPI's own modules need its symbols.
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  if (address == nullptr) throw Error(dlerror());
  return address;
}

void use_binary_streams() {}

#endif

}  // namespace clrecur::cli
