#include "studies/own_plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "recurrence/host/kernels.hpp"
#include "runtime/threads.hpp"

namespace clrecur::studies {
namespace {

using recurrence::host::Word;

constexpr std::size_t held_words = std::size_t{1} << 21;

/// Some rows of each channel's plot, with the bytes in which an engine hands them over.
class HeldRows {
 public:
  HeldRows(std::size_t channels, std::size_t vectors)
      : pitch_(base::divide_up(vectors, 64)),
        height_(std::clamp<std::size_t>(held_words / channels / pitch_, 1, vectors)),
        words_(channels * (height_ + 1) * pitch_) {}

  [[nodiscard]] std::size_t pitch() const { return pitch_; }
  [[nodiscard]] std::size_t height() const { return height_; }
  Word* row(std::size_t channel, std::size_t place) {
    return &words_[(channel * (height_ + 1) + place) * pitch_];
  }
  /// A row with a bit for each valid vector.
  Word* valid(std::size_t channel) { return row(channel, height_); }

  void mark_valid(std::size_t channel, std::size_t vector) {
    reinterpret_cast<std::uint8_t*>(valid(channel))[vector / 8] |=
        static_cast<std::uint8_t>(0x80U >> vector % 8);
  }
  [[nodiscard]] bool is_valid(std::size_t channel, std::size_t vector) {
    return (reinterpret_cast<const std::uint8_t*>(valid(channel))[vector / 8] & 0x80U >> vector % 8) != 0;
  }

 private:
  std::size_t pitch_;
  std::size_t height_;
  std::vector<Word> words_;
};

// As DeviceOverlaps::tally, for the `channels` plots from `first` on.
std::vector<Tally> tally_on_host(runtime::Stream& stream, recurrence::Analysis& analysis,
                                 const recurrence::ResolvedPlots& resolved, std::size_t first,
                                 std::size_t channels, std::span<const PlotPair> pairs, Overlap measure) {
  const std::size_t vectors = resolved.plots[first].task.rows;
  HeldRows held(channels, vectors);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const recurrence::ValidVectors& valid = analysis.engine(resolved, first + channel).validity().rows;
    for (std::size_t i = 0; i < vectors; ++i) {
      if (valid.contains(resolved.plots[first + channel].task.first_row + i)) held.mark_valid(channel, i);
    }
  }

  const auto common_bits = recurrence::host::best_kernels().common_bits;
  std::vector<Tally> tallies(2 * pairs.size());
  const auto add_share = [&](Tally& tally, std::size_t own, std::size_t other, std::size_t row,
                             std::uint64_t both) {
    const std::uint64_t cells = common_bits(held.row(own, row), held.valid(other), held.pitch());
    if (cells > 0) tally = {tally.sum + base::ratio(both, cells), tally.rows + 1};
  };
  for (std::size_t top = 0; top < vectors; top += held.height()) {
    const std::size_t rows = std::min(held.height(), vectors - top);
    const runtime::Stream::Part block(stream, "coupling", top, vectors, rows);
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const runtime::Stream::Part part(stream, "coupling", channel, channels + 1);
      analysis.engine(resolved, first + channel)
          .bit_rows(resolved.plots[first + channel], resolved.recurrent_band, {top, rows, 0, vectors},
                    [&](std::size_t i, std::span<const std::uint8_t> bits) {
                      std::memcpy(held.row(channel, i - top), bits.data(), bits.size());
                    });
    }
    const runtime::Stream::Part part(stream, "coupling", channels, channels + 1);
    const auto operations = static_cast<double>(3 * pairs.size() * rows * held.pitch());
    runtime::run_ranges(stream, "coupling", pairs.size(), operations, [&](const runtime::UnitRange& range) {
      for (std::size_t pair = range.first; pair < range.end; ++pair) {
        const auto [a, b] = pairs[pair];
        if (measure == Overlap::joint_rate) {
          tallies[2 * pair].sum +=
              static_cast<double>(common_bits(held.row(a, 0), held.row(b, 0), rows * held.pitch()));
          continue;
        }
        for (std::size_t row = 0; row < rows; ++row) {
          if (!held.is_valid(a, top + row) || !held.is_valid(b, top + row)) continue;
          const std::uint64_t both = common_bits(held.row(a, row), held.row(b, row), held.pitch());
          add_share(tallies[2 * pair], a, b, row, both);
          add_share(tallies[2 * pair + 1], b, a, row, both);
        }
      }
    });
  }
  return tallies;
}

/// The rates at the lags above 0, with NaN where no cell is counted.
struct LagRates {
  explicit LagRates(const RqaResult& result) {
    for (const DiagonalCount& diagonal : result.profile) {
      if (diagonal.lag > 0) rates.push_back(diagonal.rate());
    }
    const auto is_low = [](double rate) { return rate < 1 / std::numbers::e; };
    first_low = static_cast<std::size_t>(std::ranges::find_if(rates, is_low) - rates.begin());
  }

  std::vector<double> rates;
  std::size_t first_low = 0;
};

double correlation_of(const LagRates& one, const LagRates& other) {
  const auto for_each_lag = [&](auto visit) {
    const std::size_t end = std::min(one.rates.size(), other.rates.size());
    for (std::size_t lag = std::max(one.first_low, other.first_low); lag < end; ++lag) {
      if (!std::isnan(one.rates[lag] + other.rates[lag])) visit(one.rates[lag], other.rates[lag]);
    }
  };
  std::array<double, 3> sums{};
  for_each_lag([&](double x, double y) { sums = {sums[0] + x, sums[1] + y, sums[2] + 1}; });
  if (sums[2] < 3) return base::not_a_number;
  const std::array means{sums[0] / sums[2], sums[1] / sums[2]};
  sums = {};
  for_each_lag([&](double x, double y) {
    x -= means[0];
    y -= means[1];
    sums = {sums[0] + x * x, sums[1] + y * y, sums[2] + x * y};
  });
  return base::ratio(sums[2], std::sqrt(sums[0] * sums[1]));
}

}  // namespace

void correlate_profiles(runtime::Stream& stream, std::span<const RqaResult> own, std::span<double> matrix) {
  const std::vector<LagRates> all(own.begin(), own.end());
  const auto operations = static_cast<double>(3 * matrix.size() * all.front().rates.size());
  runtime::run_ranges(stream, "coupling", all.size(), operations, [&](const runtime::UnitRange& range) {
    for (std::size_t a = range.first; a < range.end; ++a) {
      for (std::size_t b = 0; b < a; ++b)
        matrix[a * all.size() + b] = matrix[b * all.size() + a] = correlation_of(all[a], all[b]);
    }
  });
}

void compare_cells(runtime::Stream& stream, recurrence::Analysis& analysis, DeviceOverlaps* device,
                   const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> windows,
                   std::size_t channels, Overlap measure, std::span<double> matrices) {
  const std::size_t at_once =
      device != nullptr ? device->windows_at_once(channels, resolved.plots.front().task.rows) : 1;
  for (std::size_t done = 0; done < windows.size(); done += at_once) {
    const std::span some = windows.subspan(done, std::min(at_once, windows.size() - done));
    const runtime::Stream::Part part(stream, "coupling", done, windows.size(), some.size());
    std::vector<std::size_t> places;
    std::vector<PlotPair> pairs;
    for (const std::size_t window : some) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        for (std::size_t other = places.size() - channel; other < places.size(); ++other)
          pairs.push_back({base::uint32(other), base::uint32(places.size())});
        places.push_back(window * channels + channel);
      }
    }
    const std::vector<Tally> tallies =
        device != nullptr
            ? device->tally(resolved, places, pairs, measure)
            : tally_on_host(stream, analysis, resolved, places.front(), channels, pairs, measure);

    const std::uint64_t counted = analysis.engine(resolved, places.front())
                                      .validity()
                                      .open_cells(resolved.plots[places.front()].task, resolved.counted_band);
    for (std::size_t own = 0; own < tallies.size(); ++own) {
      const PlotPair& pair = pairs[own / 2];
      matrices[places[pair.at(own % 2)] * channels + pair.at(1 - own % 2) % channels] =
          measure == Overlap::joint_rate ? base::ratio(tallies[own / 2 * 2].sum, counted)
                                         : base::ratio(tallies[own].sum, tallies[own].rows);
    }
  }
}

}  // namespace clrecur::studies
