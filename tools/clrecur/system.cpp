#include "system.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#else
#include <sys/ioctl.h>
#include <unistd.h>
#endif

namespace clrecur::cli {
namespace {

constexpr int signal_status_base = 128;
constexpr std::size_t usual_terminal_width = 80;

}  // namespace

#if defined(_WIN32)

void exit_on_interrupt(std::function<void()> clean_up) {
  static const std::function<void()> stored = std::move(clean_up);
  // Windows runs this handler on a thread of its own.
  std::signal(SIGINT, [](int number) {
    stored();
    std::_Exit(signal_status_base + number);
  });
}

std::size_t terminal_width() { return _isatty(_fileno(stderr)) != 0 ? usual_terminal_width : 0; }

void use_binary_streams() {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

#else

// Drivers built on LLVM replace signal handlers, and neither a kernel build nor a read can be cancelled. So
// the signals stay blocked in every thread, where no handler sees them, and one thread waits for them.
void exit_on_interrupt(std::function<void()> clean_up) {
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

  std::thread([awaited, clean_up = std::move(clean_up)] {
    int number = 0;
    if (sigwait(&awaited, &number) != 0) return;
    clean_up();
    std::_Exit(signal_status_base + number);
  }).detach();
}

std::size_t terminal_width() {
  if (isatty(STDERR_FILENO) == 0) return 0;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_terminal_width;
}

void use_binary_streams() {}

#endif

}  // namespace clrecur::cli
