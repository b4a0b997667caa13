#include "clrecur/spool.hpp"

#include <cerrno>
#include <cstring>
#include <system_error>

#include "base/system.hpp"
#include "clrecur/error.hpp"

namespace clrecur {
namespace {

void check_spooled(bool succeeded) {
  if (succeeded) return;
  throw FileError("cannot keep results in a temporary file: " + std::generic_category().message(errno) +
                  "; set TMPDIR to a folder that has room");
}

// Each entry follows its size.
void split_entries(std::string_view block, const std::function<void(std::string_view)>& receive) {
  for (std::size_t size = 0; !block.empty(); block.remove_prefix(sizeof size + size)) {
    std::memcpy(&size, block.data(), sizeof size);
    receive(block.substr(sizeof size, size));
  }
}

}  // namespace

void Spool::add(std::string_view entry) {
  const std::size_t size = entry.size();
  newest_.append(reinterpret_cast<const char*>(&size), sizeof size).append(entry);
  if (newest_.size() < memory_) return;
  if (!file_) file_ = base::create_nameless_file();
  check_spooled(file_ && std::fseek(file_.get(), 0, SEEK_END) == 0 &&
                std::fwrite(newest_.data(), newest_.size(), 1, file_.get()) == 1 &&
                std::fflush(file_.get()) == 0);
  block_sizes_.push_back(newest_.size());
  newest_.clear();
}

void Spool::for_each(const std::function<void(std::string_view)>& receive) const {
  check_spooled(!file_ || std::fseek(file_.get(), 0, SEEK_SET) == 0);
  std::string block;
  for (const std::size_t size : block_sizes_) {
    block.resize(size);
    check_spooled(std::fread(block.data(), size, 1, file_.get()) == 1);
    split_entries(block, receive);
  }
  split_entries(newest_, receive);
}

}  // namespace clrecur
