#include "common/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/schema/read.hpp"
#include "common/output.hpp"

namespace clrecur::cli {

void add_reading_options(OptionSet& options, io::ReadOptions& read) {
  options.group("Reading");
  options.add_all(schema::read_options, read);
}

std::string Source::column() const { return boost::join(recording.names, ","); }

std::string Source::file_label() const { return file == standard_stream ? "standard input" : file; }

std::string Source::label() const {
  if (recording.names.size() > 4) return fmt::format("{}, {} channels", file_label(), recording.channels);
  return fmt::format("{}, {}", file_label(), column());
}

void Source::add_cautions_to(std::vector<Caution>& cautions) const {
  auto place = cautions.begin();
  for (const auto& [kind, message] : recording.cautions) {
    place = cautions.insert(place, {kind, file_label() + ": " + message}) + 1;
  }
}

void Source::tell(Console& console) const {
  const auto text_of = [](const Caution& caution) { return caution.message.text(); };
  for (const std::string& note : recording.notes) {
    if (std::ranges::count(recording.cautions, note, text_of) == 0) console.note(file_label() + ": " + note);
  }
  std::vector<Caution> cautions;
  add_cautions_to(cautions);
  console.caution(cautions);
  // Each file has its say, though the kind is not new. The console repeats no line.
  for (const Caution& caution : cautions) console.note("caution: " + caution.message);
}

bool is_stream(const std::string& file) {
  std::error_code ignored;
  return file == standard_stream || !std::filesystem::is_regular_file(file, ignored);
}

Source Reader::read(const std::string& file, const io::ReadOptions& options, bool tells_notes) {
  if (is_stream(file) && !pipes_.contains(file)) {
    std::erase_if(pipes_, [](const auto& pipe) { return pipe.first != standard_stream; });
    pipes_.emplace(file, io::read_bytes(file));
  }
  Source source{file};
  source.recording = pipes_.contains(file) ? io::parse_recording(pipes_[file], options, source.file_label())
                                           : io::read_recording(file, options);
  if (tells_notes) source.tell(console_);
  return source;
}

void naming(const Source& source, const std::function<void()>& work) {
  try {
    work();
  } catch (const CheckpointError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(source.label() + ": " + error.message());
  }
}

std::vector<Source> split_channels(const Source& source) {
  const io::Recording& whole = source.recording;
  std::vector<Source> parts;
  for (std::size_t channel = 0; channel < whole.channels; ++channel) {
    io::Recording part{.names = {whole.names[channel]},
                       .units = {whole.units[channel]},
                       .first_sample = whole.first_sample,
                       .sampling_rate = whole.sampling_rate,
                       .start_time = whole.start_time,
                       .times = whole.times,
                       .time_name = whole.time_name,
                       .categories = whole.categories,
                       .cautions = whole.cautions,
                       .seconds_per_unit = whole.seconds_per_unit,
                       .epoch = whole.epoch,
                       .utc_offset = whole.utc_offset,
                       .calendar = whole.calendar};
    part.values.reserve(whole.length());
    for (std::size_t i = channel; i < whole.values.size(); i += whole.channels) {
      part.values.push_back(whole.values[i]);
    }
    while (!part.values.empty() && std::isnan(part.values.back())) part.values.pop_back();
    part.times.resize(std::min(part.times.size(), part.values.size()));
    parts.push_back({source.file, std::move(part)});
  }
  return parts;
}

}  // namespace clrecur::cli
