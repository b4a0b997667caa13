#include "clrecur/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "base/paths.hpp"
#include "base/system.hpp"

namespace clrecur {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
  const std::string message = fmt::format("cannot write {}: {}", base::utf8(path), cause.message());
  if (cause == std::errc::broken_pipe) throw ClosedPipe(message);
  throw FileError(message);
}

struct Temporaries {
  std::mutex mutex;
  std::set<fs::path> paths;
  std::set<fs::path> swept_folders;
};

// Never destroyed, since discard_all() may run while the process exits.
Temporaries& temporaries() {
  static auto* const all = new Temporaries;
  return *all;
}

constexpr std::string_view temporary_start = ".clrecur-";

std::string start_on_this_machine() {
  return fmt::format("{}{:08x}-", temporary_start,
                     static_cast<std::uint32_t>(std::hash<std::string>{}(base::machine_name())));
}

bool is_temporary_name(std::string_view name) {
  if (!name.starts_with(temporary_start)) return false;
  const std::size_t end = name.find_first_not_of("0123456789abcdef-", temporary_start.size());
  return end != std::string_view::npos && name.substr(end) == ".tmp";
}

// A temporary file is locked while its process lives. Another machine's lock may not show here, so its file
// must also have lain untouched for a day.
void remove_abandoned(const fs::path& folder) {
  const std::string own = start_on_this_machine();
  const fs::file_time_type yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    const std::string name = base::utf8(entry->path().filename());
    std::error_code ignored;
    if (!is_temporary_name(name) || !fs::is_regular_file(entry->symlink_status(ignored))) continue;
    if (!name.starts_with(own) && entry->last_write_time(ignored) > yesterday) continue;
    const base::File file = base::open_to_lock(entry->path());
    if (file && base::lock_file(file.get(), false)) fs::remove(entry->path(), ignored);
  }
}

// Renaming onto a link would replace the link, not the file that it names, which need not exist.
fs::path end_of_links(fs::path path) {
  constexpr int most_links = 64;
  for (int links = 0; links < most_links && !base::names_open_stream(path); ++links) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

// Holds the bytes until they are whole.
class OutputFile::Temporary {
 public:
  Temporary() = default;
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    file.reset();
    forget();
  }

  void create_in(const fs::path& folder, bool is_private) {
    const std::lock_guard lock(temporaries().mutex);
    std::error_code ignored;
    if (temporaries().swept_folders.insert(fs::absolute(folder, ignored)).second) remove_abandoned(folder);
    // Another process may take it for abandoned before it is locked.
    while (path_.empty()) {
      const fs::path path =
          folder / fmt::format("{}{:08x}.tmp", start_on_this_machine(), std::random_device{}());
      file = base::create_file(path, is_private);
      if (!file) return;
      base::lock_file(file.get(), true);
      if (fs::exists(path, ignored)) path_ = path;
    }
    temporaries().paths.insert(path_);
  }

  bool rename_to(const fs::path& target) {
    std::error_code error;
    fs::rename(path_, target, error);
    return !error;
  }

  /// Sets errno where it returns false.
  bool copy_into(const fs::path& target) {
    // Ctrl-C waits for this, and a full disk shows before the first byte is changed.
    const std::lock_guard lock(temporaries().mutex);
    const base::File old = base::open_unchanged(target);
    if (!old || !base::reserve_like(old.get(), file.get())) return false;
    if (std::fseek(file.get(), 0, SEEK_SET) != 0) return false;
    std::string block(std::size_t{1} << 20, '\0');
    while (std::feof(file.get()) == 0) {
      const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
      if (std::ferror(file.get()) != 0 || std::fwrite(block.data(), 1, size, old.get()) != size) return false;
    }
    return std::fflush(old.get()) == 0 && base::end_file_here(old.get()) && base::sync_file(old.get());
  }

  base::File file{nullptr, std::fclose};
  /// Whether nobody could tell its renaming from writing into the target.
  bool can_replace = true;

 private:
  void forget() {
    if (path_.empty()) return;
    const std::lock_guard lock(temporaries().mutex);
    std::error_code ignored;
    fs::remove(path_, ignored);
    temporaries().paths.erase(path_);
  }

  fs::path path_;
};

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(end_of_links(path_)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (error && error != std::errc::no_such_file_or_directory) fail(path_, error);
  if (base::names_open_stream(target_) || (fs::exists(status) && !fs::is_regular_file(status))) {
    file_ = base::open_directly(target_);
  } else {
    open_temporary(fs::exists(status));
  }
  if (!file_) fail(path_);
}

OutputFile::~OutputFile() = default;

void OutputFile::open_temporary(bool replaces) {
  const File old = replaces ? base::open_unchanged(target_) : File(nullptr, std::fclose);
  if (replaces && !old) fail(path_);
  temporary_ = std::make_unique<Temporary>();
  File& held = temporary_->file;
  temporary_->create_in(base::folder_of(target_), replaces);
  if (replaces) temporary_->can_replace = held && base::make_alike(held.get(), old.get());
  // A file may be writable in a folder that is not.
  if (replaces && !held) held = base::create_nameless_file();
  if (!held) fail(path_);
  // Some file systems report a failure only on closing, and the lock must outlast that.
  file_ = base::duplicate(fileno(held.get()), "wb");
}

std::FILE* OutputFile::open_file() const {
  if (!file_) fail(path_, std::make_error_code(std::errc::bad_file_descriptor));
  return file_.get();
}

bool OutputFile::is_terminal() const { return base::is_terminal(open_file()); }

void OutputFile::write(std::string_view bytes) {
  std::FILE* file = open_file();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) fail(path_);
}

void OutputFile::flush() {
  if (std::fflush(open_file()) != 0) fail(path_);
}

void OutputFile::sync() {
  flush();
  if (temporary_ && !base::sync_file(file_.get())) fail(path_);
}

void OutputFile::commit() {
  flush();
  if (std::fclose(file_.release()) != 0) fail(path_);
  if (!temporary_) return;
  // A file that is mounted into a container cannot be renamed over.
  const bool is_renamed = temporary_->can_replace && temporary_->rename_to(target_);
  if (!is_renamed && !temporary_->copy_into(target_)) fail(path_);
  temporary_.reset();
}

void OutputFile::discard_all() {
  temporaries().mutex.lock();
  std::error_code ignored;
  for (const fs::path& path : temporaries().paths) fs::remove(path, ignored);
}

}  // namespace clrecur
