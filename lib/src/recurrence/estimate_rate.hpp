#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "recurrence/estimate_cells.hpp"

namespace clrecur::recurrence::estimate {

struct RateRequest {
  double rate = 0;
  std::size_t band = 0;  ///< the cells within it are left out
  /// How far the rates of `least` and `greatest` may be from the wanted one, as a share of it.
  double tolerance = 0;
  double most_work = 0;
  std::uint64_t seed = 0;
};

/// The distance at which a rate is reached.
struct FoundRate {
  double distance = base::not_a_number;  ///< NaN if no cell outside the band was drawn
  /// The exact one lies between these at the level of the intervals.
  double least = -1;
  double greatest = base::infinity;
  /// Whether ties make the rate jump there, so that one of those two may well be the exact one.
  bool jumps = false;

  double drawn_cells = 0;
  double reached_cells = 0;  ///< those up to `distance`
  /// How many of them the exact distance may reach.
  double fewest_reached = 0;
  double most_reached = 0;
  double work = 0;
};

FoundRate find_rate(runtime::Stream& stream, const Cells& cells, const RateRequest& request);

}  // namespace clrecur::recurrence::estimate
