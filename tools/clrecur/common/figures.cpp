#include "common/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <tuple>

#include "clrecur/error.hpp"

namespace clrecur::cli {

plot::Signal signal_of(const Source& source) {
  const io::Recording& recording = source.recording;
  if (recording.names.size() != recording.channels) return {};
  plot::Signal signal{recording.values, recording.channels, recording.names, time_axis_of(recording),
                      recording.categories};
  for (std::size_t k = 0; k < recording.channels; ++k) {
    if (!recording.units[k].empty()) signal.names[k] += fmt::format(" ({})", recording.units[k]);
  }
  return signal;
}

// Lags of months or years are better told in samples.
std::optional<double> rate_for_lags(const io::Recording& recording) {
  if (!recording.sampling_rate || recording.seconds_per_unit.value_or(2) > 1) return std::nullopt;
  return *recording.sampling_rate / recording.seconds_per_unit.value_or(1);
}

void DrawnSeries::add(const Source& source, std::size_t results) {
  constexpr std::size_t most_drawn = 8;
  if (all_.empty() || all_.back().file != source.file || all_.back().column != source.column()) {
    all_.push_back({source.file, source.column(), 0});
    if (first_few_.size() < most_drawn) first_few_.push_back(source);
  }
  all_.back().results += results;
}

std::string DrawnSeries::name_of(const Named& series) const {
  const auto differ = [&](std::string Named::*part) {
    return std::ranges::any_of(all_, [&](const Named& other) { return other.*part != all_.front().*part; });
  };
  if (!differ(&Named::file)) return series.column;
  return differ(&Named::column) ? series.file + ", " + series.column : series.file;
}

std::vector<std::string> DrawnSeries::names() const {
  std::vector<std::string> names;
  for (const Named& series : all_)
    names.insert(names.end(), all_.size() > 1 ? series.results : 0, name_of(series));
  return names;
}

plot::Signal DrawnSeries::signal() {
  const Source& longest =
      *std::ranges::max_element(first_few_, {}, [](const Source& own) { return own.recording.length(); });
  plot::Signal signal = signal_of(longest);
  if (first_few_.size() == 1) return signal;
  signal = {.channels = first_few_.size(), .time = signal.time, .categories = signal.categories};
  values_.assign(longest.recording.length() * signal.channels, std::nan(""));
  bool has_lanes = true;
  for (std::size_t lane = 0; lane < signal.channels; ++lane) {
    const io::Recording& own = first_few_[lane].recording;
    if (own.sampling_rate != longest.recording.sampling_rate)
      throw InputError(
          "the series differ in their sampling rates, and cannot share a time axis: draw each in a call of "
          "its own");
    // Recordings from different times are shown from their first samples on.
    if (own.epoch != longest.recording.epoch || own.time(0) != longest.recording.time(0))
      signal.time = {.sampling_rate = rate_for_lags(own)};
    has_lanes =
        has_lanes && own.channels == 1 && own.names.size() == 1 && own.categories == signal.categories;
    for (std::size_t sample = 0; has_lanes && sample < own.length(); ++sample)
      values_[sample * signal.channels + lane] = own.values[sample];
    signal.names.push_back(name_of(all_[lane]));
  }
  if (has_lanes) signal.values = values_;
  return signal;
}

plot::TimeAxis time_axis_of(const io::Recording& recording) {
  const io::Timeline time(recording);
  if (time.runs_backward()) return {.start = static_cast<double>(recording.first_sample)};
  plot::TimeAxis axis{recording.time(0), recording.sampling_rate, recording.times, recording.time_name};
  if (time.has_clock()) axis.clock = [time](std::size_t sample) { return time.seconds(sample); };
  axis.time_of_day = !time.has_dates();
  return axis;
}

void FigureOptions::add_to(OptionSet& options) {
  options.add_action("size", "W[xH]", "the figure's size in pixels, 300 to 10000",
                     [this](const Argument& size) {
                       const std::vector<Argument> sides = size.split('x');
                       if (sides.size() > 2) size.refuse("WIDTH or WIDTHxHEIGHT");
                       parse(sides[0], figure_.width);
                       if (sides.size() == 2) parse(sides[1], figure_.height);
                     });
  options.add("dpi", "X", "pixels per inch (default: so that the figure is 140 mm wide)", figure_.dpi);
  options.add("title", "TEXT", "a title above the figure", figure_.title);
  options.add("x-label", "TEXT", "replaces the label of the x axis", figure_.x_label);
  options.add("y-label", "TEXT", "replaces the label of the y axis", figure_.y_label);
  options.add("font", "NAME", fmt::format("the font family (default: {})", figure_.font), figure_.font);
  options.add("font-size", "POINTS", fmt::format("the size of text (default: {})", figure_.font_size),
              figure_.font_size);
}

plot::Figure FigureOptions::at(const std::string& path) const {
  plot::Figure figure = figure_;
  figure.path = path;
  plot::validate(figure);
  return figure;
}

void DrawnMeasures::add_to(OptionSet& options, const std::string& help) {
  options.add_action("plot-measures", "NAMES", help, [this](const Argument& given) {
    for (const Argument& name : given.split(',')) names.emplace_back(name.text);
  });
}

void DrawnMeasures::check(const RqaSpec& spec, bool has_lines, std::vector<std::string_view> computed) const {
  for (const Measure& measure : measures_of(spec)) {
    if (has_lines || measure.name == "RR") computed.push_back(measure.name);
  }

  for (const std::string& name : names) {
    if (std::ranges::any_of(computed, [&](std::string_view other) { return boost::iequals(name, other); }))
      continue;
    Argument{"--plot-measures", name}.refuse("measures that are computed: " + one_of(computed));
  }
}

void MatrixView::add_to(OptionSet& options) {
  options.add_action(
      "zoom", "FROM:TO[,FROM:TO]",
      "show these vectors, counted from 1, or these times, as in 580s:680s; a second range is for j",
      [this](const Argument& argument) { set_zoom(argument); });
  options.add_switch("distances", "show the distances, with no threshold", distances_);
  options.add_action("pixels", "N", "average the plot down to N x N pixels (default: as many as fit)",
                     [this](const Argument& argument) {
                       parse(argument, pixels_);
                       if (pixels_ == 0U) argument.refuse("at least 1");
                     });
  options.add_switch("contrast", "stretch the colour scale, for a sparse plot", look_.contrast);
  options.add("scale-max", "X", "end the colour scale at this share of cells, or distance", look_.scale_max);
  options.add("signal-label", "TEXT", "replaces the name of the signal", signal_label_);
}

void MatrixView::require(const OptionSet& options, bool met, std::string_view what) {
  for (const char* name : {"zoom", "distances", "pixels", "contrast", "scale-max"})
    options.require(name, met, what);
}

void MatrixView::set_zoom(const Argument& argument) {
  for (const Argument& text : argument.split(',')) {
    if (io::is_in_time(text.text) && zoom_.size() < 2) {
      io::check_time_range(text.text, mention("zoom"));
      zoom_.push_back({.in_time = std::string(text.text)});
      continue;
    }
    const std::vector<Argument> ends = text.split(':');
    if (ends.size() != 2 || zoom_.size() == 2) argument.refuse("FROM:TO or FROM:TO,FROM:TO");
    Range& range = zoom_.emplace_back();
    if (!ends[0].text.empty()) parse(ends[0], range.from);
    if (!ends[1].text.empty()) parse(ends[1], range.to);
    if (range.from == 0 || range.to.value_or(range.from) < range.from)
      text.refuse("a rising range from 1 on");
  }
}

void MatrixView::zoom_to(const Region& region) {
  zoom_ = {{region.first_row + 1, region.first_row + region.rows},
           {region.first_column + 1, region.first_column + region.columns}};
}

std::optional<Region> MatrixView::region(const RecurrencePlot& matrix, const PlotSources& sources) const {
  if (zoom_.empty()) return std::nullopt;
  const auto cut = [](Range range, std::size_t vectors, const Source& source) {
    if (!range.in_time.empty()) {
      const io::SampleSpan span = io::Timeline(source.recording).span(range.in_time, mention("zoom"), true);
      if (span.step != 1) Argument{"--zoom", range.in_time}.refuse("FROM:TO, with no step");
      range = {span.first + 1, span.first + span.count};
    }
    if (range.from > vectors) {
      throw InputError(fmt::format("--zoom starts at vector {}, but the plot has {}", range.from, vectors));
    }
    return std::pair{range.from - 1, std::min(range.to.value_or(vectors), vectors) - range.from + 1};
  };
  Region region;
  std::tie(region.first_row, region.rows) = cut(zoom_.front(), matrix.rows(), sources.first);
  std::tie(region.first_column, region.columns) =
      cut(zoom_.back(), matrix.columns(), sources.cross ? *sources.cross : sources.first);
  return region;
}

void MatrixView::draw(const plot::Figure& figure, RecurrencePlot& matrix, const PlotSources& sources) const {
  plot::MatrixOptions look = look_;
  look.signal = labelled(signal_of(sources.first));
  if (sources.cross) look.cross = signal_of(*sources.cross);
  if (!sources.joint.empty()) look.cross = signal_of(*sources.joint.front());
  // A zoom such as 580s:680s is shown in the numbers in which it is given.
  if (!zoom_.empty() && zoom_.front().in_time.ends_with('s') &&
      sources.first.recording.time_name.ends_with("(s)")) {
    look.signal.time.clock = nullptr;
    if (look.cross) look.cross->time.clock = nullptr;
  }

  const auto at_most = [this](std::size_t room) { return std::min(pixels_.value_or(room), room); };
  if (distances_) {
    const std::size_t pixels = at_most(plot::distance_plot_pixels(figure, look));
    plot::draw_distance_plot(figure, matrix.distance_picture(pixels, region(matrix, sources)), look);
  } else {
    const std::size_t pixels = at_most(plot::recurrence_plot_pixels(figure, look));
    plot::draw_recurrence_plot(figure, matrix.picture(pixels, region(matrix, sources)), look);
  }
}

plot::Signal MatrixView::labelled(plot::Signal signal) const {
  if (!signal_label_.empty()) signal.names = {signal_label_};
  return signal;
}

}  // namespace clrecur::cli
