#include "recurrence/shared/stored_counts.hpp"

#include <algorithm>
#include <type_traits>

#include "clrecur/schema/rqa.hpp"

namespace clrecur::recurrence {
namespace {

using shards::Fingerprint;
using shards::Reader;
using shards::Writer;

template <class Value>
std::uint64_t hash_of(const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return Fingerprint().real(value).value();
  } else {
    return Fingerprint().number(static_cast<std::uint64_t>(value)).value();
  }
}

template <class Value>
std::uint64_t hash_of(const std::optional<Value>& value) {
  return value ? hash_of(*value) : 0;
}

void describe_series(Fingerprint& fingerprint, const Series& series) {
  fingerprint.number(series.channels()).reals(series.values());
}

void write_histogram(Writer& writer, const LineHistogram& histogram) {
  writer.number(histogram.size());
  std::uint64_t previous = 0;
  for (const auto& [length, count] : histogram) {
    writer.number(length - previous).number(count);
    previous = length;
  }
}

LineHistogram read_histogram(Reader& reader) {
  LineHistogram histogram(reader.count());
  std::uint64_t length = 0;
  for (LineCount& lines : histogram) {
    length += reader.number();
    lines = {length, reader.number()};
  }
  return histogram;
}

void add_histogram(LineHistogram& histogram, const LineHistogram& more) {
  LineHistogram sum;
  sum.reserve(std::max(histogram.size(), more.size()));
  auto own = histogram.begin();
  for (LineCount lines : more) {
    for (; own != histogram.end() && own->length < lines.length; ++own) sum.push_back(*own);
    if (own != histogram.end() && own->length == lines.length) lines.count += (own++)->count;
    sum.push_back(lines);
  }
  sum.insert(sum.end(), own, histogram.end());
  histogram = std::move(sum);
}

// Lags rise, so that all differences but the first are small.
void write_profile(Writer& writer, const std::vector<DiagonalCount>& profile) {
  writer.number(profile.size());
  std::int64_t previous = 0;
  for (const auto& [lag, recurrent, counted] : profile) {
    writer.number(static_cast<std::uint64_t>(lag - previous)).number(recurrent).number(counted);
    previous = lag;
  }
}

std::vector<DiagonalCount> read_profile(Reader& reader) {
  std::vector<DiagonalCount> profile(reader.count());
  std::uint64_t lag = 0;
  for (DiagonalCount& diagonal : profile) {
    lag += reader.number();
    diagonal = {static_cast<std::int64_t>(lag), reader.number(), reader.number()};
  }
  return profile;
}

void write_optional(Writer& writer, const std::optional<double>& value) {
  writer.number(value ? 1 : 0);
  if (value) writer.real(*value);
}

std::optional<double> read_optional(Reader& reader) {
  return reader.number() == 0 ? std::nullopt : std::optional(reader.real());
}

}  // namespace

// Options at their defaults are left out, so that a new one leaves old checkpoints valid.
void describe(Fingerprint& fingerprint, const RqaSpec& spec) {
  std::vector<std::uint64_t> defaults;
  const RqaSpec unset;
  schema::rqa_options(unset, [&](const auto& value, const schema::Option& /*option*/) {
    defaults.push_back(hash_of(value));
  });
  auto usual = defaults.begin();
  schema::rqa_options(spec, [&](const auto& value, const schema::Option& option) {
    if (hash_of(value) != *usual++ && !option.is(schema::of_search))
      fingerprint.text(option.name).number(hash_of(value));
  });
  fingerprint.text("");
}

void describe(Fingerprint& fingerprint, const RqaInput& input) {
  describe_series(fingerprint, input.series);
  if (input.cross) describe_series(fingerprint.text("cross"), *input.cross);
  for (const JointSeries& further : input.joint) {
    describe_series(fingerprint.text("joint"), further.series);
    if (further.spec) describe(fingerprint, *further.spec);
  }
}

void describe(Fingerprint& fingerprint, const Sweep& sweep) {
  for (const std::vector<std::size_t>* values : {&sweep.dim, &sweep.delay, &sweep.lmin, &sweep.vmin}) {
    fingerprint.number(values->size());
    for (const std::size_t value : *values) fingerprint.number(value);
  }
  fingerprint.reals(sweep.threshold).reals(sweep.rate);
  if (!sweep.windows) return;
  fingerprint.number(sweep.windows->width).number(sweep.windows->step.value_or(sweep.windows->width));
}

shards::Bytes bytes_of(const LineCounts& counts) {
  Writer writer;
  for (const LineHistogram* histogram : {&counts.diagonal, &counts.border, &counts.vertical, &counts.gaps}) {
    write_histogram(writer, *histogram);
  }
  write_profile(writer, counts.profile);
  return std::move(writer.bytes);
}

LineCounts read_line_counts(std::string_view bytes) {
  Reader reader(bytes);
  return {read_histogram(reader), read_histogram(reader), read_histogram(reader), read_histogram(reader),
          read_profile(reader)};
}

void add_counts(LineCounts& counts, const LineCounts& more) {
  add_histogram(counts.diagonal, more.diagonal);
  add_histogram(counts.border, more.border);
  add_histogram(counts.vertical, more.vertical);
  add_histogram(counts.gaps, more.gaps);
  counts.profile.insert(counts.profile.end(), more.profile.begin(), more.profile.end());
}

shards::Bytes bytes_of(std::span<const Bin> bins) {
  Writer writer;
  for (std::size_t place = 0, previous = 0; place < bins.size(); ++place) {
    const Bin& bin = bins[place];
    if (bin.cells == 0) continue;
    writer.number(place - previous).number(bin.cells);
    writer.word(std::uint64_t{bin.inverted_least_offset} << 32 | bin.greatest_offset);
    previous = place;
  }
  return std::move(writer.bytes);
}

void add_bins(std::span<Bin> bins, std::string_view bytes) {
  Reader reader(bytes);
  for (std::uint64_t place = 0; !reader.at_end();) {
    place += reader.number();
    shards::check_stored(place < bins.size());
    const std::uint64_t cells = reader.number();
    const std::uint64_t offsets = reader.word();
    bins[place].include(
        {cells, static_cast<std::uint32_t>(offsets >> 32), static_cast<std::uint32_t>(offsets)});
  }
}

void write_result(Writer& writer, const RqaResult& result) {
  for (const auto& value : {result.threshold, result.min_threshold, result.trend})
    write_optional(writer, value);
  writer.number(result.joint_thresholds.size());
  for (const std::optional<double>& threshold : result.joint_thresholds) write_optional(writer, threshold);
  writer.number(result.samples).number(result.vectors).number(result.column_vectors);
  writer.number(result.invalid_vectors).number(result.recurrent_cells).number(result.counted_cells);
  writer.number(result.longest_diagonal);
  for (const LineHistogram* histogram : {&result.diagonal, &result.vertical, &result.recurrence_times}) {
    write_histogram(writer, *histogram);
  }
  write_profile(writer, result.profile);
  writer.number(result.network ? result.network->degree.size() : 0);
  for (std::size_t node = 0; result.network && node < result.network->degree.size(); ++node) {
    writer.number(result.network->degree[node]).number(result.network->triangles[node]);
  }
}

void read_result(Reader& reader, RqaResult& result) {
  for (auto* value : {&result.threshold, &result.min_threshold, &result.trend})
    *value = read_optional(reader);
  result.joint_thresholds.resize(reader.count());
  for (std::optional<double>& threshold : result.joint_thresholds) threshold = read_optional(reader);
  for (std::size_t* size :
       {&result.samples, &result.vectors, &result.column_vectors, &result.invalid_vectors}) {
    *size = reader.number();
  }
  for (std::uint64_t* count : {&result.recurrent_cells, &result.counted_cells, &result.longest_diagonal}) {
    *count = reader.number();
  }
  for (LineHistogram* histogram : {&result.diagonal, &result.vertical, &result.recurrence_times}) {
    *histogram = read_histogram(reader);
  }
  result.profile = read_profile(reader);
  std::size_t nodes = reader.count();
  if (nodes > 0) result.network = Network{result.vectors - result.invalid_vectors};
  for (; nodes > 0; --nodes) {
    result.network->degree.push_back(reader.number());
    result.network->triangles.push_back(reader.number());
  }
}

}  // namespace clrecur::recurrence
