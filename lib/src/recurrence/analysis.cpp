#include "recurrence/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "recurrence/limits.hpp"
#include "recurrence/results.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence {
namespace {

// The exponent of a unit in which distances up to `bound`, and their sum, fit a DistanceSum.
int distance_unit_exponent(double bound, double cells, bool float32_arithmetic) {
  const double overflow = float32_arithmetic ? 0x1p60 : 0x1p500;
  if (bound > overflow) {
    throw InputError(
        fmt::format("distances of up to {:.3g} are too large to average: rescale the series", bound));
  }
  const int bits = std::min(52, 92 - std::ilogb(cells));
  return std::ilogb(std::max(bound, 0x1p-1000)) + 1 - bits;
}

}  // namespace

RqaSpec with_defaults(const RqaInput& input, RqaSpec spec) {
  spec.theiler = spec.theiler.value_or(input.cross ? 0 : 1);
  if (spec.match == Match::distance && !spec.threshold && !spec.neighbours) {
    spec.rate = spec.rate.value_or(default_rate);
  }
  return spec;
}

Analysis::Analysis(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec,
                   const EngineMaker& make)
    : stream_(stream),
      shape_(inputs.front()),
      prepared_(stream, inputs, spec),
      engine_(make(stream, prepared_.job())) {}

void Analysis::check_not_empty(const Task& task, const Message& name) const {
  const Validity& validity = engine_->validity();
  const bool no_rows = validity.rows.count(task.first_row, task.rows) == 0;
  if (no_rows || validity.columns.count(task.first_column, task.columns) == 0) {
    throw InputError("too few samples: every vector of " + (no_rows ? name : "the cross series") +
                     " holds a missing sample");
  }
}

ResolvedPlots Analysis::bands_of(const RqaSpec& spec) const {
  const std::vector<RqaSpec> specs = specs_of(shape_, spec);
  const bool by_neighbours =
      std::any_of(specs.begin(), specs.end(), [](const RqaSpec& own) { return own.neighbours.has_value(); });
  ResolvedPlots resolved{with_defaults(shape_, spec)};
  const std::size_t theiler = *resolved.spec.theiler;
  resolved.symmetric = !shape_.cross && !by_neighbours;
  resolved.counted_band = spec.theiler_scope == TheilerScope::all ? theiler : 0;
  resolved.recurrent_band = spec.theiler_scope != TheilerScope::diagonals || by_neighbours ? theiler : 0;
  return resolved;
}

void Analysis::check_sizes(Tasks tasks, const RqaSpec& spec) const {
  const std::size_t network_limit = stream_.is_host() ? max_host_network_vectors : max_network_vectors;
  const std::size_t theiler = *with_defaults(shape_, spec).theiler;
  const std::vector<RqaSpec> specs = specs_of(shape_, spec);
  for (const Task& task : tasks) {
    if (spec.network && task.rows > network_limit) {
      throw InputError(fmt::format("a recurrence network of {} vectors is past the limit of {}{}", task.rows,
                                   network_limit, stream_.is_host() ? " on the host" : ""));
    }
    for (const RqaSpec& own : specs) {
      if (!own.neighbours) continue;
      // The first or the last row loses the fewest cells to the window.
      const std::size_t lost =
          std::min({theiler, task.columns, std::max(task.columns + theiler, task.rows) - task.rows});
      const std::size_t most = task.columns - lost;
      if (*own.neighbours > most) {
        throw InputError(
            fmt::format("too few samples: {} neighbours are asked for, but no vector has more than {} "
                        "outside the Theiler window",
                        *own.neighbours, most));
      }
    }
  }
}

ResolvedPlots Analysis::resolve(Tasks tasks, const RqaSpec& spec) {
  check_sizes(tasks, spec);
  ResolvedPlots resolved = bands_of(spec);
  for (const Task& task : tasks) resolved.plots.push_back({task});
  resolved.thresholds.resize(tasks.size());
  const std::vector<RqaSpec> specs = specs_of(shape_, spec);
  for (std::size_t embedding = 0; embedding < specs.size(); ++embedding) {
    add_rules(resolved, tasks, embedding, specs[embedding]);
  }
  return resolved;
}

void Analysis::add_rules(ResolvedPlots& resolved, Tasks tasks, std::size_t embedding, const RqaSpec& own) {
  const auto add = [&](std::size_t task, Rule rule, std::optional<double> threshold) {
    resolved.plots[task].rules.push_back(std::move(rule));
    resolved.thresholds[task].outer.push_back(threshold && !std::isnan(*threshold) ? threshold
                                                                                   : std::nullopt);
  };
  const std::size_t theiler = *resolved.spec.theiler;
  if (own.match != Match::distance) {
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      add(task, {.embedding = embedding, .limits = {Limit::radius(0, true)}}, std::nullopt);
    }
  } else if (own.neighbours) {
    std::vector<std::vector<Limit>> limits = engine_->nearest(embedding, tasks, theiler, *own.neighbours, {});
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      add(task, {.embedding = embedding, .per_row = true, .limits = std::move(limits[task])}, std::nullopt);
    }
  } else if (own.threshold) {
    const std::vector<double> units = threshold_units(embedding, tasks, own, resolved.counted_band);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const double outer = *own.threshold * units[task];
      add(task, {.embedding = embedding, .limits = {radius_limit(embedding, outer, own.inclusive)}}, outer);
      if (!own.min_threshold) continue;
      const double inner = *own.min_threshold * units[task];
      resolved.plots[task].rules.push_back(
          {.embedding = embedding, .outside = true, .limits = {radius_limit(embedding, inner, false)}});
      if (embedding == 0 && !std::isnan(inner)) resolved.thresholds[task].inner = inner;
    }
  } else {
    const std::vector<double> found =
        quantiles(embedding, tasks, resolved.counted_band, own.rate.value_or(default_rate));
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const Limit limit = std::isnan(found[task]) ? Limit{} : Limit::radius(found[task], true);
      add(task, {.embedding = embedding, .limits = {limit}}, found[task]);
    }
  }
}

// NaN for a task without an open cell.
std::vector<double> Analysis::quantiles(std::size_t embedding, Tasks tasks, std::size_t band, double share) {
  std::vector<Task> searched;
  std::vector<std::uint64_t> ranks;
  std::vector<std::size_t> places;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const std::uint64_t cells = engine_->validity().open_cells(tasks[task], band);
    if (cells == 0) continue;
    searched.push_back(tasks[task]);
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(cells)));
    ranks.push_back(share == 1 ? cells : std::clamp<std::uint64_t>(rank, 1, cells));
    places.push_back(task);
  }
  const std::vector<double> found = engine_->ranked_distances(embedding, searched, band, ranks);
  std::vector<double> all(tasks.size(), base::not_a_number);
  for (std::size_t place = 0; place < places.size(); ++place) all[places[place]] = found[place];
  return all;
}

std::vector<double> Analysis::threshold_units(std::size_t embedding, Tasks tasks, const RqaSpec& own,
                                              std::size_t band) {
  const std::size_t off_main_diagonal = shape_.cross ? band : std::max<std::size_t>(band, 1);
  if (own.threshold_unit == ThresholdUnit::mean)
    return mean_distances(embedding, tasks, off_main_diagonal, {});
  if (own.threshold_unit == ThresholdUnit::max) return quantiles(embedding, tasks, off_main_diagonal, 1);
  if (own.threshold_unit == ThresholdUnit::std) return prepared_.deviations(tasks, embedding);
  std::vector<double> units(tasks.size(), 1);
  return units;
}

Limit Analysis::radius_limit(std::size_t embedding, double threshold, bool inclusive) const {
  if (std::isnan(threshold)) return {};
  const Job& job = prepared_.job();
  double distance = std::abs(threshold);  // the bits of -0 are not ordered like those of other distances
  if (job.float32_arithmetic) {
    distance = series::rounded_to_float32(distance);
    // Tools that work in float32 compare squares.
    if (job.embeddings[embedding].metric == Metric::euclidean) {
      distance = std::sqrt(series::rounded_to_float32(distance * distance));
    }
  }
  return Limit::radius(distance, inclusive);
}

std::vector<double> Analysis::mean_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                             Pixels pixels) {
  std::vector<int> exponents;
  for (const double bound : prepared_.distance_bounds(tasks, embedding)) {
    exponents.push_back(
        distance_unit_exponent(bound, tasks[exponents.size()].cells(), prepared_.job().float32_arithmetic));
  }
  std::vector<double> means;
  for (const DistanceSum& sum : engine_->distance_sums(embedding, tasks, band, exponents, pixels, {})) {
    // Engines split a sum between `high` and `low` in their own ways, so carry before rounding.
    const double units = std::ldexp(static_cast<double>(sum.high + (sum.low >> 32)), 32) +
                         static_cast<double>(sum.low & 0xffffffff);
    means.push_back(std::ldexp(base::ratio(units, sum.cells), exponents[means.size() / pixels.count()]));
  }
  return means;
}

std::vector<RqaResult> Analysis::rates(const RqaSpec& spec, std::span<const double> thresholds) {
  ResolvedPlots bands = bands_of(spec);
  const Task& task = tasks().front();
  const double unit = threshold_units(0, tasks(), spec, bands.counted_band).front();
  std::vector<double> rising(thresholds.begin(), thresholds.end());
  std::sort(rising.begin(), rising.end());
  rising.erase(std::unique(rising.begin(), rising.end()), rising.end());
  std::vector<Limit> limits;
  limits.reserve(rising.size());
  for (const double threshold : rising) limits.push_back(radius_limit(0, threshold * unit, spec.inclusive));

  const std::vector<std::uint64_t> inside = engine_->cells_inside(task, bands.recurrent_band, limits, {});
  bands.plots = {{task}};
  bands.thresholds = {{.outer = {std::nullopt}}};
  RqaResult shared = uncounted_result(bands, 0, engine_->validity());
  shared.samples = task.rows + reach();
  shared.has_lines = false;
  std::vector<RqaResult> found;
  for (const double threshold : thresholds) {
    const auto place = std::lower_bound(rising.begin(), rising.end(), threshold) - rising.begin();
    RqaResult& result = found.emplace_back(shared);
    result.spec.threshold = threshold;
    if (!std::isnan(threshold * unit)) result.threshold = threshold * unit;
    result.recurrent_cells = inside[static_cast<std::size_t>(place)];
  }
  return found;
}

std::vector<RqaResult> Analysis::results(const ResolvedPlots& resolved) {
  const RqaSpec& spec = resolved.spec;
  std::vector<LineCounts> counts = engine_->lines(resolved.plots, line_request(resolved));
  std::vector<RqaResult> found;
  found.reserve(counts.size());
  for (std::size_t place = 0; place < counts.size(); ++place) {
    const Plot& plot = resolved.plots[place];
    RqaResult& result =
        found.emplace_back(result_of(resolved, place, std::move(counts[place]), engine_->validity()));
    result.samples = plot.task.rows + reach();
    if (!spec.network) continue;
    const runtime::Stream::Part part(stream_, "network", place, counts.size());
    result.network = engine_->network(plot, std::max<std::size_t>(resolved.recurrent_band, 1), {});
    result.network->nodes = result.vectors - result.invalid_vectors;
  }
  return found;
}

}  // namespace clrecur::recurrence
