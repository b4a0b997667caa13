#include "base/system.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <fstream>
#include <new>
#include <thread>

#if defined(_WIN32)
#include <io.h>
#include <process.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif
#if defined(__linux__)
#include <sched.h>
#endif
#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace clrecur::base {

std::uint64_t process_id() {
#if defined(_WIN32)
  return static_cast<std::uint64_t>(_getpid());
#else
  return static_cast<std::uint64_t>(getpid());
#endif
}

std::size_t usable_cores() {
#if defined(__linux__)
  static const std::size_t paid = [] {
    std::size_t quota = 0;
    std::size_t period = 0;
    std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;
    return quota > 0 && period > 0 ? (quota + period - 1) / period : SIZE_MAX;
  }();
  std::array<cpu_set_t, 8> allowed{};
  if (sched_getaffinity(0, sizeof allowed, allowed.data()) == 0) {
    return std::min(static_cast<std::size_t>(CPU_COUNT_S(sizeof allowed, allowed.data())), paid);
  }
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t large_page = std::size_t{2} << 20;
  if (bytes >= 2 * large_page && std::align(large_page, large_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / large_page * large_page, MADV_HUGEPAGE);
  }
#endif
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void set_environment(const char* name, const std::string& value) {
#if defined(_WIN32)
  _putenv_s(name, value.c_str());
#else
  setenv(name, value.c_str(), 1);
#endif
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

bool sync_file(std::FILE* file) {
#if defined(_WIN32)
  return _commit(_fileno(file)) == 0;
#else
  // Some file systems cannot do it.
  return fsync(fileno(file)) == 0 || errno == EINVAL;
#endif
}

std::string machine_name() {
#if defined(_WIN32)
  return environment("COMPUTERNAME").value_or("");
#else
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
#endif
}

std::optional<std::vector<std::string>> opencl_driver_files() {
#if defined(_WIN32) || defined(__APPLE__)
  return std::nullopt;
#else
  const std::filesystem::path folder =
      environment("OCL_ICD_VENDORS")
          .value_or(environment("OPENCL_VENDOR_PATH").value_or("/etc/OpenCL/vendors"));
  std::vector<std::string> files;
  if (const auto libraries = environment("OCL_ICD_FILENAMES")) files.push_back(*libraries);
  std::error_code error;
  // Some loaders take a driver's own file in place of the folder.
  if (std::filesystem::is_regular_file(folder, error)) files.push_back(folder.string());
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    if (file->path().extension() == ".icd") files.push_back(file->path().string());
  }
  std::sort(files.begin(), files.end());
  return files;
#endif
}

#if defined(_WIN32)
struct PlainNumbers::Saved {
  int scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string name = std::setlocale(LC_NUMERIC, nullptr);
};

PlainNumbers::PlainNumbers() : saved_(std::make_unique<Saved>()) { std::setlocale(LC_NUMERIC, "C"); }

PlainNumbers::~PlainNumbers() {
  std::setlocale(LC_NUMERIC, saved_->name.c_str());
  _configthreadlocale(saved_->scope);
}
#else
struct PlainNumbers::Saved {
  locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t before = nullptr;
};

PlainNumbers::PlainNumbers() : saved_(std::make_unique<Saved>()) {
  if (saved_->plain == nullptr) throw std::bad_alloc();
  saved_->before = uselocale(saved_->plain);
}

PlainNumbers::~PlainNumbers() {
  uselocale(saved_->before);
  freelocale(saved_->plain);
}
#endif

}  // namespace clrecur::base
