#include "primitives/correlate.hpp"

#include "clrecur/error.hpp"
#include "support.hpp"

namespace clrecur::test {
namespace {

using primitives::Correlation;
using Method = ConvolutionMethod;

Data correlated(Type type, const Correlation& what, const Data& a, const Data& v) {
  Data results(what.layout.rows() * what.lags.count * item_size(type));
  Stream stream(host());
  primitives::correlate_on_host(stream, type, what, a, v, results);
  return results;
}

Correlation in_mode(Overlap mode, bool convolves, Layout layout, std::size_t v_length) {
  const auto lags = convolves ? primitives::convolution_lags : primitives::correlation_lags;
  return {layout, v_length, false, convolves, lags(mode, layout.length, v_length)};
}

std::vector<int> as_numpy(Overlap mode, bool convolves, const std::vector<int>& a,
                          const std::vector<int>& v) {
  return values_of<int>(
      correlated(Type::int32, in_mode(mode, convolves, {1, a.size(), 1}, v.size()), data_of(a), data_of(v)));
}

/// Compares `method`, on the device and on the host, with the twin's direct sums.
void check_correlation(Type type, Correlation what, Method method, KernelShape shape, const Data& a,
                       const Data& v) {
  INFO(describe(type, what.layout), ", v ", what.v_length, ", one ", what.one_v, ", convolves ",
       what.convolves, ", lags ", what.lags.first, " +", what.lags.count, ", method ",
       static_cast<int>(method), ", shape ", static_cast<int>(shape));
  what.method = Method::direct;
  const Data expected = correlated(type, what, a, v);
  what.method = method;
  // A few results may all be small by chance.
  const double roundings = what.layout.rows() * what.lags.count < 20 ? 400 : 40;
  check_close(type, correlated(type, what, a, v), expected, roundings);
  Stream stream(device());
  const Buffer results = spoiled(stream, expected.size());
  primitives::correlate(stream, type, what, stream.upload(a), stream.upload(v), results, shape);
  check_close(type, fetch(stream, results), expected, roundings);
}

void check_correlation(Type type, const Correlation& what, Method method,
                       KernelShape shape = KernelShape::automatic) {
  check_correlation(type, what, method, shape, random_data(type, what.layout.size(), 1),
                    random_data(type, what.v_length * (what.one_v ? 1 : what.layout.rows()), 2));
}

}  // namespace

TEST_CASE("the twin correlates and convolves as NumPy does") {
  const std::vector<int> longer{1, 2, 3, 4, 5};
  const std::vector<int> shorter{1, 10};
  CHECK(as_numpy(Overlap::full, false, longer, shorter) == std::vector{10, 21, 32, 43, 54, 5});
  CHECK(as_numpy(Overlap::same, false, longer, shorter) == std::vector{10, 21, 32, 43, 54});
  CHECK(as_numpy(Overlap::same, false, shorter, longer) == std::vector{54, 43, 32, 21, 10});
  CHECK(as_numpy(Overlap::valid, false, shorter, longer) == std::vector{54, 43, 32, 21});
  CHECK(as_numpy(Overlap::full, true, longer, shorter) == std::vector{1, 12, 23, 34, 45, 50});
  CHECK(as_numpy(Overlap::same, true, shorter, longer) == std::vector{1, 12, 23, 34, 45});
  CHECK(as_numpy(Overlap::valid, true, longer, shorter) == std::vector{12, 23, 34, 45});
  const Data turned = correlated(Type::complex128, in_mode(Overlap::full, false, {1, 1, 1}, 1),
                                 data_of(Numbers{{2, 0}}), data_of(Numbers{{0, 1}}));
  CHECK(numbers_of(Type::complex128, turned) == Numbers{{0, -2}});
}

TEST_CASE("long filters are transformed, but never integers") {
  for (const DeviceKind kind : {DeviceKind::host, DeviceKind::cpu, DeviceKind::gpu}) {
    Correlation what = in_mode(Overlap::full, false, {1, 1'000'000, 1}, 100'000);
    CHECK(primitives::correlation_work(kind, Type::float32, what).uses_fft);
    CHECK_FALSE(primitives::correlation_work(kind, Type::int64, what).uses_fft);
    what.lags = {-2, 5};
    CHECK_FALSE(primitives::correlation_work(kind, Type::float32, what).uses_fft);
    what.method = Method::fft;
    CHECK_THROWS_AS(primitives::correlation_work(kind, Type::int64, what), OptionError);
  }
}

TEST_CASE("small: correlation by sums and by transforms") {
  for (const KernelShape shape : both_shapes) {
    check_correlation(Type::float32, {{2, 300, 1}, 290, true, false, {-3, 7}}, Method::direct, shape);
  }
  check_correlation(Type::float32, in_mode(Overlap::full, true, {2, 7, 1}, 12), Method::fft);
}

TEST_CASE("rows of awkward lengths are correlated and convolved at any lags") {
  std::mt19937 random(5);
  const auto below = [&](std::size_t limit) { return std::size_t{random()} % limit; };
  for (int trial = 0; trial < 60; ++trial) {
    Correlation what = in_mode(static_cast<Overlap>(trial % 3), trial % 2 == 0,
                               {1 + below(3), 1 + below(70), 1 + below(2)}, 1 + below(70));
    what.one_v = below(2) == 0;
    if (trial % 5 == 0) what.lags = {-static_cast<std::ptrdiff_t>(below(100)), 100 + below(100)};
    check_correlation(Type::float32, what, Method::fft);
    for (const KernelShape shape : both_shapes) check_correlation(Type::float32, what, Method::direct, shape);
  }
  check_correlation(Type::float32, in_mode(Overlap::full, true, {2, 9000, 1}, 30), Method::fft);
  check_correlation(Type::float32, {{2, 20, 1}, 9000, true, false, {-9100, 9200}}, Method::fft);
  check_correlation(Type::float32, {{1, 40'000, 1}, 40'000, false, false, {-10, 21}}, Method::direct);
}

TEST_CASE("a value that is not finite reaches only the results that hold it") {
  const Correlation what = in_mode(Overlap::full, false, {1, 4000, 1}, 3000);
  if (device().device().kind == DeviceKind::cpu) {
    REQUIRE(primitives::correlation_work(DeviceKind::cpu, Type::float32, what).uses_fft);
  }
  std::vector<float> a = values_of<float>(random_data(Type::float32, 4000));
  a[3990] = NAN;
  std::vector<float> v(3000, 0.5F);
  v[0] = INFINITY;
  check_correlation(Type::float32, what, Method::automatic, KernelShape::automatic, data_of(a), data_of(v));
}

TEST_CASE("thorough: every type is correlated" * doctest::skip(!thorough())) {
  for (const Type type : all_types) {
    for (const bool convolves : {false, true}) {
      for (const Correlation& what : {in_mode(Overlap::same, convolves, {2, 9000, 2}, 40),
                                      in_mode(Overlap::full, convolves, {3, 300, 1}, 700)}) {
        check_correlation(type, what, Method::direct);
        if (is_real(type) || is_complex(type)) check_correlation(type, what, Method::fft);
      }
    }
  }
}

}  // namespace clrecur::test
