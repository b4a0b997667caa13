#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

// Recordings that are a header and the files beside it.
namespace clrecur::io {

/// The header beside `input` that has this name, or that with ".gz"; null if there is none.
std::unique_ptr<Input> open_header(const Input& input, const std::filesystem::path& name);

/// The lines of a header, trimmed. Throws InputError if it is too large to be one.
std::vector<std::string_view> header_lines(Input& header);

/// Opens the files that a header names. They lie in its folder or below, also once links are followed.
class Companions {
 public:
  /// `given` is the file that the user named: the header, or a file beside it.
  explicit Companions(Input& given);

  /// The file, unpacked, or that with ".gz" after its name; null if there is neither. Throws InputError for
  /// a name that leads outside the folder.
  [[nodiscard]] std::shared_ptr<Input> find(std::string_view name) const;
  /// The same, but an absent file is an error.
  [[nodiscard]] std::shared_ptr<Input> open(std::string_view name) const;

 private:
  Input* given_;
  std::filesystem::path folder_;
};

/// An input's name with neither folder nor ".gz".
std::filesystem::path plain_name(const Input& input);

}  // namespace clrecur::io
