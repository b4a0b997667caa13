#pragma once

#include <cstdint>
#include <vector>

#include "clrecur/rqa_result.hpp"
#include "recurrence/estimate_lines.hpp"

namespace clrecur::recurrence::estimate {

/// The work that one estimate may take, in the units of Cells::key_work(). It is counted and not timed, so
/// that results do not depend on the machine.
struct Budget {
  Budget(const Cells& cells, double tolerance);

  double left;
  /// What is spent even on a measure that cannot reach the tolerance.
  double least;
};

struct Sample {
  std::uint64_t counted_cells = 0;
  std::uint64_t recurrent_cells = 0;
  std::vector<EstimatedMeasure> estimates;
  std::vector<Interval> intervals;
  /// The measures whose intervals are wider than the tolerance, or that more cells might have defined.
  std::vector<std::string_view> missed;
  /// Where an uncertain threshold alone is to blame for that: how many times too wide it makes an interval.
  double threshold_excess = 0;
};

/// Draws cells until each measure has the spec's tolerance, or cannot get it within the budget. Of three
/// thresholds the middle one counts, and the others widen the intervals; `jumps` is as in FoundRate.
Sample draw_sample(runtime::Stream& stream, const Cells& cells, const Neighbourhood& neighbourhood,
                   bool jumps, const RqaSpec& spec, Budget& budget);

}  // namespace clrecur::recurrence::estimate
