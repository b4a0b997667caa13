#include "clrecur/recurrence_plot.hpp"

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"
#include "clrecur/c/recurrence_plot.h"

struct clrecur_recurrence_plot {
  clrecur::RqaInput input;  ///< must outlive the plot
  clrecur::RecurrencePlot plot;
  clrecur::capi::Cautions cautions{plot.cautions()};

  clrecur_recurrence_plot(const clrecur::Context& context, clrecur::RqaInput series,
                          const clrecur::RqaSpec& spec)
      : input(std::move(series)), plot(context, input, spec) {}
  clrecur_recurrence_plot(const clrecur_recurrence_plot&) = delete;
};

struct clrecur_picture {
  clrecur::Picture picture;
};

namespace clrecur::capi {
namespace {

RecurrencePlot& plot_of(clrecur_recurrence_plot* plot) { return required(plot, "plot").plot; }

std::optional<Region> region_from_c(const clrecur_region* region) {
  if (region == nullptr) return std::nullopt;
  return Region{region->first_row, region->rows, region->first_column, region->columns};
}

template <class Cell>
auto row_receiver(int (*receive)(void*, std::size_t, const Cell*, std::size_t), void* user_data) {
  if (receive == nullptr) refuse_null("receive");
  return [receive, user_data](std::size_t i, std::span<const Cell> row) {
    if (receive(user_data, i, row.data(), row.size()) == 0) throw Cancelled();
  };
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_recurrence_plot_create(const clrecur_context* context,
                                                          const clrecur_rqa_input* input,
                                                          const clrecur_rqa_spec* spec,
                                                          clrecur_recurrence_plot** plot) {
  return create(plot, [&] { return clrecur_recurrence_plot(from_c(context), from_c(input), from_c(spec)); });
}

CLRECUR_API size_t clrecur_recurrence_plot_rows(const clrecur_recurrence_plot* plot) {
  return plot == nullptr ? 0 : plot->plot.rows();
}

CLRECUR_API size_t clrecur_recurrence_plot_columns(const clrecur_recurrence_plot* plot) {
  return plot == nullptr ? 0 : plot->plot.columns();
}

CLRECUR_API void clrecur_recurrence_plot_destroy(clrecur_recurrence_plot* plot) { delete plot; }

CLRECUR_API clrecur_status clrecur_recurrence_plot_cautions(const clrecur_recurrence_plot* plot,
                                                            const clrecur_caution** cautions, size_t* count) {
  return translated([&] {
    required(cautions, "cautions") = required(plot, "plot").cautions.data();
    required(count, "count") = plot->cautions.size();
  });
}

CLRECUR_API clrecur_status clrecur_recurrence_plot_threshold(clrecur_recurrence_plot* plot,
                                                             double* threshold) {
  return translated([&] { required(threshold, "threshold") = or_unset(plot_of(plot).threshold()); });
}

CLRECUR_API clrecur_status clrecur_recurrence_plot_analyse(clrecur_recurrence_plot* plot,
                                                           clrecur_results** results) {
  return create(results, [&] { return plot_of(plot).analyse(); });
}

CLRECUR_API clrecur_status clrecur_recurrence_plot_for_each_row(clrecur_recurrence_plot* plot,
                                                                const clrecur_region* region,
                                                                clrecur_bit_row_callback receive,
                                                                void* user_data) {
  return translated(
      [&] { plot_of(plot).for_each_row(row_receiver(receive, user_data), region_from_c(region)); });
}

CLRECUR_API clrecur_status
clrecur_recurrence_plot_for_each_distance_row(clrecur_recurrence_plot* plot, const clrecur_region* region,
                                              clrecur_distance_row_callback receive, void* user_data) {
  return translated(
      [&] { plot_of(plot).for_each_distance_row(row_receiver(receive, user_data), region_from_c(region)); });
}

CLRECUR_API clrecur_status clrecur_recurrence_plot_picture(clrecur_recurrence_plot* plot,
                                                           const clrecur_region* region, size_t max_pixels,
                                                           clrecur_picture** picture) {
  return create(picture, [&] { return plot_of(plot).picture(max_pixels, region_from_c(region)); });
}

CLRECUR_API clrecur_status clrecur_recurrence_plot_distance_picture(clrecur_recurrence_plot* plot,
                                                                    const clrecur_region* region,
                                                                    size_t max_pixels,
                                                                    clrecur_picture** picture) {
  return create(picture, [&] { return plot_of(plot).distance_picture(max_pixels, region_from_c(region)); });
}

CLRECUR_API size_t clrecur_picture_rows(const clrecur_picture* picture) {
  return picture == nullptr ? 0 : picture->picture.rows;
}

CLRECUR_API size_t clrecur_picture_columns(const clrecur_picture* picture) {
  return picture == nullptr ? 0 : picture->picture.columns;
}

CLRECUR_API const double* clrecur_picture_values(const clrecur_picture* picture) {
  return picture == nullptr ? nullptr : picture->picture.values.data();
}

CLRECUR_API void clrecur_picture_destroy(clrecur_picture* picture) { delete picture; }

}  // extern "C"
}  // namespace clrecur::capi
