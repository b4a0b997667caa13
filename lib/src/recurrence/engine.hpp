#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/job.hpp"
#include "recurrence/validity.hpp"

namespace clrecur::recurrence {

/// Everything that takes time quadratic in the samples. The host twin and the device give equal answers.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual const Validity& validity() const = 0;

  /// For each task, the distance of the given rank, from 1, among its open cells.
  virtual std::vector<double> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                               std::span<const std::uint64_t> ranks) = 0;

  /// For each task and row, a limit that holds just the `count` nearest open cells, or all if they are fewer.
  virtual std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                                  std::size_t count) = 0;

  /// For each task and pixel, the sum over its open cells in units of 2^unit_exponents[task].
  /// Cell (i, j) is in the pixel (i * pixels.rows / rows, j * pixels.columns / columns).
  virtual std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                                 std::span<const int> unit_exponents, Pixels pixels) = 0;

  /// The open cells of the first embedding inside each limit. The limits rise, and treat ties alike.
  virtual std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band,
                                                  std::span<const Limit> limits) = 0;

  virtual std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) = 0;

  /// Degrees and triangles of a symmetric plot; `band` is at least 1.
  virtual Network network(const Plot& plot, std::size_t band) = 0;

  /// For each pixel, its share of recurrent area times the region's cells. Pixels are no more than cells.
  virtual std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                           Pixels pixels) = 0;

  virtual void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                        const BitRowCallback& receive) = 0;

  /// Of the first embedding.
  virtual void distance_rows(const Task& task, const DistanceRowCallback& receive) = 0;
};

}  // namespace clrecur::recurrence
