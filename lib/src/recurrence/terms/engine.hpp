#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/terms/job.hpp"
#include "recurrence/terms/rank_search.hpp"
#include "recurrence/terms/validity.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

using CellsByRow = std::vector<std::uint32_t>;

/// Everything that takes time quadratic in the samples. The host twin and the device give equal answers.
/// A LineRange confines a request to some rows i or diagonals j - i, so that shards add up.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual const Validity& validity() const = 0;

  /// For each task, the distance of the given rank, from 1, among its open cells.
  virtual std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                               std::span<const std::uint64_t> ranks) = 0;

  /// The first step of that for one task, from as many random cells as suit `cells` to be walked.
  virtual Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                                double cells) = 0;

  /// One of its passes. Without a cross series, it takes only the cells above the main diagonal.
  virtual std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                         const Binning& binning, const LineRange& diagonals) = 0;

  /// For each task and each of `rows`, a limit that holds just the `count` nearest open cells, or all if they
  /// are fewer.
  virtual std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                                  std::size_t count, const LineRange& rows) = 0;

  /// For each task and pixel, the sum over its open cells in units of 2^unit_exponents[task].
  /// Cell (i, j) is in the pixel (i * pixels.rows / rows, j * pixels.columns / columns).
  virtual std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                                 std::span<const int> unit_exponents, Pixels pixels,
                                                 const LineRange& rows) = 0;

  /// The open cells of the first embedding inside each limit. The limits rise, and treat ties alike.
  /// Without a cross series, a diagonal above the main one stands for its mirror image too.
  virtual std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band,
                                                  std::span<const Limit> limits,
                                                  const LineRange& diagonals) = 0;

  virtual std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) = 0;

  /// For each plot, the recurrent cells of each row. There is no band.
  virtual std::vector<CellsByRow> row_counts(std::span<const Plot> plots);

  /// Degrees and triangles of a symmetric plot; `band` is at least 1. Outside `nodes` they are 0.
  virtual Network network(const Plot& plot, std::size_t band, const LineRange& nodes) = 0;

  /// For each pixel, its share of recurrent area times the region's cells. Pixels are no more than cells.
  virtual std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                           Pixels pixels) = 0;

  virtual void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                        const BitRowCallback& receive) = 0;

  /// Of the first embedding.
  virtual void distance_rows(const Task& task, const DistanceRowCallback& receive) = 0;
};

/// Makes a back end for a job, which outlives it.
using EngineMaker = std::function<std::unique_ptr<Engine>(runtime::Stream&, const Job&)>;

/// The EngineMaker of a back end whose constructor takes `options` after the stream and the job.
template <class BackEnd, class... Options>
EngineMaker engine_of(Options... options) {
  return [=](runtime::Stream& stream, const Job& job) {
    return std::make_unique<BackEnd>(stream, job, options...);
  };
}

}  // namespace clrecur::recurrence
