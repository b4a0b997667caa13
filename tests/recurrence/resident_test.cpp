// Samples in device memory are joined, transformed and summarised there, with the host's very results.

#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

// Copies of series in device memory, each behind a few values that must not be read.
class Uploads {
 public:
  template <class Value>
  Series of(const Signal& signal, std::size_t channels = 1) {
    std::vector<Value> values(3, std::numeric_limits<Value>::infinity());
    values.insert(values.end(), signal.begin(), signal.end());
    buffers_.push_back(stream.upload(values));
    return DeviceSamples{buffers_.back().memory.get(),
                         sizeof(Value) == sizeof(float) ? SampleType::float32 : SampleType::float64, 3,
                         signal.size() / channels, channels};
  }

  runtime::Stream stream{device()};

 private:
  std::vector<runtime::Buffer> buffers_;
};

Signal in_float32(Signal signal) {
  for (double& value : signal) value = static_cast<float>(value);
  return signal;
}

bool same_values(std::span<const double> found, std::span<const double> expected) {
  return std::equal(found.begin(), found.end(), expected.begin(), expected.end(),
                    [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

void check_prepared(runtime::Stream& stream, std::span<const RqaInput> resident,
                    std::span<const RqaInput> plain, const RqaSpec& spec) {
  recurrence::Prepared found(stream, resident, spec);
  recurrence::Prepared expected(stream, plain, spec);
  Signal storage;
  REQUIRE(found.job().rows.device_samples());
  CHECK(same_values(stream.host_values(found.job().rows, storage), expected.job().rows.values()));
  if (expected.job().columns)
    CHECK(same_values(stream.host_values(*found.job().columns, storage), expected.job().columns->values()));
  const std::size_t last = expected.job().embeddings.size() - 1;
  CHECK(found.deviations(found.tasks(), last, false) == expected.deviations(expected.tasks(), last, false));
  CHECK(found.distance_bounds(found.tasks(), last) == expected.distance_bounds(expected.tasks(), last));
}

}  // namespace

TEST_CASE("small: samples on the device are transformed as on the host") {
  Random random(1);
  for (std::size_t trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    const RqaSpec spec{.dim = 2 + below(random, 3),
                       .delay = 1 + below(random, 3),
                       .match = trial % 4 == 3 ? Match::order_pattern : Match::distance,
                       .normalize = static_cast<Normalize>(trial % 3),
                       .rounding = trial % 4 == 1 ? Rounding::input : Rounding::none,
                       .sample_deviation = trial >= 6,
                       .common_range = trial >= 6};
    const std::size_t channels = 1 + trial % 2;
    const std::size_t length = trial == 7 ? 1030 : 10 + below(random, 40);
    const Signal a = with_gaps(random, any_signal(random, length * channels), 5);
    const Signal b = in_float32(any_signal(random, length * channels));
    const Series host_a(a, channels);
    const Series host_b(b, channels);
    Uploads uploads;
    const Series device_a = uploads.of<double>(a, channels);
    const Series device_b = uploads.of<float>(b, channels);
    const auto check = [&](const std::vector<RqaInput>& resident, const std::vector<RqaInput>& plain) {
      check_prepared(uploads.stream, resident, plain, spec);
    };
    check({device_b}, {host_b});
    if (trial % 3 == 0) check({cross(device_a, device_b)}, {cross(host_a, host_b)});
    if (trial % 3 == 1) check({joint(device_a, device_b, RqaSpec{})}, {joint(host_a, host_b, RqaSpec{})});
    if (trial % 3 == 2) {
      check({device_a, recurrence::window_of(device_a, 0, 10), host_b, device_b},
            {host_a, recurrence::window_of(host_a, 0, 10), host_b, host_b});
    }
  }
}

TEST_CASE("small: extreme samples are normalised alike on the device") {
  Random random(2);
  for (const auto& [offset, scale] : {std::pair{0.0, 4e307}, {0.0, 1e-310}, {1e15, 1.0}, {-7.0, 0.0}}) {
    Signal signal(40);
    for (double& value : signal) value = offset + scale * (8 * uniform(random) - 4);
    Uploads uploads;
    const RqaInput resident = uploads.of<double>(signal);
    const RqaInput plain = signal;
    for (const Normalize kind : {Normalize::zscore, Normalize::minmax})
      check_prepared(uploads.stream, {&resident, 1}, {&plain, 1}, {.normalize = kind});
  }
}

TEST_CASE("summaries agree with plain sums") {
  Random random(3);
  const Signal signal = with_gaps(random, make_signal(random, Texture::noise, 5000), 9);
  long double sum = 0;
  long double squares = 0;
  std::size_t count = 0;
  for (const double value : signal) {
    if (std::isnan(value)) continue;
    sum += value;
    squares += static_cast<long double>(value) * value;
    ++count;
  }
  Uploads uploads;
  const Series series = uploads.of<double>(signal, 2);
  const series::Summary summary =
      series::summarise(uploads.stream, series::channels_of(series), series::Depth::moments, 2)[0];
  const auto mean = static_cast<double>(sum / count);
  CHECK(summary.count == count);
  CHECK(summary.mean == doctest::Approx(mean).epsilon(1e-13));
  CHECK(summary.deviation ==
        doctest::Approx(std::sqrt(static_cast<double>(squares / count) - mean * mean)).epsilon(1e-13));
}

TEST_CASE("ties of samples on the device are spread as on the host") {
  Random random(5);
  Signal signal = make_signal(random, Texture::noise, 300);
  for (double& value : std::span(signal).subspan(70)) value = std::round(4 * value);
  Uploads uploads;
  const std::vector<RqaResult> found = rqa_windows(device(), uploads.of<double>(signal), {}, {70, 70});
  const std::vector<RqaResult> expected = rqa_windows(host(), signal, {}, {70, 70});
  REQUIRE(found.size() == 4);
  CHECK((found.front().spec.ties == Ties::include && found.back().spec.ties == Ties::spread));
  for (std::size_t window = 0; window < 4; ++window) check_same_counts(found[window], expected[window]);
}

TEST_CASE("windows of samples on the device are normalised there") {
  Random random(4);
  Signal signal = make_signal(random, Texture::smooth, 300);
  const RqaSpec spec{.threshold = 0.4, .threshold_unit = ThresholdUnit::std, .normalize = Normalize::minmax};
  Uploads uploads;
  const std::vector<RqaResult> found = rqa_windows(device(), uploads.of<double>(signal), spec, {100, 70});
  const std::vector<RqaResult> expected = rqa_windows(host(), signal, spec, {100, 70});
  REQUIRE(found.size() == 3);
  for (std::size_t window = 0; window < 3; ++window) check_same_counts(found[window], expected[window]);

  signal[222] = 1e39;
  CHECK_THROWS_WITH_AS(rqa(device(), uploads.of<double>(signal), {.rounding = Rounding::input}),
                       "the series holds 1e+39, which float32 cannot hold", InputError);
  signal[222] = -base::infinity;
  const Series infinite = uploads.of<double>(signal);
  CHECK_THROWS_WITH_AS(rqa_windows(device(), infinite, spec, {100, 70}), doctest::Contains("at index 222"),
                       InputError);
  CHECK_THROWS_WITH_AS(rqa(device(), joint(Signal(300), infinite)),
                       doctest::Contains("the joint series is infinite at index 222"), InputError);
  const std::vector<Series> batch{uploads.of<double>(Signal(300)), infinite};
  CHECK_THROWS_WITH_AS(rqa_batch(device(), batch, {}), doctest::Contains("series 1 is infinite at index 222"),
                       InputError);
}

}  // namespace clrecur::test
