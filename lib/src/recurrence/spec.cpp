#include <fmt/core.h>

#include <cmath>
#include <type_traits>

#include "base/checks.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "clrecur/rqa_spec.hpp"
#include "recurrence/limits.hpp"
#include "recurrence/spec_fields.hpp"

namespace clrecur {
namespace {

void require_option(bool condition, std::string_view message) {
  if (!condition) throw OptionError(std::string(message));
}

void check_count(std::string_view name, std::size_t value, std::size_t least,
                 std::size_t greatest = recurrence::max_values) {
  base::check_range(name, value, least, greatest);
}

void check_distance(std::string_view name, const std::optional<double>& value) {
  if (value && !(std::isfinite(*value) && *value >= 0)) {
    throw OptionError(fmt::format("{} must be a finite number that is not negative, not {}", name, *value));
  }
}

void check_ranges(const RqaSpec& spec) {
  recurrence::for_each_field(spec, []<class Field>(std::string_view name, const Field& field) {
    if constexpr (std::is_enum_v<Field>) {
      check_count(name, static_cast<std::size_t>(field), 0, value_names(field).size() - 1);
    }
  });
  check_count("dim", spec.dim, 1, recurrence::max_components);
  check_count("delay", spec.delay, 1);
  check_count("lmin", spec.lmin, 1);
  check_count("vmin", spec.vmin, 1);
  check_count("wmin", spec.wmin, 1);
  check_count("theiler", spec.theiler.value_or(0), 0);
  check_count("max_lag", spec.max_lag.value_or(0), 0);
  check_count("neighbours", spec.neighbours.value_or(1), 1);
  check_distance("threshold", spec.threshold);
  check_distance("min_threshold", spec.min_threshold);
  if (spec.rate && !(*spec.rate > 0 && *spec.rate <= 1)) {
    throw OptionError(fmt::format("rate must be above 0 and at most 1 (5% is 0.05), not {}", *spec.rate));
  }
}

void check_neighbourhood(const RqaSpec& spec) {
  const int given = (spec.threshold ? 1 : 0) + (spec.rate ? 1 : 0) + (spec.neighbours ? 1 : 0);
  require_option(given <= 1, "give only one of threshold, rate and neighbours");
  require_option(spec.threshold || !spec.min_threshold, "min_threshold needs a threshold");
  require_option(spec.threshold || spec.threshold_unit == ThresholdUnit::absolute,
                 "threshold_unit needs a threshold");
  if (spec.min_threshold && *spec.min_threshold > *spec.threshold) {
    throw OptionError(
        fmt::format("min_threshold {} is above threshold {}", *spec.min_threshold, *spec.threshold));
  }
  if (spec.match != Match::distance && given > 0) {
    throw OptionError(fmt::format("match '{}' takes no threshold, rate or neighbours", to_name(spec.match)));
  }
  if (spec.match == Match::order_pattern) {
    check_count("dim for order patterns", spec.dim, 2, recurrence::max_pattern_dim);
  }
  require_option(spec.match != Match::category || spec.normalize == Normalize::none,
                 "categories cannot be normalised");
  require_option(!spec.network || !spec.neighbours,
                 "a recurrence network needs a symmetric plot, which neighbours does not give");
}

}  // namespace

void validate(const RqaSpec& spec) {
  check_ranges(spec);
  check_neighbourhood(spec);
}

}  // namespace clrecur
