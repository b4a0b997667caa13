#include "recurrence/shared/stored_counts.hpp"

#include <algorithm>

namespace clrecur::recurrence {
namespace {

using shards::Reader;
using shards::Writer;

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

}  // namespace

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

void refuse_included_ties() {
  throw CheckpointError(
      "the stored results let all ties recur, but these data have ties that are now spread. "
      "To go on with them, give " +
      mention("ties", "include"));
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

}  // namespace clrecur::recurrence
