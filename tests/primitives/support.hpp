#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "primitives/host_values.hpp"
#include "support/device.hpp"

namespace clrecur::test {

using primitives::is_complex;
using primitives::is_double;
using primitives::is_real;
using primitives::KernelShape;
using primitives::Layout;
using primitives::part_type;
using primitives::Type;
using runtime::Buffer;
using runtime::Stream;

/// The values of any type, so that one test serves them all.
using Data = std::vector<std::byte>;
using Numbers = std::vector<std::complex<double>>;

inline constexpr std::array both_shapes{KernelShape::cpu, KernelShape::gpu};
inline constexpr std::array all_types{Type::boolean, Type::int32,     Type::int64,
                                      Type::uint32,  Type::uint64,    Type::float32,
                                      Type::float64, Type::complex64, Type::complex128};

inline bool thorough() { return std::getenv("CLRECUR_TEST_THOROUGH") != nullptr; }

inline bool device_has(Type type) { return !is_double(type) || device().device().fp64; }

inline std::string describe(Type type, Layout layout) {
  return fmt::format("type {}, layout ({}, {}, {})", static_cast<int>(type), layout.outer, layout.length,
                     layout.inner);
}

template <class Value>
Data data_of(const std::vector<Value>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class Value>
std::vector<Value> values_of(const Data& data) {
  const auto* first = reinterpret_cast<const Value*>(data.data());
  const std::size_t count = data.size() / sizeof(Value);
  return {first, first + count};
}

/// Integers of any bits, and normal deviates for the other types.
inline Data random_data(Type type, std::size_t count, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  Data data(count * item_size(type));
  primitives::with_value_type(part_type(type), [&]<class Value>(Value) {
    auto* values = reinterpret_cast<Value*>(data.data());
    std::normal_distribution<double> normal;
    for (std::size_t i = 0; i < data.size() / sizeof(Value); ++i) {
      if constexpr (std::is_integral_v<Value>) {
        values[i] = static_cast<Value>(type == Type::boolean ? random() % 2 : random());
      } else if constexpr (std::is_floating_point_v<Value>) {
        values[i] = static_cast<Value>(normal(random));
      }
    }
  });
  return data;
}

inline Numbers numbers_of(Type type, const Data& data) {
  Numbers numbers;
  primitives::with_value_type(type, [&]<class Value>(Value) {
    for (const Value value : values_of<Value>(data)) {
      if constexpr (primitives::is_complex_value<Value>) {
        numbers.emplace_back(value);
      } else {
        numbers.emplace_back(static_cast<double>(value));
      }
    }
  });
  return numbers;
}

/// The largest difference, as a share of the largest finite value that is expected. It is infinite unless the
/// values that are not finite agree.
inline double error_of(const Numbers& got, const Numbers& expected) {
  if (got.size() != expected.size()) return INFINITY;
  double worst = 0;
  double scale = 1e-300;
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (std::isfinite(std::norm(expected[i]))) scale = std::max(scale, std::norm(expected[i]));
    if (got[i] == expected[i] || (std::isnan(std::norm(got[i])) && std::isnan(std::norm(expected[i]))))
      continue;
    const double difference = std::norm(got[i] - expected[i]);
    if (!std::isfinite(difference)) return INFINITY;
    worst = std::max(worst, difference);
  }
  return std::sqrt(worst / scale);
}

/// Integers must be equal, and the others within so many roundings of the largest.
inline void check_close(Type type, const Data& got, const Data& expected, double roundings) {
  if (is_real(type) || is_complex(type)) {
    const double rounding = is_double(type) ? 0x1p-53 : 0x1p-24;
    CHECK(error_of(numbers_of(type, got), numbers_of(type, expected)) / rounding <= roundings);
  } else {
    CHECK((got == expected));
  }
}

/// A buffer for results, whose bytes are not those of any right answer.
inline Buffer spoiled(Stream& stream, std::size_t bytes) {
  return stream.upload(Data(bytes, std::byte{0x5a}));
}

inline Data fetch(Stream& stream, const Buffer& buffer) {
  return stream.download<std::byte>(buffer, buffer.bytes);
}

}  // namespace clrecur::test
