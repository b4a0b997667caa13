#include "clrecur/threads.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/system.hpp"
#include "clrecur/error.hpp"

namespace clrecur {

std::size_t default_threads() {
  const std::string text = base::environment("CLRECUR_THREADS").value_or("0");
  std::size_t threads = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threads);
  if (error != std::errc() || *end != '\0' || threads > max_threads) {
    throw OptionError(
        fmt::format("CLRECUR_THREADS must be a whole number up to {}, not '{}'", max_threads, text));
  }
  return threads > 0 ? threads : base::usable_cores();
}

}  // namespace clrecur
