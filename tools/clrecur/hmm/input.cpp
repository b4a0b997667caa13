#include "hmm/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <system_error>

#include "common/output.hpp"
#include "hmm/tables.hpp"

namespace clrecur::cli {
namespace {

// Whole and once, since the file may be a pipe.
std::string file_bytes(const Source& source) {
  const auto close = [](std::FILE* file) {
    if (file != stdin) std::fclose(file);
  };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      source.file == standard_stream ? stdin : std::fopen(source.file.c_str(), "rb"), close);
  std::string bytes;
  std::vector<char> block(std::size_t{1} << 16);
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw FileError(
        fmt::format("cannot read {}: {}", source.file_label(), std::generic_category().message(errno)));
  }
  return bytes;
}

// The reader's advice for words ends with the option of the other commands.
io::Recording parse_observations(std::string_view bytes, const io::ReadOptions& read,
                                 const std::string& label) {
  try {
    return io::parse_recording(bytes, read, label);
  } catch (const InputError& error) {
    constexpr std::string_view theirs = "--categorical";
    const std::string_view message = error.what();
    if (!message.ends_with(theirs)) throw;
    throw InputError(fmt::format("{}--labels", message.substr(0, message.size() - theirs.size())));
  }
}

Source read_one_input(const std::string& file, io::ReadOptions read, HmmInput& input, Console& console) {
  Source source{file};
  const std::string label = source.file_label();
  const std::string bytes = file_bytes(source);
  const HmmTable table{bytes, read, label};
  const bool has_windows = table.has_windows();
  const std::string sampled = table.sampled_columns();
  if (read.column.empty() && has_windows) {
    read.column = table.usual_measures();
    console.note(fmt::format("{}: using the measures {}; --column chooses others", label, read.column));
  } else if (read.column.empty() && !sampled.empty()) {
    read.column = sampled;
  } else if (read.column.empty() && !read.categorical) {
    read.column = "all";
  }
  source.recording = parse_observations(bytes, read, label);
  for (const std::string& note : source.recording.notes) console.note(fmt::format("{}: {}", label, note));
  if (read.categorical && source.recording.categories.size() > read.categories.size()) {
    throw InputError(fmt::format("{} holds '{}', which is not among --labels", label,
                                 source.recording.categories[read.categories.size()]));
  }
  std::vector<std::size_t> lengths{source.recording.length()};
  if (has_windows && !read.flatten) {
    const std::vector<double> starts = table.window_starts();
    lengths = table.window_lengths(starts);
    input.window_starts.insert(input.window_starts.end(), starts.begin(), starts.end());
  } else if (!sampled.empty() && !read.flatten) {
    lengths = table.sampled_lengths();
  }
  input.lengths.insert(input.lengths.end(), lengths.begin(), lengths.end());
  return source;
}

// The reader calls a column that its file does not name "column N", and flattened ones "columns M to N".
bool names_columns(const Source& source) {
  return std::ranges::any_of(source.recording.names, [](const std::string& name) {
    return !name.starts_with("column ") && !name.starts_with("columns ");
  });
}

// `named` is the first file that names its columns, without its values. Columns that the user has picked are
// meant to be pooled.
void compare_headers(std::optional<Source>& named, const Source& next, bool picked, Console& console) {
  if (!names_columns(next)) return;
  if (!named) named = Source{next.file, {.names = next.recording.names}};
  if (boost::iequals(named->column(), next.column())) return;
  const std::string difference = fmt::format("{} has the columns {}, but {} has {}", next.file_label(),
                                             next.column(), named->file_label(), named->column());
  if (!picked) throw InputError(difference + ": choose those to pool with --column, by name or by number");
  console.note(difference);
}

}  // namespace

hmm::Model read_hmm_model(const std::string& file) {
  const Source source{file};
  try {
    return hmm::from_json(file_bytes(source));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source.file_label(), error.what()));
  }
}

HmmInput read_hmm_input(const std::vector<std::string>& files, const io::ReadOptions& read,
                        Console& console) {
  HmmInput input;
  input.source = read_one_input(files.front(), read, input, console);
  io::Recording& all = input.source.recording;
  const bool picked = !read.column.empty() && read.column != "all";
  std::optional<Source> named;
  compare_headers(named, input.source, picked, console);
  for (std::size_t i = 1; i < files.size(); ++i) {
    const Source next = read_one_input(files[i], read, input, console);
    if (next.recording.channels != all.channels) {
      throw InputError(fmt::format("{} has {} columns, but {} has {}", next.file_label(),
                                   next.recording.channels, input.source.file_label(), all.channels));
    }
    compare_headers(named, next, picked, console);
    all.values.insert(all.values.end(), next.recording.values.begin(), next.recording.values.end());
  }
  if (files.size() > 1) {
    input.source = {fmt::format("{} files from {} on", files.size(), input.source.file_label()),
                    {.values = std::move(all.values), .channels = all.channels, .names = all.names}};
  }
  if (input.window_starts.size() != input.source.recording.length()) input.window_starts.clear();
  return input;
}

bool looks_like_symbols(const io::Recording& recording) {
  constexpr double most_symbols = 64;
  return recording.channels == 1 &&
         std::all_of(recording.values.begin(), recording.values.end(), [](double value) {
           return std::isnan(value) || (value >= 0 && value < most_symbols && value == std::floor(value));
         });
}

}  // namespace clrecur::cli
