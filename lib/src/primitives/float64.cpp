#include "primitives/float64.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace clrecur::primitives {
namespace {

/// ln((1 + s) / (1 - s)) / s in s^2.
constexpr std::array log_series{2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11,
                                2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3,  2.0};

}  // namespace

runtime::Source float64_source(const runtime::Stream& stream, std::string name) {
  runtime::Source source(std::move(name));
  source.define("NATIVE_FLOAT64", int{stream.device().fp64}).add("common/float64.cl");
  return source;
}

void add_logarithm(runtime::Source& source) {
  source.define("LOG_TERMS", log_series.size()).add_code(series_code("log_series", log_series));
  source.add("common/logarithm.cl");
}

double polynomial(double x, std::span<const double> coefficients) {
  double sum = coefficients.front();
  for (const double coefficient : coefficients.subspan(1)) sum = sum * x + coefficient;
  return sum;
}

std::string series_code(std::string_view name, std::span<const double> series) {
  std::string code = fmt::format("constant Float64 {}[] = {{", name);
  for (const double term : series) code += fmt::format("{:#x}UL, ", std::bit_cast<std::uint64_t>(term));
  return code + "};\n";
}

double logarithm(double x) {
  // x = near_one * 2^e with near_one between sqrt(1/2) and sqrt(2).
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const std::uint64_t exponent = (bits - 0x3fe6a09e667f3bcdU) & 0xfff0000000000000U;
  const auto near_one = std::bit_cast<double>(bits - exponent);
  const double s = (near_one - 1) / (near_one + 1);
  return static_cast<double>(static_cast<std::int64_t>(exponent) >> 52) * std::numbers::ln2 +
         s * polynomial(s * s, log_series);
}

}  // namespace clrecur::primitives
