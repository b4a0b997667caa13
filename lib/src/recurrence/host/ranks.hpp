#pragma once

#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"
#include "recurrence/terms/rank_search.hpp"

namespace clrecur::recurrence::host {

/// The requests of Engine that put the distances of one task in order. The filter counts the cells below a
/// bracket, and only those within it get their exact distances.
class Ranks {
 public:
  Ranks(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band, Threads& threads);

  Ranked ranked_distance(std::uint64_t rank);
  Bracket guess_bracket(double share, double cells);
  std::vector<Bin> bin_distances(const Binning& binning, const LineRange& diagonals);
  std::vector<Limit> nearest(std::size_t count, const LineRange& rows);
  std::vector<std::uint64_t> cells_inside(std::span<const Limit> limits, const LineRange& diagonals);

 private:
  struct Binned;
  struct NeighbourFinder;

  /// Keeps the distances in the inner bins too, unless there are more than `most_kept`.
  Binned bin(const Binning& binning, const LineRange& diagonals, std::size_t most_kept);
  /// The bits of a cell's distance, or of NaN if it is not open.
  [[nodiscard]] std::uint64_t draw(std::size_t i, std::size_t j) const;
  [[nodiscard]] double operations_on(const LineRange& lags) const;

  const Samples& samples_;
  Task task_;
  std::size_t band_;
  Threads& threads_;
  Vectors vectors_;
  bool is_symmetric_;
};

}  // namespace clrecur::recurrence::host
