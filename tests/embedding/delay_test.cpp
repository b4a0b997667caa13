#include <doctest/doctest.h>

#include <algorithm>

#include "clrecur/embedding.hpp"
#include "embedding/systems.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

double plain_autocorrelation(const std::vector<double>& x, std::size_t lag) {
  const auto mean_of = [&](std::size_t shift, const auto& term) {
    long double sum = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i + shift < x.size(); ++i) {
      if (std::isnan(x[i] + x[i + shift])) continue;
      sum += term(x[i], x[i + shift]);
      ++count;
    }
    return static_cast<double>(sum / count);
  };
  const double mean = mean_of(0, [](double a, double) { return a; });
  const auto product = [&](double a, double b) { return (a - mean) * (b - mean); };
  return mean_of(lag, product) / mean_of(0, product) *
         (1 - static_cast<double>(lag) / static_cast<double>(x.size()));
}

/// Of samples that are their own bins.
double plain_information(const std::vector<double>& x, std::size_t lag) {
  constexpr double blur[] = {1, 4, 6, 4, 1};
  constexpr std::size_t side = 68;
  std::vector<double> joint(side * side);
  std::vector<double> rows(side);
  std::vector<double> columns(side);
  double total = 0;
  for (std::size_t i = 0; i + lag < x.size(); ++i) {
    for (std::size_t tap = 0; tap < 25 && !std::isnan(x[i] + x[i + lag]); ++tap) {
      const std::size_t row = static_cast<std::size_t>(x[i]) + tap / 5;
      const std::size_t column = static_cast<std::size_t>(x[i + lag]) + tap % 5;
      for (double* sum : {&joint[row * side + column], &rows[row], &columns[column], &total})
        *sum += blur[tap / 5] * blur[tap % 5];
    }
  }
  double information = 0;
  for (std::size_t cell = 0; cell < joint.size(); ++cell) {
    if (joint[cell] == 0) continue;
    information +=
        joint[cell] / total * std::log(joint[cell] * total / (rows[cell / side] * columns[cell % side]));
  }
  return information;
}

}  // namespace

TEST_CASE("a noisy sine's delay is near a quarter period") {
  std::uint32_t seed = 0;
  for (const double period : {12.0, 20.0, 37.3, 50.0, 100.0, 250.0}) {
    for (const double noise : {0.0, 0.02, 0.1, 0.3, 0.7}) {
      for (const std::size_t length : {1500, 4000, 10000}) {
        CAPTURE(period);
        CAPTURE(noise);
        CAPTURE(length);
        const DelayResult result = choose_delay(host(), noisy_sine(length, period, noise, ++seed));
        CHECK(result.delay_by_mutual_information.value == result.delay);
        CHECK(std::abs(static_cast<double>(result.delay) - period / 4) <= 1 + period / 50);
      }
    }
  }
}

TEST_CASE("a sine's autocorrelation is a cosine") {
  const std::vector<double> sine = noisy_sine(20000, 102, 0, 1);
  const DelayResult result = choose_delay(host(), sine, {.delay_method = DelayMethod::zero_crossing});
  CHECK(result.delay == 26);
  CHECK(result.delay_by_autocorrelation.value == 20);
  for (std::size_t lag = 0; lag < result.autocorrelation.size(); ++lag) {
    CHECK(std::abs(result.autocorrelation[lag] -
                   std::cos(2 * std::numbers::pi * static_cast<double>(lag) / 102)) < 0.01);
  }
  CHECK(choose_delay(host(), sine, {.delay_method = DelayMethod::autocorrelation}).delay == 20);
}

TEST_CASE("the curves follow their definitions, with gaps too") {
  // Whole numbers from 0 to 63, with over 0.5% at each end, are their own bins and are never clipped.
  std::vector<double> x = autoregression(white_noise(70000, 1), 0.9);
  for (double& value : x) value = std::clamp(std::round(8 * value + 40), 0.0, 63.0);
  for (std::size_t i = 5; i < x.size(); i += 11) x[i] = missing;
  const DelayResult result = choose_delay(host(), x, {.max_delay = 12});
  for (const std::size_t lag : {0, 1, 11, 12}) {
    CAPTURE(lag);
    CHECK(result.autocorrelation[lag] == doctest::Approx(plain_autocorrelation(x, lag)).epsilon(1e-11));
    CHECK(result.mutual_information[lag] == doctest::Approx(plain_information(x, lag)).epsilon(1e-11));
  }
}

TEST_CASE("an autocorrelation that is exactly 0 is a zero crossing") {
  std::vector<double> x;
  for (int period = 0; period < 333; ++period) x.insert(x.end(), {0.1, 0, -0.1, 0});
  const DelayResult result = choose_delay(host(), x);
  CHECK(result.autocorrelation[1] == 0);
  CHECK(result.delay_by_zero_crossing.value == 1);
}

TEST_CASE("Gaussian mutual information follows from the correlation") {
  const DelayResult result = choose_delay(host(), autoregression(white_noise(100000, 1), 0.8));
  for (std::size_t lag = 1; lag < 10; ++lag) {
    const double expected = -std::log(1 - std::pow(0.8, 2 * lag)) / 2;
    CHECK(std::abs(result.mutual_information[lag] - expected) < 0.005 + 0.05 * expected);
  }
}

TEST_CASE("the Lorenz system's delay is about 0.17") {
  for (const std::size_t length : {3000, 10000, 20000}) {
    const std::size_t delay = choose_delay(host(), lorenz(length, 1)).delay;
    CHECK(delay >= 14);
    CHECK(delay <= (length < 10000 ? 24 : 19));
  }
}

TEST_CASE("on a flat floor the delay is the knee, near the time constant of red noise") {
  int far_minima = 0;
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    CAPTURE(seed);
    const std::vector<double> x = autoregression(white_noise(4000, seed), std::exp(-1.0 / 6));
    const std::size_t delay = choose_delay(host(), x).delay;
    CHECK(delay >= 5);
    CHECK(delay <= 14);
    far_minima += choose_delay(host(), x, {.delay_method = DelayMethod::first_minimum}).delay > 14 ? 1 : 0;
  }
  CHECK(far_minima >= 3);
}

TEST_CASE("maps and white noise get delay 1") {
  CHECK(choose_delay(host(), henon(300)).delay == 1);
  CHECK(choose_delay(host(), henon(10000)).delay == 1);
  for (std::uint32_t seed = 1; seed < 30; ++seed) {
    CHECK(choose_delay(host(), white_noise(100 * seed, seed)).delay == 1);
  }
}

TEST_CASE("gaps, a wild value and further channels leave the delay as it is") {
  std::vector<double> x = noisy_sine(5000, 80, 0.1, 1);
  SUBCASE("gaps are not closed up") {
    for (std::size_t i = 0; i < x.size(); i += 3) x[i] = missing;
  }
  SUBCASE("a wild value") { x[100] = -9999; }
  std::vector<double> channels;
  for (const double value : x) channels.insert(channels.end(), {7, value, -100 * value});
  for (const Series& series : {Series(x), Series(channels, 3)}) {
    CHECK(std::abs(static_cast<double>(choose_delay(host(), series).delay) - 20) <= 1);
  }
}

TEST_CASE("a method that finds no delay says what stood in") {
  const std::vector<double> sine = noisy_sine(5000, 200, 0, 1);
  const DelayResult fallen = choose_delay(host(), sine, {.max_delay = 45});
  CHECK(fallen.mutual_information.size() == 46);
  CHECK_FALSE(fallen.delay_by_mutual_information.value);
  CHECK(fallen.delay == fallen.delay_by_autocorrelation.value);
  CHECK(fallen.delay_reason.find("no minimum up to lag 45") != std::string::npos);

  const DelayResult unfallen = choose_delay(host(), sine, {.max_delay = 5});
  CHECK(unfallen.delay == 5);
  CHECK(unfallen.delay_reason.find("last lag") != std::string::npos);
  CHECK(choose_delay(host(), sine, {.delay = 7}).delay == 7);
}

}  // namespace clrecur::test
