#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "embedding/block_kernels.hpp"
#include "embedding/pairs.hpp"
#include "runtime/threads.hpp"

namespace clrecur::embedding {
namespace {

using Times = std::span<const std::uint32_t>;

/// What a missing sample is in the later vector of a pair. In the earlier one it is the negative, so it is
/// over 1 from anything.
constexpr float missing_stand_in = 2;

// Long and short lines take turns, which keeps the progress even.
std::size_t line_of(std::size_t unit, std::size_t units) {
  return unit % 2 == 0 ? unit / 2 : units - 1 - unit / 2;
}

class DistanceCounter {
 public:
  DistanceCounter(runtime::Stream& stream, const Samples& samples, const Vectors& vectors)
      : stream_(stream),
        samples_(samples),
        dims_(vectors.embedding.dims),
        delay_(vectors.embedding.delay),
        channels_(vectors.embedding.channels),
        theiler_(vectors.theiler),
        counts_(dims_, std::vector<std::uint64_t>(bin_slots)) {}

  /// These are as run_ranges counts them.
  [[nodiscard]] double pair_operations(double pairs) const {
    return pairs * static_cast<double>(dims_ * (channels_ + 4)) / 4;
  }
  [[nodiscard]] double peak_operations() const {
    return std::pow(static_cast<double>(samples_.length), 2) / 2 *
           static_cast<double>(dims_ + 4 * channels_ + 24) / 24;
  }

  /// Adds `sign` times the pairs of a vector at one of the `later` times with one at an `earlier` time before
  /// its Theiler window. A pair counts only in the dimensions for which it has all samples.
  void add_pairs(Times later, Times earlier, std::int64_t sign) {
    // Counting takes most of the time, so two dimensions share a table, and a pair is counted once for both.
    constexpr std::size_t table_size = bin_slots * bin_slots;
    const std::size_t tables = base::divide_up(dims_, 2);
    const std::size_t components = dims_ * channels_;
    std::vector<float> blocks(base::round_up(earlier.size(), block_vectors) * components);
    for (std::size_t j = 0; j < earlier.size(); ++j) {
      copy_vector(earlier[j], -missing_stand_in,
                  &blocks[j / block_vectors * components * block_vectors + j % block_vectors], block_vectors);
    }
    const auto count_rows = [&](const runtime::UnitRange& range, std::uint64_t* own) {
      std::vector<std::uint32_t> bins(tables * block_vectors);
      std::vector<float> row(components);
      for (std::size_t unit = range.first; unit < range.end; ++unit) {
        const std::size_t time = later[line_of(unit, later.size())];
        copy_vector(time, missing_stand_in, row.data(), 1);
        const auto is_paired = [&](std::size_t other) { return other < time && time - other >= theiler_; };
        const auto end =
            static_cast<std::size_t>(std::ranges::partition_point(earlier, is_paired) - earlier.begin());
        for (std::size_t first = 0; first < end; first += block_vectors) {
          kernels_.paired_bins({row.data(), &blocks[first * components], dims_, channels_}, bins.data());
          // Neighbouring pairs mostly share a counter, so the tables take turns.
          for (std::size_t j = 0, count = std::min(block_vectors, end - first); j < count; ++j) {
            for (std::size_t table = 0, last = bins.size() / block_vectors; table < last; ++table)
              ++own[table * table_size + bins[table * block_vectors + j]];
          }
        }
      }
    };
    const double pairs = static_cast<double>(later.size()) * static_cast<double>(earlier.size()) / 2;
    const std::vector<std::uint64_t> found =
        tally(later.size(), pair_operations(pairs), tables * table_size, count_rows);
    for (std::size_t place = 0; place < found.size(); ++place) {
      const std::size_t dim = place / table_size * 2;
      const std::uint64_t count = found[place] * static_cast<std::uint64_t>(sign);
      counts_[dim][place % table_size / bin_slots] += count;
      if (dim + 1 < dims_) counts_[dim + 1][place % bin_slots] += count;
    }
  }

  /// Adds the pairs of all times. Along a diagonal, the distance of two vectors is the greatest of some
  /// distances of samples. So each of those is counted just once, with how far it is the peak to either side.
  void add_all_pairs() {
    const std::size_t length = samples_.length;
    const std::size_t lags = length - std::min(length, theiler_);
    const std::size_t pitch = length + block_vectors;
    std::vector<float> later(pitch * channels_);
    std::vector<float> earlier(later.size());
    for (std::size_t time = 0; time < length; ++time) {
      copy_sample(time, missing_stand_in, &later[time], pitch);
      copy_sample(time, -missing_stand_in, &earlier[time], pitch);
    }
    const std::size_t margin = (dims_ - 1) * delay_ + block_vectors;
    const auto count_diagonals = [&](const runtime::UnitRange& range, std::uint64_t* own) {
      std::vector<std::int8_t> bins(length + 2 * margin, radius_count);
      for (std::size_t unit = range.first; unit < range.end; ++unit) {
        const std::size_t lag = theiler_ + line_of(unit, lags);
        kernels_.sample_bins({&later[lag], earlier.data(), channels_, pitch}, length - lag, &bins[margin]);
        std::fill_n(&bins[margin + length - lag], margin, radius_count);
        count_peaks({&bins[margin], length - lag}, own);
      }
    };
    const std::vector<std::uint64_t> found =
        tally(lags, peak_operations(), bin_slots * dims_ * dims_, count_diagonals);
    for (std::size_t code = 0; code < found.size(); ++code) {
      const std::size_t before = code / dims_ % dims_;
      const std::size_t after = code % dims_;
      for (std::size_t reach = 0; found[code] != 0 && reach <= std::min(before + after, dims_ - 1); ++reach) {
        const std::size_t starts = std::min(before, reach) + std::min(after, reach) + 1 - reach;
        counts_[reach][code / dims_ / dims_] += starts * found[code];
      }
    }
  }

  [[nodiscard]] DistanceCounts counts() const {
    DistanceCounts counts = counts_;
    for (std::vector<std::uint64_t>& bins : counts) bins.resize(radius_count);
    return counts;
  }

 private:
  void copy_sample(std::size_t time, float missing, float* values, std::size_t pitch) const {
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      const float value = time < samples_.length ? samples_.sample(time)[channel] : missing;
      values[channel * pitch] = std::isnan(value) ? missing : value;
    }
  }

  void copy_vector(std::size_t time, float missing, float* values, std::size_t pitch) const {
    for (std::size_t dim = 0; dim < dims_; ++dim)
      copy_sample(time + dim * delay_, missing, values + dim * channels_ * pitch, pitch);
  }

  void count_peaks(std::span<const std::int8_t> bins, std::uint64_t* counters) const {
    // Neighbours mostly share a counter and would wait for each other, so distant stretches take turns.
    constexpr std::size_t stretches = 8;
    constexpr std::size_t stretch = 152;
    static_assert(stretches * stretch % block_vectors == 0);
    std::array<std::uint16_t, stretches * stretch> codes{};
    for (std::size_t first = 0; first < bins.size(); first += codes.size()) {
      const std::size_t count = std::min(codes.size(), bins.size() - first);
      kernels_.peaks(&bins[first], count, dims_, delay_, codes.data());
      if (count < codes.size()) {
        for (const std::uint16_t code : std::span(codes).first(count)) ++counters[code];
        continue;
      }
      for (std::size_t place = 0; place < stretch; ++place) {
        for (std::size_t turn = 0; turn < stretches; ++turn) ++counters[codes[turn * stretch + place]];
      }
    }
  }

  // The sums of the `size` counters with which each thread calls `count(range, counters)`.
  template <class Count>
  std::vector<std::uint64_t> tally(std::size_t units, double operations, std::size_t size, Count count) {
    std::vector<std::vector<std::uint64_t>> by_thread(runtime::threads_for(stream_, units, operations));
    runtime::run_ranges(stream_, "correlation sums", units, operations, [&](const runtime::UnitRange& range) {
      by_thread[range.thread].resize(size);
      count(range, by_thread[range.thread].data());
    });
    std::vector<std::uint64_t> sums(size);
    for (const std::vector<std::uint64_t>& own : by_thread) {
      for (std::size_t place = 0; place < own.size(); ++place) sums[place] += own[place];
    }
    return sums;
  }

  runtime::Stream& stream_;
  const Samples& samples_;
  std::size_t dims_;
  std::size_t delay_;
  std::size_t channels_;
  std::size_t theiler_;
  BlockKernels kernels_ = best_block_kernels();
  DistanceCounts counts_;
};

}  // namespace

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Samples& samples,
                                       const Vectors& vectors, Counting counting) {
  DistanceCounter counter(stream, samples, vectors);
  // Peaks count the pairs of incomplete vectors too, which must then be taken off.
  std::vector<std::uint32_t> present;
  std::vector<std::uint32_t> incomplete;
  for (std::uint32_t time = 0; time < samples.length; ++time) {
    if (!std::isnan(samples.sample(time).front())) present.push_back(time);
  }
  std::ranges::set_difference(present, vectors.times, std::back_inserter(incomplete));
  const auto pairs = static_cast<double>(vectors.pairs);
  const double surplus = static_cast<double>(incomplete.size()) * static_cast<double>(present.size());
  const bool peaks_pay =
      counter.peak_operations() + counter.pair_operations(surplus) < counter.pair_operations(pairs);
  if (vectors.embedding.dims > most_peak_dims || counting == Counting::by_pairs ||
      (counting == Counting::cheaper && !peaks_pay)) {
    counter.add_pairs(vectors.times, vectors.times, 1);
    return counter.counts();
  }
  const auto as_part = [&](std::size_t first, std::size_t count, auto work) {
    const runtime::Stream::Part part(stream, "correlation sums", first, 20, count);
    work();
  };
  as_part(0, 18, [&] { counter.add_all_pairs(); });
  as_part(18, 1, [&] { counter.add_pairs(incomplete, present, -1); });
  as_part(19, 1, [&] { counter.add_pairs(vectors.times, incomplete, -1); });
  return counter.counts();
}

}  // namespace clrecur::embedding
