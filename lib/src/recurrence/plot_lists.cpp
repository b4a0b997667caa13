#include "recurrence/plot_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "recurrence/analysis.hpp"

namespace clrecur::recurrence {
namespace {

using runtime::Stream;

// Calls `analyse(first, count)` for consecutive chunks of the plots from `begin` to `end`, and joins the
// results.
Results in_chunks(Stream& stream, std::size_t begin, std::size_t end,
                  const std::function<std::size_t(std::size_t)>& size_of,
                  const std::function<Results(std::size_t, std::size_t)>& analyse) {
  Results results;
  results.reserve(end - begin);
  for (std::size_t first = begin, count = 0; first < end; first += count) {
    std::size_t vectors = size_of(first);
    for (count = 1; first + count < end && count < chunk_plots; ++count) {
      vectors += size_of(first + count);
      if (vectors > chunk_vectors) break;
    }
    const Stream::Part part(stream, "plots", first - begin, end - begin, count);
    Results chunk = analyse(first, count);
    std::move(chunk.begin(), chunk.end(), std::back_inserter(results));
  }
  return results;
}

// Inputs that share an analysis are always exact. So are those that might have, so that it does not matter
// which do.
RqaSpec among(std::size_t inputs, RqaSpec spec) {
  if (inputs > 1) spec.precision = Precision::exact;
  return spec;
}

double cells_of(const RqaInput& input) {
  return static_cast<double>(input.series.length()) *
         static_cast<double>(input.cross.value_or(input.series).length());
}

struct SweepList final : PlotList {
  SweepList(RqaInput own_input, std::vector<RqaSpec> own_specs, const std::optional<WindowLayout>& layout)
      : input(std::move(own_input)), specs(std::move(own_specs)), windows(layout) {}

  [[nodiscard]] std::size_t per_spec() const { return windows ? windows->count : 1; }
  [[nodiscard]] std::size_t size() const override { return specs.size() * per_spec(); }
  [[nodiscard]] double cells(std::size_t /*place*/) const override {
    return windows ? Task{0, windows->width, 0, windows->width}.cells() : cells_of(input);
  }
  [[nodiscard]] RqaResult blank(std::size_t place) const override {
    RqaResult result{with_defaults(input, specs[place / per_spec()])};
    if (windows) result.start = place % per_spec() * windows->step;
    return result;
  }
  [[nodiscard]] std::unique_ptr<Analyser> analyser(Stream& stream, shards::Run* run) const override;

  RqaInput input;
  std::vector<RqaSpec> specs;
  std::optional<WindowLayout> windows;
};

class SweepAnalyser final : public PlotList::Analyser {
 public:
  SweepAnalyser(const SweepList& list, Stream& stream, shards::Run* run)
      : list_(list), stream_(stream), run_(run) {}

  Results analyse(std::size_t first, std::size_t end) override {
    Results results;
    results.reserve(end - first);
    for (std::size_t place = first; place < end;) {
      const std::size_t window = place % list_.per_spec();
      const std::size_t count = std::min(list_.per_spec() - window, end - place);
      const Stream::Part part(stream_, "plots", place - first, end - first, count);
      for (RqaResult& result : analyse_spec(place / list_.per_spec(), window, window + count)) {
        const RqaResult label = list_.blank(place++);
        result.spec.precision = label.spec.precision;
        result.start = label.start;
        results.push_back(std::move(result));
      }
    }
    return results;
  }

 private:
  Results analyse_spec(std::size_t place, std::size_t first, std::size_t end) {
    const RqaSpec& spec = list_.specs[place];
    const std::vector<RqaSpec> specs = specs_of(list_.input, spec);
    if (list_.windows && std::any_of(specs.begin(), specs.end(),
                                     [](const RqaSpec& own) { return own.normalize != Normalize::none; })) {
      return normalised_windows(place, first, end);
    }
    Analysis& analysis = analysis_for(place);
    if (!list_.windows) return analysis.results(spec);
    const std::size_t step = list_.windows->step;
    const std::size_t vectors = list_.windows->width - analysis.reach();
    const auto analyse = [&](std::size_t start, std::size_t count) {
      std::vector<Task> tasks;
      for (std::size_t window = start; window < start + count; ++window) {
        tasks.push_back({window * step, vectors, window * step, vectors});
      }
      return analysis.results(analysis.resolve(tasks, spec));
    };
    return in_chunks(
        stream_, first, end, [&](std::size_t) { return vectors; }, analyse);
  }

  Analysis& analysis_for(std::size_t place) {
    const RqaSpec& spec = list_.specs[place];
    const RqaSpec& held = list_.specs[held_];
    if (!analysis_ || held.dim != spec.dim || held.delay != spec.delay) {
      held_ = place;
      analysis_.emplace(stream_, std::span(&list_.input, 1), spec, shared_over(run_, place));
    }
    analysis_->check_not_empty(analysis_->tasks().front());
    return *analysis_;
  }

  // Each window is normalised by itself, and so needs samples of its own.
  Results normalised_windows(std::size_t place, std::size_t first, std::size_t end) {
    const WindowLayout& layout = *list_.windows;
    const RqaSpec spec = among(layout.count, list_.specs[place]);
    check_device_samples(stream_, list_.input);
    const auto analyse = [&](std::size_t start, std::size_t count) {
      std::vector<RqaInput> windows;
      for (std::size_t window = start; window < start + count; ++window) {
        windows.push_back(window_of(list_.input, window * layout.step, layout.width));
      }
      Analysis analysis(stream_, windows, spec, shared_over(run_, place * layout.count + start));
      return analysis.results(spec);
    };
    return in_chunks(
        stream_, first, end, [&](std::size_t) { return layout.width * list_.input.series.channels(); },
        analyse);
  }

  const SweepList& list_;
  Stream& stream_;
  shards::Run* run_;
  std::optional<Analysis> analysis_;
  std::size_t held_ = 0;  // the spec that it was made for
};

std::unique_ptr<PlotList::Analyser> SweepList::analyser(Stream& stream, shards::Run* run) const {
  return std::make_unique<SweepAnalyser>(*this, stream, run);
}

struct BatchList final : PlotList {
  BatchList(std::vector<RqaInput> own_inputs, const RqaSpec& own_spec)
      : inputs(std::move(own_inputs)), spec(own_spec) {}

  [[nodiscard]] std::size_t size() const override { return inputs.size(); }
  [[nodiscard]] double cells(std::size_t place) const override { return cells_of(inputs[place]); }
  [[nodiscard]] RqaResult blank(std::size_t place) const override {
    return {with_defaults(inputs[place], spec)};
  }
  [[nodiscard]] std::unique_ptr<Analyser> analyser(Stream& stream, shards::Run* run) const override;

  void check_each(Stream& stream, shards::Run& run) const override {
    for (std::size_t place = 0; place < inputs.size(); ++place) {
      const Analysis analysis(stream, {&inputs[place], 1}, spec, shared_over(&run));
      analysis.check_not_empty(analysis.tasks().front(), mention_series(place));
      analysis.check_sizes(analysis.tasks(), spec);
    }
  }

  std::vector<RqaInput> inputs;
  RqaSpec spec;
};

class BatchAnalyser final : public PlotList::Analyser {
 public:
  BatchAnalyser(const BatchList& list, Stream& stream, shards::Run* run)
      : list_(list), stream_(stream), run_(run) {}

  Results analyse(std::size_t first, std::size_t end) override {
    const RqaSpec spec = among(list_.size(), list_.spec);
    const auto analyse_chunk = [&](std::size_t start, std::size_t count) {
      Analysis analysis = analysis_of(start, count, spec);
      for (std::size_t place = 0; place < count; ++place) {
        analysis.check_not_empty(analysis.tasks()[place], mention_series(start + place));
      }
      Results results = analysis.results(spec);
      for (RqaResult& result : results) result.spec.precision = list_.spec.precision;
      return results;
    };
    const auto values_in = [&](std::size_t place) {
      const RqaInput& input = list_.inputs[place];
      return std::max(input.series.length(), input.cross.value_or(input.series).length()) *
             input.series.channels();
    };
    return in_chunks(stream_, first, end, values_in, analyse_chunk);
  }

 private:
  // An analysis sees its series as one, so those in device memory are searched singly for an error's place.
  Analysis analysis_of(std::size_t start, std::size_t count, const RqaSpec& spec) {
    try {
      return {stream_, std::span(list_.inputs).subspan(start, count), spec, shared_over(run_, start)};
    } catch (const InputError&) {
      for (std::size_t place = start; place < start + count; ++place)
        check_device_samples(stream_, list_.inputs[place], mention_series(place));
      throw;
    }
  }

  const BatchList& list_;
  Stream& stream_;
  shards::Run* run_;
};

std::unique_ptr<PlotList::Analyser> BatchList::analyser(Stream& stream, shards::Run* run) const {
  return std::make_unique<BatchAnalyser>(*this, stream, run);
}

}  // namespace

WindowLayout lay_out(const RqaInput& input, const RqaSpec& spec, const Windows& windows) {
  const std::size_t step = windows.step.value_or(windows.width);
  const std::size_t needed = longest_reach(specs_of(input, spec)) + 1;
  if (windows.width < needed) {
    throw OptionError(mention("window", std::to_string(windows.width)) +
                      fmt::format(" is too short: the embedding needs at least {} samples", needed));
  }
  const std::size_t length = std::min(input.series.length(), input.cross.value_or(input.series).length());
  if (windows.width > length) {
    throw InputError(
        fmt::format("too few samples: a window takes {}, but there are only {}", windows.width, length));
  }
  return {windows.width, step, (length - windows.width) / step + 1};
}

std::unique_ptr<PlotList> sweep_list(const RqaInput& input, std::vector<RqaSpec> specs,
                                     const std::optional<WindowLayout>& windows) {
  return std::make_unique<SweepList>(input, std::move(specs), windows);
}

std::unique_ptr<PlotList> batch_list(std::vector<RqaInput> batch, const RqaSpec& spec) {
  return std::make_unique<BatchList>(std::move(batch), spec);
}

}  // namespace clrecur::recurrence
