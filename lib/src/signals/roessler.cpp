#include <fmt/core.h>

#include <random>

#include "clrecur/error.hpp"
#include "clrecur/signals.hpp"

namespace clrecur {
namespace {

struct FlowState {
  double x;
  double y;
  double z;
};

FlowState advanced(const FlowState& state, double time, const FlowState& velocity) {
  return {state.x + time * velocity.x, state.y + time * velocity.y, state.z + time * velocity.z};
}

FlowState roessler_velocity(const FlowState& state) {
  constexpr double a = 0.25;
  constexpr double b = 0.25;
  constexpr double c = 4;
  return {-state.y - state.z, state.x + a * state.y, b + state.z * (state.x - c)};
}

FlowState runge_kutta_step(const FlowState& state, double step) {
  const FlowState k1 = roessler_velocity(state);
  const FlowState k2 = roessler_velocity(advanced(state, step / 2, k1));
  const FlowState k3 = roessler_velocity(advanced(state, step / 2, k2));
  const FlowState k4 = roessler_velocity(advanced(state, step, k3));
  return advanced(state, step / 6, advanced(advanced(advanced(k1, 2, k2), 2, k3), 1, k4));
}

FlowState next_sample(FlowState state) {
  constexpr double sampling_interval = 0.05;
  constexpr int steps = 5;
  for (int step = 0; step < steps; ++step) state = runge_kutta_step(state, sampling_interval / steps);
  return state;
}

FlowState roessler_start(std::uint64_t seed) {
  FlowState start{1, 1, 0};
  if (seed == 0) return start;
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937_64 engine(seed);
  const auto offset = [&engine] { return static_cast<double>(engine() >> 11) * 0x1p-53 - 0.5; };
  start.x += offset();
  start.y += offset();
  return start;
}

}  // namespace

std::vector<double> roessler(std::size_t length, std::uint64_t seed) {
  if (length > max_signal_length) {
    throw OptionError(fmt::format("length must be at most {}, not {}", max_signal_length, length));
  }
  constexpr int transient_samples = 1000;
  FlowState state = roessler_start(seed);
  for (int sample = 0; sample < transient_samples; ++sample) state = next_sample(state);

  std::vector<double> signal(length);
  for (double& sample : signal) {
    sample = state.x;
    state = next_sample(state);
  }
  return signal;
}

}  // namespace clrecur
