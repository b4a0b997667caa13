#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

// Signals whose delay and dimension are known.
namespace clrecur::test {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// The Lorenz system at its classic parameters, sampled every `steps` hundredths: x, or more channels.
inline std::vector<double> lorenz(std::size_t length, int steps, std::size_t channels = 1) {
  using State = std::array<double, 3>;
  constexpr double step = 0.01;
  const auto velocity = [](const State& s) {
    return State{10 * (s[1] - s[0]), s[0] * (28 - s[2]) - s[1], s[0] * s[1] - 8 * s[2] / 3};
  };
  const auto moved = [](const State& s, double time, const State& v) {
    return State{s[0] + time * v[0], s[1] + time * v[1], s[2] + time * v[2]};
  };
  State state{1, 1, 1};
  std::vector<double> values;
  for (int time = -2000; values.size() < length * channels; ++time) {
    const State k1 = velocity(state);
    const State k2 = velocity(moved(state, step / 2, k1));
    const State k3 = velocity(moved(state, step / 2, k2));
    const State k4 = velocity(moved(state, step, k3));
    state = moved(state, step / 6, moved(moved(moved(k1, 2, k2), 2, k3), 1, k4));
    if (time >= 0 && time % steps == 0) values.insert(values.end(), state.data(), state.data() + channels);
  }
  return values;
}

inline std::vector<double> henon(std::size_t length) {
  std::vector<double> x{0.1, 0.1};
  while (x.size() < length + 100) x.push_back(1 - 1.4 * x.back() * x.back() + 0.3 * x[x.size() - 2]);
  return {x.begin() + 100, x.end()};
}

/// Gaussian, and the same with every standard library.
inline std::vector<double> white_noise(std::size_t length, std::uint32_t seed) {
  std::mt19937 engine(seed);
  const auto uniform = [&] { return (static_cast<double>(engine()) + 0.5) * 0x1p-32; };
  std::vector<double> noise(length);
  for (double& value : noise) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    value = radius * std::cos(2 * std::numbers::pi * uniform());
  }
  return noise;
}

/// x[i] = first * x[i - 1] + second * x[i - 2] + input[i].
inline std::vector<double> autoregression(std::vector<double> input, double first, double second = 0) {
  for (std::size_t i = 2; i < input.size(); ++i) input[i] += first * input[i - 1] + second * input[i - 2];
  return input;
}

inline std::vector<double> noisy_sine(std::size_t length, double period, double noise, std::uint32_t seed) {
  std::vector<double> x = white_noise(length, seed);
  for (std::size_t i = 0; i < length; ++i) {
    x[i] = noise * x[i] + std::sin(2 * std::numbers::pi * static_cast<double>(i) / period + seed);
  }
  return x;
}

/// Noise with gaps; on a coarse grid it is full of ties and duplicates.
inline std::vector<double> awkward_noise(std::size_t length, std::uint32_t seed, bool quantised) {
  std::vector<double> x = white_noise(length, seed);
  for (double& value : x) value = quantised ? std::round(value) : value * value * value;
  for (std::size_t i = 20 + seed; i < length; i += 61) x[i] = missing;
  return x;
}

}  // namespace clrecur::test
