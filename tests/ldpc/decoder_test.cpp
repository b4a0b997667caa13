#include <functional>
#include <utility>

#include "codes.hpp"
#include "ldpc/layers.hpp"
#include "ldpc/matrix.hpp"

namespace clrecur::test {
namespace {

using ldpc::Decoder;
using ldpc::Schedule;

double textbook_message(const std::vector<double>& inputs, std::size_t own, const ldpc::DecodeSpec& spec) {
  double product = 1;
  double least = 1e9;
  for (std::size_t edge = 0; edge < inputs.size(); ++edge) {
    if (edge == own) continue;
    product *= std::tanh(inputs[edge] / 2);
    least = std::min(least, std::abs(inputs[edge]));
  }
  if (spec.decoder == Decoder::sum_product) return 2 * std::atanh(product);
  if (spec.decoder == Decoder::normalized_min_sum) least *= spec.factor;
  if (spec.decoder == Decoder::offset_min_sum) least = std::max(least - spec.offset, 0.0);
  return std::copysign(least, product);
}

/// In float64, with the checks in their order, and without an early stop.
std::vector<double> textbook_posteriors(const ldpc::Code& code, std::vector<double> totals,
                                        const ldpc::DecodeSpec& spec) {
  std::vector<std::vector<double>> messages(code.checks(), std::vector<double>(255));
  for (std::size_t iteration = 0; iteration < spec.iterations; ++iteration) {
    const std::vector<double> last = totals;
    for (std::size_t check = 0; check < code.checks(); ++check) {
      const auto bits = code.check(check);
      std::vector<double> inputs(bits.size());
      for (std::size_t edge = 0; edge < bits.size(); ++edge) {
        inputs[edge] =
            (spec.schedule == Schedule::flooding ? last : totals)[bits[edge]] - messages[check][edge];
      }
      for (std::size_t edge = 0; edge < bits.size(); ++edge) {
        const double message = textbook_message(inputs, edge, spec);
        totals[bits[edge]] += message - std::exchange(messages[check][edge], message);
      }
    }
  }
  return totals;
}

double largest_difference(const std::vector<float>& found, const std::vector<double>& expected) {
  double largest = 0;
  for (std::size_t bit = 0; bit < found.size(); ++bit) {
    if (!std::isfinite(expected[bit])) return expected[bit];
    largest = std::max(largest, std::abs(found[bit] - expected[bit]));
  }
  return largest;
}

}  // namespace

TEST_CASE("every decoder and schedule equals the textbook's in float64") {
  std::mt19937 random(6);
  for (int trial = 0; trial < 32; ++trial) {
    CAPTURE(trial);
    const std::size_t length = 30 + random() % 100;
    const ldpc::Code code(length, random_checks(length, length / 2, 4, 8, random));
    const ldpc::DecodeSpec spec{
        static_cast<Decoder>(trial % 4), static_cast<Schedule>(trial / 4 % 2), 2, false, 0.8, 0.3};
    const std::vector<double> llrs = noisy_llrs(length, 1.5, random);
    const ldpc::DecodeResult result = ldpc::decode(host(), code, llrs, spec);
    CHECK(result.iterations[0] == 2);
    CHECK(largest_difference(result.llrs, textbook_posteriors(code, llrs, spec)) < 0.01);
  }
}

TEST_CASE("sum-product messages are accurate for checks of any weight, from weak inputs to strong ones") {
  std::mt19937 random(7);
  const ldpc::DecodeSpec spec{.iterations = 1, .early_stop = false};
  for (const std::size_t weight : {2, 3, 6, 22, 32, 33, 64, 130, 255}) {
    const ldpc::Code code(weight, random_checks(weight, 1, weight, weight, random));
    for (const double mean : {0.001, 0.1, 1.0, 4.0, 10.0}) {
      const std::vector<double> llrs = noisy_llrs(weight, mean, random);
      const auto found = ldpc::decode(host(), code, llrs, spec).llrs;
      CHECK(largest_difference(found, textbook_posteriors(code, llrs, spec)) < 5e-4);
    }
  }
  // Here tanh is 1 even in float64, and a message is about the weakest other input.
  const auto strong =
      ldpc::decode(host(), {7, {{0, 1, 2}}}, std::vector{50.0, -70.0, 74.0, 1.0, 2.0, 3.0, 4.0}, spec).llrs;
  CHECK(largest_difference(strong, {-19.982, -20, 24, 1, 2, 3, 4}) < 1e-3);
}

TEST_CASE("a finite LLR is overruled, however large, and an infinite one is not") {
  const ldpc::Code code = ldpc::Code::regular(96, 48);
  for (int choice = 0; choice < 8; ++choice) {
    const ldpc::DecodeSpec spec{static_cast<Decoder>(choice % 4), static_cast<Schedule>(choice / 4), 30};
    for (const double others : {5.0, 300.0}) {
      std::vector<double> llrs(96, others);
      for (const double wrong : {-300.0, -1e300, -HUGE_VAL}) {
        llrs[7] = wrong;
        const ldpc::DecodeResult result = ldpc::decode(host(), code, llrs, spec);
        CAPTURE(choice);
        CHECK(result.bits[7] == (std::isinf(wrong) ? 1 : 0));
        if (!std::isinf(wrong)) CHECK(result.converged[0] == 1);
      }
    }
  }
}

TEST_CASE("frames decode at every scale, and beside marks for known and erased bits") {
  std::mt19937 random(12);
  const ldpc::Code code = ldpc::Code::regular(96, 48);
  std::vector<double> llrs = noisy_llrs(std::size_t{60} * 96, 5, random);
  const auto decoded_at = [&](double scale, ldpc::DecodeSpec spec) {
    std::vector<double> scaled = llrs;
    for (double& llr : scaled) llr *= scale;
    spec.offset *= std::min(scale, 128.0);
    return ldpc::decode(host(), code, scaled, spec);
  };
  const auto failures = [](const ldpc::DecodeResult& result) {
    return std::count(result.converged.begin(), result.converged.end(), 0);
  };
  for (const bool is_marked : {false, true}) {
    for (std::size_t bit = 0; bit < llrs.size() && is_marked; bit += 3)
      llrs[bit] = bit % 12 == 0 ? 1e-12 : 1e9;
    for (const Decoder decoder : {Decoder::min_sum, Decoder::normalized_min_sum, Decoder::offset_min_sum}) {
      const ldpc::DecodeResult expected = decoded_at(1, {decoder});
      CHECK(failures(expected) <= 3);
      for (const double scale : {0x1p-90, 0x1p-20, 128.0}) {
        const ldpc::DecodeResult found = decoded_at(scale, {decoder});
        CHECK((found.bits == expected.bits && found.iterations == expected.iterations));
        CHECK(found.llrs[1] == expected.llrs[1] * scale);
      }
    }
    for (const double scale : {1e-30, 1e-4, 0.004, 0.06, 0.25, 3.0, 256.0, 1e30}) {
      CHECK(failures(decoded_at(scale, {Decoder::min_sum})) <= 3);
      CHECK(failures(decoded_at(scale, {})) <= 3);
    }
  }
}

TEST_CASE("strong bits, hard decisions and marks do not drown the weak bits of a frame") {
  const ldpc::Code code = ldpc::Code::regular(504, 252);
  std::mt19937 random(15);
  const auto failures = [&](const ldpc::Code& own, Decoder decoder,
                            const std::function<double(std::size_t)>& llr) {
    std::vector<double> llrs(8 * own.sent().size());
    for (std::size_t index = 0; index < llrs.size(); ++index) llrs[index] = llr(index % own.sent().size());
    const ldpc::DecodeResult result =
        ldpc::decode(host(), own, Series(llrs, own.sent().size()), {.decoder = decoder, .iterations = 30});
    return std::count(result.converged.begin(), result.converged.end(), 0) +
           std::count(result.bits.begin(), result.bits.end(), 1);
  };
  const auto soft = [&](double mean) { return noisy_llrs(1, mean, random)[0]; };
  std::vector<std::uint32_t> repeats(std::size_t{12} * 504);
  for (std::uint32_t place = 0; place < repeats.size(); ++place) repeats[place] = place % 504;
  for (const Decoder decoder : {Decoder::sum_product, Decoder::normalized_min_sum, Decoder::offset_min_sum}) {
    CAPTURE(static_cast<int>(decoder));
    for (const double strong : {30.0, 90.0, 200.0, 5000.0})
      CHECK(failures(code, decoder, [&](std::size_t) { return soft(random() % 10 < 6 ? strong : 1); }) == 0);
    for (const double mark : {50.0, 127.0, 1000.0, 1e9})
      CHECK(failures(code, decoder, [&](std::size_t bit) {
              return bit == 0 ? 1e30 : random() % 10 < 6 ? mark : soft(1);
            }) == 0);
    CHECK(failures(code, decoder, [&](std::size_t) {
            return random() % 10 < 3 ? 1e-12 * (random() % 2 == 0 ? 1 : -1) : 10;
          }) == 0);
    CHECK(failures(code, decoder, [&](std::size_t) { return random() % 50 == 0 ? -1 : 1; }) == 0);
    CHECK(failures(code, decoder, [&](std::size_t bit) {
            return bit == 9 ? -1e4 : bit % 10 == 0 ? 1e4 : soft(6);
          }) == 0);
    CHECK(failures(code, decoder, [&](std::size_t) {
            return random() % 10 < 6 ? 1e9 : random() % 20 == 0 ? -3 : 3;
          }) == 0);
    CHECK(failures(code, decoder, [&](std::size_t) { return 0.01 * soft(5); }) == 0);
    CHECK(failures(code.with_sent(repeats), decoder,
                   [&](std::size_t) { return std::round(4096 * soft(0.45)); }) == 0);
    CHECK(failures(code.with_sent(repeats), decoder,
                   [&](std::size_t place) { return place > 1000 ? 1e-9 * soft(1) : soft(3); }) == 0);
  }
}

TEST_CASE("a narrow decoder rounds its inputs, and limits its messages") {
  ldpc::DecodeSpec spec{.decoder = Decoder::min_sum,
                        .iterations = 1,
                        .early_stop = false,
                        .message_bits = 3,
                        .message_step = 0.5};
  const ldpc::Code code(4, {{0, 1, 2}, {2, 3}});
  CHECK(ldpc::decode(host(), code, std::vector{0.8, -9.0, 0.2, 0.3}, spec).llrs ==
        std::vector<float>{1, -1.5, -0.5, 0.5});
  CHECK(ldpc::decode(host(), code, std::vector{HUGE_VAL, -HUGE_VAL, 0.0, 0.0}, spec).llrs ==
        std::vector<float>{INFINITY, -INFINITY, -1.5, 0});
}

TEST_CASE("the LLRs of a bit that is sent twice add up") {
  const ldpc::Code code = ldpc::Code(3, {{0, 1, 2}}).with_sent({1, 2, 1, 2});
  const std::vector<double> received{1, -2, 3, 0.5, HUGE_VAL, 1, -HUGE_VAL, 1};
  CHECK(largest_difference(ldpc::decode(host(), code, Series(received, 4), {.iterations = 0}).llrs,
                           {0, 4, -1.5, 0, 0, 2}) < 1e-3);
}

TEST_CASE("no codeword is favoured, not even where bits are erased") {
  std::mt19937 random(8);
  const ldpc::Code& code = awkward_code();
  const std::size_t frames = 100;
  const std::vector<std::uint8_t> words = code.encode(random_bits(frames * code.dimension(), random));
  std::vector<double> zero_word = noisy_llrs(words.size(), 3, random);
  std::vector<double> other_word(words.size());
  for (std::size_t bit = 0; bit < words.size(); ++bit) {
    if (random() % 5 == 0) zero_word[bit] = 0;
    other_word[bit] = words[bit] != 0 ? -zero_word[bit] : zero_word[bit];
  }
  for (const Decoder decoder : {Decoder::sum_product, Decoder::offset_min_sum}) {
    const ldpc::DecodeResult zero = ldpc::decode(host(), code, zero_word, {decoder});
    ldpc::DecodeResult other = ldpc::decode(host(), code, other_word, {decoder});
    for (std::size_t bit = 0; bit < words.size(); ++bit) other.llrs[bit] *= words[bit] != 0 ? -1.0F : 1.0F;
    CHECK(other.llrs == zero.llrs);
    CHECK(other.iterations == zero.iterations);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      if (other.converged[frame] != 0) CHECK(is_codeword(code, &other.bits[frame * code.length()]));
    }
    CHECK(std::count(zero.converged.begin(), zero.converged.end(), 1) % frames > 10);
  }
}

TEST_CASE("known bits fill in erased ones, and a codeword takes no iteration") {
  const ldpc::Code code(4, {{0, 1, 2}, {2, 3}}, {2});
  const double known = INFINITY;
  const std::vector<double> sent{-known, known, 0.5, 2, 2, 2};
  const ldpc::DecodeResult result = ldpc::decode(host(), code, Series(sent, 3));
  CHECK(result.bits == std::vector<std::uint8_t>{1, 0, 1, 1, 0, 0, 0, 0});
  CHECK(result.iterations == std::vector<std::uint32_t>{2, 1});
  CHECK(ldpc::decode(host(), code, std::vector{-1.0, 1.0, -1.0, -1.0}).iterations[0] == 0);
  CHECK(ldpc::decode(host(), code, std::vector{0.0, 0.0, 1.0, 1.0}).converged[0] == 0);

  const auto fault = [&](const Series& llrs) {
    return refusal<InputError>([&] { ldpc::decode(host(), code, llrs); });
  };
  CHECK(fault(sent) == "6 LLRs do not divide into frames of 4");
  CHECK(fault(Series(sent, 2)) == "a frame needs 4 LLRs, or 3 of the bits that are sent, not 2");
  CHECK(fault(std::vector<double>{1, 1, 1, 1, 1, NAN, 1, 1}).starts_with("LLR 1 of frame 1 is NaN"));
}

TEST_CASE("a staircase of checks takes few layers, whose checks share no bit") {
  ldpc::Matrix matrix{.columns = 1001};
  for (std::uint32_t check = 0; check < 1000; ++check) matrix.add_row(std::vector{check, check + 1});
  const std::vector<std::uint32_t> layers = ldpc::check_layers(matrix, ldpc::Schedule::layered).of_check;
  CHECK(*std::max_element(layers.begin(), layers.end()) == 1);
  CHECK(std::adjacent_find(layers.begin(), layers.end()) == layers.end());
}

}  // namespace clrecur::test
