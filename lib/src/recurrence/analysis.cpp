#include "recurrence/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "recurrence/limits.hpp"
#include "recurrence/results.hpp"
#include "recurrence/shapes.hpp"
#include "recurrence/written_out.hpp"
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

// The cells within it have no part in a series' threshold.
std::size_t threshold_band(const ResolvedPlots& resolved, const RqaSpec& own) {
  return own.threshold_cells == ThresholdCells::all ? 0 : resolved.counted_band;
}

// The distance of a rank among the `cells` on some diagonals, which takes a few passes over those alone.
Ranked ranked_on(Engine& engine, std::size_t embedding, const Task& task, std::size_t band,
                 std::uint64_t rank, const LineRange& diagonals, std::uint64_t cells, bool symmetric) {
  RankSearch search(engine.validity(), task, band, rank, symmetric);
  while (!search.done) {
    const Binning binning(search.bracket, 16 * inner_bins_for(static_cast<double>(cells), 16));
    search.narrow(binning, engine.bin_distances(embedding, task, band, binning, diagonals));
  }
  return search.result();
}

// Replaces the one rule of a series with a rate. With NaN, no cell recurs.
void set_radius(ResolvedPlots& resolved, std::size_t place, std::size_t embedding, double distance) {
  const bool is_defined = !std::isnan(distance);
  std::ranges::find(resolved.plots[place].rules, embedding, &Rule::embedding)->limits = {
      is_defined ? Limit::radius(distance, true) : Limit{}};
  resolved.thresholds[place].outer[embedding] = is_defined ? std::optional(distance) : std::nullopt;
}

void give_up_rate(ResolvedPlots& resolved, std::size_t place, std::size_t embedding, const RqaSpec& own) {
  TieOutcome& outcome = resolved.ties[place];
  (own.rate ? outcome.has_no_plot : outcome.takes_equal_values) = true;
  set_radius(resolved, place, embedding, own.rate ? base::not_a_number : 0);
}

}  // namespace

RqaSpec with_defaults(const RqaInput& input, const RqaSpec& given) {
  RqaSpec spec = specs_of(input, given).front();
  spec.theiler = spec.theiler.value_or(input.cross ? 0 : 1);
  if (has_rate(spec)) spec.rate = spec.rate.value_or(default_rate);
  if (spec.ties == Ties::spread) spec.strict_rate = false;
  spec.profile = spec.profile || spec.profile_only;
  return spec;
}

Analysis::Analysis(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec,
                   const EngineMaker& make)
    : stream_(stream),
      make_(with_vectors_written_out(make)),
      shape_(inputs.front()),
      prepared_(stream, inputs, spec),
      engine_(make_(stream, prepared_.job())) {}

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
  const std::size_t theiler = *with_defaults(shape_, spec).theiler;
  const std::vector<RqaSpec> specs = specs_of(shape_, spec);
  for (const Task& task : tasks) {
    if (spec.network && task.rows > max_network_vectors) {
      throw InputError("take a shorter " + mention("window") + ", or leave out " + mention("network") +
                       fmt::format(": a recurrence network of {} vectors is past the limit of {}", task.rows,
                                   max_network_vectors));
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
  resolved.ties.resize(tasks.size());
  const std::vector<RqaSpec> specs = specs_of(shape_, spec);
  std::vector<std::vector<Quantile>> searches;
  for (std::size_t embedding = 0; embedding < specs.size(); ++embedding) {
    searches.push_back(add_rules(resolved, tasks, embedding, specs[embedding]));
    if (specs[embedding].ties == Ties::include) searches.back().clear();
  }
  if (spec.ties == Ties::spread) spread_ties(resolved, specs, searches);
  return resolved;
}

std::vector<Quantile> Analysis::add_rules(ResolvedPlots& resolved, Tasks tasks, std::size_t embedding,
                                          const RqaSpec& own) {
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
    const std::vector<double> units = threshold_units(embedding, tasks, own, threshold_band(resolved, own));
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
    std::vector<Quantile> searches = rate_quantiles(*engine_, resolved, embedding, tasks, own);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const double found = searches[task].found.distance;
      const Limit limit = std::isnan(found) ? Limit{} : Limit::radius(found, !resolved.spec.strict_rate);
      add(task, {.embedding = embedding, .limits = {limit}}, found);
    }
    return searches;
  }
  return {};
}

void Analysis::spread_ties(ResolvedPlots& resolved, std::span<const RqaSpec> specs,
                           std::span<const std::vector<Quantile>> searches) {
  const auto is_tied = [](const std::vector<Quantile>& own, std::size_t place) {
    return !own.empty() && own[place].is_tied();
  };
  std::vector<std::size_t> places;
  std::vector<Task> tasks;
  for (std::size_t place = 0; place < resolved.plots.size(); ++place) {
    if (std::ranges::none_of(searches, [&](const auto& own) { return is_tied(own, place); })) continue;
    places.push_back(place);
    tasks.push_back(resolved.plots[place].task);
  }
  if (places.empty()) return;

  resolved.spread =
      std::make_shared<SpreadJob>(stream_, prepared_.job(), tasks, reach(), resolved.spec.rounding);
  SpreadJob& job = *resolved.spread;
  std::vector<std::vector<std::size_t>> spread_copies(specs.size());
  for (std::size_t copy = 0; copy < places.size(); ++copy) {
    for (std::size_t embedding = 0; embedding < specs.size(); ++embedding) {
      if (!is_tied(searches[embedding], places[copy])) continue;
      if (job.spread(copy, embedding, searches[embedding][places[copy]])) {
        spread_copies[embedding].push_back(copy);
      } else {
        give_up_rate(resolved, places[copy], embedding, specs[embedding]);
      }
    }
  }
  for (std::size_t embedding = 0; embedding < specs.size(); ++embedding) {
    const RqaSpec& own = specs[embedding];
    tasks.clear();
    for (const std::size_t copy : spread_copies[embedding]) tasks.push_back(job.tasks()[copy]);
    if (tasks.empty()) continue;
    if (job.engine() == nullptr) job.start(make_);
    const std::vector<Quantile> again = rate_quantiles(*job.engine(), resolved, embedding, tasks, own);
    for (std::size_t task = 0; task < tasks.size(); ++task) {
      const std::size_t place = places[spread_copies[embedding][task]];
      // Constants have no step to be spread over.
      if (again[task].overshoots(2)) {
        give_up_rate(resolved, place, embedding, own);
        continue;
      }
      resolved.ties[place].is_spread = true;
      resolved.plots[place].task = tasks[task];
      set_radius(resolved, place, embedding, again[task].found.distance);
    }
  }
}

std::vector<Quantile> Analysis::rate_quantiles(Engine& engine, const ResolvedPlots& resolved,
                                               std::size_t embedding, Tasks tasks, const RqaSpec& own) const {
  const RqaSpec& spec = resolved.spec;
  const double share = own.rate.value_or(default_rate);
  if (spec.profile_only) return quantiles(engine, embedding, tasks, *spec.theiler, share, &spec);
  return quantiles(engine, embedding, tasks, threshold_band(resolved, own), share);
}

std::vector<Quantile> Analysis::quantiles(Engine& engine, std::size_t embedding, Tasks tasks,
                                          std::size_t band, double share, const RqaSpec* near) const {
  // A distance has its mirror image, and outside the Euclidean metric one pair of samples can decide for each
  // lag.
  const Embedding& own = prepared_.job().embeddings[embedding];
  const std::size_t cells_per_distance =
      (own.metric == Metric::euclidean || own.metric == Metric::cosine ? 1 : own.dim) *
      (shape_.cross ? 1 : 2);
  const Validity& validity = engine.validity();
  const bool is_cut = near != nullptr && near->max_lag;
  std::vector<Quantile> all(tasks.size());
  std::vector<Task> searched;
  std::vector<std::uint64_t> ranks;
  for (std::size_t place = 0; place < tasks.size(); ++place) {
    const Task& task = tasks[place];
    const std::uint64_t cells = validity.open_cells(task, band) -
                                (is_cut ? validity.open_cells(task, std::max(band, *near->max_lag + 1)) : 0);
    if (cells == 0) continue;
    Quantile& quantile = all[place];
    quantile.wanted_cells = share * static_cast<double>(cells);
    const auto rank = static_cast<std::uint64_t>(std::ceil(quantile.wanted_cells));
    quantile.rank = share == 1 ? cells : std::clamp<std::uint64_t>(rank, 1, cells);
    const bool is_used_up =
        !shape_.cross && band == 0 && quantile.rank <= validity.rows.count(task.first_row, task.rows);
    quantile.resolved_cells = is_used_up ? cells : quantile.rank + cells_per_distance - 1;
    if (is_cut) {
      quantile.found = ranked_on(engine, embedding, task, band, quantile.rank,
                                 profile_lags(*near, !shape_.cross), cells, !shape_.cross);
      if (own.metric == Metric::cosine) quantile.found.distance = cosine_of_chord(quantile.found.distance);
      continue;
    }
    searched.push_back(task);
    ranks.push_back(quantile.rank);
  }
  if (is_cut) return all;
  const std::vector<Ranked> found = engine.ranked_distances(embedding, searched, band, ranks);
  auto next = found.begin();
  for (Quantile& quantile : all) {
    if (quantile.rank > 0) quantile.found = *next++;
  }
  return all;
}

std::vector<double> Analysis::threshold_units(std::size_t embedding, Tasks tasks, const RqaSpec& own,
                                              std::size_t band) {
  const std::size_t off_main_diagonal = shape_.cross ? band : std::max<std::size_t>(band, 1);
  if (own.threshold_unit == ThresholdUnit::mean)
    return mean_distances(embedding, tasks, off_main_diagonal, {});
  if (own.threshold_unit == ThresholdUnit::std)
    return prepared_.deviations(tasks, embedding, own.sample_deviation);
  std::vector<double> units(tasks.size(), 1);
  if (own.threshold_unit == ThresholdUnit::max) {
    std::ranges::transform(quantiles(*engine_, embedding, tasks, off_main_diagonal, 1), units.begin(),
                           [](const Quantile& largest) { return largest.found.distance; });
  }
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
  const double unit = threshold_units(0, tasks(), spec, threshold_band(bands, spec)).front();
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
  record_ties({}, shared);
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

std::vector<LineCounts> Analysis::line_counts(const ResolvedPlots& resolved) {
  const LineRequest request = line_request(resolved);
  const std::size_t total = resolved.plots.size();
  const auto spread =
      static_cast<std::size_t>(std::ranges::count(resolved.ties, true, &TieOutcome::is_spread));
  if (spread == 0) return engine_->lines(resolved.plots, request);
  if (spread == total) return engine(resolved).lines(resolved.plots, request);
  std::vector<LineCounts> counts(total);
  for (const bool is_spread : {true, false}) {
    std::vector<std::size_t> places;
    std::vector<Plot> plots;
    for (std::size_t place = 0; place < total; ++place) {
      if (resolved.ties[place].is_spread != is_spread) continue;
      places.push_back(place);
      plots.push_back(resolved.plots[place]);
    }
    const runtime::Stream::Part part(stream_, "lines", is_spread ? 0 : spread, total, plots.size());
    std::vector<LineCounts> found = engine(resolved, places.front()).lines(plots, request);
    for (std::size_t plot = 0; plot < plots.size(); ++plot) counts[places[plot]] = std::move(found[plot]);
  }
  return counts;
}

std::vector<RqaResult> Analysis::results(const ResolvedPlots& resolved) {
  const RqaSpec& spec = resolved.spec;
  std::vector<LineCounts> counts = line_counts(resolved);
  std::vector<RqaResult> found;
  found.reserve(counts.size());
  for (std::size_t place = 0; place < counts.size(); ++place) {
    const Plot& plot = resolved.plots[place];
    Engine& own = engine(resolved, place);
    RqaResult& result =
        found.emplace_back(result_of(resolved, place, std::move(counts[place]), own.validity()));
    result.samples = plot.task.rows + reach();
    record_ties(resolved.ties[place], result);
    if (has_shapes(spec)) {
      const runtime::Stream::Part part(stream_, "shapes", place, counts.size());
      result.shapes = shapes_of(own, resolved, place);
    }
    if (!spec.network) continue;
    const runtime::Stream::Part part(stream_, "network", place, counts.size());
    result.network = own.network(plot, std::max<std::size_t>(resolved.recurrent_band, 1), {});
    result.network->nodes = result.vectors - result.invalid_vectors;
  }
  return found;
}

}  // namespace clrecur::recurrence
