#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/input.hpp"

// The .hea file of a record of PhysioNet's WaveForm DataBase.
namespace clrecur::io {

struct WfdbSignal {
  std::string file;
  std::size_t format = 0;
  std::size_t per_frame = 1;
  /// Frames by which its samples lag in the file.
  std::size_t skew = 0;
  /// Bytes before the file's first sample.
  std::uint64_t offset = 0;
  double gain = 200;
  double baseline = 0;
  std::string unit = "mV";
  std::string name;
};

/// A record of its own, which is a part of another. That of the name "~" is a pause.
struct WfdbSegment {
  std::string name;
  std::size_t frames = 0;
};

/// It has signals or segments.
struct WfdbHeader {
  double frame_rate = 250;
  /// 0 leaves the length to the signal files.
  std::size_t frames = 0;
  std::optional<double> epoch;
  std::vector<WfdbSignal> signals;
  std::vector<WfdbSegment> segments;
};

WfdbHeader parse_wfdb_header(Input& header);

}  // namespace clrecur::io
