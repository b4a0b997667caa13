#include "base/system.hpp"

#include <cstdlib>

#if defined(_WIN32)
#include <process.h>
#else
#include <unistd.h>
#endif

namespace clrecur::base {

std::uint64_t process_id() {
#if defined(_WIN32)
  return static_cast<std::uint64_t>(_getpid());
#else
  return static_cast<std::uint64_t>(getpid());
#endif
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path user_cache_folder() {
#if defined(_WIN32)
  return environment("LOCALAPPDATA").value_or("");
#else
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder;
  const auto home = environment("HOME");
  if (!home) return {};
#if defined(__APPLE__)
  return std::filesystem::path(*home) / "Library" / "Caches";
#else
  return std::filesystem::path(*home) / ".cache";
#endif
#endif
}

}  // namespace clrecur::base
