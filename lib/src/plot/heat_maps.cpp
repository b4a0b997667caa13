#include <fmt/core.h>

#include <functional>

#include "clrecur/coupling.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/colour_bar.hpp"
#include "plot/draw_axis.hpp"
#include "plot/measure_charts.hpp"

namespace clrecur::plot {
namespace {

/// Values in columns from the left, and rows from the top.
struct HeatCells {
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::function<double(std::size_t column, std::size_t row)> at;
};

// More would be too small to read.
constexpr std::size_t most_named_rows = 64;

ColourScale heat_scale(const HeatCells& cells, std::string label, std::size_t expected_gaps = 0) {
  Extent extent;
  std::size_t gaps = 0;
  for (std::size_t column = 0; column < cells.columns; ++column) {
    for (std::size_t row = 0; row < cells.rows; ++row) {
      extent.include(cells.at(column, row));
      gaps += std::isnan(cells.at(column, row)) ? 1 : 0;
    }
  }
  if (extent.empty()) extent = {0, 1};
  if (extent.low == extent.high) extent.high += std::max(std::abs(extent.low), 1.0);
  return {uniform_map(), extent.high, std::move(label), false, gaps > expected_gaps, extent.low, "undefined"};
}

// A pixel shows the mean of the defined cells that it covers.
void draw_heat(Page& page, const Box& box, const HeatCells& cells, const ColourScale& scale) {
  Raster raster{static_cast<std::size_t>(box.width()), static_cast<std::size_t>(box.height())};
  const auto under = [](std::size_t pixel, std::size_t pixels, std::size_t count) {
    const std::size_t first = pixel * count / pixels;
    return std::pair(first, std::max((pixel + 1) * count / pixels, first + 1));
  };
  for (std::size_t y = 0; y < raster.height; ++y) {
    const auto [first_row, end_row] = under(y, raster.height, cells.rows);
    for (std::size_t x = 0; x < raster.width; ++x) {
      const auto [first_column, end_column] = under(x, raster.width, cells.columns);
      double sum = 0;
      std::size_t count = 0;
      for (std::size_t column = first_column; column < end_column; ++column) {
        for (std::size_t row = first_row; row < end_row; ++row) {
          const double value = cells.at(column, row);
          if (std::isnan(value)) continue;
          sum += value - scale.bottom;
          ++count;
        }
      }
      raster.pixels.push_back(scale.map(base::ratio(sum, count) / (scale.top - scale.bottom)));
    }
  }
  if (!raster.pixels.empty()) page.canvas().image(box, raster);
}

// Beside the rows, or below the columns. Of very many, every few are named.
void write_names(Page& page, const Box& box, std::span<const std::string> names, bool of_columns) {
  const double em = page.em();
  const double pitch = (of_columns ? box.width() : box.height()) / static_cast<double>(names.size());
  const std::size_t step = base::divide_up(names.size(), most_named_rows);
  const TextStyle style{std::min(0.92 * em, 0.95 * pitch * static_cast<double>(step)), Align::end,
                        of_columns};
  const double room = (label_room(names) - 0.8) * em;
  for (std::size_t k = 0; k < names.size(); k += step) {
    const double middle = pitch * (static_cast<double>(k) + 0.5);
    page.write(of_columns ? Point{box.left + middle, box.bottom + 0.5 * em}
                          : Point{box.left - 0.5 * em, box.top + middle},
               names[k], style, room);
  }
}

/// A column for each window. Its rows have `names`, or else lie on `axis`.
struct WindowMap {
  HeatCells cells;
  std::string label;
  std::size_t first_start = 0;
  std::size_t width = 0;
  std::size_t step = 0;
  std::vector<std::string> names;
  Axis axis;
};

void draw_window_map(const Figure& figure, const WindowMap& map, const Signal& signal) {
  constexpr double gap = 1.3;  // em
  const double signal_room = signal.values.empty() ? 0 : signal_depth(signal) + gap;
  const double fixed = signal_room + gap + bottom_axis_room;
  const double depth =
      std::clamp(1.1 * static_cast<double>(map.names.size()), map.names.empty() ? 18.0 : 10.0, 45.0);
  const double left = std::max(label_room(map.names), signal_label_room(signal));
  Page page(figure, sheet_for(figure, {left + 18 + colour_bar_room, fixed + 8, fixed + depth}));
  const double em = page.em();
  const Box body = page.body();
  const Box box = snapped({left * em, body.top + (signal_room + gap) * em,
                           body.right - (colour_bar_room + 1.5) * em, body.bottom - bottom_axis_room * em});
  const std::size_t end = map.first_start + (map.cells.columns - 1) * map.step + map.width;
  Axis time = sample_axis(signal.time, 0, std::max(end, samples_in(signal)), ticks_across(box.width() / em));
  time.label = either(figure.x_label, time.label);
  const auto edge = [&](std::size_t window) {
    const auto start = static_cast<double>(map.first_start + window * map.step);
    const double sample = start + (static_cast<double>(map.width) - 1 - static_cast<double>(map.step)) / 2;
    return box.left + std::clamp(time.place(sample), 0.0, 1.0) * box.width();
  };
  const ColourScale scale = heat_scale(map.cells, map.label);
  draw_heat(page, snapped({edge(0), box.top, edge(map.cells.columns), box.bottom}), map.cells, scale);
  page.frame(box);
  if (signal_room > 0)
    draw_signal(page, snapped({box.left, body.top + gap * em, box.right, box.top - gap * em}), signal, time,
                false);
  draw_bottom_axis(page, box, time);
  map.names.empty() ? draw_side_axis(page, box, map.axis) : write_names(page, box, map.names, false);
  draw_colour_bar(page, box.right + 1.5 * em, box.top, box.bottom, scale);
  page.save();
}

void draw_channel_matrix(const Figure& figure, const CoupleResult& result,
                         const std::vector<std::string>& names, const std::string& label) {
  const HeatCells cells{result.channels, result.channels,
                        [&](std::size_t column, std::size_t row) { return result.at(0, row, column); }};
  const double room = label_room(names);
  const double around = room + colour_bar_room + 1.5;
  const Sheet wide = sheet_for(figure, {around + 14, room + 15, 1});
  Page page(figure, sheet_for(figure, {around + 14, room + 15, wide.width / wide.em - around + room + 1}));
  const double em = page.em();
  const Box body = page.body();
  const double side = std::min(body.width() - around * em, body.height() - (room + 1) * em);
  const Box box = snapped({room * em, body.top + em, room * em + side, body.top + em + side});
  const ColourScale scale = heat_scale(cells, label, result.channels);
  draw_heat(page, box, cells, scale);
  page.frame(box);
  write_names(page, box, names, false);
  write_names(page, box, names, true);
  draw_colour_bar(page, box.right + 1.5 * em, box.top, box.bottom, scale);
  page.save();
}

bool is_symmetric(const CoupleResult& result) {
  for (std::size_t place = 0; place < result.values.size(); ++place) {
    const std::size_t side = result.channels;
    const double mirrored = result.at(place / side / side, place % side, place / side % side);
    if (result.values[place] != mirrored && !(std::isnan(mirrored) && std::isnan(result.values[place])))
      return false;
  }
  return true;
}

}  // namespace

void draw_profiles(const Figure& figure, std::span<const RqaResult> results, const Signal& signal,
                   std::optional<double> sampling_rate) {
  check_positive("sampling_rate", sampling_rate);
  check_drawable(results, window_parameter());
  const std::size_t first_start = results.front().start.value_or(0);
  const std::size_t step =
      results.size() > 1 ? results[1].start.value_or(0) - first_start : results.front().samples;
  std::int64_t least = 0;
  std::int64_t greatest = 0;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const RqaResult& result = results[k];
    if (!result.spec.profile)
      throw OptionError("there are no profiles to draw: the analysis needs " + mention("profile"));
    if (step == 0 || result.start != first_start + k * step)
      throw InputError("a map of profiles takes the windows of one series, with one value for each option");
    if (result.profile.empty()) continue;
    least = std::min(least, result.profile.front().lag);
    greatest = std::max(greatest, result.profile.back().lag);
  }
  const auto rate_at = [&](std::size_t window, std::size_t row) {
    const std::vector<DiagonalCount>& profile = results[window].profile;
    const std::int64_t lag = greatest - static_cast<std::int64_t>(row);
    const auto found = std::ranges::lower_bound(profile, lag, {}, &DiagonalCount::lag);
    return found != profile.end() && found->lag == lag ? found->rate() : base::not_a_number;
  };
  const double low = (static_cast<double>(least) - 0.5) / sampling_rate.value_or(1);
  const double high = (static_cast<double>(greatest) + 0.5) / sampling_rate.value_or(1);
  const Axis lags{low, high, false,
                  linear_ticks(low, high, {.max_count = 7, .whole_numbers = !sampling_rate}),
                  either(figure.y_label, sampling_rate ? "Lag j − i (s)" : "Lag j − i (samples)")};
  draw_window_map(figure,
                  {{results.size(), static_cast<std::size_t>(greatest - least + 1), rate_at},
                   "Recurrence rate",
                   first_start,
                   results.front().samples,
                   step,
                   {},
                   lags},
                  signal);
}

void draw_coupling(const Figure& figure, const CoupleResult& result, const Signal& channels) {
  if (result.channels < 2 || result.matrices() == 0) throw InputError("there is no coupling to draw");
  std::vector<std::string> names = channels.names;
  names.resize(std::min(names.size(), result.channels));
  while (names.size() < result.channels) names.push_back(std::to_string(names.size() + 1));
  const std::string& measure = result.spec.measure;
  const std::string label = measure == "CPR" ? measure
                            : measure == "MCR"
                                ? "MCR of the second, given the first"
                                : fmt::format("{} of the {} plot", measure,
                                              result.spec.pairing == Pairing::cross ? "cross" : "joint");
  if (!result.windows) return draw_channel_matrix(figure, result, names, label);

  const bool is_mutual = is_symmetric(result);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  WindowMap map{.label = label, .width = result.windows->width, .step = result.start(1)};
  for (std::size_t a = 0; a < result.channels; ++a) {
    for (std::size_t b = is_mutual ? a : 0; b < result.channels; ++b) {
      if (a == b) continue;
      pairs.emplace_back(a, b);
      map.names.push_back(fmt::format("{}, {}", names[a], names[b]));
    }
  }
  map.cells = {result.matrices(), pairs.size(), [&](std::size_t window, std::size_t row) {
                 return result.at(window, pairs[row].first, pairs[row].second);
               }};
  draw_window_map(figure, map, channels);
}

}  // namespace clrecur::plot
