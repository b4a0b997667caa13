#include "io/array_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "clrecur/error.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

const ArrayEntry& choose_variable(const std::vector<ArrayEntry>& entries, const std::string& wanted) {
  std::vector<const ArrayEntry*> matches;
  std::string list;
  for (const ArrayEntry& entry : entries) {
    if (wanted.empty() ? entry.count > 1 : entry.name == wanted) matches.push_back(&entry);
    if (entry.count == 1 || list.size() > 1000) continue;
    list += fmt::format("{}{} (", list.empty() ? "" : ", ", printable(entry.name));
    for (const std::size_t side : entry.shape)
      list += fmt::format("{}{}", list.ends_with('(') ? "" : " x ", side);
    list += ')';
  }
  if (matches.size() == 1) return *matches.front();
  if (list.empty()) {
    throw InputError(
        "the file holds no array of real numbers; cells, tables, objects and sparse arrays are not read");
  }
  if (wanted.empty()) throw InputError("choose an array with " + mention("variable") + ": " + list);
  throw InputError(fmt::format("no real array is named {}. The arrays are: {}", excerpt(wanted), list));
}

/// A single number beside the array, under one of the names that people give a sampling rate.
const ArrayEntry* find_rate_variable(const std::vector<ArrayEntry>& entries, const ArrayEntry& array) {
  const std::string_view parent = std::string_view(array.name).substr(0, array.name.rfind('.') + 1);
  for (const ArrayEntry& entry : entries) {
    std::string_view name = entry.name;
    if (entry.count == 1 && consume(name, parent) &&
        is_one_of(name, {"fs", "srate", "fsample", "sampling_rate", "samplingrate", "samplerate"})) {
      return &entry;
    }
  }
  return nullptr;
}

}  // namespace

Recording read_variable(ArrayFile& file, const ReadOptions& options) {
  const ArrayEntry& entry = choose_variable(file.entries, options.variable);

  ReadOptions with_rate = options;
  const ArrayEntry* rate_entry = options.sampling_rate ? nullptr : find_rate_variable(file.entries, entry);
  if (rate_entry != nullptr && !options.flatten) {
    const double rate = value_of(file.load(rate_entry->name), 0);
    if (std::isnormal(rate) && rate > 0) with_rate.sampling_rate = rate;
  }
  Recording recording = read_array(file.load(entry.name), options.layout, with_rate);
  if (rate_entry != nullptr && with_rate.sampling_rate) {
    recording.seconds_per_unit = 1;
    recording.notes.push_back(
        fmt::format("the sampling rate is {}, from {}", *with_rate.sampling_rate, excerpt(rate_entry->name)));
  }
  if (entry.count == 1 || std::count(entry.shape.begin(), entry.shape.end(), entry.count) == 1) {
    recording.names.front() = printable(entry.name);
  }
  return recording;
}

}  // namespace clrecur::io
