#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/output_file.hpp"

namespace clrecur::cli {

inline constexpr std::string_view standard_stream = "-";

/// Where results go: a file that appears whole at finish(), or standard output. A failed write throws
/// FileError, except that what a closed pipe no longer takes is dropped.
class Output {
 public:
  explicit Output(std::string_view path = standard_stream);

  void write(std::string_view text);
  /// Lets a reader of standard output see what has been written.
  void flush();
  void finish();
  /// Whether the reader of standard output has left.
  [[nodiscard]] bool is_unread() const { return pipe_closed_; }

 private:
  std::optional<OutputFile> file_;
  std::string buffer_;
  bool pipe_closed_ = false;
};

/// Writes all of `text` to standard output.
void print(std::string_view text);

/// In lower case, with its dot.
std::string extension(std::string_view path);

bool is_figure_path(std::string_view path);

/// Throws before any long work if an output cannot be written, or is an input or another output. Empty paths
/// and standard output are passed over.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

}  // namespace clrecur::cli
