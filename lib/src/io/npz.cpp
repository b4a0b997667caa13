#include <fmt/core.h>
#include <zip.h>

#include <map>

#include "clrecur/error.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

[[noreturn]] void npz_damaged(std::string_view cause) {
  throw InputError(fmt::format("truncated or damaged NPZ file: {}", printable(cause)));
}

zip_t* open_zip(Input& input) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> owner(&error, zip_error_fini);
  zip_source_t* source = input.is_loaded()
                             ? zip_source_buffer_create(input.bytes().data(), input.size(), 0, &error)
                             : zip_source_file_create(input.path().c_str(), 0, -1, &error);
  zip_t* archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  if (archive != nullptr) return archive;
  zip_source_free(source);
  npz_damaged(zip_error_strerror(&error));
}

class NpzFile : public ArrayFile {
 public:
  explicit NpzFile(Input& input) : size_(input.size()), archive_(open_zip(input), zip_discard) {
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
    if (count > most_chunks) {
      throw InputError(fmt::format("{} arrays are more than the limit of {}", count, most_chunks));
    }
    for (std::uint64_t index = 0; index < count; ++index) list(index);
  }

  Array load(const std::string& name) override {
    const std::uint64_t index = indices_.at(name);
    zip_stat_t stated;
    if (zip_stat_index(archive_.get(), index, 0, &stated) != 0) npz_damaged(zip_strerror(archive_.get()));
    check_unpacked_size(stated.size, size_);
    // Only a read that meets the end tests the checksum.
    unpack(index, stated.size + 1);
    if (loaded_.size() != stated.size) npz_damaged("an array is not of the stated size");
    return parse_npy(loaded_);
  }

 private:
  void list(std::uint64_t index) {
    constexpr std::size_t longest_header = 4096;
    const char* stored = zip_get_name(archive_.get(), index, 0);
    std::string name = stored == nullptr ? "" : stored;
    if (!name.ends_with(".npy")) return;
    name.resize(name.size() - 4);
    unpack(index, longest_header);
    try {
      std::vector<std::size_t> shape = parse_npy_header(loaded_).shape;
      const std::size_t count = element_count(shape).value_or(0);
      if (count > 0 && indices_.emplace(name, index).second)
        entries.push_back({name, std::move(shape), count});
    } catch (const InputError&) {
      return;  // Words and objects must not keep the arrays beside them from being read.
    }
  }

  /// Grows with what is there, since the stated size may be wrong.
  void unpack(std::uint64_t index, std::uint64_t most) {
    constexpr std::uint64_t piece_size = 1U << 20U;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> member(zip_fopen_index(archive_.get(), index, 0),
                                                                   zip_fclose);
    if (!member) npz_damaged(zip_strerror(archive_.get()));
    loaded_.clear();
    for (zip_int64_t count = 1; count > 0 && loaded_.size() < most;) {
      const std::size_t held = loaded_.size();
      loaded_.resize(std::min(most, held + piece_size));
      count = zip_fread(member.get(), loaded_.data() + held, loaded_.size() - held);
      if (count < 0) npz_damaged(zip_file_strerror(member.get()));
      loaded_.resize(held + static_cast<std::size_t>(count));
    }
  }

  std::uint64_t size_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
  std::map<std::string, std::uint64_t> indices_;
  std::string loaded_;
};

}  // namespace

std::unique_ptr<ArrayFile> open_npz(Input& input) { return std::make_unique<NpzFile>(input); }

}  // namespace clrecur::io
