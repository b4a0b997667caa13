// Sums are taken in order within blocks of samples, and the blocks' sums are added in order on the host.

#include "series/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "primitives/float64.hpp"

namespace clrecur::series {
namespace {

constexpr std::size_t sum_block_samples = 1024;

// The terms of a sum are (x - centre) * scale - mean. A scale of 0 asks for no sums.
struct Shift {
  double centre = 0;
  double scale = 0;
  double mean = 0;
};

// The next two mirror summarise.cl.

struct SumBlock {
  std::uint64_t first;
  std::uint32_t stride;
  std::uint32_t length;
  Shift shift;
};

struct BlockSums {
  double least = base::infinity;
  double greatest = -base::infinity;
  double sum = 0;
  double squares = 0;
  std::uint64_t count = 0;
};

BlockSums summarise_on_host(std::span<const double> values, const SumBlock& block) {
  BlockSums sums;
  for (std::size_t sample = 0; sample < block.length; ++sample) {
    const double x = values[block.first + sample * block.stride];
    if (std::isnan(x)) continue;
    sums.least = std::min(sums.least, x);
    sums.greatest = std::max(sums.greatest, x);
    sums.count += 1;
    if (block.shift.scale == 0) continue;
    const double gap = (x - block.shift.centre) * block.shift.scale - block.shift.mean;
    sums.sum += gap;
    sums.squares += gap * gap;
  }
  return sums;
}

std::vector<BlockSums> sums_of_blocks(runtime::Stream& stream, const Series& series,
                                      const std::vector<SumBlock>& blocks) {
  if (!series.device_samples()) {
    std::vector<BlockSums> sums;
    sums.reserve(blocks.size());
    for (const SumBlock& block : blocks) sums.push_back(summarise_on_host(series.values(), block));
    return sums;
  }
  const runtime::Buffer values = stream.borrow(*series.device_samples());
  const runtime::Source source = primitives::float64_source(stream, "summarise").add("series/summarise.cl");
  const runtime::Buffer sums = stream.allocate(blocks.size() * sizeof(BlockSums));
  stream.launch_items(stream.kernel(source, "summarise"), {blocks.size(), 1, 1},
                      {values, base::uint32(series.device_samples()->type == SampleType::float32),
                       stream.upload(blocks), base::uint32(blocks.size()), sums});
  return stream.download<BlockSums>(sums, blocks.size());
}

// One pass over the samples, with a shift for each pool.
std::vector<BlockSums> sums_of_pools(runtime::Stream& stream, std::span<const Stretch> stretches,
                                     std::span<const Shift> shifts) {
  const std::size_t pooled = stretches.size() / shifts.size();
  std::vector<const Series*> all_series;
  for (const Stretch& stretch : stretches) {
    if (std::find(all_series.begin(), all_series.end(), stretch.series) == all_series.end())
      all_series.push_back(stretch.series);
  }
  std::vector<BlockSums> totals(shifts.size());
  for (const Series* series : all_series) {
    const std::size_t offset = series->device_samples() ? series->device_samples()->offset : 0;
    std::vector<SumBlock> blocks;
    std::vector<std::size_t> pools;
    for (std::size_t place = 0; place < stretches.size(); ++place) {
      const Stretch& stretch = stretches[place];
      for (std::size_t done = 0; stretch.series == series && done < stretch.length;
           done += sum_block_samples) {
        blocks.push_back({offset + (stretch.first + done) * series->channels() + stretch.channel,
                          base::uint32(series->channels()),
                          base::uint32(std::min(sum_block_samples, stretch.length - done)),
                          shifts[place / pooled]});
        pools.push_back(place / pooled);
      }
    }
    const std::vector<BlockSums> sums = sums_of_blocks(stream, *series, blocks);
    for (std::size_t block = 0; block < sums.size(); ++block) {
      BlockSums& total = totals[pools[block]];
      const BlockSums& own = sums[block];
      total = {std::min(total.least, own.least), std::max(total.greatest, own.greatest), total.sum + own.sum,
               total.squares + own.squares, total.count + own.count};
    }
  }
  return totals;
}

bool has_infinity(const ValueRange& range) {
  return !range.empty() && (std::isinf(range.least) || std::isinf(range.greatest));
}

}  // namespace

std::vector<Stretch> channels_of(const Series& series) {
  std::vector<Stretch> stretches;
  stretches.reserve(series.channels());
  for (std::size_t channel = 0; channel < series.channels(); ++channel)
    stretches.push_back({&series, channel, 0, series.length()});
  return stretches;
}

std::vector<Summary> summarise(runtime::Stream& stream, std::span<const Stretch> stretches, Depth depth,
                               std::size_t pooled) {
  if (stretches.empty()) return {};
  std::vector<Shift> shifts(stretches.size() / pooled);
  std::vector<Summary> summaries;
  for (const BlockSums& sums : sums_of_pools(stream, stretches, shifts))
    summaries.push_back({{sums.least, sums.greatest, false}, sums.count});
  if (depth == Depth::range) return summaries;

  // Centring and scaling by a power of two keep the sums from losing a small signal on a large offset, and
  // the squares from overflowing.
  for (std::size_t pool = 0; pool < shifts.size(); ++pool) {
    const ValueRange& range = summaries[pool].range;
    if (range.least == range.greatest) summaries[pool].mean = range.least;
    if (range.least >= range.greatest || has_infinity(range)) continue;
    shifts[pool] = {range.centre(), std::ldexp(1.0, -std::ilogb(std::max(range.half_width(), 0x1p-1000)))};
  }
  const std::vector<BlockSums> first = sums_of_pools(stream, stretches, shifts);
  for (std::size_t pool = 0; pool < shifts.size(); ++pool)
    shifts[pool].mean = base::ratio(first[pool].sum, first[pool].count);
  const std::vector<BlockSums> second = sums_of_pools(stream, stretches, shifts);
  for (std::size_t pool = 0; pool < shifts.size(); ++pool) {
    const auto& [centre, scale, mean] = shifts[pool];
    if (scale == 0) continue;
    summaries[pool].mean = centre + mean / scale;
    summaries[pool].deviation = std::sqrt(base::ratio(second[pool].squares, second[pool].count)) / scale;
  }
  return summaries;
}

std::vector<Total> add_up(runtime::Stream& stream, std::span<const Stretch> stretches) {
  std::vector<Total> totals;
  for (const BlockSums& sums :
       sums_of_pools(stream, stretches, std::vector(stretches.size(), Shift{.scale = 1})))
    totals.push_back({sums.sum, sums.count});
  return totals;
}

void refuse_infinity(runtime::Stream& stream, const Series& series, const Summary& summary,
                     const Message& name) {
  // The samples come to the host only to name the place of the error.
  std::vector<double> storage;
  if (has_infinity(summary.range)) check_finite(stream.host_values(series, storage), series.channels(), name);
}

Series series_in(const runtime::Buffer& buffer, std::size_t length, std::size_t channels) {
  return DeviceSamples{
      .buffer = buffer.memory.get(), .type = SampleType::float64, .length = length, .channels = channels};
}

}  // namespace clrecur::series
