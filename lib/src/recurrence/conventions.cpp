#include "clrecur/rqa_spec.hpp"

namespace clrecur {
namespace {

// tests/peers holds these against the tools, and docs/conventions.md lists what they cannot imitate.
RqaSpec own_defaults(Convention convention, bool cross) {
  switch (convention) {
    case Convention::clrecur: break;
    case Convention::pyrqa:
      // Its Theiler corrector is 1 in a cross plot too.
      return {.theiler = 1, .wmin = 2, .border_gaps = true, .rounding = Rounding::all};
    case Convention::pyunicorn:
      return {.metric = Metric::maximum, .border_gaps = true, .rounding = Rounding::input};
    case Convention::accrqa: return {.inclusive = true, .theiler = 0, .main_diagonal_in_lmax = false};
    case Convention::recurrenceanalysis_jl:
      return {.inclusive = true,
              .theiler_scope = cross ? TheilerScope::lines : TheilerScope::all,
              .recurrence_time = RecurrenceTime::centre,
              .threshold_cells = ThresholdCells::all};
    case Convention::crp_toolbox:
      return {.metric = Metric::maximum,
              .normalize = Normalize::zscore,
              .theiler_scope = TheilerScope::all,
              .recurrence_time = RecurrenceTime::gap_plus_one,
              .threshold_cells = ThresholdCells::all,
              .strict_rate = true,
              .euclidean_neighbours = true,
              .sample_deviation = true};
    case Convention::crqa:
      return {.inclusive = true,
              .theiler = 0,
              .theiler_scope = TheilerScope::lines,
              .sample_deviation = true,
              .common_range = true};
    case Convention::kubios:
      return {.dim = 10,
              .theiler_scope = TheilerScope::lines,
              .default_neighbourhood = DefaultNeighbourhood::root_dim};
  }
  return {};
}

}  // namespace

RqaSpec convention_spec(Convention convention, bool cross) {
  RqaSpec spec = own_defaults(convention, cross);
  if (convention != Convention::clrecur) spec.ties = Ties::include;
  return spec;
}

}  // namespace clrecur
