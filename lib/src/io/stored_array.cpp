#include "io/stored_array.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/parallel.hpp"

namespace clrecur::io {
namespace {

constexpr std::size_t peeked_block_bytes = 4096;
constexpr std::size_t most_peeks = std::size_t{1} << 14U;
// A block of the file is still in the cache when its values are converted.
constexpr std::size_t values_in_a_block = std::size_t{1} << 15U;
// Channels that lie one after the other are each read on their own, which pays for so many frames.
constexpr std::size_t frames_worth_a_read = 2048;

}  // namespace

StoredArray::StoredArray(const Array& array, Input& input, std::uint64_t offset, Strides strides)
    : type_(array.type),
      size_(size_of(array.type)),
      big_endian_(array.big_endian),
      input_(input),
      offset_(offset),
      strides_(strides),
      window_(input, peeked_block_bytes) {
  if (strides.channel > 1 && strides.channel < frames_worth_a_read) input.bytes();
}

double StoredArray::peek_at(std::size_t frame, std::size_t channel) {
  if (input_.is_loaded() || ++peeks_ > most_peeks) return value_at(frame, channel);
  return load_value(window_.at(place(frame, channel), size_), type_, big_endian_);
}

void StoredArray::load_samples(InputPieces& pieces, std::size_t first_frame, std::size_t step,
                               const std::vector<std::size_t>& chosen, std::span<double> values) const {
  const std::size_t samples = values.size() / chosen.size();
  const std::size_t bytes = ((samples - 1) * step + 1) * strides_.frame * size_;
  const char* rows = strides_.frame > 1 ? pieces.at(place(first_frame, 0), bytes) : nullptr;
  for (std::size_t c = 0; c < chosen.size(); ++c) {
    const char* first =
        rows != nullptr ? rows + chosen[c] * size_ : pieces.at(place(first_frame, chosen[c]), bytes);
    load_values(first, step * strides_.frame, type_, big_endian_, values.subspan(c), chosen.size());
  }
}

void StoredArray::collect(Collector& collector, const std::vector<std::size_t>& chosen, std::size_t frames) {
  const SampleRange& range = collector.range();
  const std::size_t samples = range.count_in(frames);
  const std::size_t width = chosen.size();
  const std::span<double> values = collector.make_room(samples);
  const std::size_t block_frames = strides_.frame > 1
                                       ? values_in_a_block / strides_.frame
                                       : std::max(values_in_a_block / width, frames_worth_a_read);
  const std::size_t block = std::max<std::size_t>(block_frames / range.step, 1);
  std::atomic<bool> has_infinity = false;
  base::in_parallel(
      samples, values_for_a_thread / values_in_a_block * block, [&](std::size_t first, std::size_t end) {
        InputPieces pieces(input_);
        for (; first < end; first += block) {
          const std::span<double> own = values.subspan(first * width, std::min(block, end - first) * width);
          load_samples(pieces, range.first + first * range.step, range.step, chosen, own);
          if (!collector.mark_missing(own)) has_infinity = true;
        }
      });
  if (!has_infinity) return;
  const auto index = static_cast<std::size_t>(
      std::ranges::find_if(values, [](double value) { return std::isinf(value); }) - values.begin());
  refuse_infinity(range.first + index / width * range.step, chosen[index % width]);
}

}  // namespace clrecur::io
