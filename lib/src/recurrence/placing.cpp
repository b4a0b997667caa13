#include "recurrence/placing.hpp"

#include <algorithm>
#include <initializer_list>

#include "recurrence/device/tiers.hpp"
#include "recurrence/host/threads.hpp"
#include "recurrence/limits.hpp"

namespace clrecur::recurrence {
namespace {

// What a plot costs a side however small it is.
constexpr double operations_per_vector = 100;

double real(std::size_t count) { return static_cast<double>(count); }

bool has_plain_lines(const RqaInput& input, const RqaSpec& spec) {
  return input.joint.empty() && !spec.neighbours && !spec.min_threshold && !spec.recurrence_times &&
         !spec.trend && !spec.profile && !spec.peak && !spec.profile_only &&
         spec.border_lines == BorderLines::keep && spec.rounding != Rounding::all;
}

bool searches_rank(const RqaSpec& spec) {
  if (spec.match != Match::distance || spec.neighbours) return false;
  return !spec.threshold || spec.threshold_unit == ThresholdUnit::max;
}

std::uint64_t program_of(const RqaInput& input, const RqaSpec& spec) {
  std::uint64_t hash = 0;
  const auto mix = [&](auto... values) {
    ((hash = (hash ^ static_cast<std::uint64_t>(values)) * 0x100000001b3 + 1), ...);
  };
  mix(spec.metric, spec.match, spec.precision, spec.rounding, spec.network, input.series.channels(),
      input.cross.has_value(), input.joint.size(), searches_rank(spec), spec.neighbours.has_value(),
      has_plain_lines(input, spec), spec.threshold_unit == ThresholdUnit::mean);
  return hash;
}

// Measured on a core with AVX2, for signals that let it skip few cells.
double host_operations_per_cell(const RqaInput& input, const RqaSpec& spec, std::size_t components) {
  const double whole_pass = host::screening_operations(1, components);
  const double share = input.cross ? 1 : 0.5;
  double operations = whole_pass * (spec.neighbours || spec.recurrence_times ? 1 : share);
  // A tree finds the neighbours of short vectors.
  if (spec.neighbours) operations += (components <= 5 ? 1 : 4) * whole_pass;
  if (searches_rank(spec)) operations += 1.3 * share * whole_pass;
  if (spec.threshold_unit == ThresholdUnit::mean) operations += share * host::exact_operations(1, components);
  return operations;
}

// Adds `plots` plots of that size to a job.
void add_plots(placement::Work& work, const RqaInput& input, const RqaSpec& spec, double rows, double columns,
               double plots) {
  const std::size_t components =
      std::min(spec.dim, max_components) * input.series.channels() * (1 + input.joint.size());
  if (spec.profile_only && spec.max_lag) columns = std::min(columns, 2 * real(*spec.max_lag) + 1);
  // The halves that give the intervals take eight times the plot's cells.
  if (spec.confidence) plots *= 9;
  const double pass = plots * rows * columns * real(components + 1);
  const double searches = searches_rank(spec) ? 1 : 0;
  const double others = spec.neighbours || spec.threshold_unit == ThresholdUnit::mean ? 2 : 0;
  const double network = spec.network ? plots * rows * rows * rows / 500 : 0;
  const double fixed = plots * rows * operations_per_vector;
  work.operations += pass * (1 + searches + others) + network + fixed;
  work.host_operations +=
      plots * rows * columns * host_operations_per_cell(input, spec, components) + network + 2 * fixed;
}

// Those that a large GPU would build for the job's plots.
void add_baked_programs(placement::Work& work, const RqaSpec& spec, double embeddings) {
  constexpr double compute_units = 128;
  constexpr double builds_for_each = 5;
  if (work.operations / embeddings < compute_units * work_that_repays_a_build) return;
  work.builds += builds_for_each * embeddings;
  work.program =
      (work.program * 31 + spec.dim) * 0x100000001b3 + spec.delay + static_cast<std::uint64_t>(embeddings);
}

void add_series(placement::Work& work, const Series& series) {
  if (series.device_samples()) work.only = placement::Side::device;
  work.upload_bytes += real(series.values().size_bytes());
}

void add_samples(placement::Work& work, const RqaInput& input) {
  add_series(work, input.series);
  if (input.cross) add_series(work, *input.cross);
  for (const JointSeries& further : input.joint) add_series(work, further.series);
  if (input.notes.matrix) work.only = placement::Side::host;
}

placement::Work empty_work(const RqaInput& input, const RqaSpec& spec) {
  const bool searches = searches_rank(spec) || spec.neighbours;
  return {.kind = "rqa",
          .program = program_of(input, spec),
          .builds = searches ? 9.0 : 6.0,
          .launches = searches ? 40.0 : 20.0,
          .host_uses_threads = true};
}

}  // namespace

placement::Work work_of(const RqaInput& input, const RqaSpec& given, const Sweep& sweep) {
  RqaSpec spec = given;
  if (!sweep.threshold.empty()) spec.threshold = sweep.threshold.front();
  if (!sweep.dim.empty()) spec.dim = sweep.dim[sweep.dim.size() / 2];
  const auto product = [](std::initializer_list<std::size_t> sizes) {
    double combinations = 1;
    for (const std::size_t size : sizes) combinations *= real(std::max<std::size_t>(size, 1));
    return combinations;
  };
  const double embeddings = product({sweep.dim.size(), sweep.delay.size()});
  const double analyses = embeddings * product({sweep.threshold.size(), sweep.rate.size()});

  placement::Work work = empty_work(input, spec);
  work.launches *= analyses;
  add_samples(work, input);

  const double rows = real(input.series.length());
  const double columns = real(input.cross.value_or(input.series).length());
  if (sweep.windows) {
    const double length = std::min(rows, columns);
    const double width = std::min(real(sweep.windows->width), length);
    const double step = std::max(real(sweep.windows->step.value_or(sweep.windows->width)), 1.0);
    add_plots(work, input, spec, width, width, analyses * ((length - width) / step + 1));
  } else {
    add_plots(work, input, spec, rows, columns, analyses);
  }
  add_baked_programs(work, spec, embeddings);
  return work;
}

placement::Work work_of(std::span<const RqaInput> batch, const RqaSpec& spec) {
  if (batch.empty()) return {.kind = "rqa", .only = placement::Side::host};
  placement::Work work = empty_work(batch.front(), spec);
  for (const RqaInput& input : batch) {
    add_samples(work, input);
    add_plots(work, input, spec, real(input.series.length()),
              real(input.cross.value_or(input.series).length()), 1);
  }
  add_baked_programs(work, spec, 1);
  return work;
}

placement::Work rates_work_of(const RqaInput& input, const RqaSpec& spec, std::size_t thresholds) {
  placement::Work work = work_of(input, spec);
  work.kind = "recurrence rates";
  work.builds /= 2;
  if (thresholds == 1) return work;
  // The host needs the exact distance of each cell between the least and the greatest threshold.
  const double cells = real(input.series.length()) * real(input.cross.value_or(input.series).length());
  work.host_operations += host::exact_operations(
      input.cross ? cells : cells / 2, std::min(spec.dim, max_components) * input.series.channels());
  ++work.program;
  return work;
}

}  // namespace clrecur::recurrence
