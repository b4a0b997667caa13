#include "common/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "clrecur/error.hpp"

namespace clrecur::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t flush_bytes = std::size_t{1} << 16;

void refuse_if_input(const fs::path& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(output, input == standard_stream ? "/dev/stdin" : input, ignored)) {
      throw OptionError(fmt::format("{} is an input, and would be overwritten", output.string()));
    }
  }
}

}  // namespace

Output::Output(std::string_view path) {
  if (path != standard_stream) file_.emplace(path);
}

void Output::write(std::string_view text) {
  buffer_.append(text);
  if (buffer_.size() >= flush_bytes) flush();
}

void Output::finish() {
  flush();
  if (file_) file_->commit();
}

void Output::flush() {
  if (file_) {
    file_->write(buffer_);
  } else if (!pipe_closed_) {
    const bool written = std::fwrite(buffer_.data(), 1, buffer_.size(), stdout) == buffer_.size();
    if (!written || std::fflush(stdout) != 0) {
      const std::error_code cause(errno, std::generic_category());
      pipe_closed_ = cause == std::errc::broken_pipe;
      if (!pipe_closed_) throw FileError(fmt::format("cannot write to standard output: {}", cause.message()));
    }
  }
  buffer_.clear();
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

void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  std::vector<fs::path> taken;
  for (const std::string& output : outputs) {
    if (output.empty() || output == standard_stream) continue;
    std::error_code ignored;
    // A trial opening would end the reader of a named pipe.
    if (fs::is_other(fs::status(output, ignored))) continue;
    refuse_if_input(output, inputs);
    const OutputFile trial(output);
    const fs::path place = fs::weakly_canonical(fs::absolute(output, ignored), ignored);
    if (std::ranges::find(taken, place) != taken.end()) {
      throw OptionError(fmt::format("{} is named for two outputs", output));
    }
    taken.push_back(place);
  }
}

}  // namespace clrecur::cli
