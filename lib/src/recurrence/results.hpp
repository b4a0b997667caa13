#pragma once

#include "recurrence/analysis.hpp"

namespace clrecur::recurrence {

/// The diagonal lines, with those at the border treated as asked.
LineHistogram with_border_lines(const LineCounts& counts, BorderLines treatment);

/// As RqaResult::peak.
std::optional<DiagonalCount> peak_of(std::span<const DiagonalCount> profile, std::uint64_t fewest_cells = 1);

/// The diagonals up to `max_lag` that an engine walks.
LineRange profile_lags(const RqaSpec& spec, bool symmetric);

/// What the engine must count for `result_of`.
LineRequest line_request(const ResolvedPlots& resolved);

/// The result of the plot at `place` with just its spec, its thresholds, its vectors and its counted cells.
RqaResult uncounted_result(const ResolvedPlots& resolved, std::size_t place, const Validity& validity);

/// The result of the plot at `place`, but for `samples`, `start`, `network`, `shapes` and `seconds`.
RqaResult result_of(const ResolvedPlots& resolved, std::size_t place, LineCounts counts,
                    const Validity& validity);

}  // namespace clrecur::recurrence
