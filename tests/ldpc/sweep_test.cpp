#include <numbers>

#include "codes.hpp"
#include "ldpc/counts.hpp"
#include "ldpc/simulator.hpp"

namespace clrecur::test {

TEST_CASE("a punctured repetition code has the error rate of plain BPSK, with every generator") {
  const ldpc::Code code(4, {{0, 1}, {1, 2}, {2, 3}}, {0});
  const double expected = std::erfc(std::sqrt(std::pow(10, 0.1))) / 2;
  for (const ldpc::Noise noise : {ldpc::Noise::philox, ldpc::Noise::mwc_div, ldpc::Noise::host}) {
    const ldpc::Point point =
        ldpc::simulate(
            host(), code,
            {.ebn0_db = {1}, .decoding = {.early_stop = false}, .frame_errors = 1500, .noise = noise})
            .points[0];
    CHECK(point.ber == doctest::Approx(expected).scale(0).epsilon(0.08));
    CHECK(point.undetected_errors > 1490);
    CHECK(point.bits_per_second == doctest::Approx(3.0 * static_cast<double>(point.frames) / point.seconds));
  }
}

TEST_CASE("random words and the all-zero word have one error rate") {
  ldpc::SweepSpec spec{.ebn0_db = {2}, .frame_errors = 600, .counted = ldpc::Counted::code};
  const ldpc::Point encoded = ldpc::simulate(host(), awkward_code(), spec).points[0];
  spec.all_zero = true;
  const ldpc::Point zero = ldpc::simulate(host(), awkward_code(), spec).points[0];
  CHECK(encoded.bit_errors != zero.bit_errors);
  CHECK(encoded.fer_low < zero.fer_high);
  CHECK(zero.fer_low < encoded.fer_high);
  CHECK(encoded.fer < 0.7);
}

TEST_CASE("ranges of frames add up in any order, and a point ends with the frame that reaches its count") {
  for (const ldpc::Noise noise : {ldpc::Noise::philox, ldpc::Noise::mwc_div, ldpc::Noise::host}) {
    const ldpc::SweepSpec spec{.ebn0_db = {1, 0.1 + 0.2}, .frame_errors = 40, .noise = noise};
    const ldpc::Point point = ldpc::simulate(host(), awkward_code(), spec).points[1];
    runtime::Stream stream(host());
    ldpc::Simulator simulator(stream, awkward_code(), spec);
    ldpc::Counts counts = simulator.run(0.3, {point.frames - 1, 1});
    CHECK(counts.frame_errors == 1);
    counts += simulator.run(0.3, {0, 13});
    counts += simulator.run(0.3, {13, point.frames - 14});
    CHECK(counts.frame_errors == 40);
    CHECK(counts.bit_errors == point.bit_errors);
    CHECK(point.ebn0_db == 0.3);
  }
}

TEST_CASE("a sweep shows its points as they grow, and can be cancelled") {
  const ldpc::SweepSpec spec{.ebn0_db = {0, 1}, .max_frames = 25, .batch = 10};
  std::vector<std::pair<std::uint64_t, bool>> shown;
  ldpc::simulate(host(), awkward_code(), spec,
                 [&](const ldpc::Point& point) { shown.emplace_back(point.frames, point.complete); });
  CHECK(std::count(shown.begin(), shown.end(), std::pair<std::uint64_t, bool>{25, true}) == 2);
  CHECK(shown.size() >= 6);
  CHECK_FALSE(shown.front().second);
  const Context stopping = host().with_progress([](const Progress&) { return false; });
  CHECK_THROWS_AS(ldpc::simulate(stopping, awkward_code(), spec), Cancelled);
}

TEST_CASE("the frame error rate has Wilson's interval") {
  // The answers are those of scipy.stats.binomtest.
  const ldpc::Point some = ldpc::rates_of({.frames = 263, .frame_errors = 81}, 1);
  CHECK(std::abs(some.fer_low - 0.2553) < 1e-4);
  CHECK(std::abs(some.fer_high - 0.3662) < 1e-4);
  const ldpc::Point none = ldpc::rates_of({.frames = 20}, 1);
  CHECK(none.fer_low == 0);
  CHECK(std::abs(none.fer_high - 0.1611) < 1e-4);
  CHECK(none.ber_high == none.fer_high);
}

TEST_CASE("the intervals hold the true rates 19 times in 20, although bit errors come in bursts") {
  std::mt19937 random(12);
  std::geometric_distribution<std::uint32_t> burst(0.1);  // of mean 9
  int bits_held = 0;
  int frames_held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    ldpc::Counts counts;
    while (counts.frame_errors < 50) counts.add({.bit_errors = random() % 10 == 0 ? 1 + burst(random) : 0});
    const ldpc::Point point = ldpc::rates_of(counts, 1000);
    bits_held += point.ber_low < 1e-3 && 1e-3 < point.ber_high ? 1 : 0;
    frames_held += point.fer_low < 0.1 && 0.1 < point.fer_high ? 1 : 0;
  }
  CHECK(std::abs(bits_held - 950) < 25);
  CHECK(std::abs(frames_held - 950) < 25);
}

TEST_CASE("a curve's crossing lies on the straight line in the logarithm") {
  const auto at = [](double ebn0_db, double ber) {
    return ldpc::Point{.ebn0_db = ebn0_db, .ber = ber, .ber_low = ber / std::numbers::e};
  };
  const std::vector points{at(3, 1e-6), at(1, 1e-3), at(2, 1e-4), at(4, 0)};
  CHECK(ldpc::find_crossing(points, 1e-5)->ebn0_db == doctest::Approx(2.5));
  CHECK(ldpc::find_crossing(points, 1e-5)->margin_db == doctest::Approx(std::sqrt(0.5) / std::log(100)));
  CHECK_FALSE(ldpc::find_crossing(points, 1e-5)->extrapolated);
  CHECK(ldpc::find_crossing(points, 5e-7)->extrapolated);
  CHECK_FALSE(ldpc::find_crossing(points, 1e-8));
  CHECK_FALSE(ldpc::find_crossing(points, 1e-2));
}

TEST_CASE("options out of range are refused by name") {
  const auto fault = [](const ldpc::SweepSpec& spec) {
    return refusal<OptionError>([&] { validate(spec); });
  };
  CHECK(fault({}).starts_with("ebn0"));
  CHECK(fault({.ebn0_db = {NAN}}).starts_with("ebn0"));
  CHECK(fault({.ebn0_db = {1, 2, 1}}) == "ebn0 holds 1 twice");
  CHECK(fault({.ebn0_db = {1}, .decoding = {.iterations = 10'001}}).starts_with("iterations"));
  CHECK(fault({.ebn0_db = {1}, .decoding = {.message_bits = 6}}).starts_with("message_bits needs a min-sum"));
  CHECK(fault({.ebn0_db = {1}, .esn0_db = {1}}) == "give esn0 or ebn0");
  CHECK(fault({.ebn0_db = {1}, .channel = ldpc::ChannelKind::bsc}) ==
        "channel bsc takes probability, not ebn0");
  CHECK(fault({.channel = ldpc::ChannelKind::bsc, .probability = {0.6}}).starts_with("probability"));
  CHECK(fault({.ebn0_db = {1}, .all_zero = true, .modulation = ldpc::Modulation::qam16})
            .starts_with("all_zero"));
  CHECK(fault({.ebn0_db = {1}, .decoding = {.factor = 1.5}}).starts_with("factor"));
  CHECK(fault({.ebn0_db = {1}, .decoding = {.offset = -1}}).starts_with("offset"));
  CHECK(fault({.ebn0_db = {1}, .frame_errors = 0}).starts_with("frame_errors"));
  CHECK(fault({.ebn0_db = {1}, .div = 0}).starts_with("div"));
  CHECK(fault({.ebn0_db = {1}, .batch = 0}).starts_with("batch"));
}

}  // namespace clrecur::test
