#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "clrecur/significance.hpp"

// Whether two series are coupled shows in the lag profile of their cross plot, and shifts tell by how much.
namespace clrecur::surrogate {

/// The measures of a result, and `with_peak` RRpeak.
std::vector<Measure> tested_measures(const RqaResult& result, bool with_peak);

/// Of RRpeak. Among equal peaks it is the nearest to 0.
std::optional<std::int64_t> peak_lag(const RqaResult& result);

/// `plot` with the profile that RRpeak needs.
RqaSpec with_lag_profile(RqaSpec plot, const RqaInput& input, const std::optional<Windows>& windows);

/// The test of a whole cross plot, whose `plot` is that of with_lag_profile(). No surrogate is made: a shift
/// of the second series only turns the profile of all lags.
SignificanceResult test_lags(const Context& context, const RqaInput& input, const RqaSpec& plot,
                             const SignificanceSpec& spec);

}  // namespace clrecur::surrogate
