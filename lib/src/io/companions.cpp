#include "io/companions.hpp"

#include <fmt/core.h>

#include <system_error>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// `path` or its packed form, whichever is a regular file; otherwise empty.
std::filesystem::path existing_form(std::filesystem::path path) {
  std::error_code error;
  if (std::filesystem::is_regular_file(path, error)) return path;
  path += ".gz";
  return std::filesystem::is_regular_file(path, error) ? path : "";
}

[[noreturn]] void leads_outside(std::string_view name) {
  throw InputError(fmt::format(
      "the header names {}, which leads outside its folder: put the file itself there", excerpt(name)));
}

}  // namespace

std::unique_ptr<Input> open_header(const Input& input, const std::filesystem::path& name) {
  const std::filesystem::path found = existing_form(input.location().parent_path() / name);
  if (found.empty()) return nullptr;
  input.companions.push_back(found);
  auto header = std::make_unique<Input>(found);
  header->unpack();
  return header;
}

std::vector<std::string_view> header_lines(Input& header) {
  constexpr std::uint64_t most_mebibytes = 16;
  if (header.size() > most_mebibytes << 20U) {
    throw InputError(fmt::format("{} is larger than the {} MiB that a header may have",
                                 excerpt(base::utf8(plain_name(header))), most_mebibytes));
  }
  std::string_view text = header.bytes();
  consume(text, "\uFEFF");
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of("\r\n\x1A");
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty()) lines.push_back(line);
  }
  return lines;
}

std::filesystem::path plain_name(const Input& input) {
  return base::path_of(without_gz(input.name())).filename();
}

Companions::Companions(Input& given) : given_(&given) {
  if (given.location().empty()) {
    throw InputError("this is a header, whose samples are in other files: give its path, not its content");
  }
  std::error_code error;
  folder_ = std::filesystem::canonical(given.location().parent_path() / ".", error);
  if (error) throw FileError(fmt::format("cannot read the folder of {}: {}", given.name(), error.message()));
}

std::shared_ptr<Input> Companions::find(std::string_view name) const {
  const std::filesystem::path relative = base::path_of(name).lexically_normal();
  if (relative == plain_name(*given_)) return {std::shared_ptr<Input>(), given_};
  if (relative.empty() || contains(name, '\0')) return nullptr;
  if (relative.has_root_path() || *relative.begin() == "..") leads_outside(name);
  const std::filesystem::path found = existing_form(folder_ / relative);
  if (found.empty()) return nullptr;
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(found, error);
  if (std::mismatch(folder_.begin(), folder_.end(), real.begin(), real.end()).first != folder_.end()) {
    leads_outside(name);
  }
  given_->companions.push_back(real);
  auto input = std::make_shared<Input>(real);
  // Bare samples can start as gzip does.
  if (same_word(base::utf8(found.extension()), ".gz")) input->unpack();
  return input;
}

std::shared_ptr<Input> Companions::open(std::string_view name) const {
  if (auto input = find(name)) return input;
  throw InputError(fmt::format("the header names {}, which is not in its folder", excerpt(name)));
}

}  // namespace clrecur::io
