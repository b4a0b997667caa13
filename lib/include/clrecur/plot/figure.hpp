#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrecur/export.h"

namespace clrecur::plot {

/// Where a figure goes and how it looks. Texts are UTF-8 and are never read as markup; what does not fit is
/// cut short with an ellipsis.
struct Figure {
  /// Ends in .png, .svg or .pdf, in any case. The file appears whole or not at all.
  std::filesystem::path path;
  /// In pixels, 300 to 10,000. Unset: what suits the figure, about 1,400 wide.
  std::optional<std::size_t> width;
  std::optional<std::size_t> height;
  /// Pixels per inch, 30 to 2,400, which sets the size on paper. Unset: the figure is 140 mm wide.
  std::optional<double> dpi;

  std::string title;
  /// These replace the labels of the main axes, unless empty.
  std::string x_label;
  std::string y_label;
  std::string font = "sans-serif";
  /// In points, 4 to 24. A figure that is too small for its text gets smaller text.
  double font_size = 8;
};

/// Whether this build draws figures. If not, validate() and all that draws throw OptionError.
CLRECUR_API bool available();

/// Throws OptionError for an unknown format or a size out of range, and FileError if the file's folder does
/// not exist. It writes nothing: call it before a long computation. All that draws calls it too.
CLRECUR_API void validate(const Figure& figure);

/// When the samples were taken. By default an axis counts samples from 0.
struct TimeAxis {
  /// The time, or without `sampling_rate` the number, of the first sample.
  double start = 0;
  std::optional<double> sampling_rate;
  /// The time of each sample, which overrides the two above. Ignored unless finite and rising.
  std::span<const double> times;
  /// Empty: "Sample", "Time (s)" with a sampling rate, or "Time" with `times`.
  std::string label;
  /// Gives the axis dates and clock times: the seconds of a sample from 1970-01-01 00:00, which must not
  /// fall.
  std::function<double(std::size_t sample)> clock;
  /// Whether `clock` tells only the time of day.
  bool time_of_day = false;
};

/// The ticks of a time axis, for an application that draws its own.
struct TimeTicks {
  std::vector<double> samples;  ///< where each is
  std::vector<std::string> labels;
  std::string title;
};

/// About `most` round times among `count` samples from `first` on. It works in every build.
CLRECUR_API TimeTicks time_ticks(const TimeAxis& time, std::size_t first, std::size_t count,
                                 std::size_t most);

/// A view of the series to draw beside a plot. With no values, it still gives the axis its times.
struct Signal {
  /// Channels are interleaved, as in Series. NaN is drawn as a gap.
  std::span<const double> values;
  /// The first 8 are drawn.
  std::size_t channels = 1;
  /// Of the channels; there may be fewer.
  std::vector<std::string> names;
  TimeAxis time;
  /// If not empty, the values are places in this list of labels, and are drawn as coloured bands.
  std::vector<std::string> categories;
};

}  // namespace clrecur::plot
