#pragma once

namespace clrecur::recurrence {

/// Calls `visit(name, member)` for each option of an RqaSpec, const or not. The names are those of JSON and
/// Python; the command writes them with hyphens.
template <class Spec, class Visitor>
void for_each_field(Spec& spec, Visitor&& visit) {
  visit("dim", spec.dim);
  visit("delay", spec.delay);
  visit("metric", spec.metric);
  visit("threshold", spec.threshold);
  visit("rate", spec.rate);
  visit("neighbours", spec.neighbours);
  visit("min_threshold", spec.min_threshold);
  visit("threshold_unit", spec.threshold_unit);
  visit("inclusive", spec.inclusive);
  visit("match", spec.match);
  visit("normalize", spec.normalize);
  visit("theiler", spec.theiler);
  visit("theiler_scope", spec.theiler_scope);
  visit("lmin", spec.lmin);
  visit("vmin", spec.vmin);
  visit("border_lines", spec.border_lines);
  visit("main_diagonal_in_lmax", spec.main_diagonal_in_lmax);
  visit("recurrence_times", spec.recurrence_times);
  visit("recurrence_time", spec.recurrence_time);
  visit("wmin", spec.wmin);
  visit("border_gaps", spec.border_gaps);
  visit("trend", spec.trend);
  visit("profile", spec.profile);
  visit("max_lag", spec.max_lag);
  visit("network", spec.network);
  visit("precision", spec.precision);
  visit("rounding", spec.rounding);
}

}  // namespace clrecur::recurrence
