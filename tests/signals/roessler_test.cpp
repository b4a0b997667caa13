#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/signals.hpp"

namespace {

constexpr std::size_t benchmark_delay = 6;

bool recurs(const std::vector<double>& x, std::size_t i, std::size_t j) {
  double squares = 0;
  for (std::size_t lag = 0; lag < 3 * benchmark_delay; lag += benchmark_delay) {
    squares += (x[i + lag] - x[j + lag]) * (x[i + lag] - x[j + lag]);
  }
  return std::sqrt(squares) < 1.2;
}

}  // namespace

TEST_CASE("the Roessler signal has the benchmark's recurrence rate and determinism") {
  const std::vector<double> x = clrecur::roessler(4000);
  const std::size_t vectors = x.size() - 2 * benchmark_delay;
  double recurrent = 0;
  double on_lines = 0;
  for (std::size_t i = 1; i < vectors; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!recurs(x, i, j)) continue;
      ++recurrent;
      if ((j > 0 && recurs(x, i - 1, j - 1)) || (i + 1 < vectors && recurs(x, i + 1, j + 1))) ++on_lines;
    }
  }
  const auto side = static_cast<double>(vectors);
  CHECK(std::abs((2 * recurrent + side) / (side * side) - 0.034) < 0.002);
  CHECK(std::abs(on_lines / recurrent - 0.9991) < 0.0003);
}

TEST_CASE("a longer Roessler signal continues a shorter one") {
  const std::vector<double> shorter = clrecur::roessler(100, 7);
  REQUIRE(shorter.size() == 100);
  CHECK(std::equal(shorter.begin(), shorter.end(), clrecur::roessler(200, 7).begin()));
  CHECK(clrecur::roessler(0).empty());
}

TEST_CASE("each seed gives another orbit on the attractor") {
  for (std::uint64_t seed = 1; seed < 30; ++seed) {
    const std::vector<double> x = clrecur::roessler(1000, seed);
    CHECK(x != clrecur::roessler(1000, seed - 1));
    CHECK(std::ranges::all_of(x, [](double value) { return std::abs(value) < 10; }));
    CHECK(std::ranges::max(x) > 5);
  }
}

TEST_CASE("a signal past the limit is refused") {
  CHECK_THROWS_AS(clrecur::roessler(clrecur::max_signal_length + 1), clrecur::OptionError);
}
