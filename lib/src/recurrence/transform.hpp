#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "clrecur/rqa_spec.hpp"

namespace clrecur::recurrence {

/// Whether `transformed` changes anything.
bool needs_transform(const RqaSpec& spec, Rounding rounding);

/// The samples that distances are taken from: normalised, then rounded, and for order patterns the number of
/// the pattern that starts at each sample. `name` stands for the series in errors.
std::vector<double> transformed(std::span<const double> values, std::size_t channels, const RqaSpec& spec,
                                Rounding rounding, std::string_view name);

/// Infinite past float32's range.
double rounded_to_float32(double value);

}  // namespace clrecur::recurrence
