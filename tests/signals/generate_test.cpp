#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "signals/writer.hpp"
#include "support/device.hpp"

namespace clrecur {
namespace {

std::vector<double> made_on_host(const SignalSpec& spec) {
  return generate(test::host(), spec).to_vector<double>();
}

std::vector<SignalSpec> every_kind(std::size_t length, std::size_t count) {
  std::vector<SignalSpec> specs{{.kind = SignalKind::white},
                                {.kind = SignalKind::pink},
                                {.kind = SignalKind::power_law, .snr = -3, .beta = -0.7},
                                {.kind = SignalKind::ar, .coefficients = {0.9, -0.5, 0.1}},
                                {.kind = SignalKind::sine, .periods = {7, 30.5}, .amplitudes = {1, -2}},
                                {.kind = SignalKind::logistic, .snr = 20, .transient = 0},
                                {.kind = SignalKind::henon, .component = SignalComponent::y, .transient = 3},
                                {.kind = SignalKind::lorenz, .component = SignalComponent::z, .transient = 3},
                                {.kind = SignalKind::roessler, .transient = 3, .interval = 0.015}};
  for (SignalSpec& spec : specs) {
    spec.length = length;
    spec.count = count;
    spec.seed = 12;
  }
  return specs;
}

void compare_with_host(std::size_t length, std::size_t count) {
  for (const SignalSpec& spec : every_kind(length, count)) {
    CAPTURE(std::string(to_name(spec.kind)));
    CAPTURE(length);
    const Array signal = generate(test::device(), spec);
    CHECK(signal.is_on_device());
    CHECK((signal.to_vector<double>() == made_on_host(spec)));
  }
}

/// The mean over the members of x(first) * x(second).
double covariance(const std::vector<double>& ensemble, std::size_t length, std::size_t first,
                  std::size_t second) {
  double sum = 0;
  for (std::size_t start = 0; start < ensemble.size(); start += length) {
    sum += ensemble[start + first] * ensemble[start + second];
  }
  return sum * static_cast<double>(length) / static_cast<double>(ensemble.size());
}

}  // namespace

TEST_CASE("small: a device makes the host's signals, bit for bit") { compare_with_host(13, 2); }

TEST_CASE("a device makes the host's signals at awkward sizes") {
  for (const std::size_t length : {1, 2, 3, 256, 257, 5001})
    compare_with_host(length, length < 5000 ? 67 : 35);
}

TEST_CASE("long signals are equal too, also in emulated float64" *
          doctest::skip(std::getenv("CLRECUR_TEST_THOROUGH") == nullptr)) {
  compare_with_host(200'000, 40);
  runtime::Stream stream(test::device());
  for (const SignalSpec& spec : every_kind(3000, 5)) {
    const runtime::Buffer buffer = stream.allocate(15'000 * sizeof(double));
    signals::make_signal({.stream = stream, .ensemble = {12, 0, 5, 3000}, .buffer = buffer, .fp64 = false},
                         spec);
    CHECK((stream.download<double>(buffer, 15'000) == made_on_host(spec)));
  }
}

TEST_CASE("a member depends on its number and the seed alone") {
  for (SignalSpec spec : every_kind(301, 4)) {
    const Array ensemble = generate(test::host(), spec);
    REQUIRE((ensemble.shape() == Shape{4, 301}));
    spec.count.reset();
    spec.first = 2;
    const std::vector<double> member = made_on_host(spec);
    CHECK((member == ensemble[2].to_vector<double>()));
    CHECK((member != ensemble[3].to_vector<double>()));
    ++spec.seed;
    CHECK((member != made_on_host(spec)));
  }
}

TEST_CASE("the first Roessler member is the benchmark's signal") {
  for (const std::uint64_t seed : {0, 7}) {
    CHECK((made_on_host({.kind = SignalKind::roessler, .length = 500, .seed = seed}) == roessler(500, seed)));
  }
  CHECK(roessler(500).back() == 4.813318587491363);
  CHECK(roessler(500, 7).back() == 2.081964010590824);
}

TEST_CASE("power-law noise has the autocovariance of its spectrum") {
  for (const double beta : {-1.0, 0.0, 1.0, 2.0}) {
    const std::vector<double> x =
        made_on_host({.kind = SignalKind::power_law, .length = 8, .count = 20'000, .beta = beta});
    const auto transform = [&](double lag) {
      double sum = 0;
      for (int bin = 1; bin <= 8; ++bin) {
        sum += std::pow(bin, -beta) * std::cos(std::numbers::pi * bin * lag / 8) * (bin == 8 ? 1 : 2);
      }
      return sum;
    };
    for (std::size_t lag = 0; lag < 7; ++lag) {
      const double expected = transform(static_cast<double>(lag)) / transform(0);
      CHECK(std::abs(covariance(x, 8, 0, lag) - expected) < 0.035);
      CHECK(std::abs(covariance(x, 8, 1, 1 + lag) - expected) < 0.035);
    }
  }
}

TEST_CASE("an autoregressive process is stationary from its first sample") {
  const double a = 1.2;
  const double b = -0.5;
  const std::vector<double> x =
      made_on_host({.kind = SignalKind::ar, .length = 12, .count = 20'000, .coefficients = {a, b}});
  const double variance = (1 - b) / ((1 + b) * ((1 - b) * (1 - b) - a * a));
  for (const std::size_t time : {0, 1, 2, 10}) {
    CHECK(std::abs(covariance(x, 12, time, time) / variance - 1) < 0.035);
    CHECK(std::abs(covariance(x, 12, time, time + 1) / variance - a / (1 - b)) < 0.035);
  }
}

TEST_CASE("bad signals are refused by the name of the option") {
  const std::vector<std::pair<SignalSpec, const char*>> cases{
      {{.length = 0}, "length"},
      {{.length = max_signal_length + 1}, "length"},
      {{.count = 0}, "count"},
      {{.snr = NAN}, "snr"},
      {{.kind = SignalKind::pink, .beta = 1}, "beta"},
      {{.kind = SignalKind::power_law}, "beta"},
      {{.kind = SignalKind::ar}, "coefficients"},
      {{.kind = SignalKind::ar, .coefficients = {0.5, 0.6}}, "coefficients"},
      {{.kind = SignalKind::sine, .periods = {1}}, "periods"},
      {{.kind = SignalKind::sine, .amplitudes = {1, 2}}, "amplitudes"},
      {{.kind = SignalKind::henon, .parameters = {1, 2, 3, 4}}, "parameters"},
      {{.kind = SignalKind::henon, .component = SignalComponent::z}, "component"},
      {{.kind = SignalKind::henon, .interval = 1}, "interval"},
      {{.kind = SignalKind::lorenz, .interval = 0}, "interval"},
      {{.kind = SignalKind::logistic, .parameters = {4.1}}, "escape"}};
  for (const auto& [spec, word] : cases) {
    for (const Context* context : {&test::host(), &test::device()}) {
      std::string message;
      try {
        generate(*context, spec);
      } catch (const OptionError& error) {
        message = error.what();
      }
      CAPTURE(message);
      CHECK(message.find(word) != std::string::npos);
    }
  }
}

}  // namespace clrecur
