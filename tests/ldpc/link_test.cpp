#include <array>

#include "codes.hpp"
#include "ldpc/symbols.hpp"

namespace clrecur::test {
namespace {

using ldpc::ChannelKind;
using ldpc::Modulation;

// With no iteration, the errors among its code bits are those of the channel.
ldpc::Point uncoded(ldpc::SweepSpec spec) {
  static const ldpc::Code code(240, {{238, 239}});
  spec.decoding.iterations = 0;
  spec.counted = ldpc::Counted::code;
  spec.frame_errors = spec.max_frames = 300;
  return ldpc::simulate(host(), code, spec).points.front();
}

// Cho and Yoon's closed form for Gray-mapped square QAM.
double qam_bit_errors(int bits, double esn0, bool fades) {
  const int side = 1 << bits / 2;
  double sum = 0;
  for (int k = 1; k <= bits / 2; ++k) {
    for (int i = 0; i < side - (side >> k); ++i) {
      const int scaled = i << (k - 1);
      const double weight =
          (scaled / side % 2 == 0 ? 1 : -1) * ((1 << (k - 1)) - std::floor(1.0 * scaled / side + 0.5));
      const double square = (2 * i + 1) * (2 * i + 1) * 1.5 * esn0 / (side * side - 1);
      sum += weight * (fades ? 1 - std::sqrt(square / (1 + square)) : std::erfc(std::sqrt(square)));
    }
  }
  return 2 * sum / side / bits;
}

// Twice the 95% margin.
void check_rate(const ldpc::Point& point, double expected) {
  CHECK(std::abs(point.ber - expected) < point.ber_high - point.ber_low);
}

}  // namespace

TEST_CASE("uncoded bits err as the closed forms say, with and without fading") {
  for (const ChannelKind channel : {ChannelKind::awgn, ChannelKind::rayleigh}) {
    const bool fades = channel == ChannelKind::rayleigh;
    for (const int bits : {2, 4, 6, 8}) {
      CAPTURE(bits);
      for (const double esn0_db : {3.0 * bits - 6, 3.0 * bits}) {
        const ldpc::Point point = uncoded({.channel = channel,
                                           .modulation = static_cast<Modulation>(bits / 2),
                                           .demapper = ldpc::Demapper::max_log,
                                           .esn0_db = {esn0_db}});
        check_rate(point, qam_bit_errors(bits, std::pow(10, esn0_db / 10), fades));
        CHECK(point.ebn0_db == doctest::Approx(esn0_db - 10 * std::log10(bits * 239.0 / 240)));
      }
    }
    check_rate(uncoded({.channel = channel, .esn0_db = {0}}), qam_bit_errors(2, 2, fades));
  }
  for (const ChannelKind channel : {ChannelKind::bsc, ChannelKind::bec})
    check_rate(uncoded({.channel = channel, .probability = {0.07}}), 0.07);
}

TEST_CASE("a frame that fades as a whole has its errors together") {
  const ldpc::Point block = uncoded({.channel = ChannelKind::rayleigh, .fading_block = 0, .esn0_db = {15}});
  check_rate(block, qam_bit_errors(2, 2 * std::pow(10, 1.5), true));
  CHECK(block.fer < 0.25);
  CHECK(uncoded({.channel = ChannelKind::rayleigh, .esn0_db = {15}}).fer > 0.75);
}

TEST_CASE("the demapper gives the LLRs of the mapping of 5G") {
  // The levels of 64-QAM for the bits 0, 2 and 4 of a symbol.
  const auto level = [](int label) {
    return (1 - 2 * (label & 1)) * (4 - (1 - (label & 2)) * (2 - (1 - (label & 4) / 2)));
  };
  for (const float gain : {0.3F, 2.0F, 40.0F}) {
    for (const float place : {-8.5F, -2.2F, 0.1F, 3.9F}) {
      for (std::size_t bit = 0; bit < 3; ++bit) {
        std::array<long double, 2> sums{};
        std::array<long double, 2> tops{};
        for (int label = 0; label < 8; ++label) {
          const long double density = std::exp(-std::pow(gain * (place - 1.0L * level(label)), 2) / 2 /
                                               std::max(gain * gain / 16, 1.0F));
          sums[label >> bit & 1] += density;
          tops[label >> bit & 1] = std::max(tops[label >> bit & 1], density);
        }
        const auto found = [&](ldpc::Demapper demapper) {
          return ldpc::demap(place * gain, gain, 3, bit, demapper) / ldpc::llr_units_per_nat;
        };
        const double max_log =
            static_cast<double>(std::log(tops[0] / tops[1])) * std::max(gain * gain / 16, 1.0F);
        CHECK(found(ldpc::Demapper::max_log) == doctest::Approx(max_log).epsilon(1e-4));
        CHECK(found(ldpc::Demapper::exact) ==
              doctest::Approx(gain > 4 ? max_log : static_cast<double>(std::log(sums[0] / sums[1])))
                  .epsilon(1e-3));
      }
    }
  }
}

TEST_CASE("repeating every bit changes nothing at equal Eb/N0, and neither does QPSK") {
  const ldpc::Code code = ldpc::Code::regular(96, 48);
  std::vector<std::uint32_t> twice(192);
  for (std::uint32_t place = 0; place < twice.size(); ++place) twice[place] = place % 96;
  ldpc::SweepSpec spec{.ebn0_db = {1.5}, .decoding = {.iterations = 5}, .frame_errors = 150};
  const ldpc::Point plain = ldpc::simulate(host(), code, spec).points[0];
  const ldpc::Point repeated = ldpc::simulate(host(), code.with_sent(twice), spec).points[0];
  spec.modulation = Modulation::qpsk;
  for (const ldpc::Point& point : {repeated, ldpc::simulate(host(), code, spec).points[0]})
    CHECK((point.fer_low < plain.fer_high && plain.fer_low < point.fer_high));
  CHECK(repeated.esn0_db == doctest::Approx(plain.esn0_db - 10 * std::log10(2)));
}

TEST_CASE("the interleaver gives each symbol a bit of each part of the frame") {
  const ldpc::Code code(8, {{0, 7}});
  const ldpc::SweepSpec spec{.modulation = Modulation::qam16, .interleave = true};
  CHECK(ldpc::Modem(ldpc::CodeData::of(code), spec).order ==
        std::vector<std::uint32_t>{0, 2, 4, 6, 1, 3, 5, 7});
  CHECK_THROWS_AS(ldpc::Modem(ldpc::CodeData::of(code.puncture({1})), spec), OptionError);
}

TEST_CASE("a shortened code has the codewords in which those bits are 0") {
  std::mt19937 random(14);
  const ldpc::Code& whole = awkward_code();
  const std::vector<std::uint32_t> zeros{whole.information_bits()[1], whole.information_bits()[4]};
  const ldpc::Code code = whole.shorten(zeros);
  CHECK(code.dimension() == whole.dimension() - 2);
  CHECK(code.punctured().back() == 24);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::uint8_t> word = code.encode(random_bits(code.dimension(), random));
    for (const std::uint32_t bit : zeros) word.insert(word.begin() + bit, 0);
    CHECK(is_codeword(whole, word.data()));
  }
  CHECK(refusal<InputError>([] {
          return ldpc::Code(3, {{0, 1, 2}}).shorten({2});
        }).starts_with("bit 2 is no information bit"));
}

}  // namespace clrecur::test
