#include "recurrence/ties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "random/draws.hpp"
#include "recurrence/prepared.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence {
namespace {

constexpr std::string_view equal_values_kind = "equal-values";
constexpr std::uint64_t noise_seed = 0x74696573;

// Equal vectors may outnumber the wanted cells this many times.
constexpr double most_equal_vectors = 5;
// Of the pairs of equal samples, the share that is followed by another pair where equal values persist.
constexpr double persistent_share = 0.4;
// There the place within a step is not random, so the noise only decides among the ties.
constexpr double persistent_width = 1.0 / 64;

// The samples of one channel of one plot.
struct SpreadChannel {
  double* first = nullptr;
  std::size_t stride = 1;
  std::size_t length = 0;
  std::uint64_t noise_stream = 0;
  double step = 0;
  bool persists = false;

  [[nodiscard]] double& operator[](std::size_t sample) const { return first[sample * stride]; }
};

// A sample and the next, which is infinite if there is none.
using SamplePairs = std::vector<std::pair<double, double>>;

// Past `most`, it takes a random one from each of that many parts.
SamplePairs sorted_pairs_of(const SpreadChannel& channel, std::size_t most) {
  const std::size_t part = (channel.length - 1) / most + 1;
  SamplePairs pairs;
  pairs.reserve(channel.length / part);
  for (std::size_t first = 0; first + part <= channel.length; first += part) {
    const std::size_t sample =
        first + (part == 1 ? 0 : random::random_word(noise_seed, UINT64_MAX, first) % part);
    const bool has_next = sample + 1 < channel.length && !std::isnan(channel[sample + 1]);
    if (!std::isnan(channel[sample]))
      pairs.emplace_back(channel[sample], has_next ? channel[sample + 1] : base::infinity);
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// It holds too where no two samples are equal, as in a ramp.
bool equal_values_persist(const SamplePairs& sorted) {
  std::uint64_t equal = 0;
  std::uint64_t followed = 0;
  for (std::size_t place = 0, same_value = 0, same_pair = 0; place < sorted.size(); ++place) {
    if (sorted[place].first != sorted[same_value].first) same_value = place;
    if (sorted[place] != sorted[same_pair]) same_pair = place;
    if (std::isinf(sorted[place].second)) continue;
    equal += place - same_value;
    followed += place - same_pair;
  }
  return static_cast<double>(followed) >= persistent_share * static_cast<double>(equal);
}

// Zeros that are kept give no direction to a vector that has none.
void add_noise(const SpreadChannel& channel, Rounding rounding, bool keeps_zeros) {
  const double width = channel.step * (channel.persists ? persistent_width : 1);
  random::Block words{};
  for (std::size_t sample = 0; sample < channel.length; ++sample) {
    if (sample % 4 == 0) words = random::random_block(noise_seed, channel.noise_stream, sample / 4);
    double value = channel[sample] + width * ((words[sample % 4] + 0.5) * 0x1p-32 - 0.5);
    if (rounding != Rounding::none) value = series::rounded_to_float32(value);
    if (std::isfinite(value) && !(keeps_zeros && channel[sample] == 0)) channel[sample] = value;
  }
}

// The samples of the rows or the columns of each task, one after another. A device is read once.
std::vector<double> gathered(runtime::Stream& stream, const Series& series, Tasks tasks,
                             std::size_t Task::*first, std::size_t Task::*vectors, std::size_t reach) {
  std::size_t least = series.length();
  std::size_t end = 0;
  for (const Task& task : tasks) {
    least = std::min(least, task.*first);
    end = std::max(end, task.*first + task.*vectors + reach);
  }
  std::vector<double> storage;
  const std::span<const double> values =
      stream.host_values(without_events(window_of(series, least, end - least).series), storage);
  std::vector<double> copies;
  for (const Task& task : tasks) {
    const std::span<const double> own = values.subspan((task.*first - least) * series.channels(),
                                                       (task.*vectors + reach) * series.channels());
    copies.insert(copies.end(), own.begin(), own.end());
  }
  return copies;
}

}  // namespace

Message no_plot_message() {
  return "ties leave no plot with this " + mention("rate") +
         ": so many vectors are equal that only noise could choose among them. Give a higher " +
         mention("rate") + " or " + mention("dim") + ", or " + mention("ties", "include") +
         " to let them all recur";
}

void record_ties(const TieOutcome& outcome, RqaResult& result) {
  result.spec.ties = outcome.is_spread || outcome.has_no_plot ? Ties::spread : Ties::include;
  if (outcome.has_no_plot) {
    result.has_plot = false;
    result.counted_cells = 0;
    result.recurrence_times.clear();
    result.profile.clear();
    result.peak.reset();
    if (result.trend) result.trend = base::not_a_number;
    result.cautions.push_back({"no-plot-with-rate", no_plot_message()});
  } else if (outcome.takes_equal_values) {
    // Such a joint plot comes about only if no rate is given.
    if (outcome.is_spread && result.spec.rate == default_rate) result.spec.rate.reset();
    result.cautions.push_back(
        {std::string(equal_values_kind),
         fmt::format("ties leave no plot with the default rate of {}, so equal values are taken as the "
                     "recurrences, and RR is their share. To compare results, give them all one ",
                     default_rate) +
             mention("threshold") + " or " + mention("match", "category")});
  }
}

TieOutcome recorded_ties(const RqaResult& result) {
  return {result.spec.ties == Ties::spread,
          std::ranges::count(result.cautions, equal_values_kind, &Caution::kind) > 0, !result.has_plot};
}

SpreadJob::SpreadJob(runtime::Stream& stream, const Job& source, Tasks tasks, std::size_t reach,
                     Rounding rounding)
    : stream_(stream),
      reach_(reach),
      rounding_(rounding),
      rows_(gathered(stream, source.rows, tasks, &Task::first_row, &Task::rows, reach)),
      job_(source) {
  job_.rows = {rows_, source.rows.channels()};
  if (source.columns) {
    columns_ = gathered(stream, *source.columns, tasks, &Task::first_column, &Task::columns, reach);
    job_.columns = {columns_, source.rows.channels()};
  }
  // Single precision would depend on which plots are spread together.
  job_.exact = true;
  job_.is_spread = true;
  Task next;
  for (const Task& task : tasks) {
    tasks_.push_back({next.first_row, task.rows, next.first_column, task.columns});
    next.first_row += task.rows + reach;
    next.first_column += task.columns + reach;
  }
}

bool SpreadJob::spread(std::size_t task, std::size_t embedding, const Quantile& quantile,
                       std::size_t most_judged) {
  const bool equal_vectors_suffice = quantile.found.distance == 0;
  if (equal_vectors_suffice && quantile.overshoots(most_equal_vectors)) return false;
  const auto [first_row, rows, first_column, columns] = tasks_[task];
  const Embedding& own = job_.embeddings[embedding];
  const std::size_t stride = job_.rows.channels();
  std::vector<SpreadChannel> channels;
  for (std::size_t channel = own.first_channel; channel < own.first_channel + own.channels; ++channel) {
    channels.push_back({&rows_[first_row * stride + channel], stride, rows + reach_, 2 * channel});
    if (job_.columns)
      channels.push_back(
          {&columns_[first_column * stride + channel], stride, columns + reach_, 2 * channel + 1});
  }
  for (SpreadChannel& channel : channels) {
    const SamplePairs sorted = sorted_pairs_of(channel, most_judged);
    std::vector<double> values(sorted.size());
    std::ranges::transform(sorted, values.begin(), &SamplePairs::value_type::first);
    channel.step = series::usual_gap(values);
    channel.persists = equal_values_persist(sorted);
  }
  if (equal_vectors_suffice && std::ranges::all_of(channels, &SpreadChannel::persists)) return false;
  for (const SpreadChannel& channel : channels) add_noise(channel, rounding_, own.metric == Metric::cosine);
  return true;
}

}  // namespace clrecur::recurrence
