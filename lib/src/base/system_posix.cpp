#if !defined(_WIN32)
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <fstream>
#include <map>
#include <new>
#include <thread>

#include "base/system.hpp"

#if defined(__linux__)
#include <sched.h>
#include <sys/xattr.h>
#endif
#if defined(__APPLE__)
#include <mach/mach_time.h>
#include <xlocale.h>
#endif

namespace clrecur::base {

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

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

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void set_environment(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

std::filesystem::path user_cache_folder() {
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder;
  const auto home = environment("HOME");
  if (!home) return {};
#if defined(__APPLE__)
  return std::filesystem::path(*home) / "Library" / "Caches";
#else
  return std::filesystem::path(*home) / ".cache";
#endif
}

namespace {

File file_on(int descriptor, const char* mode) {
  File file(descriptor < 0 ? nullptr : fdopen(descriptor, mode), std::fclose);
  if (!file && descriptor >= 0) close(descriptor);
  return file;
}

std::map<std::string, std::string> attributes_of([[maybe_unused]] int descriptor) {
  std::map<std::string, std::string> attributes;
#if defined(__linux__)
  const auto fetched = [](const auto& fetch) {
    std::string bytes(static_cast<std::size_t>(std::max<ssize_t>(fetch(nullptr, 0), 0)), '\0');
    fetch(bytes.data(), bytes.size());
    return bytes;
  };
  const std::string names =
      fetched([&](char* to, std::size_t size) { return flistxattr(descriptor, to, size); });
  for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
    const char* name = &names[at];
    attributes[name] =
        fetched([&](char* to, std::size_t size) { return fgetxattr(descriptor, name, to, size); });
  }
#endif
  return attributes;
}

}  // namespace

File create_file(const std::filesystem::path& path, bool is_private) {
  return file_on(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666), "w+b");
}

File create_nameless_file() {
  std::string name = environment("TMPDIR").value_or("/tmp") + "/clrecur-XXXXXX";
  File file = file_on(mkstemp(name.data()), "w+b");
  if (file) unlink(name.c_str());
  return file;
}

File open_unchanged(const std::filesystem::path& path) {
  return file_on(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), "wb");
}

File open_to_lock(const std::filesystem::path& path) { return open_file(path, "r+b"); }

bool names_open_stream(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::canonical(folder_of(path), ignored);
  return folder == "/dev/fd" || (folder.filename() == "fd" && folder.native().starts_with("/proc/"));
}

File open_directly(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::equivalent(folder_of(path), "/dev/fd", ignored)) return open_file(path, "ab");
  // Sharing the descriptor keeps our bytes in order with those that others write to it.
  const std::string name = path.filename();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return duplicate(descriptor, "wb");
}

File duplicate(int descriptor, const char* mode) {
  return file_on(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode);
}

bool lock_file(std::FILE* file, bool waits) {
  return flock(fileno(file), LOCK_EX | (waits ? 0 : LOCK_NB)) == 0;
}

bool make_alike(std::FILE* file, std::FILE* model) {
  struct stat wanted {};
  const int own = fileno(file);
  return fstat(fileno(model), &wanted) == 0 && wanted.st_nlink <= 1 &&
         fchown(own, wanted.st_uid, wanted.st_gid) == 0 && fchmod(own, wanted.st_mode & 0777U) == 0 &&
         attributes_of(own) == attributes_of(fileno(model));
}

bool end_file_here(std::FILE* file) { return ftruncate(fileno(file), ftello(file)) == 0; }

// Some file systems cannot do it.
bool sync_file(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

bool reserve_like([[maybe_unused]] std::FILE* file, [[maybe_unused]] std::FILE* model) {
#if defined(__linux__)
  struct stat wanted {};
  if (fstat(fileno(model), &wanted) != 0) return false;
  return fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, 0, wanted.st_size) == 0 ||
         (errno != ENOSPC && errno != EDQUOT);
#else
  return true;
#endif
}

double mach_tick_seconds() {
#if defined(__APPLE__)
  mach_timebase_info_data_t tick{};
  if (mach_timebase_info(&tick) == 0) return 1e-9 * tick.numer / tick.denom;
#endif
  return 1e-9;
}

std::string machine_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

std::optional<std::vector<std::string>> opencl_driver_files() {
#if defined(__APPLE__)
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

}  // namespace clrecur::base
#endif
