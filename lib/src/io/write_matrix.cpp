#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "io/matrix_encoder.hpp"

namespace clrecur::io {

void encode_matrix(RecurrencePlot& plot, const ByteSink& sink, const MatrixOptions& options) {
  const Region region = options.region.value_or(Region{0, plot.rows(), 0, plot.columns()});
  const auto inside = [](std::size_t first, std::size_t count, std::size_t side) {
    return count > 0 && first < side && count <= side - first;
  };
  if (!inside(region.first_row, region.rows, plot.rows()) ||
      !inside(region.first_column, region.columns, plot.columns())) {
    throw InputError(fmt::format("the region of {} x {} cells at ({}, {}) is not inside the plot of {} x {}",
                                 region.rows, region.columns, region.first_row, region.first_column,
                                 plot.rows(), plot.columns()));
  }
  const MatrixRows rows{
      region, [&](const BitRowCallback& receive, const Region& part) { plot.for_each_row(receive, part); },
      [&](const DistanceRowCallback& receive) { plot.for_each_distance_row(receive, region); }};
  encode_rows(rows, sink, options.format, options.max_bytes);
}

void write_matrix(RecurrencePlot& plot, const std::filesystem::path& path, const MatrixOptions& options) {
  OutputFile file(path);
  encode_matrix(
      plot, [&](std::string_view bytes) { file.write(bytes); }, options);
  file.commit();
}

}  // namespace clrecur::io
