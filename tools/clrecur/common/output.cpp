#include "common/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "clrecur/io/read.hpp"
#include "clrecur/printable.hpp"
#include "common/system.hpp"

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t flush_bytes = std::size_t{1} << 16;

void refuse_if_input(const fs::path& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (!fs::exists(output, ignored)) return;
  const auto is_output = [&](const fs::path& file) { return fs::equivalent(output, file, ignored); };
  for (const std::string& input : inputs) {
    if (input == standard_stream
            ? is_standard_input(output)
            : is_output(input) || std::ranges::any_of(io::companion_files(input), is_output)) {
      throw OptionError(fmt::format("{} is an input, and would be overwritten", output.string()));
    }
  }
}

bool writes_files = false;

/// The file that the output becomes; empty if it is none.
fs::path checked_place(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  // A trial opening would end the reader of a named pipe.
  if (output.empty() || output == standard_stream || fs::is_other(fs::status(output, ignored))) return {};
  refuse_if_input(output, inputs);
  const fs::path target = fs::absolute(OutputFile(output).target(), ignored);
  const fs::path place = fs::weakly_canonical(target, ignored);
  return place.empty() ? target : place;
}

void write_standard_output(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0) return;
  const std::error_code cause(errno, std::generic_category());
  const std::string message = fmt::format("cannot write to standard output: {}", cause.message());
  if (cause == std::errc::broken_pipe) throw ClosedPipe(message);
  throw FileError(message);
}

}  // namespace

Output::Output(std::string_view path) {
  if (path != standard_stream) file_.emplace(path);
  is_terminal_ = file_ ? file_->is_terminal() : is_output_a_terminal();
}

void Output::write(std::string_view text) {
  buffer_.append(text);
  if (buffer_.size() < flush_bytes) return;
  flush();
  if (buffer_.size() >= flush_bytes / 2) send(buffer_.size());
}

// The progress bar would erase half a line.
void Output::flush() { send(buffer_.rfind('\n') + 1); }

void Output::finish() {
  send(buffer_.size());
  if (file_ && !pipe_closed_) file_->commit();
}

void Output::send(std::size_t size) {
  std::string_view bytes(buffer_.data(), size);
  const std::string shown = is_terminal_ ? printable(bytes, "\n\t") : "";
  if (is_terminal_) bytes = shown;
  try {
    if (!pipe_closed_ && !file_) write_standard_output(bytes);
    if (!pipe_closed_ && file_) {
      file_->write(bytes);
      file_->flush();
    }
  } catch (const ClosedPipe&) {
    if (!writes_files) throw;
    pipe_closed_ = true;
  }
  buffer_.erase(0, size);
}

void print(std::string_view text) {
  Output output;
  output.write(text);
  output.finish();
}

std::string extension(std::string_view path) {
  return boost::to_lower_copy(fs::path(path).extension().string());
}

bool is_figure_path(std::string_view path) {
  const std::string type = extension(path);
  return type == ".png" || type == ".svg" || type == ".pdf";
}

void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs,
                   const std::string& checkpoint) {
  std::vector<fs::path> taken;
  const auto take = [&](const std::string& output) {
    const fs::path place = checked_place(output, inputs);
    if (place.empty()) return;
    std::error_code ignored;
    for (const fs::path& other : taken) {
      if (other == place || fs::equivalent(other, place, ignored))
        throw OptionError(fmt::format("{} is named for two outputs", output));
    }
    taken.push_back(place);
  };
  for (const std::string& output : outputs) take(output);
  writes_files = !taken.empty();
  take(checkpoint);
  const auto is_no_file = [](const std::string& output) {
    return output.empty() || output == standard_stream;
  };
  if (std::ranges::all_of(outputs, is_no_file)) exit_when_unread();
}

bool has_files_to_write() { return writes_files; }

}  // namespace clrecur::cli
