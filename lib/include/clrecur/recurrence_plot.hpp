#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/rqa.hpp"

namespace clrecur {

/// The cells with `first_row` <= i < `first_row` + `rows`, and likewise for j.
struct Region {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  std::size_t first_column = 0;
  std::size_t columns = 0;
  bool operator==(const Region&) const = default;
};

/// A region reduced by averaging. `values[r * columns + c]` is the pixel at place r along i and c along j.
struct Picture {
  Region region;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<double> values;
  /// The share of valid vectors under each place along i, and along j. Empty where no vector is invalid.
  std::vector<double> valid_rows;
  std::vector<double> valid_columns;
};

/// Receives row i of a region: its first cell is the highest bit of `bits[0]`, and spare bits are 0.
using BitRowCallback = std::function<void(std::size_t i, std::span<const std::uint8_t> bits)>;
/// Receives row i of a region; a cell with an invalid vector is NaN.
using DistanceRowCallback = std::function<void(std::size_t i, std::span<const double> distances)>;

/// One plot whose samples stay on the device, and whose threshold is found once, for any number of questions.
/// The matrix is never stored. The input must outlive the plot, which serves one thread at a time.
///
/// Cells with an invalid vector do not recur; nor do those in the Theiler window, unless its scope is
/// `diagonals`. An unset region is the whole plot.
class CLRECUR_API RecurrencePlot {
 public:
  RecurrencePlot(const Context& context, const RqaInput& input, const RqaSpec& spec = {});
  RecurrencePlot(RecurrencePlot&&) noexcept;
  RecurrencePlot& operator=(RecurrencePlot&&) noexcept;
  ~RecurrencePlot();

  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t columns() const;

  /// Those of RqaResult::cautions that need no counts.
  [[nodiscard]] const std::vector<Caution>& cautions() const;

  /// As RqaResult::threshold.
  std::optional<double> threshold();

  /// Whether the samples got noise, so that ties do not keep the plot from its rate.
  bool has_spread_ties();

  /// The same as rqa().
  RqaResult analyse();

  /// The share of recurrent cells under each pixel, weighted by area. A side that has no more cells than
  /// `max_pixels` gets one pixel for each cell.
  Picture picture(std::size_t max_pixels, const std::optional<Region>& region = std::nullopt);

  /// The same with a limit of its own for each side, as a tile at the plot's edge needs.
  Picture picture(std::size_t max_rows, std::size_t max_columns, const Region& region);

  /// The mean distance under each pixel, with no threshold; NaN where no pair of vectors is valid.
  Picture distance_picture(std::size_t max_pixels, const std::optional<Region>& region = std::nullopt);

  /// Streams the matrix by rising i.
  void for_each_row(const BitRowCallback& receive, const std::optional<Region>& region = std::nullopt);

  /// Streams the unthresholded distances by rising i.
  void for_each_distance_row(const DistanceRowCallback& receive,
                             const std::optional<Region>& region = std::nullopt);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clrecur
