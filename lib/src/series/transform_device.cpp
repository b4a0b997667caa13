#include <algorithm>
#include <cmath>
#include <cstdint>

#include "primitives/float64.hpp"
#include "series/transform.hpp"

namespace clrecur::series {
namespace {

constexpr std::size_t copy_block_samples = 1024;
constexpr std::size_t copy_block_items = 32;

// Mirrors transform.cl.
struct CopyBlock {
  std::uint64_t from;
  std::uint32_t from_stride;
  std::uint32_t to;
  std::uint32_t length;
  std::uint32_t patterns;
  std::uint32_t dim;
  std::uint32_t delay;
  Scaling scaling;
};

constexpr Scaling unscaled{0, 0};

class Joiner {
 public:
  Joiner(runtime::Stream& stream, std::span<const Piece> pieces, std::size_t channels)
      : stream_(stream),
        pieces_(pieces),
        channels_(channels),
        joined_(stream.allocate(pieces.back().end_sample() * channels * sizeof(double))) {}

  // Neighbouring pieces in one buffer, such as the rows of an array, share a launch.
  void gather() {
    std::vector<CopyBlock> blocks;
    for (std::size_t place = 0; place < pieces_.size(); ++place) {
      const Series& series = *pieces_[place].series;
      const std::optional<DeviceSamples>& samples = series.device_samples();
      const runtime::Buffer source = samples ? stream_.borrow(*samples) : stream_.upload(series.values());
      for (std::size_t channel = 0; channel < series.channels(); ++channel) {
        cut(pieces_[place], channel, (samples ? samples->offset : 0) + channel, series.channels(), unscaled,
            blocks);
      }
      if (samples && place + 1 < pieces_.size()) {
        const std::optional<DeviceSamples>& next = pieces_[place + 1].series->device_samples();
        if (next && next->buffer == samples->buffer && next->type == samples->type) continue;
      }
      rescale(source, samples && samples->type == SampleType::float32, blocks, false);
      blocks.clear();
    }
  }

  runtime::Buffer transform(Rounding rounding) {
    const std::vector<CopyBlock> blocks = checked_blocks(rounding);
    if (rounding != Rounding::none ||
        any_spec([](const RqaSpec& own) { return own.normalize != Normalize::none; }))
      rescale(joined_, false, blocks, rounding != Rounding::none);
    if (!any_spec([](const RqaSpec& own) { return own.match == Match::order_pattern; })) return joined_;
    runtime::Buffer numbers = stream_.allocate(joined_.bytes);
    stream_.launch_items(
        kernel("number_patterns"), {blocks.size() * copy_block_items, 1, 1},
        {joined_, stream_.upload(blocks), base::uint32(blocks.size()), base::uint32(channels_), numbers});
    return numbers;
  }

 private:
  [[nodiscard]] bool any_spec(bool (*holds)(const RqaSpec&)) const {
    return std::any_of(pieces_.begin(), pieces_.end(),
                       [&](const Piece& piece) { return holds(*piece.spec); });
  }

  [[nodiscard]] std::size_t place_of(const Piece& piece, std::size_t channel) const {
    return piece.first_sample * channels_ + piece.first_channel + channel;
  }

  void cut(const Piece& piece, std::size_t channel, std::size_t from, std::size_t from_stride,
           Scaling scaling, std::vector<CopyBlock>& blocks) const {
    using base::uint32;
    const std::size_t length = piece.series->length();
    const std::size_t dim = piece.spec->match == Match::order_pattern ? piece.spec->dim : 0;
    const std::size_t patterns = dim == 0 ? 0 : length - (dim - 1) * piece.spec->delay;
    for (std::size_t done = 0; done < length; done += copy_block_samples) {
      blocks.push_back({from + done * from_stride, uint32(from_stride),
                        uint32(place_of(piece, channel) + done * channels_),
                        uint32(std::min(copy_block_samples, length - done)),
                        uint32(patterns - std::min(patterns, done)), uint32(dim), uint32(piece.spec->delay),
                        scaling});
    }
  }

  // The blocks that transform the gathered samples in place. Throws what the host would.
  std::vector<CopyBlock> checked_blocks(Rounding rounding) {
    const Series joined = series_in(joined_, pieces_.back().end_sample(), channels_);
    std::vector<Stretch> stretches;
    for (const Piece& piece : pieces_) {
      for (std::size_t channel = 0; channel < piece.series->channels(); ++channel)
        stretches.push_back(
            {&joined, piece.first_channel + channel, piece.first_sample, piece.series->length()});
    }
    const bool zscore = any_spec([](const RqaSpec& own) { return own.normalize == Normalize::zscore; });
    const std::vector<Summary> summaries =
        summarise(stream_, stretches, zscore ? Depth::moments : Depth::range);
    std::vector<CopyBlock> blocks;
    auto summary = summaries.begin();
    for (const Piece& piece : pieces_) {
      const Normalize kind = piece.spec->normalize;
      const std::vector<Scaling> scalings = scalings_of({summary, piece.series->channels()}, *piece.spec);
      for (std::size_t channel = 0; channel < piece.series->channels(); ++channel, ++summary) {
        refuse_infinity(stream_, *piece.series, *summary, piece.name);
        const double largest = std::max({0.0, -summary->range.least, summary->range.greatest});
        const bool overflows = kind == Normalize::none && std::isinf(rounded_to_float32(largest));
        if (overflows && rounding != Rounding::none) transformed(stream_, piece, rounding);
        cut(piece, channel, place_of(piece, channel), channels_,
            kind == Normalize::none ? unscaled : scalings[channel], blocks);
      }
    }
    return blocks;
  }

  runtime::Kernel kernel(const char* name) {
    return stream_.kernel(primitives::float64_source(stream_, "transform")
                              .define("BLOCK_ITEMS", copy_block_items)
                              .add("series/transform.cl"),
                          name);
  }

  void rescale(const runtime::Buffer& source, bool is_float32, const std::vector<CopyBlock>& blocks,
               bool rounds) {
    using base::uint32;
    stream_.launch_items(kernel("rescale"), {blocks.size() * copy_block_items, 1, 1},
                         {source, uint32(is_float32), stream_.upload(blocks), uint32(blocks.size()),
                          uint32(rounds), uint32(channels_), joined_});
  }

  runtime::Stream& stream_;
  std::span<const Piece> pieces_;
  std::size_t channels_;
  runtime::Buffer joined_;
};

}  // namespace

runtime::Buffer joined_on_device(runtime::Stream& stream, std::span<const Piece> pieces, std::size_t channels,
                                 Rounding rounding) {
  Joiner joiner(stream, pieces, channels);
  joiner.gather();
  return joiner.transform(rounding);
}

}  // namespace clrecur::series
