#include "primitives/fft.hpp"

#include <numbers>

#include "clrecur/error.hpp"
#include "primitives/fft_parts.hpp"
#include "runtime/quirks.hpp"
#include "support.hpp"

namespace clrecur::test {
namespace {

using primitives::FftEngine;
using primitives::Transform;

constexpr std::array all_transforms{Transform::forward, Transform::inverse, Transform::real_forward,
                                    Transform::real_inverse};

Numbers transform_by_definition(const Numbers& signal) {
  const std::size_t n = signal.size();
  Numbers roots;
  for (std::size_t k = 0; k < n; ++k) {
    roots.push_back(std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n)));
  }
  Numbers spectrum(n);
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t t = 0; t < n; ++t) spectrum[k] += signal[t] * roots[k * t % n];
  }
  return spectrum;
}

/// A context that fails the test if VkFFT gives way.
const Context& strict_device() {
  const auto log = [](LogLevel, std::string_view message) {
    if (message.starts_with("VkFFT")) FAIL_CHECK(std::string(message));
  };
  static const Context* const context = new Context(device_name(), {.cache_dir = "", .log = log});
  return *context;
}

void check_fft(Type type, Layout layout, Transform transform, FftEngine engine,
               KernelShape shape = KernelShape::automatic) {
  INFO(describe(type, layout), ", transform ", static_cast<int>(transform), ", engine ",
       static_cast<int>(engine), ", shape ", static_cast<int>(shape));
  const std::size_t spectra = primitives::spectrum_layout(layout, transform).size();
  const Type input_type = transform == Transform::real_forward ? type : primitives::complex_of(type);
  const Type output_type = transform == Transform::real_inverse ? type : primitives::complex_of(type);
  const Data data = random_data(input_type, is_inverse(transform) ? spectra : layout.size());
  Data expected((is_inverse(transform) ? layout.size() : spectra) * item_size(output_type));
  primitives::fft_on_host(type, layout, transform, data, expected);

  Stream stream(engine == FftEngine::vkfft ? strict_device() : device());
  const Buffer input = stream.upload(data);
  const Buffer output = spoiled(stream, expected.size());
  primitives::fft(stream, type, layout, transform, input, output, engine, shape);
  check_close(output_type, fetch(stream, output), expected, 24);
  CHECK((fetch(stream, input) == data));
}

}  // namespace

TEST_CASE("the twin's transforms are those of the definition") {
  for (std::size_t length = 1; length < 300; length += length < 50 ? 1 : 41) {
    CAPTURE(length);
    primitives::HostFft plan(length);
    const Numbers signal = numbers_of(Type::complex128, random_data(Type::complex128, length));
    Numbers values = signal;
    plan.forward(values);
    CHECK(error_of(values, transform_by_definition(signal)) < 1e-14);
    plan.inverse(values);
    CHECK(error_of(values, signal) < 1e-14);

    const std::vector<double> real = values_of<double>(random_data(Type::float64, length));
    Numbers expected = transform_by_definition({real.begin(), real.end()});
    expected.resize(length / 2 + 1);
    Numbers spectrum(expected.size());
    plan.real_forward(real, spectrum);
    CHECK(error_of(spectrum, expected) < 1e-14);
    spectrum[0].imag(7);
    std::vector<double> back(length);
    plan.real_inverse(spectrum, back);
    CHECK(error_of({back.begin(), back.end()}, {real.begin(), real.end()}) < 1e-14);
  }
}

TEST_CASE("fast lengths are the least even ones of small primes") {
  for (const auto& [length, fast] : std::vector<std::pair<std::size_t, std::size_t>>{
           {0, 2}, {3, 4}, {13, 16}, {25, 30}, {1000, 1000}, {1001, 1024}, {20'013, 20'250}}) {
    CHECK(primitives::fast_fft_length(length) == fast);
  }
}

TEST_CASE("a transform of too many values is refused") {
  Stream stream(device());
  CHECK_THROWS_AS(primitives::fft(stream, Type::float32, {1, primitives::longest_fft + 1, 1}, {}, {}, {}),
                  InputError);
}

TEST_CASE("small: transforms by stages, of halves and by chirps") {
  for (const KernelShape shape : both_shapes) {
    // llvmpipe never gets this shape, and takes a minute to build it.
    if (shape == KernelShape::cpu && runtime::ends_long_loops(device().device())) continue;
    check_fft(Type::float32, {2, 84, 1}, Transform::real_forward, FftEngine::own, shape);
    check_fft(Type::float32, {2, 11, 1}, Transform::real_inverse, FftEngine::own, shape);
    check_fft(Type::float32, {1, 30, 1}, Transform::inverse, FftEngine::own, shape);
  }
}

TEST_CASE("rows of any length are transformed") {
  for (const KernelShape shape : both_shapes) {
    for (const Transform transform : all_transforms) {
      for (const std::size_t length : {1, 2, 3, 4, 6, 7, 8, 9, 14, 16, 22, 45, 49, 97, 210, 1024, 1030}) {
        check_fft(Type::float32, {3, length, 1}, transform, FftEngine::own, shape);
      }
    }
    check_fft(Type::float32, {1, 70'000, 1}, Transform::real_forward, FftEngine::own, shape);
  }
  check_fft(Type::float32, {2, 20, 3}, Transform::real_inverse, FftEngine::own);
  if (!device_has(Type::float64)) return;
  for (const std::size_t length : {97, 420}) {
    check_fft(Type::float64, {2, length, 1}, Transform::real_forward, FftEngine::own);
  }
}

TEST_CASE("VkFFT transforms rows in one launch and in several" * doctest::skip(!primitives::has_vkfft())) {
  check_fft(Type::float32, {3, 12, 1}, Transform::real_inverse, FftEngine::vkfft);
  check_fft(Type::float32, {2, 32'768, 1}, Transform::real_forward, FftEngine::vkfft);
}

TEST_CASE("thorough: VkFFT at many lengths" * doctest::skip(!thorough())) {
  for (const Layout layout : std::vector<Layout>{{1, 3, 1},
                                                 {70'001, 8, 1},
                                                 {7, 143, 1},
                                                 {5, 1000, 3},
                                                 {3, 4096, 1},
                                                 {99, 10'000, 1},
                                                 {2, 10'007, 1},
                                                 {1, 1'200'000, 1}}) {
    for (const Transform transform : all_transforms)
      check_fft(Type::float32, layout, transform, FftEngine::vkfft);
  }
}

TEST_CASE("thorough: VkFFT in float64" * doctest::skip(!thorough())) {
  for (const Layout layout :
       std::vector<Layout>{{7, 143, 1}, {3, 2048, 1}, {9, 10'000, 1}, {1, 1'200'000, 1}}) {
    for (const Transform transform : all_transforms)
      check_fft(Type::float64, layout, transform, FftEngine::vkfft);
  }
}

}  // namespace clrecur::test
