#include <algorithm>
#include <cmath>

#include "embedding/lag_sums.hpp"
#include "primitives/float64.hpp"

namespace clrecur::embedding {
namespace {

using Histogram = std::vector<std::uint64_t>;

constexpr std::int32_t missing_code = amplitude_bins;

std::int32_t code_of(float value, const Coding& coding) {
  if (std::isnan(value)) return missing_code;
  const float level = std::rint(std::clamp(value, coding.floor, coding.ceiling) * coding.levels_per_unit);
  const double bin =
      std::clamp((double{value} - coding.low) * coding.bins_per_unit, 0.0, amplitude_bins - 1.0);
  return static_cast<std::int32_t>(level) * (1 << bin_bits) + static_cast<std::int32_t>(bin);
}

double weighted_log(std::uint64_t weight) {
  const auto x = static_cast<double>(weight);
  return weight == 0 ? 0 : x * primitives::logarithm(x);
}

/// Blurs each row, of `amplitude_bins` cells, and makes it a column.
Histogram blur_and_transpose(const Histogram& cells) {
  const std::size_t rows = cells.size() / amplitude_bins;
  Histogram blurred(blurred_bins * rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t bin = 0; bin < amplitude_bins; ++bin) {
      const std::uint64_t cell = cells[row * amplitude_bins + bin];
      for (std::size_t k = 0; k < blur_weights.size(); ++k)
        blurred[(bin + k) * rows + row] += cell * blur_weights[k];
    }
  }
  return blurred;
}

double weighted_logs_of(const Histogram& counts) {
  const Histogram joint = blur_and_transpose(blur_and_transpose(counts));
  double sum = 0;
  for (std::size_t line = 0; line < blurred_bins; ++line) {
    double term = 0;
    std::uint64_t row_total = 0;
    std::uint64_t column_total = 0;
    for (std::size_t across = 0; across < blurred_bins; ++across) {
      term += weighted_log(joint[line * blurred_bins + across]);
      row_total += joint[line * blurred_bins + across];
      column_total += joint[across * blurred_bins + line];
    }
    sum += term - weighted_log(row_total) - weighted_log(column_total);
  }
  return sum;
}

class HostCodes final : public CodedChannel {
 public:
  HostCodes(const Samples& samples, std::size_t place, const Coding& coding) : codes_(samples.length) {
    for (std::size_t time = 0; time < codes_.size(); ++time)
      codes_[time] = code_of(samples.sample(time)[place], coding);
  }

  std::vector<LagSums> lag_sums(std::size_t first, std::size_t count, LagDepth depth) override {
    std::vector<LagSums> all(count);
    for (std::size_t at = 0; at < count; ++at) {
      Histogram counts(amplitude_bins * amplitude_bins);
      for (std::size_t begin = 0; begin < codes_.size(); begin += pairs_in_chunk)
        add_chunk(begin, first + at, all[at].sums, counts);
      if (depth == LagDepth::information) all[at].weighted_logs = weighted_logs_of(counts);
    }
    return all;
  }

 private:
  void add_chunk(std::size_t begin, std::size_t lag, PairSums& sums, Histogram& counts) const {
    constexpr std::int32_t bin_mask = amplitude_bins - 1;
    const std::size_t end = std::min(begin + pairs_in_chunk, codes_.size() - lag);
    std::uint64_t pairs = 0;
    std::int64_t levels = 0;
    std::int64_t products = 0;
    for (std::size_t time = begin; time < end; ++time) {
      const std::int32_t earlier = codes_[time];
      const std::int32_t later = codes_[time + lag];
      if (((earlier | later) & missing_code) != 0) continue;
      ++pairs;
      levels += (earlier >> bin_bits) + (later >> bin_bits);
      products += std::int64_t{earlier >> bin_bits} * (later >> bin_bits);
      ++counts[(earlier & bin_mask) * amplitude_bins + (later & bin_mask)];
    }
    sums.pairs += pairs;
    sums.levels += levels;
    sums.products_low += static_cast<std::uint32_t>(products);
    sums.products_high += products >> 32;
  }

  std::vector<std::int32_t> codes_;
};

}  // namespace

std::unique_ptr<CodedChannel> code_on_host(const Samples& samples, std::size_t place, const Coding& coding) {
  return std::make_unique<HostCodes>(samples, place, coding);
}

}  // namespace clrecur::embedding
