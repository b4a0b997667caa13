#include "recurrence/rqa_call.hpp"

#include <algorithm>

#include "recurrence/prepared.hpp"
#include "recurrence/stored_job.hpp"
#include "recurrence/ties.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence {
namespace {

// Whole plots need no joining, and their thresholds no exchange; but they must be many or small to share out
// evenly. The rule belongs to the format of checkpoints.
bool stays_whole(double cells, std::size_t plots) {
  return plots > 1 && cells <= std::min(static_cast<double>(plots) * 0x1p31, 0x1p42);
}

// The cells that keep a device busy for some milliseconds.
double busy_cells(const DeviceInfo& device) {
  if (device.kind == DeviceKind::host) return 1e6;
  return device.compute_units * (device.kind == DeviceKind::cpu ? 3e7 : 1e8);
}

// Whether the counts of a result with all its ties leave open that they are now spread.
bool may_be_tied(const RqaResult& result) {
  const RqaSpec& spec = result.spec;
  if (!result.joint_thresholds.empty()) return true;
  if (!spec.rate) return false;
  const bool shows_search =
      spec.theiler_scope != TheilerScope::lines && spec.threshold_cells == ThresholdCells::counted;
  const Quantile search{.found = {.cells = result.recurrent_cells},
                        .wanted_cells = *spec.rate * static_cast<double>(result.counted_cells)};
  return !shows_search || search.is_tied();
}

}  // namespace

RqaCall::RqaCall(const Context& context, const placement::Work& work, std::vector<RqaInput> inputs,
                 const Describe& describe)
    : Call(context, work), inputs_(std::move(inputs)) {
  if (!shards::is_spread(context)) return;
  const auto download = [&](Series& series, const Message& name) {
    if (!series.device_samples()) return;
    series = Series(stream().host_values(series, downloads_.emplace_back()), series.channels());
    series::check_finite(series.values(), series.channels(), name);
  };
  for (std::size_t place = 0; place < inputs_.size(); ++place) {
    RqaInput& input = inputs_[place];
    download(input.series, inputs_.size() > 1 ? mention_series(place) : "the series");
    if (input.cross) download(*input.cross, "the cross series");
    for (JointSeries& joint : input.joint) download(joint.series, "the joint series");
  }
  start_run([&](shards::Fingerprint& fingerprint) {
    if (inputs_.empty() || !inputs_.front().cross) {
      shards::Fingerprint unnamed = fingerprint;
      unnamed.omits_defaults = true;
      describe(unnamed, inputs_);
      fingerprint.alias = unnamed.value();
    }
    describe(fingerprint, inputs_);
  });
}

Results RqaCall::analyse(const PlotList& plots) {
  Results results;
  if (run() == nullptr) {
    run_or_hand_back(
        [&](runtime::Stream& side) { results = plots.analyser(side, nullptr)->analyse(0, plots.size()); });
    return results;
  }
  plots.check_each(stream(), *run());
  results.reserve(plots.size());
  std::vector<std::size_t> whole;
  std::vector<std::size_t> split;
  for (std::size_t place = 0; place < plots.size(); ++place) {
    results.push_back(plots.blank(place));
    (stays_whole(plots.cells(place), plots.size()) ? whole : split).push_back(place);
  }
  analyse_whole(plots, whole, results);
  const std::unique_ptr<PlotList::Analyser> analyser = plots.analyser(stream(), run());
  for (std::size_t done = 0; done < split.size(); ++done) {
    const runtime::Stream::Part part(stream(), "plots", done, split.size());
    results[split[done]] = std::move(analyser->analyse(split[done], split[done] + 1).front());
  }
  return results;
}

void RqaCall::analyse_whole(const PlotList& plots, std::span<const std::size_t> places, Results& results) {
  constexpr double cells_for_each_plot = 1e5;
  std::vector<double> work_before{0};
  for (const std::size_t place : places) {
    work_before.push_back(work_before.back() + plots.cells(place) + cells_for_each_plot);
  }
  std::vector<std::unique_ptr<PlotList::Analyser>> analysers(run()->workers());
  std::vector<char> is_computed(places.size());
  const auto check = [&](const RqaResult& result) {
    if (run()->is_earlier() && !recorded_ties(result).is_plain()) refuse_included_ties();
  };
  shards::Stage stage{.name = "plots", .units = places.size()};
  stage.work_before = [&](std::uint64_t unit) { return work_before[unit]; };
  stage.fill = [&](const DeviceInfo& device) {
    return static_cast<std::uint64_t>(busy_cells(device) / work_before.back() *
                                      static_cast<double>(places.size()));
  };
  stage.compute = [&](const shards::Worker& worker, const shards::Assignment& shard) {
    std::unique_ptr<PlotList::Analyser>& analyser = analysers[worker.index];
    if (!analyser) analyser = plots.analyser(worker.stream, nullptr);
    shards::Writer writer;
    for (std::size_t unit = shard.range.first, count = 0; unit < shard.range.end; unit += count) {
      const std::size_t first = places[unit];
      for (count = 1; unit + count < shard.range.end && places[unit + count] == first + count;) ++count;
      for (const RqaResult& result : analyser->analyse(first, first + count)) {
        check(result);
        write_result(writer, result);
      }
      std::fill_n(&is_computed[unit], count, 1);
    }
    return std::move(writer.bytes);
  };
  const std::unique_ptr<PlotList::Analyser> checker = plots.analyser(stream(), nullptr);
  for (const shards::Piece& piece : run()->compute(stage)) {
    shards::Reader reader(piece.bytes);
    for (std::size_t unit = piece.range.first; unit < piece.range.end; ++unit) {
      const std::size_t place = places[unit];
      read_result(reader, results[place]);
      if (run()->is_earlier() && is_computed[unit] == 0 && may_be_tied(results[place]))
        check(checker->analyse(place, place + 1).front());
    }
  }
}

void RqaCall::complete(std::span<RqaResult> results) {
  stamp(results);
  for (RqaResult& result : results) {
    result.joint_specs.clear();
    for (const JointSeries& further : inputs_.front().joint)
      result.joint_specs.push_back(further.spec.value_or(result.spec));
  }
}

Results RqaCall::finished(Results results) {
  complete(results);
  finish();
  return results;
}

RqaCall::Describe describe_sweep(const RqaSpec& spec, const Sweep& sweep) {
  return [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
    describe(fingerprint.text("rqa"), inputs.front());
    describe(fingerprint, sweep.threshold.empty() ? spec : without_rate(spec));
    describe(fingerprint, sweep);
  };
}

}  // namespace clrecur::recurrence
