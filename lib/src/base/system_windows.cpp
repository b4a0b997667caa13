#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <bit>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <random>
#include <system_error>
#include <thread>

#include "base/system.hpp"

namespace clrecur::base {
namespace {

namespace fs = std::filesystem;

HANDLE handle_of(std::FILE* file) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file))); }

File file_on(int descriptor, const char* mode) {
  File file(descriptor < 0 ? nullptr : _fdopen(descriptor, mode), std::fclose);
  if (!file && descriptor >= 0) _close(descriptor);
  return file;
}

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_FILE_EXISTS: return EEXIST;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    default: return EACCES;
  }
}

/// Unlike a file of fopen(), this one can be renamed and removed while it is open.
File open_shared(const fs::path& path, DWORD access, DWORD disposition, const char* mode,
                 DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  HANDLE handle = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, disposition, flags, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    errno = errno_of(GetLastError());
    return {nullptr, std::fclose};
  }
  const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY | _O_NOINHERIT);
  if (descriptor < 0) CloseHandle(handle);
  return file_on(descriptor, mode);
}

/// Empty where the file system has none.
std::string security_of(std::FILE* file, SECURITY_INFORMATION part) {
  DWORD size = 0;
  GetKernelObjectSecurity(handle_of(file), part, nullptr, 0, &size);
  std::string bytes(size, '\0');
  return GetKernelObjectSecurity(handle_of(file), part, bytes.data(), size, &size) != 0 ? bytes : "";
}

}  // namespace

std::uint64_t process_id() { return GetCurrentProcessId(); }

std::size_t usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) != 0 && allowed != present &&
      allowed != 0)
    return static_cast<std::size_t>(std::popcount(allowed));
  const unsigned cores = std::thread::hardware_concurrency();
  return cores > 0 ? cores : 1;
}

std::optional<std::string> environment(const char* name) {
  const wchar_t* value = _wgetenv(path_of(name).c_str());
  if (value == nullptr || *value == L'\0') return std::nullopt;
  return utf8(value);
}

void set_environment(const char* name, const std::string& value) {
  _wputenv_s(path_of(name).c_str(), path_of(value).c_str());
}

fs::path user_cache_folder() { return path_of(environment("LOCALAPPDATA").value_or("")); }

File create_file(const fs::path& path, bool is_private) {
  // make_alike() sets the access list of a private file before anything is written.
  return open_shared(path, GENERIC_READ | GENERIC_WRITE | (is_private ? WRITE_DAC : 0), CREATE_NEW, "w+b");
}

File create_nameless_file() {
  std::error_code ignored;
  const std::string name =
      "clrecur-" + std::to_string(process_id()) + "-" + std::to_string(std::random_device{}());
  return open_shared(fs::temp_directory_path(ignored) / name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, "w+b",
                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

File open_unchanged(const fs::path& path) { return open_shared(path, GENERIC_WRITE, OPEN_ALWAYS, "wb"); }

File open_to_lock(const fs::path& path) {
  return open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, "r+b");
}

bool names_open_stream(const fs::path& path) { return path == "/dev/stdout" || path == "/dev/stderr"; }

File open_directly(const fs::path& path) {
  if (names_open_stream(path)) return duplicate(_fileno(path == "/dev/stdout" ? stdout : stderr), "wb");
  return open_shared(path, GENERIC_WRITE, OPEN_EXISTING, "wb");
}

File duplicate(int descriptor, const char* mode) {
  File file = file_on(_dup(descriptor), mode);
  if (file) _setmode(_fileno(file.get()), _O_BINARY);
  return file;
}

// A lock bars others from its bytes, so it lies far past the end.
bool lock_file(std::FILE* file, bool waits) {
  OVERLAPPED place{};
  place.OffsetHigh = 1U << 30U;
  return LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1,
                    0, &place) != 0;
}

bool make_alike(std::FILE* file, std::FILE* model) {
  std::string access = security_of(model, DACL_SECURITY_INFORMATION);
  const bool has_access =
      access == security_of(file, DACL_SECURITY_INFORMATION) ||
      SetKernelObjectSecurity(handle_of(file), DACL_SECURITY_INFORMATION, access.data()) != 0;
  constexpr DWORD notable = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_ENCRYPTED;
  BY_HANDLE_FILE_INFORMATION wanted{};
  return has_access && GetFileInformationByHandle(handle_of(model), &wanted) != 0 &&
         wanted.nNumberOfLinks <= 1 && (wanted.dwFileAttributes & notable) == 0 &&
         security_of(file, OWNER_SECURITY_INFORMATION) == security_of(model, OWNER_SECURITY_INFORMATION);
}

bool reserve_like(std::FILE* file, std::FILE* model) {
  FILE_ALLOCATION_INFO wanted{};
  LARGE_INTEGER size{};
  if (GetFileSizeEx(handle_of(model), &wanted.AllocationSize) == 0 ||
      GetFileSizeEx(handle_of(file), &size) == 0)
    return false;
  if (wanted.AllocationSize.QuadPart < size.QuadPart) {
    // A file that another program has mapped cannot be cut, which must show before any byte is changed.
    FILE_END_OF_FILE_INFO end{wanted.AllocationSize};
    if (SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end) != 0) return true;
    errno = errno_of(GetLastError());
    return false;
  }
  if (SetFileInformationByHandle(handle_of(file), FileAllocationInfo, &wanted, sizeof wanted) != 0)
    return true;
  errno = errno_of(GetLastError());
  return errno != ENOSPC;
}

bool end_file_here(std::FILE* file) { return _chsize_s(_fileno(file), _ftelli64(file)) == 0; }

bool sync_file(std::FILE* file) { return _commit(_fileno(file)) == 0; }

bool is_terminal(std::FILE* file) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(file), &mode) != 0;
}

double mach_tick_seconds() { return 1e-9; }

std::string machine_name() { return environment("COMPUTERNAME").value_or(""); }

std::optional<std::vector<std::string>> opencl_driver_files() { return std::nullopt; }

struct PlainNumbers::Saved {
  int scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string name = std::setlocale(LC_NUMERIC, nullptr);
};

PlainNumbers::PlainNumbers() : saved_(std::make_unique<Saved>()) { std::setlocale(LC_NUMERIC, "C"); }

PlainNumbers::~PlainNumbers() {
  std::setlocale(LC_NUMERIC, saved_->name.c_str());
  _configthreadlocale(saved_->scope);
}

}  // namespace clrecur::base
#endif
