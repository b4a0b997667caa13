// Inputs on which float32 alone decides wrongly.

#include <bit>

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

Tuning without_fp64() {
  Tuning tuning = usual_tuning();
  tuning.native_float64 = false;
  return tuning;
}

Signal rescaled(Signal signal, double scale, double offset) {
  for (double& value : signal) value = value * scale + offset;
  return signal;
}

// Thresholds at a cell's own distance and one ulp to either side.
void check_around_a_distance(Random& random, const Signal& signal, RqaSpec spec, const Tuning& tuning) {
  double distance = 0;
  RecurrencePlot(host(), signal, spec)
      .for_each_distance_row(
          [&](std::size_t, std::span<const double> row) { distance = std::min(row[0], 1e308); },
          Region{below(random, 20), 1, 20 + below(random, 20), 1});
  for (const double threshold :
       {std::nextafter(distance, 0.0), distance, std::nextafter(distance, 1.1e308)}) {
    for (const bool inclusive : {false, true}) {
      spec.threshold = threshold;
      spec.inclusive = inclusive;
      check_against_twin(signal, spec, tuning);
    }
  }
}

void check_scales(const RqaSpec& spec, const Tuning& tuning, std::initializer_list<double> scales) {
  Random random(5);
  for (const double scale : scales) {
    for (const double offset : {0.0, 1e9 * std::min(scale, 1e290)}) {
      for (const Texture texture : {Texture::smooth, Texture::integers, Texture::decimals}) {
        INFO("scale ", scale, ", offset ", offset);
        check_around_a_distance(random, rescaled(make_signal(random, texture, 80), scale, offset), spec,
                                tuning);
      }
    }
  }
}

// Squares underflow at 1e-160 and overflow at 1e154; 1e-320 is denormal.
const std::initializer_list<double> all_scales{1, 1e-320, 1e-160, 1e-30, 1e5, 1e40, 1e154, 4e307};

TEST_CASE("cells one ulp from the threshold are exact at every scale and offset") {
  check_scales({.dim = 3, .delay = 6}, usual_tuning(), all_scales);
}

TEST_CASE("emulated float64 decides as the host does") {
  check_scales({.dim = 3, .delay = 6}, without_fp64(), all_scales);
}

TEST_CASE("float32 arithmetic is imitated exactly") {
  check_scales({.dim = 2, .rounding = Rounding::all}, usual_tuning(), {1, 1e-22, 1e-42, 1e20});
}

TEST_CASE("one far outlier leaves the other cells exact") {
  Random random(6);
  for (const double outlier : {1e6, -1e15, 1e200}) {
    Signal signal = make_signal(random, Texture::smooth, 150);
    signal[99] = outlier;
    check_around_a_distance(random, signal, {.dim = 3, .delay = 6}, usual_tuning());
  }
}

TEST_CASE("single precision centres the samples, and differs from exact only at the threshold") {
  const RqaSpec single{.threshold = 0.0625, .precision = Precision::single};
  const Signal probe = rescaled({0, 0, 0, 1, 2, 0, 0, 1, 3, 0}, 0.125, 1e9);
  CHECK_EQ(rqa(device(), probe, single).diagonal, LineHistogram{{1, 18}, {2, 4}, {3, 2}});

  const Signal close{0, 1, 1 + 1e-12};
  CHECK_EQ(rqa(device(), close, {.threshold = 1, .inclusive = true, .precision = Precision::single})
               .recurrent_cells,
           9);
  CHECK_EQ(rqa(host(), close, {.threshold = 1, .inclusive = true}).recurrent_cells, 7);
}

TEST_CASE("single precision equals the twin where no cell is near the threshold") {
  Random random(24);
  Signal signal = make_signal(random, Texture::smooth, 700);
  for (double& value : signal) value = std::round(value * 16) / 16;
  check_against_twin(signal, {.dim = 3, .delay = 6, .threshold = 0.7, .precision = Precision::single});
  check_against_twin(signal, {.metric = Metric::maximum, .threshold = 0.7, .precision = Precision::single});
}

void check_emulated_distances(std::size_t samples) {
  Random random(7);
  for (const int spread : {1, 60, 2046}) {
    for (const int least : {0, 480, 1000, 1500}) {
      Signal signal(samples);
      for (double& value : signal) {
        const std::uint64_t exponent = (least + below(random, spread)) % 2047;
        // Few set bits make ties in rounding, and cancellation, common.
        std::uint64_t bits = random();
        for (std::size_t thinning = 3 * below(random, 2); thinning > 0; --thinning) bits &= random();
        value = std::bit_cast<double>((bits & 0x800fffffffffffff) | exponent << 52);
      }
      const RqaInput input(signal);
      Twins twins({&input, 1}, {.dim = 2}, without_fp64());
      const auto distances_of = [](recurrence::Analysis& analysis) {
        Signal all;
        analysis.engine().distance_rows(
            analysis.tasks().front(),
            [&](std::size_t, std::span<const double> row) { all.insert(all.end(), row.begin(), row.end()); });
        return all;
      };
      CHECK(distances_of(twins.tested) == distances_of(twins.twin));
    }
  }
}

TEST_CASE("emulated float64 gives the host's distances, bit for bit") { check_emulated_distances(300); }

TEST_CASE("small: emulated float64") { check_emulated_distances(6); }

}  // namespace
}  // namespace clrecur::test
