#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/output_file.hpp"

namespace clrecur::cli {

inline constexpr std::string_view standard_stream = "-";

/// Where results go: a file that appears whole at finish(), or standard output. A failed write throws
/// FileError. A closed pipe throws ClosedPipe, unless has_files_to_write(): what it no longer takes is then
/// dropped. A terminal gets no control characters but line breaks and tabs.
class Output {
 public:
  explicit Output(std::string_view path = standard_stream);

  void write(std::string_view text);
  /// Lets a reader see the lines that are whole.
  void flush();
  void finish();

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  /// Whether what is written is dropped.
  [[nodiscard]] bool is_unread() const { return pipe_closed_; }

 private:
  void send(std::size_t size);

  std::optional<OutputFile> file_;
  std::string buffer_;
  bool is_terminal_ = false;
  bool pipe_closed_ = false;
};

/// Writes all of `text` to standard output.
void print(std::string_view text);

/// In lower case, with its dot.
std::string extension(std::string_view path);

bool is_figure_path(std::string_view path);

/// Throws before any long work if an output cannot be written, or is an input or another output. Empty paths
/// and standard output are passed over. If standard output is the only one, the process ends once its reader
/// leaves. A checkpoint is checked too, but is no reason to go on.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs,
                   const std::string& checkpoint = {});

/// Whether check_outputs() has met a file, which is then worth the work even if nobody reads standard output.
bool has_files_to_write();

}  // namespace clrecur::cli
