#include "recurrence/own_series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/memory.hpp"
#include "dispatch/sides.hpp"
#include "series/adjust.hpp"
#include "series/statistics.hpp"

namespace clrecur {
namespace recurrence {
namespace {

// Matrices from other tools are symmetric only up to their rounding, which may be that of float32.
constexpr double matrix_tolerance = 1e-6;

// An automatic context opens no driver for a series in host memory.
Context side_of(const Context& context, const Series& series) {
  return series.device_samples() ? dispatch::Sides::device(context) : dispatch::Sides::host(context);
}

Series adjusted_series(const Context& context, const Series& series, const RqaSpec& spec,
                       const Message& name) {
  runtime::Stream stream(side_of(context, series));
  return series::adjusted(stream, series, spec.detrend, spec.deseason, name);
}

struct DenseMatrix {
  std::vector<double> cells;
  std::size_t rows = 0;
  std::size_t columns = 0;

  double& at(std::size_t i, std::size_t j) { return cells[i * columns + j]; }

  [[noreturn]] void refuse(std::size_t place, std::string_view rule) const {
    throw InputError(fmt::format("the matrix has {} in row {} and column {}, but {}", cells[place],
                                 place / columns + 1, place % columns + 1, rule));
  }
};

// The numbers of the rows and of the columns, with NaN for those that are missing throughout.
std::pair<std::vector<double>, std::vector<double>> numbered_sides(const DenseMatrix& matrix) {
  std::vector<double> rows(matrix.rows, base::not_a_number);
  std::vector<double> columns(matrix.columns, base::not_a_number);
  for (std::size_t i = 0, place = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.columns; ++j) {
      if (std::isnan(matrix.cells[place++])) continue;
      rows[i] = static_cast<double>(i);
      columns[j] = static_cast<double>(j);
    }
  }
  for (std::size_t i = 0, place = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.columns; ++j, ++place) {
      if (std::isnan(matrix.cells[place]) && !std::isnan(rows[i] + columns[j]))
        matrix.refuse(place, "only a whole row or column can be missing");
    }
  }
  return {std::move(rows), std::move(columns)};
}

// Returns how far two distances may be apart, and yet be taken for equal.
double make_distances(DenseMatrix& matrix, bool holds_recurrences) {
  const series::ValueRange range = series::range_of({matrix.cells});
  const double slack = holds_recurrences || range.empty() ? 0 : matrix_tolerance * std::abs(range.greatest);
  for (std::size_t place = 0; place < matrix.cells.size(); ++place) {
    double& cell = matrix.cells[place];
    if (std::isnan(cell)) continue;
    if (holds_recurrences && cell != 0 && cell != 1) matrix.refuse(place, "recurrences are 0 or 1");
    if (cell < -slack) matrix.refuse(place, "a distance cannot be negative");
    cell = holds_recurrences ? 1 - cell : cell > 0 ? cell : 0;
  }
  return slack;
}

// Makes it exactly symmetric, with a main diagonal of 0, if it nearly is.
bool symmetrise(DenseMatrix& matrix, double slack) {
  if (matrix.rows != matrix.columns) return false;
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    if (matrix.at(i, i) > slack) return false;
    for (std::size_t j = 0; j < i; ++j) {
      const double one = matrix.at(i, j);
      const double other = matrix.at(j, i);
      if (std::isnan(one) != std::isnan(other) || std::abs(one - other) > slack) return false;
    }
  }
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    matrix.at(i, i) *= 0;
    for (std::size_t j = 0; j < i; ++j) matrix.at(i, j) = matrix.at(j, i);
  }
  return true;
}

}  // namespace

Series in_host_memory(const Context& context, const Series& series) {
  if (!series.device_samples()) return series;
  std::vector<double> values;
  runtime::Stream(side_of(context, series)).host_values(series, values);
  return Series::owning(std::move(values), series.channels());
}

void adjust(const Context& context, RqaInput& input, const RqaSpec& spec) {
  if (input.notes.is_adjusted || (!spec.detrend && !spec.deseason)) return;
  input.notes.is_adjusted = true;
  input.series = adjusted_series(context, input.series, spec, "the series");
  if (input.cross) input.cross = adjusted_series(context, *input.cross, spec, "the cross series");
  for (JointSeries& further : input.joint) {
    const bool has_own_match = further.own.empty() || std::ranges::count(further.own, "match") > 0;
    if (further.spec && has_own_match && further.spec->match == Match::category) continue;
    further.series = adjusted_series(context, further.series, spec, "the joint series");
  }
}

void take_matrix(const Context& context, RqaInput& input, const RqaSpec& spec) {
  if (input.notes.matrix || !is_precomputed(spec)) return;
  if (input.cross || !input.joint.empty())
    throw OptionError("a precomputed matrix takes no " + mention(input.cross ? "cross" : "joint"));
  const Series given = in_host_memory(context, input.series);
  if (given.length() < 2 || given.channels() < 2) {
    throw InputError(fmt::format("a precomputed matrix needs rows and columns, but this one is {} by {}",
                                 given.length(), given.channels()));
  }
  series::check_finite(given.values(), given.channels(), "the matrix");
  check_memory(static_cast<double>(given.values().size_bytes()), "a copy of the matrix", "give a part of it");
  DenseMatrix matrix{{given.values().begin(), given.values().end()}, given.length(), given.channels()};
  auto [rows, columns] = numbered_sides(matrix);
  const double slack = make_distances(matrix, spec.match == Match::precomputed);
  input.series = Series::owning(std::move(rows));
  if (!symmetrise(matrix, slack)) {
    input.cross = Series::owning(std::move(columns));
    if (matrix.rows == matrix.columns) {
      input.notes.cautions.push_back(
          {"matrix-as-cross",
           "the matrix is not symmetric, or its vectors do not match themselves, so it is taken for a cross "
           "plot, whose main diagonal is a line like any other: to leave that out, give " +
               mention("theiler", "1")});
    }
  }
  input.notes.matrix = Series::owning(std::move(matrix.cells), matrix.columns);
}

}  // namespace recurrence

Series adjusted(const Context& context, const Series& series, bool detrend, std::optional<double> deseason) {
  return recurrence::adjusted_series(context, series, {.detrend = detrend, .deseason = deseason},
                                     "the series");
}

}  // namespace clrecur
