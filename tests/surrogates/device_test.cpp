#include "clrecur/names.hpp"
#include "runtime/quirks.hpp"
#include "surrogates/generator.hpp"
#include "surrogates/signals.hpp"

namespace clrecur::test {
namespace {

using Method = SurrogateMethod;

// Without float64, rounding may change ranks, and only what a method keeps can be checked.
void check_against_host(const Signal& x, std::size_t channels, const SurrogateSpec& spec, std::size_t count) {
  INFO(to_name(spec.method), " of ", x.size() / channels, " samples by ", channels);
  const std::vector<Signal> found = surrogates_of(device(), {x, channels}, spec, count, 5);
  const std::vector<Signal> expected = surrogates_of(host(), {x, channels}, spec, count, 5);
  const bool fp64 = device().device().fp64;
  for (std::size_t k = 0; k < count; ++k) {
    if (spec.method == Method::fourier) {
      CHECK(same_within(found[k], expected[k], fp64 ? 1e-11 : 1e-3));
    } else if (fp64 || (spec.method != Method::aaft && spec.method != Method::iaaft)) {
      CHECK(same_within(found[k], expected[k]));
    } else {
      CHECK(sorted(found[k]) == sorted(x));
      CHECK(spectral_error(found[k], x, channels) < 2 * spectral_error(expected[k], x, channels) + 0.05);
    }
  }
}

// Such a driver takes many seconds to build Fourier transforms and recurrence kernels.
bool builds_slowly() { return runtime::emulates_fma(device().device()) && !is_thorough(); }

Signal rounded(Signal x) {
  for (double& value : x) value = std::round(8 * value) / 8;
  return x;
}

}  // namespace

TEST_CASE("small: shuffles and twin surrogates equal the host's") {
  Signal x = rounded(autoregressive(1, 23, 2));
  check_against_host(x, 2, {Method::shuffle, 1ULL << 40}, 3);
  if (!builds_slowly()) check_against_host(x, 1, {.method = Method::twin, .twins = {{.threshold = 0.4}}}, 3);
  x[7] = x[30] = NAN;
  check_against_host(x, 2, {Method::shuffle}, 2);
  check_against_host(x, 2, {Method::block_shuffle}, 3);
}

TEST_CASE("small: shifts and Markov chains equal the host's") {
  Signal x = autoregressive(1, 40, 2);
  for (double& value : x) value = value > 0 ? 1 : 0;
  check_against_host(x, 2, {Method::markov, 3}, 3);
  x[7] = x[30] = NAN;
  check_against_host(x, 1, {Method::markov}, 9);
  check_against_host(x, 2, {Method::shift}, 3);
}

TEST_CASE("small: autoregressions equal the host's") {
  Signal x = autoregressive(1, 40, 2);
  check_against_host(x, 2, {Method::ar, 1ULL << 40}, 9);
  for (double& value : x) value = std::exp(value);
  x[7] = x[30] = NAN;
  check_against_host(rounded(x), 1, {Method::ar}, 2);
}

TEST_CASE("small: Fourier, AAFT and IAAFT surrogates equal the host's") {
  if (builds_slowly()) {
    MESSAGE("skipped on this driver without CLRECUR_TEST_THOROUGH");
    return;
  }
  const Signal x = rounded(autoregressive(2, 20, 2));
  for (const Method method : {Method::fourier, Method::aaft, Method::iaaft})
    check_against_host(x, 2, {.method = method, .seed = 7, .iterations = 3}, 2);
}

TEST_CASE("every method equals the host's at awkward lengths") {
  std::vector<std::size_t> lengths{2, 211, 2100};
  if (is_thorough()) lengths.insert(lengths.end(), {3, 5, 64, 129, 1000, 4099, 10'000, 70'001});
  for (const std::size_t length : lengths) {
    const Signal x = autoregressive(length, length);
    for (const Method method :
         {Method::shuffle, Method::block_shuffle, Method::fourier, Method::aaft, Method::iaaft})
      check_against_host(x, 1, {.method = method, .iterations = length > 10'000 ? 5U : 100U}, 2);
    check_against_host(x, 1, {Method::ar}, 2);
    check_against_host(rounded(x), 1, {Method::markov}, 2);
    if (length <= 10'000)
      check_against_host(x, 1, {.method = Method::twin, .twins = {{.threshold = 0.1}}}, 2);
  }
}

TEST_CASE("a surrogate does not depend on its batch, nor on where the series lies") {
  const Signal x = autoregressive(3, 211);
  runtime::Stream stream(device());
  const runtime::Buffer buffer = stream.upload(x);
  const Series resident = series::series_in(buffer, x.size(), 1);
  for (const Method method :
       {Method::shuffle, Method::block_shuffle, Method::fourier, Method::aaft, Method::iaaft}) {
    CAPTURE(to_name(method));
    const std::vector<Signal> together = surrogates_of(device(), x, {method}, 5);
    const surrogate::Original original(stream, resident, {method});
    const auto generator = surrogate::make_generator(stream, original, 2);
    Signal storage;
    for (const std::size_t k : {3, 0, 4}) {
      const std::span<const double> alone = stream.host_values(generator->make(k, 1), storage);
      CHECK(Signal(alone.begin(), alone.end()) == together[k]);
    }
  }
}

TEST_CASE("surrogates are left on the device, and their making can be cancelled") {
  const Signal x = autoregressive(4, 211);
  CHECK(surrogates(device(), x, {Method::shuffle}, 2).is_on_device());
  for (const Context& context : {device(), host()})
    CHECK_THROWS_AS(surrogates(context.with_progress([](const Progress&) { return false; }), x, {}, 2),
                    Cancelled);
}

}  // namespace clrecur::test
