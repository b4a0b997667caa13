#include <fmt/core.h>

#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

#include "clrecur/error.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/colour_bar.hpp"
#include "plot/draw_axis.hpp"
#include "plot/matrix_layout.hpp"
#include "plot/signal_panel.hpp"

namespace clrecur::plot {
namespace {

constexpr double least_scale_top = 1e-300;

void check_picture(const Picture& picture) {
  const auto fits = [](std::size_t pixels, std::size_t first, std::size_t cells) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max() / 4;
    return pixels > 0 && pixels <= cells && cells <= most && first <= most;
  };
  const Region& region = picture.region;
  if (fits(picture.rows, region.first_row, region.rows) &&
      fits(picture.columns, region.first_column, region.columns) &&
      picture.values.size() % picture.rows == 0 && picture.values.size() / picture.rows == picture.columns &&
      (picture.valid_rows.empty() || picture.valid_rows.size() == picture.rows) &&
      (picture.valid_columns.empty() || picture.valid_columns.size() == picture.columns)) {
    return;
  }
  throw InputError(fmt::format("cannot draw a picture of {} by {} pixels with {} values for {} by {} cells",
                               picture.rows, picture.columns, picture.values.size(), region.rows,
                               region.columns));
}

/// The given quantile of the finite values above 0, or 1 if there is none.
double positive_quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return !(value >= least_scale_top && std::isfinite(value)); });
  if (values.empty()) return 1;
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

ColourScale scale_for(const Picture& picture, const MatrixOptions& options, ColourScale scale) {
  check_positive("scale_max", options.scale_max, least_scale_top);
  if (options.contrast) scale.top = positive_quantile(picture.values, 0.99);
  scale.top = options.scale_max.value_or(scale.top);
  for (const double value : picture.values) {
    scale.exceeded = scale.exceeded || value > scale.top;
    scale.has_missing = scale.has_missing || std::isnan(value);
  }
  scale.has_missing = scale.has_missing || !picture.valid_rows.empty() || !picture.valid_columns.empty();
  return scale;
}

/// An averaged plot that would be pale is darkened, but on the whole to no more than a third of black.
double black_share(const Picture& picture) {
  if (picture.rows == picture.region.rows && picture.columns == picture.region.columns) return 1;
  const double mean =
      base::ratio(std::accumulate(picture.values.begin(), picture.values.end(), 0.0), picture.values.size());
  const double share = std::fmax(positive_quantile(picture.values, 0.99), 3 * mean);
  return share < 0.7 ? share : 1;
}

/// The valid cells under a pixel give its grey, and the others tint it.
Colour colour_at(const Picture& picture, const ColourScale& scale, std::size_t r, std::size_t c) {
  const double valid = (picture.valid_rows.empty() ? 1 : picture.valid_rows[r]) *
                       (picture.valid_columns.empty() ? 1 : picture.valid_columns[c]);
  const Colour colour = scale.map(base::ratio(picture.values[r * picture.columns + c], valid) / scale.top);
  return valid < 1 ? mixed(scale.map.missing, colour, std::max(valid, 0.0)) : colour;
}

/// What a colour bar would tell.
void draw_keys(Page& page, const Box& area, const ColourScale& scale) {
  const double em = page.em();
  const double y = area.bottom + 2.7 * em;
  if (scale.has_missing)
    draw_colour_key(page, {area.left - 6 * em, y}, scale.map.missing, scale.missing_label);
  if (scale.top == 1) return;
  const std::string text = fmt::format("≥ {:.2g}% recur", 100 * scale.top);
  draw_colour_key(page, {page.body().right - page.width_of(text) - 2 * em, y}, black, text);
}

/// The picture's rows become columns, since i runs along x, and its last column the top row.
Raster magnified(const Picture& picture, const ColourScale& scale, const MatrixLayout& layout) {
  Raster raster{picture.rows * layout.block_width, picture.columns * layout.block_height};
  raster.pixels.reserve(raster.width * raster.height);
  std::vector<Colour> line;
  for (std::size_t c = picture.columns; c-- > 0;) {
    line.clear();
    for (std::size_t r = 0; r < picture.rows; ++r) {
      line.insert(line.end(), layout.block_width, colour_at(picture, scale, r, c));
    }
    for (std::size_t copy = 0; copy < layout.block_height; ++copy) {
      raster.pixels.insert(raster.pixels.end(), line.begin(), line.end());
    }
  }
  return raster;
}

void draw_matrix(const Figure& figure, const Picture& picture, const MatrixOptions& options,
                 const ColourScale& scale, bool colour_bar) {
  const MatrixLayout layout = lay_out_matrix(figure, options, colour_bar, picture);
  const Box& area = layout.area;
  const Region& region = picture.region;
  const Signal& j_signal = signal_along_j(options);
  Page page(figure, layout.sheet);

  // One rule for both axes gives a square plot the same ticks on each.
  Axis x =
      sample_axis(options.signal.time, region.first_row, region.rows, ticks_across(area.width() / page.em()));
  Axis y = sample_axis(j_signal.time, region.first_column, region.columns,
                       ticks_across(area.height() / page.em()));
  x.label = either(figure.x_label, x.label);
  y.label = either(figure.y_label, y.label);

  page.canvas().image(area, magnified(picture, scale, layout));
  page.frame(area);
  const double tick_width = std::max(tick_label_width(page, y), signal_tick_width(page, options.signal, x));
  if (!options.signal.values.empty())
    draw_signal(page, layout.top_signal, options.signal, x, false, tick_width);
  if (!j_signal.values.empty()) draw_signal(page, layout.right_signal, j_signal, y, true);
  draw_bottom_axis(page, area, x);
  draw_side_axis(page, area, y, Side::left, tick_width);
  colour_bar ? draw_colour_bar(page, layout.colour_bar_left, area.top, area.bottom, scale)
             : draw_keys(page, area, scale);
  page.save();
}

bool rescales(const MatrixOptions& options) { return options.contrast || options.scale_max; }

}  // namespace

std::size_t recurrence_plot_pixels(const Figure& figure, const MatrixOptions& options) {
  check_positive("scale_max", options.scale_max, least_scale_top);
  return matrix_area_pixels(figure, options, rescales(options));
}

std::size_t distance_plot_pixels(const Figure& figure, const MatrixOptions& options) {
  check_positive("scale_max", options.scale_max, least_scale_top);
  return matrix_area_pixels(figure, options, true);
}

void draw_recurrence_plot(const Figure& figure, const Picture& picture, const MatrixOptions& options) {
  check_picture(picture);
  const ColourScale scale{grey_map(), black_share(picture), "Local recurrence rate"};
  draw_matrix(figure, picture, options, scale_for(picture, options, scale), rescales(options));
}

void draw_distance_plot(const Figure& figure, const Picture& picture, const MatrixOptions& options) {
  check_picture(picture);
  const bool reduced = picture.rows < picture.region.rows || picture.columns < picture.region.columns;
  const ColourScale scale{uniform_map(), positive_quantile(picture.values, 1),
                          reduced ? "Mean distance" : "Distance"};
  draw_matrix(figure, picture, options, scale_for(picture, options, scale), true);
}

}  // namespace clrecur::plot
