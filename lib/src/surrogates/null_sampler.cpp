#include "surrogates/null_sampler.hpp"

#include <algorithm>
#include <cmath>

#include "recurrence/analysis.hpp"
#include "recurrence/ties.hpp"
#include "surrogates/lag_test.hpp"

namespace clrecur::surrogate {
namespace {

// The samples of the plots that are analysed together, and their number. Their histograms bound the memory.
constexpr std::size_t chunk_samples = std::size_t{1} << 22;
constexpr std::size_t chunk_plots = std::size_t{1} << 14;

// The series that surrogates replace.
std::vector<Series*> replaced_in(RqaInput& input) {
  std::vector<Series*> replaced;
  if (input.cross) replaced.push_back(&*input.cross);
  for (JointSeries& other : input.joint) replaced.push_back(&other.series);
  if (replaced.empty()) replaced.push_back(&input.series);
  return replaced;
}

}  // namespace

std::size_t Trial::batch(const DeviceInfo& device, std::size_t count) const {
  std::size_t channels = input.series.channels();
  for (const JointSeries& other : input.joint) channels += other.series.channels();
  const std::size_t length = input.series.length() + (input.cross ? input.cross->length() : 0);
  return batch_size(device, spec.surrogates.method, length * channels, channels, count);
}

NullSampler::NullSampler(runtime::Stream& stream, const Trial& trial, std::size_t usual_count)
    : stream_(stream),
      trial_(trial),
      batch_(trial.batch(stream.device(), usual_count)),
      resident_(trial.input) {
  const Series& first = trial.input.series;
  const bool first_stays = resident_.cross || !resident_.joint.empty();
  const char* name = !first_stays ? "the series" : resident_.cross ? "the cross series" : "the joint series";
  for (const Series* series : replaced_in(resident_)) {
    const std::size_t place = first_stays ? originals_.size() + 1 : 0;
    originals_.emplace_back(stream, *series, trial.surrogate_spec(place), name, place);
    generators_.push_back(make_generator(stream, originals_.back(), batch_));
  }
  if (first_stays && !stream.is_host() && !first.device_samples()) {
    first_values_ = stream.upload(first.values());
    resident_.series = series::series_in(first_values_, first.length(), first.channels());
  }
}

std::vector<RqaInput> NullSampler::inputs_of(std::uint64_t first, std::size_t count) {
  std::vector<RqaInput> inputs(count, resident_);
  for (std::size_t place = 0; place < generators_.size(); ++place) {
    const runtime::Stream::Part part(stream_, "surrogates", place, generators_.size());
    const Series made = generators_[place]->make(first, count);
    const std::size_t length = originals_[place].length;
    for (std::size_t row = 0; row < count; ++row)
      *replaced_in(inputs[row])[place] = recurrence::window_of(made, row * length, length).series;
  }
  return inputs;
}

// By surrogate, and within each by window.
void NullSampler::analyse(std::span<const RqaInput> inputs,
                          const std::function<void(const RqaResult&)>& receive) {
  RqaSpec spec = trial_.plot;
  spec.profile = trial_.has_peak();
  const std::vector<RqaResult>& windows = trial_.observed;
  const auto takes_equal_values = [](const RqaResult& window) {
    return recurrence::recorded_ties(window).takes_equal_values;
  };
  // Surrogates that could meet the rate would have far emptier plots than such a signal.
  if (resident_.joint.empty() && std::ranges::all_of(windows, takes_equal_values)) {
    spec.threshold = 0;
    spec.inclusive = true;
  }
  const bool windowed = windows.front().start.has_value();
  const std::size_t width = windows.front().samples;
  const std::size_t plots = inputs.size() * windows.size();
  const std::size_t most =
      std::clamp<std::size_t>(chunk_samples / (width * resident_.series.channels()), 1, chunk_plots);
  for (std::size_t first = 0; first < plots; first += most) {
    std::vector<RqaInput> chunk;
    for (std::size_t plot = first; plot < std::min(first + most, plots); ++plot) {
      const RqaInput& whole = inputs[plot / windows.size()];
      chunk.push_back(windowed ? recurrence::window_of(whole, *windows[plot % windows.size()].start, width)
                               : whole);
    }
    const runtime::Stream::Part part(stream_, "surrogates", first, plots, chunk.size());
    recurrence::Analysis analysis(stream_, chunk, spec);
    for (const RqaResult& result : analysis.results(spec)) receive(result);
  }
}

double NullSampler::roughness() {
  const Original& original = originals_.front();
  const std::size_t channels = original.channels;
  std::vector<double> storage[2];
  const std::span own = stream_.host_values(original.series, storage[0]);
  // A shuffle's samples are independent, so none needs to be read.
  const bool is_shuffled = original.spec.method == SurrogateMethod::shuffle;
  const std::span made =
      is_shuffled
          ? own
          : stream_.host_values(generators_.front()->make(0, std::min<std::size_t>(batch_, 3)), storage[1]);
  const auto mean_square = [&](std::span<const double> values, std::size_t channel) {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t index = channel; index < values.size(); index += channels) {
      if (index % original.values() < 2 * channels) continue;
      const double bend = values[index] - 2 * values[index - channels] + values[index - 2 * channels];
      if (std::isnan(bend)) continue;
      sum += bend * bend;
      ++count;
    }
    return base::ratio(sum, count);
  };
  double largest = 0;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double theirs =
        is_shuffled ? 6 * std::pow(original.summaries[channel].deviation, 2) : mean_square(made, channel);
    largest = std::fmax(largest, theirs / mean_square(own, channel));
  }
  return largest;
}

NullPart NullSampler::run(std::uint64_t first, std::size_t count) {
  const std::vector<double>& observed = trial_.values;
  const std::size_t kept = kept_surrogates(observed.size());
  NullPart part{first, 0, std::vector<Tally>(observed.size())};
  std::size_t place = 0;
  const auto tally = [&](const RqaResult& result) {
    for (const Measure& measure : tested_measures(result, trial_.has_peak())) {
      part.tallies[place].add(measure.value, observed[place]);
      if (first + part.count < kept) part.kept.push_back(measure.value);
      ++place;
    }
    part.count += place / observed.size();
    place %= observed.size();
  };
  while (part.count < count) {
    const std::size_t taken = std::min<std::size_t>(batch_, count - part.count);
    const runtime::Stream::Part whole(stream_, "surrogates", part.count, count, taken);
    std::vector<RqaInput> inputs;
    {
      const runtime::Stream::Part making(stream_, "surrogates", 0, 2);
      inputs = inputs_of(first + part.count, taken);
    }
    const runtime::Stream::Part analysing(stream_, "surrogates", 1, 2);
    analyse(inputs, tally);
  }
  return part;
}

}  // namespace clrecur::surrogate
