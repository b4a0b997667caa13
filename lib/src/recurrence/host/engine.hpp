#pragma once

#include <optional>

#include "recurrence/reference/engine.hpp"

namespace clrecur::recurrence {

/// Gives the twin's answers to the commonest requests in a fraction of its time: it takes no square roots,
/// holds a row as bits, and looks only where runs begin and end. The twin answers the others.
class HostEngine final : public ReferenceEngine {
 public:
  using ReferenceEngine::ReferenceEngine;

  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override;
  std::vector<double> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override;

 private:
  class Totals;

  std::optional<LineCounts> quick_lines(const Plot& plot, const LineRequest& request);
  std::optional<double> quick_rank(std::size_t embedding, const Task& task, std::size_t band,
                                   std::uint64_t rank);
};

}  // namespace clrecur::recurrence
