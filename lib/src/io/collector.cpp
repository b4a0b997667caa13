#include "io/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/large_pages.hpp"
#include "base/parallel.hpp"
#include "clrecur/error.hpp"
#include "io/axis.hpp"
#include "io/cell.hpp"
#include "io/sentinels.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

constexpr std::size_t most_values = std::size_t{1} << 31U;

/// In a form that compilers vectorise: only an exponent of all ones carries into the sign.
bool are_finite(std::span<const double> values) {
  constexpr std::uint64_t one = std::uint64_t{1} << 52U;
  std::uint64_t carries = 0;
  for (const double value : values) carries |= (std::bit_cast<std::uint64_t>(value) & 0x7FF * one) + one;
  return carries >> 63U == 0;
}

std::size_t count_missing(std::span<const double> values) {
  std::atomic<std::size_t> missing = 0;
  base::in_parallel(values.size(), values_for_a_thread, [&](std::size_t first, std::size_t end) {
    const std::span<const double> own = values.subspan(first, end - first);
    if (are_finite(own)) return;
    missing +=
        static_cast<std::size_t>(std::ranges::count_if(own, [](double value) { return std::isnan(value); }));
  });
  return missing;
}

}  // namespace

Collector::Collector(const ReadOptions& options)
    : options_(options), range_(SampleRange::parse(options.samples)) {
  for (const std::string& word : options.missing) {
    auto number = parse_number(trim(word), '.');
    if (!number) number = parse_number(trim(word), ',');
    if (!number) continue;
    sentinels_.push_back(number->value);
    if (std::isinf(number->value)) sentinels_.push_back(-number->value);
  }
  if (!options.categorical) return;
  recording_.categories = options.categories;
  for (std::size_t code = 0; code < options.categories.size(); ++code) {
    codes_.emplace(options.categories[code], code);
  }
}

std::vector<std::size_t> Collector::choose(const std::vector<Column>& columns, std::string_view no_names) {
  std::vector<std::size_t> chosen = choose_columns(columns, options_, recording_.notes, no_names);
  for (const std::size_t c : chosen) {
    recording_.names.push_back(columns[c].name.empty() ? fmt::format("column {}", c + 1) : columns[c].name);
    recording_.units.push_back(columns[c].unit);
    if (options_.flatten && chosen.size() > 1) {
      recording_.names = {fmt::format("columns {} to {}", c + 1, chosen.back() + 1)};
      break;
    }
  }
  recording_.channels = recording_.names.size();
  std::vector<bool> is_chosen(columns.size());
  for (const std::size_t c : chosen) {
    if (recording_.columns.size() < recording_.channels)
      recording_.columns.push_back(file_column(columns[c], c));
    is_chosen[c] = true;
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (!is_chosen[c] && columns[c].role != Role::signal)
      recording_.columns.push_back(file_column(columns[c], c));
  }
  const auto axis = std::ranges::find(chosen, Role::axis, [&](std::size_t c) { return columns[c].role; });
  if (axis != chosen.end()) {
    add_caution(recording_, "time-as-signal",
                describe_column(columns, *axis) + " is read as a signal, but looks like a time or an index");
  }
  return chosen;
}

void Collector::round_sentinels_to_float() {
  for (double& sentinel : sentinels_) {
    if (std::abs(sentinel) <= std::numeric_limits<float>::max()) sentinel = static_cast<float>(sentinel);
  }
}

void Collector::reserve(std::size_t samples) {
  if (samples > most_values / recording_.channels) {
    throw InputError(
        fmt::format("{} samples in {} are more than the {} values that are read at once: choose fewer with ",
                    samples, counted(recording_.channels, "channel"), most_values) +
        mention("samples") + " or " + mention("column"));
  }
  base::reserve_large(recording_.values, samples * recording_.channels);
}

std::span<double> Collector::make_room(std::size_t samples) {
  reserve(samples);
  std::vector<double>& values = recording_.values;
  const std::size_t count = samples * recording_.channels;
  if (count > values_for_a_thread) {
    base::in_parallel(count, 4 * values_for_a_thread, [&](std::size_t first, std::size_t end) {
      base::fetch_pages(values.data() + first, (end - first) * sizeof(double));
    });
  }
  values.resize(count);
  return values;
}

bool Collector::mark_missing(std::span<double> values) const {
  for (const double sentinel : sentinels_) std::ranges::replace(values, sentinel, base::not_a_number);
  if (are_finite(values)) return true;
  bool is_finite = true;
  for (double& value : values) {
    if (std::isnan(value)) value = base::not_a_number;
    if (std::isinf(value)) is_finite = false;
  }
  return is_finite;
}

bool Collector::add_unusual(double value) {
  if (std::isnan(value) || std::find(sentinels_.begin(), sentinels_.end(), value) != sentinels_.end()) {
    add_missing();
  } else if (options_.categorical) {
    // 1, 1.0 and +1 are one label, in any format; adding 0 turns -0 into 0.
    add_label(fmt::format("{}", value + 0.0));
  } else if (std::isinf(value)) {
    return false;
  } else {
    recording_.values.push_back(value);
  }
  return true;
}

void Collector::add_missing() { recording_.values.push_back(base::not_a_number); }

void Collector::add_label(std::string label) {
  const auto [entry, added] = codes_.try_emplace(label, recording_.categories.size());
  if (added) recording_.categories.push_back(std::move(label));
  recording_.values.push_back(static_cast<double>(entry->second));
}

void Collector::add_whole_label(std::string_view digits, double value) {
  if (std::abs(value) < 0x1p53) {
    add_unusual(value);
  } else if (is_missing_word(digits)) {
    add_missing();
  } else {
    add_label((value < 0 ? "-" : "") + std::string(digits.substr(digits.find_first_not_of("+-0"))));
  }
}

bool Collector::is_missing_word(std::string_view cell) const {
  return is_missing_mark(cell, options_.categorical) ||
         std::any_of(options_.missing.begin(), options_.missing.end(),
                     [&](const std::string& word) { return trim(word) == cell; });
}

Recording Collector::finish() {
  const std::vector<double>& values = recording_.values;
  if (values.empty()) throw InputError("the file holds no samples");
  if (!options_.categorical && std::ranges::count(options_.missing, "none") == 0)
    remove_sentinels(recording_);
  const std::size_t missing = count_missing(values);
  if (missing == values.size()) {
    throw InputError(fmt::format("every sample of {} is missing", excerpt(recording_.names.front())));
  }
  if (missing > 0) {
    recording_.notes.push_back(
        fmt::format("{} of {} values {} missing", missing, values.size(), missing == 1 ? "is" : "are"));
  }
  recording_.first_sample = range_.first;
  if (options_.sampling_rate) set_sampling_rate(recording_, *options_.sampling_rate, range_);
  return std::move(recording_);
}

void add_caution(Recording& recording, std::string kind, const Message& message) {
  recording.notes.push_back(message.text());
  recording.cautions.push_back({std::move(kind), message});
}

Message infinity_advice() {
  return "an infinity cannot be analysed; " + mention("missing", "inf") + " reads it as a missing sample";
}

Message missing_advice() { return ". If it marks a missing sample, name it with " + mention("missing"); }

}  // namespace clrecur::io
