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

// Computes all whole plots at once, and keeps their results as stored bytes until they are asked for.
class SpreadAnalyser final : public PlotList::Analyser {
 public:
  SpreadAnalyser(const PlotList& plots, runtime::Stream& stream, shards::Run& run)
      : plots_(plots), stream_(stream), run_(run) {
    for (std::size_t place = 0; place < plots.size(); ++place) {
      if (is_whole(place)) places_.push_back(place);
    }
    is_computed_.resize(places_.size());
    pieces_ = compute_whole();
  }

  Results analyse(std::size_t first, std::size_t end) override {
    Results results;
    results.reserve(end - first);
    for (std::size_t place = first; place < end; ++place) {
      if (is_whole(place)) {
        results.push_back(next_whole());
        continue;
      }
      const runtime::Stream::Part part(stream_, "plots", place - first, end - first);
      results.push_back(std::move(splitter_->analyse(place, place + 1).front()));
    }
    return results;
  }

 private:
  [[nodiscard]] bool is_whole(std::size_t place) const {
    return stays_whole(plots_.cells(place), plots_.size());
  }

  void check(const RqaResult& result) const {
    if (run_.is_earlier() && !recorded_ties(result).is_plain()) refuse_included_ties();
  }

  shards::Bytes stored_results(PlotList::Analyser& analyser, runtime::Stream& stream, shards::Range range) {
    shards::Writer writer;
    for (std::size_t unit = range.first, count = 0; unit < range.end; unit += count) {
      const std::size_t first = places_[unit];
      const std::size_t most = std::min<std::size_t>(range.end - unit, chunk_plots);
      for (count = 1; count < most && places_[unit + count] == first + count;) ++count;
      const runtime::Stream::Part part(stream, "plots", unit - range.first, range.size(), count);
      for (const RqaResult& result : analyser.analyse(first, first + count)) {
        check(result);
        write_result(writer, result);
      }
      std::fill_n(&is_computed_[unit], count, 1);
    }
    return std::move(writer.bytes);
  }

  std::vector<shards::Piece> compute_whole() {
    constexpr double cells_for_each_plot = 1e5;
    std::vector<double> work_before{0};
    for (const std::size_t place : places_) {
      work_before.push_back(work_before.back() + plots_.cells(place) + cells_for_each_plot);
    }
    std::vector<std::unique_ptr<PlotList::Analyser>> analysers(run_.workers());
    shards::Stage stage{.name = "plots", .units = places_.size()};
    stage.work_before = [&](std::uint64_t unit) { return work_before[unit]; };
    stage.fill = [&](const DeviceInfo& device) {
      return static_cast<std::uint64_t>(busy_cells(device) / work_before.back() *
                                        static_cast<double>(places_.size()));
    };
    stage.compute = [&](const shards::Worker& worker, const shards::Assignment& shard) {
      std::unique_ptr<PlotList::Analyser>& analyser = analysers[worker.index];
      if (!analyser) analyser = plots_.analyser(worker.stream, nullptr);
      return stored_results(*analyser, worker.stream, shard.range);
    };
    return run_.compute(stage);
  }

  // It is blank if it belongs to another shard.
  RqaResult next_whole() {
    const std::size_t unit = unit_++;
    const std::size_t place = places_[unit];
    RqaResult result = plots_.blank(place);
    while (piece_ < pieces_.size() && pieces_[piece_].range.end <= unit) ++piece_;
    if (piece_ == pieces_.size() || unit < pieces_[piece_].range.first) return result;
    if (unit == pieces_[piece_].range.first) reader_ = shards::Reader(pieces_[piece_].bytes);
    read_result(reader_, result);
    if (run_.is_earlier() && is_computed_[unit] == 0 && may_be_tied(result))
      check(checker_->analyse(place, place + 1).front());
    return result;
  }

  const PlotList& plots_;
  runtime::Stream& stream_;
  shards::Run& run_;
  std::unique_ptr<PlotList::Analyser> splitter_ = plots_.analyser(stream_, &run_);
  std::unique_ptr<PlotList::Analyser> checker_ = plots_.analyser(stream_, nullptr);

  std::vector<std::size_t> places_;  // of the whole plots, which are the units of a stage
  std::vector<char> is_computed_;
  std::vector<shards::Piece> pieces_;
  std::size_t unit_ = 0;
  std::size_t piece_ = 0;
  shards::Reader reader_{std::string_view()};
};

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

void RqaCall::analyse(const PlotList& plots, const std::function<void(PlotList::Analyser&)>& job) {
  if (run() == nullptr)
    return run_or_hand_back([&](runtime::Stream& side) { job(*plots.analyser(side, nullptr)); });
  plots.check_each(stream(), *run());
  SpreadAnalyser analyser(plots, stream(), *run());
  job(analyser);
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
  finish();
  complete(results);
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
