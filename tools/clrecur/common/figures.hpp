#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clrecur/plot/draw.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "common/options.hpp"
#include "common/plot_sources.hpp"

namespace clrecur::cli {

/// A view of the recording's times and dates.
plot::TimeAxis time_axis_of(const io::Recording& recording);

/// A view of a series' samples and time axis. A precomputed matrix has neither.
plot::Signal signal_of(const Source& source);

/// Samples in a second, where lags are better told in seconds than in samples.
std::optional<double> rate_for_lags(const io::Recording& recording);

/// The series of a figure that may have several, and the name of each result's own.
class DrawnSeries {
 public:
  /// Takes the series of the next `results`.
  void add(const Source& source, std::size_t results);
  /// Throws InputError if the series have no common time axis. It is a view of this.
  [[nodiscard]] plot::Signal signal();
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Named {
    std::string file, column;
    std::size_t results;
  };
  [[nodiscard]] std::string name_of(const Named& series) const;

  std::vector<Named> all_;
  std::vector<Source> first_few_;
  std::vector<double> values_;
};

/// The look that all figures of one call share.
class FigureOptions {
 public:
  /// Adds to the current group.
  void add_to(OptionSet& options);
  /// The figure for a file. Throws if it could not be drawn.
  [[nodiscard]] plot::Figure at(const std::string& path) const;

 private:
  plot::Figure figure_;
};

/// --plot-measures.
struct DrawnMeasures {
  std::vector<std::string> names;

  void add_to(OptionSet& options, const std::string& help);
  /// Throws OptionError unless each is among those that an analysis with this spec computes, or `computed`.
  void check(const RqaSpec& spec, bool has_lines, std::vector<std::string_view> computed = {}) const;
};

/// What a recurrence or distance plot shows.
class MatrixView {
 public:
  /// Adds to the current group.
  void add_to(OptionSet& options);
  /// Throws "--NAME needs `what`" if one of these options is given and `met` is false.
  static void require(const OptionSet& options, bool met, std::string_view what);

  [[nodiscard]] bool shows_distances() const { return distances_; }
  [[nodiscard]] std::optional<double> scale_max() const { return look_.scale_max; }
  /// In place of --zoom.
  void zoom_to(const Region& region);
  /// The zoom range, cut to the plot.
  [[nodiscard]] std::optional<Region> region(const RecurrencePlot& matrix, const PlotSources& sources) const;
  void draw(const plot::Figure& figure, RecurrencePlot& matrix, const PlotSources& sources) const;
  /// With --signal-label.
  [[nodiscard]] plot::Signal labelled(plot::Signal signal) const;

 private:
  /// From 1 and inclusive.
  struct Range {
    std::size_t from = 1;
    std::optional<std::size_t> to;
    /// Unless it is empty, it replaces those two.
    std::string in_time;
  };

  void set_zoom(const Argument& argument);

  /// Empty, or the ranges of i and of j.
  std::vector<Range> zoom_;
  std::optional<std::size_t> pixels_;
  bool distances_ = false;
  plot::MatrixOptions look_;
  std::string signal_label_;
};

}  // namespace clrecur::cli
