#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/io/read.hpp"

// What a file holds, as `clrecur info` lists it.
namespace clrecur::io {

/// When a sample was taken.
struct Moment {
  /// On the time axis, if there is one.
  std::optional<double> time;
  /// In ISO 8601; empty if the file has no clock.
  std::string date;
};

/// A run of missing samples.
struct Gap {
  std::size_t first = 0;  ///< among the samples that are read, from 0
  std::size_t samples = 0;
  Moment start;
};

inline constexpr std::size_t most_listed_gaps = 1000;

struct ChannelInfo {
  FileColumn column;
  /// Its array in a MAT or NPZ file.
  std::string variable;
  /// Missing ones included. It is 0 for a column that was not read, such as one of times or text.
  std::size_t samples = 0;
  std::size_t missing = 0;
  std::size_t gap_count = 0;
  /// The first `most_listed_gaps`.
  std::vector<Gap> gaps;

  std::string time_name;
  /// In a unit of the time axis, if the samples are evenly spaced.
  std::optional<double> sampling_rate;
  /// From one sample to the next, as a rule, and from the first to the last; if the unit of time is known.
  std::optional<double> step_seconds;
  std::optional<double> span_seconds;
  Moment first;
  Moment last;
};

struct FileInfo {
  FileFormat format = FileFormat::text;
  /// In the file's order.
  std::vector<ChannelInfo> channels;
  /// As in Recording.
  std::vector<std::string> notes;
  std::vector<Caution> cautions;
};

/// Describes the channels that the options choose, and by default all of every rate and every array. Throws
/// as read_recording() does.
CLRECUR_API FileInfo describe_file(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace clrecur::io
