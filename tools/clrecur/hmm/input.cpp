#include "hmm/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <optional>

#include "clrecur/error.hpp"
#include "hmm/tables.hpp"

namespace clrecur::cli {
namespace {

// Time starts anew with each sequence of a table.
void forget_jumps_of_time(io::Recording& recording) {
  std::erase_if(recording.cautions, [&](const Caution& caution) {
    const bool is_jump = caution.kind == "irregular-times" || caution.kind == "backward-time";
    if (is_jump) std::erase(recording.notes, caution.message.text());
    return is_jump;
  });
}

Source read_one_input(const std::string& file, io::ReadOptions read, HmmInput& input, Console& console) {
  Source source{file};
  const std::string label = source.file_label();
  const bool may_be_table = is_stream(file) || io::detect_format(file, read) == io::FileFormat::text;
  const std::string bytes = may_be_table ? io::read_bytes(file) : "";
  HmmTable table = may_be_table ? find_hmm_table(bytes, read, label) : HmmTable{};
  if (read.column.empty() && table.has_windows) {
    console.note(fmt::format("{}: using the measures {}; --column chooses others", label, table.column));
  }
  if (read.column.empty()) read.column = table.column;
  if (read.column.empty() && !read.categorical) read.column = "all";
  if (!table.lengths.empty()) read.gaps = io::Gaps::close;
  source.recording = may_be_table ? io::parse_recording(bytes, read, label) : io::read_recording(file, read);
  if (table.lengths.size() > 1) forget_jumps_of_time(source.recording);
  source.tell(console);
  if (read.categorical && source.recording.categories.size() > read.categories.size()) {
    throw InputError(fmt::format("{} holds '{}', which is not among --labels", label,
                                 source.recording.categories[read.categories.size()]));
  }
  if (table.lengths.empty() || read.flatten) table = {.lengths = {source.recording.length()}};
  input.lengths.insert(input.lengths.end(), table.lengths.begin(), table.lengths.end());
  input.window_starts.insert(input.window_starts.end(), table.window_starts.begin(),
                             table.window_starts.end());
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

HmmModelFile read_hmm_model(const std::string& file) {
  try {
    const std::string text = io::read_bytes(file);
    return {hmm::from_json(text), hmm::columns_in_json(text)};
  } catch (const InputError& error) {
    throw InputError(Source{file}.file_label() + ": " + error.message());
  }
}

HmmInput read_hmm_input(const std::vector<std::string>& files, const io::ReadOptions& read,
                        Console& console) {
  console.spellings["categorical"] = "--labels";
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

void check_column_order(const std::vector<std::string>& trained, const Source& source) {
  const std::vector<std::string>& names = source.recording.names;
  for (std::size_t i = 0; i < names.size() && names.size() == trained.size() && names_columns(source); ++i) {
    if (names[i] == trained[i] || std::ranges::count(trained, names[i]) == 0) continue;
    throw InputError(
        fmt::format("{} has the columns {}, but the model was trained on {}: give their order with --column",
                    source.file_label(), source.column(), Source{"", {.names = trained}}.column()));
  }
}

bool looks_like_symbols(const io::Recording& recording) {
  constexpr double most_symbols = 64;
  return recording.channels == 1 &&
         std::all_of(recording.values.begin(), recording.values.end(), [](double value) {
           return std::isnan(value) || (value >= 0 && value < most_symbols && value == std::floor(value));
         });
}

}  // namespace clrecur::cli
