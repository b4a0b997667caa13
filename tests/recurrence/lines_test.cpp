// The device's histograms against the host twin's. Options that are baked into kernels are fixed within each
// case, so that few programs are built; all others are drawn at random.

#include "recurrence/harness.hpp"
#include "recurrence/results.hpp"

namespace clrecur::test {
namespace {

// Around words (32), the lines of a group (8, 16 or 256), tiles (64 or 512) and slices (64).
constexpr std::size_t awkward_vectors[] = {1,  2,   15,  16,  17,  31,  32,  33,  63,  64,  65, 96,
                                           97, 127, 128, 129, 255, 256, 257, 511, 512, 513, 700};

RqaSpec with_random_options(Random& random, RqaSpec spec) {
  constexpr double thresholds[] = {0, 0.3, 0.5, 1, 2, 100};
  constexpr std::size_t theilers[] = {0, 1, 1, 2, 7, 33, 1000};
  if (!spec.rate && !spec.neighbours && spec.match == Match::distance) {
    spec.threshold = std::max(thresholds[below(random, 6)], spec.min_threshold.value_or(0));
  }
  spec.inclusive = below(random, 2) == 1;
  spec.theiler = theilers[below(random, 7)];
  spec.theiler_scope = static_cast<TheilerScope>(below(random, 3));
  return spec;
}

struct Shape {
  std::size_t channels = 1;
  bool gaps = false;
  bool cross = false;
};

void check_awkward_sizes(const RqaSpec& fixed, const Shape& shape, const Tuning& tuning) {
  Random random(fixed.dim);
  const auto signal_of = [&](std::size_t vectors) {
    const Signal signal = any_signal(random, (vectors + (fixed.dim - 1) * fixed.delay) * shape.channels);
    return shape.gaps ? with_gaps(random, signal, below(random, signal.size())) : signal;
  };
  for (const std::size_t vectors : awkward_vectors) {
    const Signal rows = signal_of(vectors);
    const Signal columns = signal_of(awkward_vectors[below(random, std::size(awkward_vectors))]);
    const Series series(rows, shape.channels);
    const RqaInput input = shape.cross ? cross(series, Series(columns, shape.channels)) : RqaInput(series);
    check_against_twin(input, with_random_options(random, fixed), tuning);
    check_against_twin(input, with_random_options(random, fixed), sliced(tuning));
  }
}

TEST_CASE("a Euclidean plot equals the twin's") {
  check_awkward_sizes({.dim = 3, .delay = 6}, {}, usual_tuning());
}

TEST_CASE("every input path gives the twin's histograms") {
  for (const InputPath input : {InputPath::buffer, InputPath::image, InputPath::local}) {
    check_awkward_sizes({.dim = 2, .delay = 3, .metric = Metric::maximum}, {.channels = 2},
                        group_tuning(input));
  }
}

TEST_CASE("an input too large for an image or for local memory falls back to a buffer") {
  std::size_t fallbacks = 0;
  const Context watched(device_name(), {.cache_dir = "", .log = [&](LogLevel, std::string_view line) {
                                          fallbacks += line.ends_with("is read from a buffer") ? 1 : 0;
                                        }});
  Random random(20);
  const Signal signal = make_signal(random, Texture::smooth, 4100);
  const auto falls_back = [&](std::size_t samples, const RqaSpec& spec, const Tuning& tuning) {
    fallbacks = 0;
    const RqaInput input = std::span(signal).first(samples);
    runtime::Stream stream(watched);
    recurrence::Analysis analysis(stream, {&input, 1}, spec,
                                  recurrence::engine_of<recurrence::DeviceEngine>(tuning));
    check_same_counts(analysis.results(spec).front(), twin_result(input, spec));
    return fallbacks > 0;
  };
  Tuning tuning = usual_tuning();
  tuning.input = InputPath::image;
  tuning.max_image_texels = std::min<std::size_t>(tuning.max_image_texels, 4000);
  CHECK_EQ(falls_back(100, {.threshold = 0.5}, tuning), !device().device().images);
  CHECK(falls_back(4100, {.dim = 2, .delay = 4000, .threshold = 0.5}, tuning));
  tuning.input = InputPath::local;
  CHECK(falls_back(4100, {.dim = 2, .delay = 4000, .threshold = 0.5}, tuning));
}

TEST_CASE("a cross plot with gaps, times, border lines and a profile equals the twin's") {
  check_awkward_sizes({.dim = 2,
                       .delay = 5,
                       .metric = Metric::manhattan,
                       .border_lines = BorderLines::extend,
                       .recurrence_times = true,
                       .border_gaps = true,
                       .profile = true},
                      {.gaps = true, .cross = true}, usual_tuning());
}

TEST_CASE("a corridor with gaps, centred times, border lines and a profile equals the twin's") {
  check_awkward_sizes({.min_threshold = 0.3,
                       .border_lines = BorderLines::keep_longest,
                       .recurrence_times = true,
                       .recurrence_time = RecurrenceTime::centre,
                       .profile = true},
                      {.gaps = true}, group_tuning());
}

TEST_CASE("ranges of lines equal the twin's") {
  Random random(26);
  const Signal rows = make_signal(random, Texture::periodic, 300);
  const Signal columns = make_signal(random, Texture::smooth, 170);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 2};
  const auto any_range = [&] {
    const auto first = static_cast<std::int64_t>(below(random, 600)) - 300;
    return recurrence::LineRange{first, first + static_cast<std::int64_t>(below(random, 300))};
  };
  for (const RqaInput& input : {RqaInput(rows), cross(rows, columns)}) {
    for (const Tuning& tuning : {usual_tuning(), sliced(usual_tuning())}) {
      Twins twins({&input, 1}, spec, tuning);
      const recurrence::ResolvedPlots resolved = twins.twin.resolve(twins.twin.tasks(), spec);
      for (int round = 0; round < 20; ++round) {
        recurrence::LineRequest request = recurrence::line_request(resolved);
        request.verticals = any_range();
        request.diagonals = any_range();
        const recurrence::LineCounts expected = twins.twin.engine().lines(resolved.plots, request).front();
        const recurrence::LineCounts found = twins.tested.engine().lines(resolved.plots, request).front();
        CHECK_EQ(found.diagonal, expected.diagonal);
        CHECK_EQ(found.vertical, expected.vertical);
      }
    }
  }
}

TEST_CASE("tall and wide cross plots equal the twin's") {
  Random random(22);
  const Signal many = make_signal(random, Texture::smooth, 5000);
  const Signal few = make_signal(random, Texture::periodic, 50);
  check_against_twin(cross(many, few), {.dim = 3, .delay = 6, .threshold = 2}, sliced(usual_tuning()));
  check_against_twin(cross(few, many), {.dim = 3, .delay = 6, .threshold = 2}, sliced(usual_tuning()));
}

TEST_CASE("vectors too long to unroll or to tile give the twin's histograms") {
  Random random(1);
  const Signal signal = make_signal(random, Texture::smooth, 7100);
  check_against_twin(signal, {.dim = 70, .delay = 100, .threshold = 9}, group_tuning());
}

TEST_CASE("a joint plot of series with their own options equals the twin's") {
  Random random(2);
  for (const std::size_t samples : {9, 40, 131, 300}) {
    const Signal first = make_signal(random, Texture::smooth, samples);
    const Signal second = with_gaps(random, make_signal(random, Texture::noise, samples), samples - 1);
    const RqaInput input = joint(first, second, RqaSpec{.dim = 3, .delay = 2, .match = Match::order_pattern});
    check_against_twin(input, with_random_options(random, {.dim = 2}), sliced(usual_tuning()));
  }
}

TEST_CASE("a batch of very unequal series equals the twin's") {
  Random random(3);
  std::vector<Signal> signals;
  for (const std::size_t samples : {13, 14, 900, 45, 13, 77, 44, 300})
    signals.push_back(any_signal(random, samples));
  for (int tiny = 0; tiny < 100; ++tiny) signals.push_back(any_signal(random, 13 + below(random, 5)));
  const std::vector<RqaInput> inputs(signals.begin(), signals.end());
  for (const Tuning& tuning : {usual_tuning(), sliced(usual_tuning())}) {
    check_against_twin(inputs, with_random_options(random, {.dim = 3, .delay = 6}), tuning);
  }
}

TEST_CASE("a long series, which the device surveys, gives the twin's windows") {
  Random random(21);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1};
  Signal signal = make_signal(random, Texture::integers, 300'000);
  for (const double last : {3.0, 0.5, -1e7, base::not_a_number}) {
    signal.back() = last;
    const std::vector<RqaResult> found = rqa_windows(device(), signal, spec, {100, 299'900});
    check_same_counts(found.at(1), rqa(host(), std::span(signal).last(100), spec));
  }
}

TEST_CASE("small: the survey of channels with gaps, and of an infinity, in device memory") {
  Random random(25);
  Signal signal = make_signal(random, Texture::smooth, 2 * 290);
  signal[2 * 270 + 1] = signal[2 * 255] = base::not_a_number;
  const auto on_device = [&] {
    const runtime::Buffer buffer = runtime::Stream(device()).upload(signal);
    const DeviceSamples samples{
        .buffer = buffer.memory.get(), .type = SampleType::float64, .length = 290, .channels = 2};
    return rqa_windows(device(), samples, {.threshold = 1}, {40, 250});
  };
  check_same_counts(on_device().at(1), rqa(host(), Series(std::span(signal).last(80), 2), {.threshold = 1}));
  signal[2 * 260 + 1] = -base::infinity;
  CHECK_THROWS_WITH_AS(
      on_device(), "the series is infinite at index 260, channel 1 (from 0); mark a missing sample with NaN",
      InputError);
}

TEST_CASE("a constant signal's counts pass 2^32") {
  const std::uint64_t vectors = 66'000;
  const RqaResult result = rqa(device(), Signal(vectors + 12, 5.5), {.dim = 3, .delay = 6, .threshold = 1});
  CHECK_GT(result.recurrent_cells, std::uint64_t{1} << 32);
  CHECK_EQ(result.recurrent_cells, vectors * vectors);
  CHECK_EQ(result.vertical, LineHistogram{{vectors, vectors}});
  LineHistogram two_of_each;
  for (std::uint64_t length = 1; length < vectors; ++length) two_of_each.push_back({length, 2});
  CHECK(result.diagonal == two_of_each);
}

TEST_CASE("one length's count passes 2^32") {
  const std::uint64_t vectors = 94'000;
  Signal alternating(vectors + 12);
  for (std::size_t sample = 0; sample < alternating.size(); ++sample)
    alternating[sample] = sample % 2 == 0 ? 0 : 9;
  const RqaResult result = rqa(device(), alternating, {.dim = 3, .delay = 6, .threshold = 1});
  CHECK_GT(vectors * vectors / 2, std::uint64_t{1} << 32);
  CHECK_EQ(result.vertical, LineHistogram{{1, vectors * vectors / 2}});
}

TEST_CASE("small: a CPU's shape, which skips far blocks") {
  DeviceInfo as_cpu = device().device();
  as_cpu.kind = DeviceKind::cpu;
  Random random(23);
  const Signal first = make_signal(random, Texture::smooth, 90);
  const Signal second = make_signal(random, Texture::smooth, 50);
  check_against_twin(cross(first, second), {.dim = 3, .delay = 6, .threshold = 1},
                     recurrence::default_tuning(as_cpu, InputPath::automatic));
}

TEST_CASE("small: lines, times and profiles by every input path") {
  Random random(4);
  const Signal first = with_gaps(random, make_signal(random, Texture::decimals, 70), 20);
  const Signal second = make_signal(random, Texture::decimals, 37);
  const RqaSpec spec{.dim = 2,
                     .threshold = 0.5,
                     .theiler = 2,
                     .theiler_scope = TheilerScope::all,
                     .border_lines = BorderLines::discard,
                     .recurrence_times = true,
                     .profile = true};
  check_against_twin(cross(first, second), spec, sliced(group_tuning()));
  check_against_twin(second, {.dim = 2, .threshold = 0.5}, group_tuning(InputPath::image));
  check_against_twin(second, {.dim = 2, .threshold = 0.5});
}

}  // namespace
}  // namespace clrecur::test
