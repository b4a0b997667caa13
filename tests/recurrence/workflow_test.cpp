// The public functions: known answers, windows, sweeps, batches and errors.

#include "clrecur/names.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

using doctest::Approx;

const Signal probe_signal{0, 0, 0, 1, 2, 0, 0, 1, 3, 0};

template <class Exception>
std::string message_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Exception& error) {
    return error.what();
  }
  return "no error";
}

TEST_CASE("the probe signal has its known measures") {
  for (const Context& context : {device(), host()}) {
    const RqaResult result = rqa(context, probe_signal, {.threshold = 0.5});
    CHECK_EQ(result.diagonal, LineHistogram{{1, 18}, {2, 4}, {3, 2}});
    CHECK_EQ(result.vertical, LineHistogram{{1, 12}, {2, 6}, {3, 6}});
    CHECK_EQ(result.recurrence_rate(), 0.42);
    CHECK_EQ(result.determinism(), 0.4375);
    CHECK(result.diagonal_entropy() == Approx(0.6365141682948128).epsilon(1e-14));
    CHECK_EQ(result.trapping_time(), 2.5);
    CHECK_EQ(result.longest_diagonal, 3);
  }
}

TEST_CASE("an undefined measure is NaN and has a reason") {
  for (const Measure& measure :
       rqa(host(), Signal{0, 1, 2}, {.threshold = 0, .recurrence_times = true, .network = true}).measures()) {
    CHECK_EQ(std::isnan(measure.value), !measure.undefined_reason.empty());
    if (measure.name == "DET" || measure.name == "W" || measure.name == "transitivity")
      CHECK(std::isnan(measure.value));
  }
}

TEST_CASE("TREND of a drifting signal") {
  CHECK(*rqa(host(), Signal{0, 0, 0, 1, 2, 3}, {.threshold = 0.5, .trend = true}).trend == Approx(-105));
}

TEST_CASE("the profile of a cross plot peaks at the lag by which the first series leads") {
  const RqaResult result = rqa(host(), cross(Signal{1, 2, 3, 4, 5}, Signal{9, 9, 1, 2, 3}),
                               {.threshold = 0.5, .profile = true, .max_lag = 3});
  REQUIRE_EQ(result.profile.size(), 7);
  for (const DiagonalCount& diagonal : result.profile) CHECK_EQ(diagonal.rate(), diagonal.lag == 2 ? 1 : 0);
}

TEST_CASE("recurrence times of each kind") {
  // The verticals of the zeros are 1110011001; those of 1, 2 and 3 are 0001000100, 0000100000 and 0000000010.
  const auto times = [](RecurrenceTime kind, bool border) {
    return rqa(host(), probe_signal,
               {.threshold = 0.5, .recurrence_times = true, .recurrence_time = kind, .border_gaps = border})
        .recurrence_times;
  };
  CHECK_EQ(times(RecurrenceTime::gap, false), LineHistogram{{2, 12}, {3, 2}});
  CHECK_EQ(times(RecurrenceTime::gap_plus_one, false), LineHistogram{{3, 12}, {4, 2}});
  CHECK_EQ(times(RecurrenceTime::centre, false), LineHistogram{{3, 8}, {4, 6}});
  CHECK_EQ(times(RecurrenceTime::gap, true), LineHistogram{{1, 1}, {2, 14}, {3, 4}, {4, 1}, {5, 1}, {8, 1}});
}

TEST_CASE("border lines of a periodic signal") {
  const auto lines = [](BorderLines treatment) {
    return rqa(host(), Signal{0, 1, 0, 1, 0, 1, 0}, {.threshold = 0.5, .border_lines = treatment}).diagonal;
  };
  CHECK_EQ(lines(BorderLines::keep), LineHistogram{{1, 2}, {3, 2}, {5, 2}});
  CHECK_EQ(lines(BorderLines::discard), LineHistogram{});
  CHECK_EQ(lines(BorderLines::keep_longest), LineHistogram{{5, 2}});
  CHECK_EQ(lines(BorderLines::extend), LineHistogram{{5, 6}});
}

TEST_CASE("the network of a triangle with a tail") {
  const Network network = *rqa(host(), Signal{0, 0.5, 1, 2, 9}, {.threshold = 1.1, .network = true}).network;
  CHECK(network.degree == std::vector<std::uint64_t>{2, 2, 3, 1, 0});
  CHECK(network.clustering() == Approx((1 + 1 + 1.0 / 3) / 5));
  CHECK(network.transitivity() == Approx(0.6));
}

TEST_CASE("a window equals its samples analysed alone") {
  Random random(18);
  const Signal signal = make_signal(random, Texture::smooth, 700);
  const Signal other = make_signal(random, Texture::smooth, 650);
  for (const RqaSpec& spec :
       {RqaSpec{.dim = 3, .delay = 6, .threshold = 1}, RqaSpec{.dim = 3, .delay = 6, .rate = 0.1},
        RqaSpec{.dim = 3, .delay = 6, .neighbours = 4},
        RqaSpec{.dim = 3, .delay = 6, .threshold = 1, .normalize = Normalize::zscore},
        RqaSpec{.dim = 3, .delay = 6, .threshold = 0.5, .threshold_unit = ThresholdUnit::std},
        RqaSpec{.dim = 3, .delay = 6, .threshold = 0.5, .threshold_unit = ThresholdUnit::mean}}) {
    const std::vector<RqaResult> plain = rqa_windows(device(), signal, spec, {101, 67});
    const std::vector<RqaResult> crossed = rqa_windows(device(), cross(signal, other), spec, {101, 67});
    REQUIRE_EQ(plain.size(), 9);
    REQUIRE_EQ(crossed.size(), 9);
    for (std::size_t window = 0; window < plain.size(); ++window) {
      CHECK_EQ(*plain[window].start, 67 * window);
      const auto part = [&](const Signal& whole) { return std::span(whole).subspan(67 * window, 101); };
      check_same_counts(plain[window], rqa(host(), part(signal), spec));
      check_same_counts(crossed[window], rqa(host(), cross(part(signal), part(other)), spec));
    }
  }
}

TEST_CASE("more windows than one chunk holds come back in order") {
  Random random(19);
  const Signal signal = make_signal(random, Texture::noise, 40'000);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 2};
  const std::vector<RqaResult> results = rqa_windows(device(), signal, spec, {20, 1});
  REQUIRE_EQ(results.size(), 39'981);
  for (const std::size_t window : {0, 16'383, 16'384, 32'768, 39'980}) {
    check_same_counts(results[window], rqa(host(), std::span(signal).subspan(window, 20), spec));
  }
}

TEST_CASE("a window inside a gap is undefined, and the others are not") {
  const double gap = base::not_a_number;
  const std::vector<RqaResult> results =
      rqa_windows(host(), Signal{1, 1, gap, gap, 1, 2}, {.rate = 0.5}, {2});
  CHECK_EQ(results.at(0).recurrence_rate(), 1);
  CHECK(std::isnan(results.at(1).recurrence_rate()));
  CHECK_FALSE(results.at(1).threshold);
  CHECK_EQ(results.at(2).recurrence_rate(), 0.5);
}

TEST_CASE("a sweep gives each combination, the last list changing fastest") {
  const std::vector<RqaResult> results =
      rqa_sweep(host(), probe_signal, {}, {.dim = {1, 2}, .threshold = {0.5, 1.5}, .lmin = {2, 3}});
  REQUIRE_EQ(results.size(), 8);
  for (std::size_t place = 0; place < results.size(); ++place) {
    const RqaResult alone =
        rqa(host(), probe_signal,
            {.dim = 1 + place / 4, .threshold = place / 2 % 2 == 0 ? 0.5 : 1.5, .lmin = 2 + place % 2});
    check_same_counts(results[place], alone);
    CHECK_EQ(results[place].determinism(), alone.determinism());
  }
}

TEST_CASE("rates over thresholds keep the thresholds' order") {
  CHECK(recurrence_rates(host(), probe_signal, {}, Signal{9, 0.5, 0, 0.5}) == Signal{1, 0.42, 0, 0.42});
}

TEST_CASE("results of rates agree with whole analyses in all but their lines") {
  Random random(3);
  const Signal signal = with_gaps(random, make_signal(random, Texture::smooth, 90), 40);
  const Signal other = make_signal(random, Texture::noise, 70);
  const Signal thresholds{0.9, 0.2, 0.9};
  for (const RqaInput& input : {RqaInput(signal), cross(signal, other)}) {
    RqaSpec spec{.dim = 2, .delay = 3};
    spec.threshold_unit = ThresholdUnit::std;
    const std::vector<RqaResult> found = rqa_rates(host(), input, spec, thresholds);
    REQUIRE_EQ(found.size(), thresholds.size());
    for (std::size_t place = 0; place < found.size(); ++place) {
      spec.threshold = thresholds[place];
      const auto facts = [](const RqaResult& of) {
        return std::tuple(of.spec.threshold, of.spec.theiler, of.threshold, of.samples, of.vectors,
                          of.column_vectors, of.invalid_vectors, of.recurrent_cells, of.counted_cells);
      };
      CHECK(facts(found[place]) == facts(rqa(host(), input, spec)));
      CHECK_FALSE(found[place].has_lines);
      CHECK_EQ(found[place].measures().size(), 1);
      CHECK_GT(found[place].seconds.compute, 0);
      CHECK_EQ(found[place].placement->job, "recurrence rates");
    }
  }
}

TEST_CASE("bad input is named") {
  const auto input_error = [](const RqaInput& input, const RqaSpec& spec) {
    return message_of<InputError>([&] { rqa(host(), input, spec); });
  };
  const double gap = base::not_a_number;
  CHECK_EQ(input_error(probe_signal, {.dim = 3, .delay = 5}),
           "too few samples: the series has 10, but dim 3 with delay 5 needs at least 11");
  CHECK_EQ(input_error(cross(probe_signal, Signal{1, base::infinity}), {}),
           "the cross series is infinite at index 1 (from 0); mark a missing sample with NaN");
  CHECK_EQ(input_error(Signal{1, gap, 1}, {.dim = 2}),
           "too few samples: every vector of the series holds a missing sample");
  CHECK_EQ(input_error(joint(probe_signal, Signal{1, 2}), {}),
           "the joint series has 2 samples, but the series has 10: a joint plot needs equal lengths");
  CHECK(input_error(probe_signal, {.neighbours = 10})
            .ends_with("no vector has more than 9 outside the Theiler window"));
  CHECK(input_error(Signal(500'001), {.network = true}).ends_with("past the limit of 500000"));
  const Signal none;
  const std::vector<Series> batch{probe_signal, none};
  CHECK(message_of<InputError>([&] {
          rqa_batch(host(), batch);
        }).starts_with("too few samples: series 1 has 0"));
}

TEST_CASE("bad options are named") {
  const auto option_error = [](const RqaSpec& spec) {
    return message_of<OptionError>([&] { validate(spec); });
  };
  CHECK_EQ(option_error({.dim = 0}), "dim must be at least 1, not 0");
  CHECK_EQ(option_error({.rate = 5}), "rate must be above 0 and at most 1 (5% is 0.05), not 5");
  CHECK_EQ(option_error({.threshold = -1}), "threshold must be a finite number that is not negative, not -1");
  CHECK_EQ(option_error({.threshold = 1, .rate = 0.1}), "threshold and rate exclude each other");
  CHECK_EQ(option_error({.threshold = 1, .min_threshold = 2}), "min_threshold 2 is above threshold 1");
  CHECK_EQ(option_error({.match = Match::order_pattern}),
           "dim must be from 2 to 18 for order patterns, not 1");
  CHECK_EQ(message_of<OptionError>([] { from_name<Metric>("chebyshev", "metric"); }),
           "unknown metric 'chebyshev': choose one of euclidean, maximum, manhattan, cosine, precomputed");
  CHECK_THROWS_AS(rqa_windows(host(), probe_signal, {.dim = 5}, {4}), OptionError);
  CHECK_THROWS_AS(rqa_windows(host(), probe_signal, {}, {4, 0}), OptionError);
}

}  // namespace
}  // namespace clrecur::test
