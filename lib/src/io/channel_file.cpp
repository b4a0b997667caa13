#include "io/channel_file.hpp"

#include <fmt/core.h>
#include <utf8/checked.h>

#include <chrono>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/array.hpp"
#include "io/axis.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

std::string rate_text(const Channel& channel) {
  return channel.rate ? fmt::format("{:g} Hz", *channel.rate) : fmt::format("{} a record", channel.per_frame);
}

void require_one_rate(const ChannelFile& file, const std::vector<Column>& columns,
                      const std::vector<std::size_t>& chosen) {
  std::vector<std::string> parts;
  std::size_t other = 0;
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    if (k == 0 || file.channels[chosen[k]].per_frame != file.channels[chosen[k - 1]].per_frame) {
      if (parts.size() == 1) other = chosen[k];
      parts.emplace_back();
    }
    parts.back() += fmt::format("{}{}", parts.back().empty() ? "" : ",", chosen[k] + 1);
  }
  if (parts.size() == 1) return;
  throw MixedRatesError(
      fmt::format("{} is sampled at {} and {} at {}: choose channels of one rate with ",
                  describe_column(columns, chosen.front()), rate_text(file.channels[chosen.front()]),
                  describe_column(columns, other), rate_text(file.channels[other])) +
          mention("column"),
      std::move(parts));
}

/// Finds the samples of the channels of one rate by their place in time, going forward.
class StretchCursor {
 public:
  StretchCursor(const ChannelFile& file, std::size_t per_frame) : file_(file), per_frame_(per_frame) {}

  double value_at(std::size_t place, std::size_t channel) {
    while (place >= end_ && next_ < file_.stretches.size()) {
      const Stretch& stretch = file_.stretches[next_++];
      first_ = file_.first_of(stretch, per_frame_);
      end_ = first_ + stretch.frames * per_frame_;
    }
    if (place < first_ || place >= end_) return base::not_a_number;
    return file_.value_at(next_ - 1, place - first_, channel);
  }

 private:
  const ChannelFile& file_;
  std::size_t per_frame_;
  std::size_t next_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

ReadOptions counted_options(const ChannelFile& file, const std::vector<Column>& columns,
                            ReadOptions options) {
  // These formats mark missing samples in their own ways, so no number is taken for a sentinel.
  options.missing.emplace_back("none");
  if (!is_in_time(options.samples)) return options;
  std::vector<std::string> unheard;
  const std::vector<std::size_t> chosen = choose_columns(columns, options, unheard);
  const Channel& first = file.channels[chosen.front()];
  const Recording axis = file.axis_of(first, options);
  const std::size_t length = file.length(first.per_frame) * (options.flatten ? chosen.size() : 1);
  SampleRange().check(length);
  const SampleSpan span = Timeline(axis, length).span(options.samples, mention("samples"));
  options.samples =
      fmt::format("{}:{}:{}", span.first + 1, span.first + (span.count - 1) * span.step + 1, span.step);
  return options;
}

void check_wanted_values(const ChannelFile& file, std::size_t channels, std::size_t length,
                         const SampleRange& range) {
  if (length <= file.most_values() / channels) return;
  if (range.count_in(length) <= file.most_values() / channels) return;
  throw InputError(
      fmt::format("the recording spans {} samples, far more than its {} bytes hold: choose a part with ",
                  length, file.bytes) +
      mention("samples") + ", or pass " + mention("gaps", "close"));
}

}  // namespace

void ChannelFile::caution(std::string kind, const std::string& text) {
  notes.push_back(text);
  cautions.push_back({std::move(kind), text});
}

void ChannelFile::settle_pauses(Gaps gaps) {
  std::size_t pauses = 0;
  double end = 0;
  double recorded = 0;
  for (Stretch& stretch : stretches) {
    if (stretch.start > end) ++pauses;
    end = stretch.start + static_cast<double>(stretch.frames);
    if (gaps == Gaps::close) stretch.start = recorded;
    recorded += static_cast<double>(stretch.frames);
  }
  if (pauses == 0) return;
  const std::string told = "the recording has " + counted(pauses, "pause");
  if (gaps == Gaps::keep) return caution("pauses", told + ", read as missing samples");
  epoch.reset();
  notes.push_back(told + ", closed up: its times count only what was recorded");
}

std::size_t ChannelFile::first_of(const Stretch& stretch, std::size_t per_frame) const {
  constexpr double most_samples = 1e13;
  const auto samples = static_cast<double>(per_frame);
  if (!((stretch.start + static_cast<double>(stretch.frames)) * samples <= most_samples)) {
    throw InputError(
        fmt::format("damaged file: its {} bytes span more than {} samples", bytes, most_samples));
  }
  return static_cast<std::size_t>(std::llround(stretch.start * samples));
}

std::size_t ChannelFile::length(std::size_t per_frame) const {
  return stretches.empty() ? 0 : first_of(stretches.back(), per_frame) + stretches.back().frames * per_frame;
}

std::uint64_t ChannelFile::most_values() const {
  constexpr std::uint64_t always_allowed = std::uint64_t{1} << 22U;
  constexpr std::uint64_t most_per_byte = 1000;
  return std::max(always_allowed, bytes * most_per_byte);
}

Recording ChannelFile::axis_of(const Channel& channel, const ReadOptions& options) const {
  Recording axis;
  const std::optional<double> rate = options.sampling_rate ? options.sampling_rate : channel.rate;
  if (!rate || (options.flatten && !options.sampling_rate)) return axis;
  set_sampling_rate(axis, *rate, {});
  axis.seconds_per_unit = 1;
  if (!options.sampling_rate) axis.epoch = epoch;
  return axis;
}

Recording read_channels(const ChannelFile& file, const ReadOptions& given) {
  std::vector<Column> columns;
  columns.reserve(file.channels.size());
  for (const Channel& channel : file.channels) columns.push_back(channel.column);
  const ReadOptions options = counted_options(file, columns, given);
  Collector collector(options);
  Recording& recording = collector.recording();
  recording.notes = file.notes;
  recording.cautions = file.cautions;
  const std::vector<std::size_t> chosen = collector.choose(columns);
  require_one_rate(file, columns, chosen);
  for (const std::size_t c : chosen) {
    const Channel& channel = file.channels[c];
    if (!channel.fault.empty()) throw InputError(describe_column(columns, c) + " " + channel.fault);
    if (channel.doubt.empty()) continue;
    recording.notes.push_back(describe_column(columns, c) + " " + channel.doubt);
    recording.cautions.push_back({"no-scale", recording.notes.back()});
  }
  if (file.stores_float32) collector.round_sentinels_to_float();

  const Channel& first = file.channels[chosen.front()];
  const std::size_t length = file.length(first.per_frame);
  check_wanted_values(file, options.flatten ? 1 : chosen.size(),
                      options.flatten ? length * chosen.size() : length, collector.range());
  StretchCursor cursor(file, first.per_frame);
  collect_frames(collector, chosen, length,
                 [&](std::size_t place, std::size_t channel) { return cursor.value_at(place, channel); });
  if (const Recording axis = file.axis_of(first, options); axis.sampling_rate) {
    set_sampling_rate(recording, *axis.sampling_rate, collector.range());
    recording.seconds_per_unit = axis.seconds_per_unit;
    recording.epoch = axis.epoch;
  }
  return collector.finish();
}

std::optional<double> as_rate(double rate) {
  return rate >= 1e-100 && rate <= 1e100 ? std::optional(rate) : std::nullopt;
}

std::optional<double> epoch_at(std::size_t year, std::size_t month, std::size_t day, double seconds) {
  if (year == 0 || year > 9999 || month > 12 || day > 31) return std::nullopt;
  const auto date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  if (!date.ok()) return std::nullopt;
  return std::chrono::duration<double>(std::chrono::sys_days(date).time_since_epoch()).count() + seconds;
}

std::string header_text(std::string_view bytes) {
  bytes = trim(bytes);
  if (utf8::is_valid(bytes.begin(), bytes.end())) return printable(bytes);
  std::string text;
  for (const char byte : bytes) utf8::append(static_cast<unsigned char>(byte), std::back_inserter(text));
  return printable(text);
}

std::optional<double> header_number(std::string_view text) {
  const auto number = parse_number(trim(text), contains(text, ',') ? ',' : '.');
  return number && std::isfinite(number->value) ? std::optional(number->value) : std::nullopt;
}

}  // namespace clrecur::io
