#pragma once

#include <functional>
#include <vector>

namespace clrecur::surrogate {

/// What an instrument, or the quantity itself, has done to the values of a channel.
struct Recording {
  double step;   ///< of the rounding
  double floor;  ///< a sample of this value stands for any below, as a dry day does
  double ceiling;
};

/// Replaces samples of variance 1, not all equal, by values that an autoregression may have had before they
/// were seen through a rising function and recorded. Returns that function. NaN stays. It calls `between` now
/// and then.
std::function<double(double)> restore_hidden_values(std::vector<double>& samples, const Recording& recording,
                                                    const std::function<void()>& between);

}  // namespace clrecur::surrogate
