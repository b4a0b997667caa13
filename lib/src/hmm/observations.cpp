#include "hmm/observations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/arithmetic.hpp"
#include "hmm/excerpt.hpp"
#include "hmm/limits.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::uint32_t no_step = std::numeric_limits<std::uint32_t>::max();

struct Findings {
  std::uint32_t first_invalid = no_step;
  std::uint32_t largest_total = 0;
  std::uint32_t smallest_total = UINT32_MAX;
  std::uint32_t has_gaps = 0;
};

std::size_t gap_words(const Observations& data) { return base::divide_up(data.channels, 32); }

bool is_valid(Emission emission, double value, std::size_t symbols) {
  if (std::isnan(value)) return true;
  if (has_covars(emission)) return std::isfinite(value);
  if (emission == Emission::given) return value < base::infinity;
  return value >= 0 && value < static_cast<double>(symbols) && value == std::floor(value);
}

// `gaps` is filled unless it is empty.
Findings survey_on_host(const Observations& data, std::size_t symbols, std::span<std::uint32_t> gaps) {
  Findings findings;
  for (std::size_t step = 0; step < data.steps; ++step) {
    double total = 0;
    for (std::size_t channel = 0; channel < data.channels; ++channel) {
      const double value = data.values[step * data.channels + channel];
      if (!is_valid(data.emission, value, symbols)) return {uint32(step)};
      total += value;
      if (!std::isnan(value)) continue;
      findings.has_gaps = 1;
      if (!gaps.empty()) gaps[step * gap_words(data) + channel / 32] |= 1U << channel % 32;
    }
    if (std::isnan(total) ||
        (data.emission != Emission::categorical && data.emission != Emission::multinomial))
      continue;
    const auto whole = static_cast<std::uint32_t>(std::min<double>(total, UINT32_MAX));
    findings.largest_total = std::max(findings.largest_total, whole);
    findings.smallest_total = std::min(findings.smallest_total, whole);
  }
  return findings;
}

Findings survey(const Reals& reals, const Observations& data, std::size_t symbols,
                std::span<std::uint32_t> gaps) {
  runtime::Stream& stream = reals.stream();
  if (stream.is_host()) return survey_on_host(data, symbols, gaps);
  const bool is_cpu = stream.device().kind == DeviceKind::cpu;
  const std::size_t run = is_cpu ? base::divide_up(4096, data.channels) : 1;
  const std::size_t items =
      is_cpu ? base::divide_up(data.steps, run) : std::min<std::size_t>(data.steps, 1 << 17);
  const runtime::Buffer findings = stream.upload(std::vector<Findings>(1));
  const runtime::Buffer bits = stream.allocate(gaps.size_bytes());
  reals.launch(reals.row_kernel("survey"), {items, 1, 1},
               {data.buffer, data.arguments, uint32(symbols), uint32(run), uint32(gaps.empty() ? 0 : 1),
                findings, bits});
  stream.read(bits, 0, gaps.data(), gaps.size_bytes());
  return stream.download<Findings>(findings, 1).front();
}

[[noreturn]] void refuse_step(const Reals& reals, const Observations& data, std::size_t step,
                              std::size_t symbols) {
  const std::vector<double> row = data.read(reals.stream(), step, 1);
  std::string place = fmt::format("observation {}", step);
  if (data.lengths.size() > 1) {
    std::size_t sequence = 0;
    while (step >= data.lengths[sequence]) step -= data.lengths[sequence++];
    place += fmt::format(" (step {} of sequence {})", step, sequence);
  }
  place += ", counted from 0,";
  for (std::size_t channel = 0; channel < row.size(); ++channel) {
    if (is_valid(data.emission, row[channel], symbols)) continue;
    if (data.emission == Emission::categorical) {
      throw InputError(fmt::format("{} is {}, but symbols are whole numbers from 0 to {}", place,
                                   row[channel], symbols - 1));
    }
    if (has_counts(data.emission)) {
      throw InputError(fmt::format("{} holds {} in column {}, but counts are whole numbers from 0 to {}",
                                   place, row[channel], channel, symbols - 1));
    }
    throw InputError(fmt::format("{} holds {} in column {}", place, row[channel], channel));
  }
  throw InputError(fmt::format("{} holds a value that is too large for float32 arithmetic", place));
}

void find_patterns(const Reals& reals, Observations& data, std::size_t states) {
  const std::size_t words = gap_words(data);
  std::vector<std::uint32_t> gaps(data.steps * words);
  survey(reals, data, 0, gaps);
  const std::size_t limit = max_numbers / 8 / (states * (data.channels + 2) * data.channels);
  std::vector<std::uint32_t> bits(words);
  std::map<std::vector<std::uint32_t>, std::uint32_t> known{{bits, 0}};
  for (std::size_t step = 0; step < data.steps; ++step) {
    std::copy_n(&gaps[step * words], words, bits.begin());
    const auto [entry, is_new] = known.try_emplace(bits, uint32(known.size()));
    data.pattern_of_step.push_back(entry->second);
    if (!is_new) continue;
    if (known.size() > limit) {
      throw InputError(fmt::format(
          "features are missing in more than {} different ways, too many for full covariances: use diag",
          limit));
    }
    Pattern& pattern = data.patterns.emplace_back(data.channels);
    for (std::size_t c = 0; c < data.channels; ++c) pattern[c] = (bits[c / 32] >> c % 32 & 1) != 0;
  }
}

void find_skipped_steps(const Reals& reals, Observations& data) {
  const std::size_t words = data.has_gaps ? gap_words(data) : 0;
  std::vector<std::uint32_t> gaps(data.steps * words);
  if (data.has_gaps) survey(reals, data, max_symbols, gaps);
  data.pattern_of_step.reserve(data.steps);
  const std::uint32_t* bits = gaps.data();
  std::size_t complete_steps = 0;
  std::size_t counted_steps = 0;
  for (const std::size_t length : data.lengths) {
    for (std::size_t t = 0, complete = 0; t < length; ++t, bits += words) {
      complete =
          std::all_of(bits, bits + words, [](std::uint32_t word) { return word == 0; }) ? complete + 1 : 0;
      data.pattern_of_step.push_back(complete > data.order ? 0 : skipped_step);
      complete_steps += complete > 0 ? 1 : 0;
      counted_steps += complete > data.order ? 1 : 0;
    }
  }
  if (data.order > 0)
    data.counted_share = base::ratio(counted_steps, std::max<std::size_t>(complete_steps, 1));
}

}  // namespace

Expectation expectation_of(const Model& model) {
  return {model.emission(),      model.states(),     model.features(), model.symbols(),
          model.covariance_type, model.components(), model.order()};
}

std::size_t emission_work(const Expectation& expected, std::size_t channels) {
  if (has_counts(expected.emission)) return 20 + 24 * channels;
  if (!has_covars(expected.emission)) return 20;
  const std::size_t width = channels * (expected.order + 1);
  const std::size_t each =
      20 + 4 * (expected.order > 0 ? width * width : covariance_size(expected.covariance, width));
  return expected.emission == Emission::mixture ? 40 + expected.components * each : each;
}

void check_window(std::size_t features, std::size_t order) {
  if (order < max_window / features) return;
  throw InputError(
      fmt::format("a step of {} features and the {} steps before it exceed the limit of {} values", features,
                  order, max_window));
}

std::size_t total_steps(std::span<const std::size_t> lengths) {
  std::size_t total = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] == 0) throw InputError(fmt::format("lengths[{}] is 0, but a sequence needs a step", i));
    if (lengths[i] > max_steps - total) {
      throw InputError(fmt::format("the sequences have more steps than the limit of {}", max_steps));
    }
    total += lengths[i];
  }
  return total;
}

std::vector<std::size_t> checked_lengths(const Series& series, const Expectation& expected,
                                         const Spec& spec) {
  if (series.length() == 0) throw InputError("there are no observations");
  const std::size_t channels = series.channels();
  const auto require = [&](std::size_t wanted, std::string_view what) {
    if (channels == wanted) return;
    throw InputError(
        fmt::format("the observations have {} columns, but the model needs {}: {}", channels, wanted, what));
  };
  if (expected.emission == Emission::categorical) require(1, "the symbol");
  if (expected.emission == Emission::given) require(expected.states, "a log-likelihood for each state");
  if (expected.channels != 0) require(expected.channels, "one for each of its features");
  if (channels > max_features) {
    throw InputError(
        fmt::format("the observations have {} columns, but the limit is {}", channels, max_features));
  }
  std::vector<std::size_t> lengths = spec.lengths.empty() ? std::vector{series.length()} : spec.lengths;
  if (const std::size_t total = total_steps(lengths); total != series.length()) {
    throw InputError(
        fmt::format("the lengths add up to {}, but there are {} observations", total, series.length()));
  }
  return lengths;
}

Observations::Observations(const Reals& reals, const Series& series, const Expectation& expected,
                           std::vector<std::size_t> sequence_lengths)
    : emission(expected.emission),
      steps(series.length()),
      channels(series.channels()),
      lengths(std::move(sequence_lengths)),
      order(expected.order),
      patterns{Pattern(channels)},
      source(series),
      values(series.values()),
      arguments{0, uint32(steps), uint32(channels), 1, static_cast<std::uint32_t>(emission)} {
  if (const std::optional<DeviceSamples>& samples = series.device_samples()) {
    buffer = reals.stream().borrow(*samples);
    arguments.offset = samples->offset;
    arguments.is_float64 = samples->type == SampleType::float64 ? 1 : 0;
  } else if (!reals.stream().is_host()) {
    buffer = reals.stream().upload(values);
  }
  const std::size_t symbols = expected.symbols != 0 ? expected.symbols : max_symbols;
  const Findings findings = survey(reals, *this, symbols, {});
  if (findings.first_invalid != no_step) refuse_step(reals, *this, findings.first_invalid, symbols);
  largest_total = findings.largest_total;
  smallest_total = findings.smallest_total;
  has_gaps = findings.has_gaps != 0;
  if (order > 0 || (has_gaps && emission == Emission::multinomial)) {
    find_skipped_steps(reals, *this);
  } else if (has_gaps && has_covars(emission) && has_matrices(expected.covariance)) {
    find_patterns(reals, *this, expected.states * expected.components);
  }
  if (!pattern_of_step.empty() && !reals.stream().is_host())
    pattern_buffer = reals.stream().upload(pattern_of_step);
  if (order == 0) return;
  const Excerpt excerpt(reals, *this);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const std::vector<double> sorted = excerpt.sorted(channel);
    centres.push_back(sorted.empty() ? 0 : sorted[sorted.size() / 2]);
  }
  while (centres.size() < width()) centres.push_back(centres[centres.size() - channels]);
}

std::vector<std::pair<std::size_t, std::size_t>> Observations::telling_runs(const Reals& reals) const {
  if (!has_gaps && order == 0) return {{0, steps}};
  const std::size_t words = has_gaps ? gap_words(*this) : 0;
  std::vector<std::uint32_t> gaps(steps * words);
  if (has_gaps) survey(reals, *this, max_symbols, gaps);
  std::vector<std::pair<std::size_t, std::size_t>> runs;
  for (std::size_t step = 0; step < steps; ++step) {
    std::size_t missing = 0;
    for (std::size_t word = 0; word < words; ++word) missing += std::popcount(gaps[step * words + word]);
    if (missing == channels || pattern(step) == skipped_step) continue;
    if (runs.empty() || runs.back().second != step) runs.emplace_back(step, step);
    ++runs.back().second;
  }
  return runs;
}

std::vector<double> Observations::read(runtime::Stream& stream, std::size_t first, std::size_t count) const {
  std::optional<DeviceSamples> samples = source.device_samples();
  if (!samples) return {&values[first * channels], &values[first * channels] + count * channels};
  samples->offset += first * channels;
  samples->length = count;
  std::vector<double> storage;
  stream.host_values(*samples, storage);
  return storage;
}

}  // namespace clrecur::hmm
