#include "hmm/observations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/arithmetic.hpp"
#include "hmm/limits.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::uint32_t no_step = std::numeric_limits<std::uint32_t>::max();

struct Findings {
  std::uint32_t first_invalid = no_step;
  std::uint32_t largest_symbol = 0;
  std::uint32_t has_gaps = 0;
};

std::size_t gap_words(const Observations& data) { return base::divide_up(data.channels, 32); }

bool is_valid(Emission emission, double value, std::size_t symbols) {
  if (std::isnan(value)) return true;
  if (emission == Emission::gaussian) return std::isfinite(value);
  if (emission == Emission::given) return value < base::infinity;
  return value >= 0 && value < static_cast<double>(symbols) && value == std::floor(value);
}

// `gaps` is filled unless it is empty.
Findings survey_on_host(const Observations& data, std::size_t symbols, std::span<std::uint32_t> gaps) {
  Findings findings;
  for (std::size_t step = 0; step < data.steps; ++step) {
    for (std::size_t channel = 0; channel < data.channels; ++channel) {
      const double value = data.values[step * data.channels + channel];
      if (!is_valid(data.emission, value, symbols)) return {uint32(step)};
      if (std::isnan(value)) {
        findings.has_gaps = 1;
        if (!gaps.empty()) gaps[step * gap_words(data) + channel / 32] |= 1U << channel % 32;
      } else if (data.emission == Emission::categorical) {
        findings.largest_symbol = std::max(findings.largest_symbol, static_cast<std::uint32_t>(value));
      }
    }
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

[[noreturn]] void refuse_step(const Reals& reals, const Series& series, const Observations& data,
                              std::size_t step, std::size_t symbols) {
  std::vector<double> storage;
  std::span<const double> row;
  if (std::optional<DeviceSamples> samples = series.device_samples()) {
    samples->offset += step * data.channels;
    samples->length = 1;
    row = reals.stream().host_values(*samples, storage);
  } else {
    row = data.values.subspan(step * data.channels, data.channels);
  }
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
  if (!reals.stream().is_host()) data.pattern_buffer = reals.stream().upload(data.pattern_of_step);
}

}  // namespace

Expectation expectation_of(const Model& model) {
  return {model.emission(), model.states(), model.features(), model.symbols(), model.covariance_type};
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
  if (expected.channels != 0) require(expected.channels, "one for each feature of its means");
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
      patterns{Pattern(channels)},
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
  if (findings.first_invalid != no_step) refuse_step(reals, series, *this, findings.first_invalid, symbols);
  largest_symbol = findings.largest_symbol;
  if (findings.has_gaps != 0 && emission == Emission::gaussian && has_matrices(expected.covariance)) {
    find_patterns(reals, *this, expected.states);
  }
}

}  // namespace clrecur::hmm
