// From options to random cells, and from those to results. docs/estimates.md has the method.

#include "recurrence/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "clrecur/memory.hpp"
#include "dispatch/call.hpp"
#include "dispatch/shards/resources.hpp"
#include "dispatch/sides.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/estimate_rate.hpp"
#include "recurrence/estimate_sample.hpp"
#include "recurrence/plot_lists.hpp"

namespace clrecur::recurrence {
namespace estimate {
namespace {

// Enough to tell the step of a series, or its scale.
constexpr std::size_t judged_samples = std::size_t{1} << 21;

Caution missed_caution(std::span<const std::string_view> names) {
  std::string list;
  for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
  return {"tolerance-missed",
          list +
              " did not reach the tolerance, since recurrences or the ends of lines are too rare, or ties "
              "leave the threshold in doubt: go by the intervals, change " +
              mention("threshold") + " or " + mention("rate") + ", or count a part of the series without " +
              mention("estimate")};
}

RqaSpec counted_spec(RqaSpec spec) {
  spec.estimate.reset();
  spec.seed = 0;
  return spec;
}

// One plot, whose samples are in host memory.
class Estimator {
 public:
  Estimator(runtime::Stream& stream, const RqaInput& input, const RqaSpec& given)
      : stream_(stream),
        was_rate_given_(given.rate.has_value()),
        is_cross_(input.cross.has_value()),
        result_{with_defaults(input, given)},
        prepared_(stream, {&input, 1}, counted_spec(given)),
        cells_(stream, prepared_.job(), task()),
        budget_(cells_, *given.estimate) {
    result_.samples = input.series.length();
    result_.vectors = cells_.rows.count();
    result_.column_vectors = cells_.columns.count();
    result_.invalid_vectors = cells_.rows.count() - cells_.rows.valid();
    neighbourhood_.diagonal_band = *spec().theiler;
    neighbourhood_.diagonal_head = head_of(spec().lmin);
    neighbourhood_.vertical_head = head_of(spec().vmin);
    neighbourhood_.recurrent_band = spec().theiler_scope == TheilerScope::diagonals ? 0 : *spec().theiler;
    neighbourhood_.counts_band = spec().theiler_scope != TheilerScope::all;
  }

  void check_not_empty() const {
    if (!cells_.is_empty()) return;
    throw InputError(fmt::format("too few samples: every vector of the {} holds a missing sample",
                                 cells_.rows.valid() == 0 ? "series" : "cross series"));
  }

  RqaResult run() && {
    TieOutcome outcome;
    if (cells_.is_empty()) {
      if (spec().threshold_unit == ThresholdUnit::absolute) take_thresholds(1);
    } else if (spec().rate) {
      outcome = sample_at_rate();
    } else if (spec().threshold) {
      const bool is_share = spec().threshold_unit == ThresholdUnit::std;
      take_thresholds(is_share ? prepared_.deviations(prepared_.tasks(), 0, spec().sample_deviation).front()
                               : 1);
      if (result_.min_threshold)
        neighbourhood_.last_inner_key = cells_.last_key_within(*result_.min_threshold, false);
      sample_at({cells_.last_key_within(*result_.threshold, spec().inclusive)});
    } else {
      sample_at({0});
    }
    result_.counted_cells = sample_.counted_cells;
    result_.recurrent_cells = sample_.recurrent_cells;
    result_.estimates = std::move(sample_.estimates);
    result_.intervals = std::move(sample_.intervals);
    if (result_.intervals.empty()) {
      for (const Measure& measure : result_.measures())
        result_.intervals.push_back({measure.name, base::not_a_number, base::not_a_number});
    }
    if (!sample_.missed.empty()) result_.cautions.push_back(missed_caution(sample_.missed));
    if (static_cast<double>(sample_.counted_cells) > cells_.valid_cells()) {
      result_.cautions.push_back({"needless-estimate", "more cells were drawn than the plot has: leave out " +
                                                           mention("estimate") +
                                                           " for exact measures in less time"});
    }
    record_ties(outcome, result_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] const RqaSpec& spec() const { return result_.spec; }
  [[nodiscard]] const Task& task() const { return prepared_.tasks().front(); }

  void take_thresholds(double unit) {
    if (spec().threshold) result_.threshold = *spec().threshold * unit;
    if (spec().min_threshold) result_.min_threshold = *spec().min_threshold * unit;
  }

  void sample_at(std::vector<double> last_keys, bool jumps = false) {
    neighbourhood_.last_keys = std::move(last_keys);
    sample_ = draw_sample(stream_, cells_, neighbourhood_, jumps, spec(), budget_);
  }

  [[nodiscard]] std::size_t rate_band() const {
    return neighbourhood_.counts_band || spec().threshold_cells == ThresholdCells::all ? 0 : *spec().theiler;
  }

  FoundRate search(double tolerance) {
    const runtime::Stream::Part part(stream_, "threshold", 0, 2);
    // Where no cell that was drawn would have the rate, more of them help little.
    const double needed_work = 10 * cells_.key_work() / (*spec().rate * tolerance * tolerance);
    const double most_work =
        needed_work > budget_.left ? std::min(budget_.least, budget_.left) : budget_.left;
    const FoundRate found =
        find_rate(stream_, cells_, {*spec().rate, rate_band(), tolerance, most_work / 2, spec().seed});
    budget_.left -= found.work;
    return found;
  }

  // A search that has `reached` so many of its cells, as the rules for ties take it: scaled to the plot.
  [[nodiscard]] Quantile quantile_of(const FoundRate& found, double reached) const {
    const double cells = cells_.valid_cells();
    const double wanted = *spec().rate * cells;
    const auto count = [&](double own) { return static_cast<std::uint64_t>(std::min(own, cells)); };
    const bool is_used_up =
        !is_cross_ && rate_band() == 0 && wanted <= static_cast<double>(cells_.rows.valid());
    // One distance belongs to a few cells of the plot, and chance adds a few of those that were drawn.
    const double grain = 2 * static_cast<double>(spec().dim) + 10 * cells / found.drawn_cells;
    return {.found = {found.distance, count(cells * std::max(reached, 0.0) / found.drawn_cells)},
            .wanted_cells = wanted,
            .resolved_cells = count(is_used_up ? cells : wanted + grain)};
  }

  [[nodiscard]] Quantile quantile_of(const FoundRate& found) const {
    return quantile_of(found, found.reached_cells);
  }

  // Spreading changes the measures by a step, so a close call gets a finer search.
  bool is_tied(FoundRate& found, double tolerance) {
    constexpr double finest = 2e-3;
    while (found.jumps && tolerance > finest &&
           quantile_of(found, found.fewest_reached).is_tied() !=
               quantile_of(found, found.most_reached).is_tied()) {
      tolerance = std::max(tolerance / 4, finest);
      const FoundRate finer = search(tolerance);
      if (finer.drawn_cells > found.drawn_cells) found = finer;
    }
    return quantile_of(found).is_tied();
  }

  // Returns false if no plot has the rate.
  bool spread_ties(FoundRate& found, double tolerance) {
    check_memory(static_cast<double>(prepared_.job().rows.values().size_bytes() +
                                     (is_cross_ ? prepared_.job().columns->values().size_bytes() : 0)),
                 "the samples with their ties spread", "give " + mention("ties", "include"));
    spread_.emplace(stream_, prepared_.job(), prepared_.tasks(), prepared_.reach(), spec().rounding);
    if (!spread_->spread(0, 0, quantile_of(found), judged_samples)) return false;
    Cells plain = std::exchange(cells_, Cells(stream_, spread_->job(), spread_->tasks().front()));
    found = search(tolerance);
    if (!std::isnan(found.distance) && !quantile_of(found).overshoots(2)) return true;
    cells_ = std::move(plain);
    return false;
  }

  TieOutcome sample_at_rate() {
    constexpr int most_searches = 3;
    // Most measures change less than the rate does. For the others the search is repeated.
    double tolerance = 0.65 * *spec().estimate;
    FoundRate found = search(tolerance);
    if (std::isnan(found.distance)) return {};
    const bool is_spread = spec().ties == Ties::spread && is_tied(found, tolerance);
    if (is_spread && !spread_ties(found, tolerance)) {
      if (was_rate_given_) return {.has_no_plot = true};
      result_.threshold = 0;
      sample_at({cells_.last_key_within(0, true)});
      return {.takes_equal_values = true};
    }
    for (int searches = 1;; ++searches) {
      const auto last_key = [&](double distance) {
        return cells_.last_key_within(distance, !spec().strict_rate);
      };
      result_.threshold = found.distance;
      {
        const runtime::Stream::Part part(stream_, "estimate", 1, 2);
        sample_at({last_key(found.least), last_key(found.distance), last_key(found.greatest)}, found.jumps);
      }
      if (sample_.threshold_excess == 0 || searches == most_searches) break;
      const double narrowing = 1.5 * std::min(sample_.threshold_excess, 4.0);
      const double spent = first_budget_ - budget_.left;
      if (found.work * narrowing * narrowing + spent > budget_.left / 2) break;
      tolerance /= narrowing;
      const FoundRate finer = search(tolerance);
      if (finer.drawn_cells <= found.drawn_cells) break;
      found = finer;
    }
    return {.is_spread = is_spread};
  }

  runtime::Stream& stream_;
  bool was_rate_given_;
  bool is_cross_;
  RqaResult result_;
  Prepared prepared_;
  std::optional<SpreadJob> spread_;
  Cells cells_;
  Budget budget_;
  double first_budget_ = budget_.left;
  Neighbourhood neighbourhood_;
  Sample sample_;
};

Series on_host(const Context& context, const Series& series, const Message& name) {
  if (!series.device_samples()) return series;
  runtime::Stream stream(dispatch::Sides::device(context));
  std::vector<double> values;
  stream.host_values(series, values);
  series::check_finite(values, series.channels(), name);
  return Series::owning(std::move(values), series.channels());
}

// Evenly spaced stretches of a long series.
Series thinned(const Series& series) {
  constexpr std::size_t stretch = 1024;
  constexpr std::size_t stretches = judged_samples / stretch;
  if (series.length() <= 2 * judged_samples) return series;
  std::vector<double> values;
  for (std::size_t place = 0; place < stretches; ++place) {
    const std::span<const double> own = series.values().subspan(
        place * (series.length() / stretches) * series.channels(), stretch * series.channels());
    values.insert(values.end(), own.begin(), own.end());
  }
  return Series::owning(std::move(values), series.channels());
}

std::vector<Caution> cautions_about(runtime::Stream& stream, RqaInput input, const RqaSpec& spec) {
  // The caution about seasons needs the true length.
  if (input.cross && !spec.deseason) {
    input.series = thinned(input.series);
    input.cross = thinned(*input.cross);
  }
  return input_cautions(stream, input, spec);
}

}  // namespace
}  // namespace estimate

std::vector<RqaResult> estimated(const Context& context, const RqaInput& given,
                                 std::span<const RqaSpec> specs, const std::optional<Windows>& windows,
                                 const ResultCallback& receive) {
  if (const shards::Resources* resources = shards::Resources::of(context); resources && resources->store)
    throw OptionError(mention("estimate") + " has no checkpoints and no shards");
  // Of a context that names a device, the stream lends only its threads and its progress.
  dispatch::Call call(context, {.kind = "estimate", .only = placement::Side::host});
  runtime::Stream& stream = call.stream();
  const auto where = std::make_shared<const Placement>(Placement{
      .job = "estimate", .device = Context("host").device(), .reason = "only the host makes estimates"});
  RqaInput input = given;
  input.series = estimate::on_host(context, input.series, "the series");
  if (input.cross) input.cross = estimate::on_host(context, *input.cross, "the cross series");
  const std::vector<Caution> cautions = estimate::cautions_about(stream, input, specs.front());

  const WindowLayout layout = windows ? lay_out(input, specs.front(), *windows) : WindowLayout{.count = 1};
  std::vector<RqaResult> results;
  const auto stamp = [&] {
    for (RqaResult& result : results) result.seconds = call.seconds();
  };
  for (std::size_t place = 0, total = specs.size() * layout.count; place < total; ++place) {
    if (receive && !results.empty()) {
      stamp();
      call.aside([&] { receive(results); });
      results.clear();
    }
    const runtime::Stream::Part part(stream, "estimates", place, total);
    const std::size_t start = place % layout.count * layout.step;
    estimate::Estimator estimator(stream, windows ? window_of(input, start, layout.width) : input,
                                  specs[place / layout.count]);
    if (!windows) estimator.check_not_empty();
    RqaResult& result = results.emplace_back(std::move(estimator).run());
    if (windows) result.start = start;
    result.placement = where;
    add_cautions({&result, 1}, input, cautions);
  }
  stamp();
  return results;
}

}  // namespace clrecur::recurrence
