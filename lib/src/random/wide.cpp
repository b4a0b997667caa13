#include "random/wide.hpp"

#include <cmath>
#include <numbers>

namespace clrecur::random {
namespace {

// Series run from the highest power down.

/// sign^k / (first + step * k)! for each k.
template <std::size_t terms>
constexpr std::array<double, terms> taylor_series(std::size_t first, std::size_t step, double sign) {
  std::array<double, terms> series{};
  double divisor = 1;
  for (std::size_t k = 0; k < terms; ++k, divisor *= sign) {
    series[terms - 1 - k] = 1 / divisor;
    for (std::size_t factor = 1; factor <= step; ++factor) {
      divisor *= static_cast<double>(first + step * k + factor);
    }
  }
  return series;
}

constexpr auto cosine_series = taylor_series<9>(0, 2, -1);
constexpr auto sine_series = taylor_series<9>(1, 2, -1);
constexpr auto exponential_series = taylor_series<14>(0, 1, 1);

using primitives::polynomial;
using primitives::series_code;

}  // namespace

void add_wide_draws(runtime::Source& source, bool fp64) {
  source.define("NATIVE_FLOAT64", fp64 ? 1 : 0).add("common/float64.cl");
  primitives::add_logarithm(source);
  source.define("CIRCLE_TERMS", sine_series.size());
  source.add_code(series_code("cosine_series", cosine_series) + series_code("sine_series", sine_series));
  source.add("random/wide.cl");
}

double exponential(double x) {
  const double doublings = std::floor(x / std::numbers::ln2 + 0.5);
  return std::ldexp(polynomial(x - doublings * std::numbers::ln2, exponential_series),
                    static_cast<int>(doublings));
}

Point unit_point(std::uint64_t turns) {
  const std::uint64_t quadrant = (turns + (std::uint64_t{1} << 61)) >> 62;
  const double angle =
      static_cast<double>(static_cast<std::int64_t>(turns << 2) >> 10) * 0x1p-54 * (std::numbers::pi / 2);
  const double cosine = polynomial(angle * angle, cosine_series);
  const double sine = angle * polynomial(angle * angle, sine_series);
  const std::array<double, 5> quarters{sine, cosine, -sine, -cosine, sine};
  return {quarters[quadrant + 1], quarters[quadrant]};
}

Point normal_doubles(const Block& block) {
  const double u = static_cast<double>(joined(block[0], block[1]) >> 11 | 1) * 0x1p-53;
  const double radius = std::sqrt(logarithm(u) * -2);
  const Point unit = unit_point(joined(block[2], block[3]));
  return {radius * unit.x, radius * unit.y};
}

std::uint64_t bounded_wide(std::uint64_t bits, std::uint64_t bound, std::uint64_t seed, std::uint64_t stream,
                           std::uint64_t index, Cipher cipher) {
  for (std::uint32_t attempt = 1; bits * bound < bound && bits * bound < (0 - bound) % bound; ++attempt) {
    bits = joined(spare_word(seed, stream, index, attempt, cipher),
                  spare_word(seed, stream, index + 1, attempt, cipher));
  }
  return high_product(bits, bound);
}

}  // namespace clrecur::random
