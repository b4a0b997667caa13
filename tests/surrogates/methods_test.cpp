// What each method keeps, shown on the host twin. device_test.cpp ties the devices to the twin.

#include <map>
#include <numeric>
#include <set>

#include "surrogates/signals.hpp"

namespace clrecur::test {
namespace {

using enum SurrogateMethod;

Signal counting(std::size_t length) {
  Signal x(length);
  std::iota(x.begin(), x.end(), 0);
  return x;
}

Signal skewed(Signal x) {
  for (double& value : x) value = std::exp(value / 4);
  return x;
}

}  // namespace

TEST_CASE("shuffles take every order equally often") {
  // The second series has four blocks, the last of them short.
  for (const auto& [length, spec] :
       {std::pair{4, SurrogateSpec{shuffle, 1}}, {7, SurrogateSpec{block_shuffle, 2, 2}}}) {
    std::map<Signal, double> seen;
    for (const Signal& one : surrogates_of(host(), counting(length), spec, 2400)) seen[one] += 1;
    double chi_square = 0;
    for (const auto& [order, count] : seen) chi_square += (count - 100) * (count - 100) / 100;
    CHECK(seen.size() == 24);
    CHECK(chi_square < 49.7);  // exceeded once in 1,000, with 23 degrees of freedom
  }
}

TEST_CASE("a shuffle moves whole samples, and leaves gaps where they are") {
  Signal x = counting(60);
  x[21] = NAN;
  for (const Signal& one : surrogates_of(host(), {x, 2}, {shuffle}, 3)) {
    CHECK(sorted(one) == sorted(x));
    CHECK_FALSE(same_within(one, x));
    CHECK(one[20] == 20);
    CHECK(std::isnan(one[21]));
    for (std::size_t index = 0; index < one.size(); index += 2)
      CHECK((index == 20 || one[index + 1] == one[index] + 1));
  }
}

TEST_CASE("a block shuffle keeps each block whole") {
  const Signal x = counting(103);
  for (const Signal& one : surrogates_of(host(), x, {block_shuffle}, 5)) {
    CHECK(sorted(one) == x);
    CHECK(one != x);
    for (std::size_t t = 0; t < one.size(); ++t)
      CHECK((std::fmod(one[t], 10) == 0 || one.at(t - 1) == one[t] - 1));
  }
}

TEST_CASE("Fourier surrogates keep the mean, the spectra and the cross-spectra at any length") {
  for (const std::size_t length : {2, 3, 4, 9, 64, 97, 202}) {
    CAPTURE(length);
    Signal x = autoregressive(length, length, 2);
    for (std::size_t index = 0; index < x.size(); index += 2) x[index] = 1000 * x[index] + 5000;
    const std::vector<Signal> made = surrogates_of(host(), {x, 2}, {fourier, 3}, 2);
    CHECK((length == 2 || made[0] != made[1]));
    for (const Signal& one : made) {
      CHECK(std::accumulate(one.begin(), one.end(), 0.0) ==
            doctest::Approx(std::accumulate(x.begin(), x.end(), 0.0)));
      CHECK(spectral_error(one, x, 2, 0, 0) < 1e-12);
      CHECK(spectral_error(one, x, 2, 1, 1) < 1e-12);
      CHECK(spectral_error(one, x, 2, 0, 1) < 1e-12);
    }
  }
}

TEST_CASE("the phases of Fourier surrogates are uniform, so that the surrogates average to the mean") {
  const Signal x = autoregressive(1, 16);
  Signal sum(x.size());
  for (const Signal& one : surrogates_of(host(), x, {fourier}, 10000))
    std::transform(one.begin(), one.end(), sum.begin(), sum.begin(), std::plus());
  CHECK(same_within(sum, Signal(16, std::accumulate(x.begin(), x.end(), 0.0) / 16 * 10000), 600));
}

TEST_CASE("AAFT and IAAFT keep the values, and come ever closer to the spectra") {
  for (const std::size_t length : {256, 301}) {
    const Signal x = skewed(autoregressive(length, length));
    std::vector<double> errors;
    for (const SurrogateSpec& spec :
         {SurrogateSpec{shuffle}, {aaft}, {.method = iaaft, .iterations = 2}, {iaaft}}) {
      const Signal one = surrogates_of(host(), x, spec, 1).front();
      CHECK(sorted(one) == sorted(x));
      CHECK(one != x);
      errors.push_back(spectral_error(one, x));
    }
    CHECK(errors[1] < errors[0] / 2);
    CHECK(errors[3] < std::min(errors[1], errors[2]));
    CHECK(errors[3] < 0.03);
  }
}

TEST_CASE("IAAFT of several channels comes close to their cross-spectrum") {
  const Signal x = autoregressive(5, 256, 2);
  const Signal one = surrogates_of(host(), {x, 2}, {iaaft}, 1).front();
  for (const std::size_t channel : {0, 1})
    CHECK(sorted(channel_of(one, channel, 2)) == sorted(channel_of(x, channel, 2)));
  CHECK(spectral_error(one, x, 2, 0, 1) < 0.05);
}

TEST_CASE("AAFT makes no trend out of ties") {
  Signal x = autoregressive(6, 1000);
  for (double& value : x) value = std::fmod(std::abs(value) * 1e6, 1) < 0.5 ? 0 : 1;
  double power = 0;
  for (const Signal& one : surrogates_of(host(), x, {aaft}, 4)) power += std::norm(spectrum_of(one)[1]) / 4;
  CHECK(power < 4 * 1000 * 0.25);  // white noise has the length times the variance at each frequency
}

TEST_CASE("a twin surrogate follows the series, and jumps only between vectors with the same neighbours") {
  const Signal x = henon(200);
  const std::size_t vectors = x.size() - 1;
  std::vector<std::vector<bool>> rows(x.size());
  std::map<double, std::size_t> place_of;
  for (std::size_t i = 0; i < x.size(); ++i) {
    place_of[x[i]] = i;
    for (std::size_t j = 0; i < vectors && j < vectors; ++j)
      rows[i].push_back(std::hypot(x[i] - x[j], x[i + 1] - x[j + 1]) < 0.25);
  }
  std::size_t jumps = 0;
  for (const Signal& one :
       surrogates_of(host(), x, {.method = twin, .twins = {{.dim = 2, .threshold = 0.25}}}, 10)) {
    for (std::size_t t = 1; t < one.size(); ++t) {
      const std::size_t from = place_of.at(one[t - 1]);
      const std::size_t to = place_of.at(one[t]);
      if (to == from + 1 || from == vectors) continue;
      CHECK(rows[from] == rows.at(to - 1));
      ++jumps;
    }
  }
  CHECK(jumps > 200);
}

TEST_CASE("a plot without twins gets a warning") {
  std::string warning;
  const Context context("host", {.log = [&](LogLevel, std::string_view message) { warning = message; }});
  surrogates(context, henon(50), {.method = twin, .twins = {{.threshold = 1e-9}}});
  CHECK(warning.starts_with("no two vectors are twins"));
}

TEST_CASE("surrogates differ with seed and number, and a constant stays constant") {
  const Signal x = henon(100);
  for (const SurrogateMethod method : {shuffle, block_shuffle, fourier, aaft, iaaft, twin, ar}) {
    std::set<Signal> seen;
    for (const std::uint64_t seed : {0ULL, 1ULL, 1ULL << 32}) {
      for (const Signal& one : surrogates_of(host(), x, {method, seed}, 2)) seen.insert(one);
    }
    seen.insert(surrogates_of(host(), x, {method}, 1, 1ULL << 32).front());
    CHECK(seen.size() == 7);
    CHECK(surrogates_of(host(), Signal(9, 2.5), {method}, 1).front() == Signal(9, 2.5));
  }
}

TEST_CASE("what a method cannot take is refused") {
  Signal x = henon(40);
  const auto refuses = [&](const SurrogateSpec& spec, const char* words) {
    CHECK_THROWS_WITH_AS(surrogates(host(), x, spec), doctest::Contains(words), InputError);
  };
  refuses({.method = block_shuffle, .block = 40}, "leave nothing to shuffle");
  refuses({.method = twin, .twins = {{.dim = 50}}}, "too few samples");
  x[3] = -1.7e308;
  x[4] = 1.7e308;
  refuses({fourier}, "could overflow");
  refuses({ar}, "could overflow");
  CHECK(sorted(surrogates_of(host(), x, {iaaft}, 1).front()) == sorted(x));
  x = henon(40);
  x[17] = NAN;
  for (const SurrogateMethod method : {fourier, aaft, iaaft, twin})
    refuses({method}, "missing sample at index 17");
  x[18] = INFINITY;
  refuses({shuffle}, "infinite at index 18");
  x.resize(1);
  refuses({shuffle}, "at least 2");

  x = henon(40);
  CHECK_THROWS_WITH_AS(surrogates(host(), x, {}, 1'000'000'000), doctest::Contains("limit"), InputError);
  CHECK_THROWS_AS(surrogates(host(), x, {}, 0), OptionError);
  CHECK_THROWS_AS(surrogates(host(), x, {}, 2, SIZE_MAX), OptionError);
  for (const SurrogateSpec& spec : {SurrogateSpec{.block = 3},
                                    {.method = block_shuffle, .block = 0},
                                    {.iterations = 0},
                                    {.twins = RqaSpec{}},
                                    {.method = static_cast<SurrogateMethod>(10)}}) {
    CHECK_THROWS_AS(surrogates(host(), x, spec), OptionError);
  }
}

}  // namespace clrecur::test
