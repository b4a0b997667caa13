#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/device/engine.hpp"
#include "recurrence/reference/engine.hpp"
#include "support/device.hpp"

template <>
struct doctest::StringMaker<clrecur::LineHistogram> {
  static String convert(const clrecur::LineHistogram& histogram) {
    std::string text;
    for (const auto& [length, count] : histogram) text += fmt::format("{}:{} ", length, count);
    return text.c_str();
  }
};

namespace clrecur::test {

using recurrence::Tuning;
using Signal = std::vector<double>;
using Random = std::mt19937_64;

inline std::size_t below(Random& random, std::size_t end) { return random() % end; }

/// In [0, 1), with the same values under every standard library.
inline double uniform(Random& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

/// Smooth and noisy signals have few ties and lines of all lengths; the others put many cells on a threshold.
enum class Texture { smooth, noise, integers, decimals, periodic };

inline Signal make_signal(Random& random, Texture texture, std::size_t values) {
  Signal signal(values);
  double phase = 0;
  for (std::size_t index = 0; index < values; ++index) {
    phase += 0.1 + 0.1 * uniform(random);
    switch (texture) {
      case Texture::smooth: signal[index] = 2 * std::sin(phase); break;
      case Texture::noise: signal[index] = 4 * uniform(random); break;
      case Texture::integers: signal[index] = static_cast<double>(below(random, 4)); break;
      case Texture::decimals: signal[index] = static_cast<double>(below(random, 12)) / 10 + 0.7; break;
      case Texture::periodic: signal[index] = static_cast<double>(index / 3 % 5) / 2; break;
    }
  }
  return signal;
}

inline Signal any_signal(Random& random, std::size_t values) {
  return make_signal(random, static_cast<Texture>(below(random, 5)), values);
}

/// Makes the value at `index` missing, and about one in fifty of those after it.
inline Signal with_gaps(Random& random, Signal signal, std::size_t index) {
  signal.at(index) = base::not_a_number;
  for (; index < signal.size(); ++index) {
    if (below(random, 50) == 0) signal[index] = base::not_a_number;
  }
  return signal;
}

inline Tuning usual_tuning() { return recurrence::default_tuning(device().device(), InputPath::automatic); }

/// Launches, strips and the like so small that a short signal crosses all their edges.
inline Tuning sliced(Tuning tuning) {
  tuning.busy_groups = 2;
  tuning.max_steps = 64;
  tuning.max_launch_cells = 3000;
  tuning.strip_bytes = 512;
  return tuning;
}

/// Work groups as on a GPU, but small.
inline Tuning group_tuning(InputPath input = InputPath::local) {
  Tuning tuning = usual_tuning();
  tuning.lanes = 2;
  tuning.group = std::min<std::size_t>(4, device().device().max_work_group_size);
  tuning.input = input;
  tuning.tile = 64;
  tuning.short_lines = 8;
  return tuning;
}

inline RqaResult twin_result(const RqaInput& input, const RqaSpec& spec) {
  runtime::Stream stream(host());
  recurrence::Analysis twin(stream, {&input, 1}, spec, recurrence::reference_engine());
  return twin.results(spec).front();
}

/// One input on the host twin and on the device.
struct Twins {
  Twins(std::span<const RqaInput> inputs, const RqaSpec& spec, const Tuning& tuning)
      : twin(host_stream, inputs, spec, recurrence::reference_engine()),
        tested(device_stream, inputs, spec, recurrence::engine_of<recurrence::DeviceEngine>(tuning)) {}

  runtime::Stream host_stream{host()};
  runtime::Stream device_stream{device()};
  recurrence::Analysis twin;
  recurrence::Analysis tested;
};

inline void check_same_counts(const RqaResult& found, const RqaResult& expected) {
  CHECK_EQ(found.threshold.value_or(-1), expected.threshold.value_or(-1));
  CHECK(found.joint_thresholds == expected.joint_thresholds);
  CHECK(found.spec.ties == expected.spec.ties);
  CHECK_EQ(found.counted_cells, expected.counted_cells);
  CHECK_EQ(found.diagonal, expected.diagonal);
  CHECK_EQ(found.vertical, expected.vertical);
  CHECK_EQ(found.recurrence_times, expected.recurrence_times);
  CHECK_EQ(found.longest_diagonal, expected.longest_diagonal);
  CHECK(found.profile == expected.profile);
  CHECK(found.network == expected.network);
}

inline void check_same_rates(Twins& twins, const RqaSpec& spec, const Signal& thresholds) {
  const auto rates_of = [&](recurrence::Analysis& analysis) {
    Signal rates;
    for (const RqaResult& result : analysis.rates(spec, thresholds))
      rates.push_back(result.recurrence_rate());
    return rates;
  };
  CHECK(rates_of(twins.tested) == rates_of(twins.twin));
}

inline void check_against_twin(std::span<const RqaInput> inputs, const RqaSpec& spec, const Tuning& tuning) {
  INFO("samples ", inputs.front().series.length(), ", theiler ", spec.theiler.value_or(1));
  Twins twins(inputs, spec, tuning);
  const std::vector<RqaResult> expected = twins.twin.results(spec);
  const std::vector<RqaResult> found = twins.tested.results(spec);
  REQUIRE_EQ(found.size(), inputs.size());
  for (std::size_t place = 0; place < found.size(); ++place) check_same_counts(found[place], expected[place]);
}

inline void check_against_twin(const RqaInput& input, const RqaSpec& spec,
                               const Tuning& tuning = usual_tuning()) {
  check_against_twin({&input, 1}, spec, tuning);
}

}  // namespace clrecur::test
