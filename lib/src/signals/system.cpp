#include "signals/system.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "random/wide.hpp"

namespace clrecur::signals {
namespace {

/// The next state of a map, or the velocity of a flow.
inline State right_side(const System& system, const State& state) {
  const auto [x, y, z] = state;
  switch (system.equations) {
    case Equations::logistic: return {system.a * x * (1 - x)};
    case Equations::henon: return {1 - system.a * x * x + y, system.b * x};
    case Equations::lorenz: return {system.a * (y - x), x * (system.b - z) - y, x * y - system.c * z};
    case Equations::roessler: break;
  }
  return {-y - z, x + system.a * y, system.b + z * (x - system.c)};
}

State advanced(const State& state, double time, const State& velocity) {
  return {state.x + time * velocity.x, state.y + time * velocity.y, state.z + time * velocity.z};
}

State stepped(const System& system, const State& state) {
  const State k1 = right_side(system, state);
  if (system.equations <= Equations::henon) return k1;
  const State k2 = right_side(system, advanced(state, system.half_step, k1));
  const State k3 = right_side(system, advanced(state, system.half_step, k2));
  const State k4 = right_side(system, advanced(state, system.step, k3));
  return advanced(state, system.sixth_step, advanced(advanced(advanced(k1, 2, k2), 2, k3), 1, k4));
}

/// Two numbers in [-0.5, 0.5) that move a start.
random::Point start_offsets(SignalKind kind, std::uint64_t seed, std::uint64_t member) {
  if (seed == 0 && member == 0) return {0, 0};
  const auto offset = [](std::uint64_t bits) { return random::uniform_double(bits) - 0.5; };
  if (kind == SignalKind::roessler && member == 0) {
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::mt19937_64 engine(seed);
    return {offset(engine()), offset(engine())};
  }
  const random::Block block = random::random_block(seed, member, 0);
  return {offset(random::joined(block[0], block[1])), offset(random::joined(block[2], block[3]))};
}

}  // namespace

System system_of(const SignalSpec& spec) {
  constexpr std::array<std::array<double, 3>, 4> usual{{{4}, {1.4, 0.3}, {10, 28, 8.0 / 3}, {0.25, 0.25, 4}}};
  const std::size_t number =
      static_cast<std::size_t>(spec.kind) - static_cast<std::size_t>(SignalKind::logistic);
  std::array<double, 3> parameters = usual[number];
  std::copy(spec.parameters.begin(), spec.parameters.end(), parameters.begin());
  const double interval = spec.interval.value_or(spec.kind == SignalKind::roessler ? 0.05 : longest_step);
  // A quotient that is whole but for rounding takes no further step.
  const double steps = std::ceil(interval / longest_step * (1 - 0x1p-40));
  const double step = interval / steps;
  return {parameters[0],
          parameters[1],
          parameters[2],
          step,
          step / 2,
          step / 6,
          static_cast<Equations>(number),
          static_cast<std::uint32_t>(steps)};
}

State start_of(SignalKind kind, std::uint64_t seed, std::uint64_t member) {
  const auto [x, y] = start_offsets(kind, seed, member);
  if (kind == SignalKind::logistic) return {0.4 + 0.6 * x};
  if (kind == SignalKind::henon) return {0.2 * x, 0.2 * y};
  return {1 + x, 1 + y, kind == SignalKind::lorenz ? 1.0 : 0.0};
}

bool has_escaped(const State& state) {
  constexpr double far = 0x1p40;
  return !(std::abs(state.x) < far && std::abs(state.y) < far && std::abs(state.z) < far);
}

State next_sample(const System& system, State state) {
  for (std::uint32_t step = 0; step < system.steps && !has_escaped(state); ++step)
    state = stepped(system, state);
  return state;
}

}  // namespace clrecur::signals
