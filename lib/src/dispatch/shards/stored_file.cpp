// A file is the signature, the format's version, the label, the jobs, and a fingerprint of all that.

#include "dispatch/shards/stored_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "clrecur/shards.hpp"
#include "dispatch/shards/message.hpp"

namespace clrecur::shards {
namespace {

constexpr std::string_view signature = "clrecur shards\n";
// It must rise with any change to the units, the keys or the bytes of a stage.
constexpr std::uint64_t stored_version = 1;
constexpr std::size_t word_bytes = 8;

Bytes signed_contents(const std::filesystem::path& path) {
  const auto refuse = [&](std::error_code cause) {
    throw FileError(fmt::format("cannot read {}: {}", base::utf8(path), cause.message()));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse(error);
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse({errno, std::generic_category()});
  Bytes bytes(signature.size(), '\0');
  if (size < bytes.size() || !file.read(bytes.data(), std::ssize(bytes)) || bytes != signature) {
    throw CheckpointError(fmt::format("{} is {}", base::utf8(path),
                                      size == 0 ? "empty" : "damaged, or neither a checkpoint nor a shard"));
  }
  bytes.resize(size);
  file.read(bytes.data() + signature.size(), std::ssize(bytes) - std::ssize(signature));
  if (file.bad()) refuse({errno, std::generic_category()});
  return bytes;
}

StoredFile parse_stored(Reader& reader) {
  StoredFile stored{{reader.number(), reader.number(), std::string(reader.text()), reader.number()}};
  check_stored(stored.label.number <= stored.label.count &&
               (stored.label.number > 0 || stored.label.count == 0));
  for (std::size_t runs = reader.count(); runs > 0; --runs) {
    StoredRun& job = stored.runs[reader.word()];
    for (std::size_t stages = reader.count(); stages > 0; --stages) {
      const std::uint64_t key = reader.word();
      job[key] = read_pieces(reader);
    }
  }
  check_stored(reader.at_end());
  return stored;
}

}  // namespace

void write_stored(const std::filesystem::path& path, const ShardLabel& label, const StoredRuns& runs) {
  Writer writer{Bytes(signature)};
  writer.word(stored_version).number(label.number).number(label.count).text(label.note).number(label.terms);
  writer.number(runs.size());
  for (const auto& [fingerprint, job] : runs) {
    writer.word(fingerprint).number(job.size());
    for (const auto& [key, pieces] : job) write_pieces(writer.word(key), pieces);
  }
  writer.word(Fingerprint().text(writer.bytes).value());
  OutputFile file(path);
  file.write(writer.bytes);
  file.sync();
  file.commit();
}

StoredFile read_stored(const std::filesystem::path& path) {
  const Bytes bytes = signed_contents(path);
  const std::string_view rest = std::string_view(bytes).substr(signature.size());
  const std::uint64_t version = rest.size() < 2 * word_bytes ? 0 : Reader(rest).word();
  if (version > stored_version) {
    throw CheckpointError(
        fmt::format("{} has format version {}, but this clrecur reads only up to version {}",
                    base::utf8(path), version, stored_version));
  }
  try {
    check_stored(version > 0);
    const std::string_view contents = std::string_view(bytes).substr(0, bytes.size() - word_bytes);
    check_stored(Reader(rest.substr(rest.size() - word_bytes)).word() ==
                 Fingerprint().text(contents).value());
    Reader reader(contents.substr(signature.size() + word_bytes));
    return parse_stored(reader);
  } catch (const CheckpointError&) {
    throw CheckpointError(fmt::format("{} is damaged: it was cut short or changed", base::utf8(path)));
  }
}

}  // namespace clrecur::shards

bool clrecur::is_shard_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(shards::signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == shards::signature;
}
