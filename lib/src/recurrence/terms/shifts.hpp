#pragma once

#include <optional>
#include <span>
#include <vector>

#include "recurrence/terms/job.hpp"
#include "series/statistics.hpp"

// The filter sees only differences of samples. So groups of samples may be moved before they are rounded to
// float32, in ways that change no verdict but leave far fewer cells in doubt.
namespace clrecur::recurrence {

/// The samples from `least` up to the next shift's are moved such that it is at `place`. Mirrors narrow.cl.
struct Shift {
  double least;
  double place;
};

/// One channel of the job's series: that of the rows, and that of the columns if there is one.
using ChannelValues = std::span<const series::Channels>;

struct ShiftedChannel {
  std::vector<Shift> shifts;  ///< rising; none for a channel that stays as it is
  series::ValueRange range;   ///< of the moved samples
  double bulk_reach = 0;      ///< how far from 0 most of them are, where gaps were narrowed

  /// Of one of the samples.
  [[nodiscard]] double place_of(double value) const;
};

/// The range of all but the outliers among some samples, which may be missing. An outlier lies beyond a gap
/// that is many times as wide as that range.
series::ValueRange usual_range(std::vector<double> samples);

/// Narrows each gap between samples to `widest_gap`, and moves the bulk of them around 0. A distance below
/// that stays as it is, and no other falls below it.
ShiftedChannel without_wide_gaps(ChannelValues values, std::vector<double> specimens, double widest_gap);

/// For rounded samples, many of whose differences are the limit but for rounding. Moves each value a little,
/// so that every difference is on the same side of the limit as before, and `margin` away from it. Fails
/// where the values are too many or too close.
std::optional<ShiftedChannel> without_ties(ChannelValues values, const Limit& limit, double margin);

/// The share of the samples' pairs whose difference is within `margin` of `distance`.
double tied_share(std::vector<double> samples, double distance, double margin);

}  // namespace clrecur::recurrence
