#if !defined(_WIN32)
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <tuple>
#include <utility>

#include "clrecur/error.hpp"
#include "common/system.hpp"

#if defined(__APPLE__)
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

// Never destroyed, since it may run while the process exits.
std::function<int()>& last_work() {
  static auto* const work = new std::function<int()>;
  return *work;
}

constexpr std::size_t usual_terminal_width = 80;

}  // namespace

std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words) { return words; }

void write_error(const std::string& text) { std::fputs(text.c_str(), stderr); }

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

bool is_standard_input(const fs::path& file) {
  struct stat input {};
  struct stat named {};
  return fstat(STDIN_FILENO, &input) == 0 && stat(file.c_str(), &named) == 0 && S_ISREG(input.st_mode) &&
         input.st_dev == named.st_dev && input.st_ino == named.st_ino;
}

void discard_output() { std::ignore = std::freopen("/dev/null", "wb", stdout); }

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

bool open_in_browser(const std::string& address) {
#if defined(__APPLE__)
  std::string opener = "open";
  char** const variables = *_NSGetEnviron();
#else
  std::string opener = "xdg-open";
  char** const variables = environ;
#endif
  std::string argument = address;
  char* const words[] = {opener.data(), argument.data(), nullptr};
  // The browser must not hold our streams, have our signals blocked, or end with our Ctrl-C.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const bool has_started = posix_spawnp(&child, words[0], &streams, &attributes, words, variables) == 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (has_started) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return has_started;
}

fs::path own_file() {
  std::error_code ignored;
#if defined(__APPLE__)
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string name(size, '\0');
  _NSGetExecutablePath(name.data(), &size);
  return fs::canonical(name.c_str(), ignored);
#else
  return fs::read_symlink("/proc/self/exe", ignored);
#endif
}

const void* load_symbol(const std::string& module, const char* symbol) {
  std::error_code ignored;
  const fs::path folder = own_file().parent_path();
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

void prepare_streams() {}

}  // namespace clrecur::cli
#endif
