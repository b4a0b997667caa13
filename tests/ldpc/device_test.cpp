#include <algorithm>
#include <cstdlib>
#include <span>

#include "codes.hpp"
#include "ldpc/circulant_plan.hpp"
#include "ldpc/host_decoder.hpp"
#include "ldpc/layers.hpp"
#include "ldpc/simulator.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::test {
namespace {

using ldpc::DecoderShape;

constexpr ldpc::DecodeSpec usual_decoding{.iterations = 4};
constexpr ldpc::DecodeSpec layered_min_sum{ldpc::Decoder::offset_min_sum, ldpc::Schedule::layered, 4};

/// Across the end of a block of codewords, and beyond 32 bits unless the generator cannot jump.
void check_against_twin(const ldpc::Code& code, const ldpc::SweepSpec& spec,
                        std::optional<DecoderShape> shape, double ebn0_db = 1, std::uint64_t count = 11) {
  runtime::Stream device_stream(device());
  runtime::Stream host_stream(host());
  ldpc::Simulator on_device(device_stream, code, spec, shape);
  ldpc::Simulator twin(host_stream, code, spec);
  const std::uint64_t first = (spec.noise == ldpc::Noise::mwc_div ? 256 : std::uint64_t{1} << 32) - 6;
  const ldpc::Counts expected = twin.run(ebn0_db, {first, count});
  CHECK(expected.frame_errors > 0);
  CHECK(on_device.run(ebn0_db, {first, count}) == expected);
  const double other = spec.axis() == ldpc::Axis::probability ? 0.4 : -1;
  CHECK(on_device.run(other, {3, 5, 2}) == twin.run(other, {3, 5, 2}));
}

/// Checks too heavy and too various to unroll, and one of a single bit.
ldpc::Code heavy_code() {
  std::mt19937 random(9);
  Checks checks = random_checks(70, 5, 20, 45, random);
  checks.push_back(random_checks(70, 1, 66, 66, random).front());
  checks.push_back({7});
  return {70, checks};
}

/// A driver that emulates fma never gets that kernel.
bool runs_circulants_of(std::size_t size) {
  return !runtime::emulates_fma(device().device()) && device().device().max_work_group_size >= size;
}

ldpc::Code small_lifted_code(std::uint32_t information_columns) {
  std::mt19937 random(14);
  return lifted_code(7, information_columns, 3, 3, 2, random);
}

/// Only some of that code's columns fit in local memory.
ldpc::CirculantRoom small_room(std::size_t registers) { return {7, 7, sizeof(ldpc::Llr) * 7 * 2, registers}; }

/// The kernel for circulants must take the code. Among the noise are known, erased and huge LLRs.
void check_posteriors(const ldpc::Code& code, const ldpc::DecodeSpec& spec, const DecoderShape& shape) {
  const ldpc::CodeData& data = ldpc::CodeData::of(code);
  REQUIRE(ldpc::CirculantPlan::make(data.matrix, ldpc::check_layers(data.matrix, spec.schedule),
                                    shape.circulants.value_or(ldpc::CirculantRoom{})));
  const std::size_t stride = ldpc::padded_length(data);
  std::mt19937 random(18);
  std::vector<ldpc::Llr> llrs;
  for (const double llr : noisy_llrs(ldpc::octet * stride, 4, random)) {
    const ldpc::Llr odd_ones[] = {0, 1 << 28, 1 << 23, -(1 << 23)};
    const std::size_t choice = random() % 100;
    llrs.push_back(choice < 4 ? odd_ones[choice] : static_cast<ldpc::Llr>(llr * ldpc::llr_units_per_nat));
  }
  std::vector<ldpc::Llr> received = llrs;
  for (ldpc::Llr& llr : received) llr *= 4;
  const std::vector<int> exponents{0, 1, 2, 3, -1, 0, 1, 2};
  runtime::Stream stream(device());
  ldpc::DeviceDecoder decoder(stream, data, spec, shape);
  const runtime::Buffer& frames = decoder.frames(ldpc::octet);
  stream.write(frames, 0, received.data(), received.size() * sizeof(ldpc::Llr));
  decoder.decode(
      ldpc::octet, 0, [] {}, exponents);
  const auto found = stream.download<ldpc::Llr>(frames, received.size());
  const auto outcomes = stream.download<ldpc::Outcome>(decoder.outcomes(), ldpc::octet);
  ldpc::HostDecoder twin(data, spec);
  for (std::size_t frame = 0; frame < ldpc::octet; ++frame) {
    const std::span<ldpc::Llr> totals = std::span(llrs).subspan(frame * stride, code.length());
    const ldpc::Outcome expected = twin.decode(totals, exponents[frame]);
    CHECK(std::equal(totals.begin(), totals.end(), &found[frame * stride]));
    CHECK(outcomes[frame].iterations == expected.iterations);
    CHECK(outcomes[frame].converged == expected.converged);
  }
}

/// All rules of min-sum share one kernel.
void check_circulants(const ldpc::Code& code, ldpc::CirculantRoom room, double ebn0_db) {
  using enum ldpc::Decoder;
  constexpr ldpc::Schedule layered = ldpc::Schedule::layered;
  const DecoderShape whole{.circulants = room};
  const DecoderShape sliced{.iterations = 3, .circulants = room};
  check_against_twin(code, {.decoding = {normalized_min_sum, layered, 5}}, whole, ebn0_db);
  check_against_twin(
      code,
      {.decoding = {.decoder = min_sum, .schedule = layered, .iterations = 5, .message_bits = 4},
       .counted = ldpc::Counted::code},
      sliced, ebn0_db);
  check_posteriors(code, layered_min_sum, whole);
  check_posteriors(code, {min_sum, layered, 7, false}, sliced);
}

void check_same_decoding(const ldpc::DecodeResult& found, const ldpc::DecodeResult& expected) {
  CHECK(found.llrs == expected.llrs);
  CHECK(found.bits == expected.bits);
  CHECK(found.iterations == expected.iterations);
  CHECK(found.converged == expected.converged);
}

}  // namespace

TEST_CASE("small: the chain on the device counts what the twin counts, with every generator") {
  check_against_twin(awkward_code(), {.decoding = usual_decoding, .seed = 0x123456789}, {});
  // Each further kernel takes such a driver seconds to compile.
  if (runtime::emulates_fma(device().device()) && std::getenv("CLRECUR_TEST_THOROUGH") == nullptr) return;
  check_against_twin(awkward_code(), {.decoding = usual_decoding, .noise = ldpc::Noise::mwc_div, .div = 3},
                     {});
  check_against_twin(awkward_code(),
                     {.decoding = {.iterations = 2, .early_stop = false},
                      .all_zero = true,
                      .counted = ldpc::Counted::code,
                      .noise = ldpc::Noise::host,
                      .batch = 10},
                     {});
}

TEST_CASE("small: work groups decode in layers, and with one array of totals") {
  check_against_twin(awkward_code(), {.decoding = layered_min_sum, .all_zero = true},
                     DecoderShape{1, 4, false});
  check_against_twin(awkward_code(), {.decoding = {ldpc::Decoder::min_sum, {}, 4}, .all_zero = true},
                     DecoderShape{1, 4, true, false});
}

TEST_CASE("small: a decoder goes on in its next launch where it has stopped") {
  const ldpc::SweepSpec narrow{
      .decoding = {.decoder = ldpc::Decoder::min_sum, .iterations = 7, .message_bits = 5}, .all_zero = true};
  check_against_twin(awkward_code(), narrow, DecoderShape{1, 4, true, false, 2}, 3);
  check_against_twin(awkward_code(), {.decoding = layered_min_sum, .all_zero = true},
                     DecoderShape{1, 4, false, true, 1}, 3);
  if (runtime::emulates_fma(device().device())) return;
  check_against_twin(awkward_code(), {.decoding = {.iterations = 9}, .all_zero = true},
                     DecoderShape{8, 1, false, true, 2}, 3);
}

TEST_CASE("small: circulants with empty places decode as the twin does, with messages in registers or not") {
  if (!runs_circulants_of(7)) return;
  check_posteriors(small_lifted_code(8), layered_min_sum, {.iterations = 3, .circulants = small_room(100)});
  // PoCL is slow to compile heavy checks in this form.
  check_posteriors(small_lifted_code(2), layered_min_sum, {.iterations = 3, .circulants = small_room(0)});
}

TEST_CASE("circulants with empty places count what the twin counts, in one launch or in several") {
  if (runs_circulants_of(7)) check_circulants(small_lifted_code(8), small_room(100), 0);
}

TEST_CASE("the circulants of DVB-S2 decode as the twin does, also where checks of a row share bits") {
  if (!runs_circulants_of(360)) return;
  // One column fits in local memory, and no message in registers.
  check_circulants(addressed_code({{0, 501, 1002, 76}, {3, 602, 1401}, {17, 910, 1243}}, 4),
                   {360, 360, sizeof(ldpc::Llr) * 360, 0}, 3);
}

TEST_CASE("circulants decode as the twin does with any room for totals and messages" *
          doctest::skip(std::getenv("CLRECUR_TEST_THOROUGH") == nullptr)) {
  if (!runs_circulants_of(360)) return;
  std::mt19937 random(19);
  for (std::uint32_t choice = 0; choice < 4; ++choice) {
    CAPTURE(choice);
    const ldpc::CirculantRoom room{64, 360, std::size_t{choice / 2} * 8000, std::size_t{choice % 2} * 100};
    check_circulants(lifted_code(96, 6 + 4 * choice, 10, 13 * choice, 17 * choice, random), room, 1);
    check_circulants(addressed_code(random_checks(std::size_t{360} * 3, 3 + 2 * choice, 3, 4, random), 3),
                     room, 1);
  }
}

TEST_CASE("small: other channels and modulations count what the twin counts") {
  std::vector<std::uint32_t> sent(36);
  for (std::uint32_t place = 0; place < sent.size(); ++place) sent[place] = 2 + place % 25;
  const ldpc::Code repeating = awkward_code().with_sent(sent);
  check_against_twin(repeating, {.decoding = usual_decoding, .channel = ldpc::ChannelKind::bsc}, {}, 0.2);
  if (runtime::emulates_fma(device().device()) && std::getenv("CLRECUR_TEST_THOROUGH") == nullptr) return;
  ldpc::SweepSpec faded{.decoding = usual_decoding,
                        .channel = ldpc::ChannelKind::rayleigh,
                        .modulation = ldpc::Modulation::qam64,
                        .fading_block = 2};
  check_against_twin(awkward_code(), faded, {}, 6);
  faded.interleave = true;
  check_against_twin(repeating, faded, {}, 6);
}

TEST_CASE("erasures, max-log and repeated BPSK count what the twin counts") {
  check_against_twin(awkward_code(), {.decoding = usual_decoding, .channel = ldpc::ChannelKind::bec}, {},
                     0.45);
  check_against_twin(awkward_code(),
                     {.decoding = usual_decoding,
                      .modulation = ldpc::Modulation::qam16,
                      .demapper = ldpc::Demapper::max_log},
                     {});
  check_against_twin(awkward_code().with_sent({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 1}),
                     {.decoding = usual_decoding}, {});
}

TEST_CASE("frames at different scales decode on the device as on the host") {
  std::mt19937 random(13);
  const ldpc::Code& code = awkward_code();
  std::vector<double> llrs = noisy_llrs(std::size_t{11} * 27, 3, random);
  for (std::size_t index = 0; index < llrs.size(); ++index)
    llrs[index] = static_cast<float>(std::ldexp(llrs[index], 9 * static_cast<int>(index / 27) - 50));
  runtime::Stream stream(device());
  const runtime::Buffer floats = stream.upload(std::vector<float>(llrs.begin(), llrs.end()));
  for (const ldpc::DecodeSpec& spec : {usual_decoding, layered_min_sum}) {
    const ldpc::DecodeResult expected = ldpc::decode(host(), code, llrs, spec);
    check_same_decoding(ldpc::decode(device(), code, llrs, spec), expected);
    check_same_decoding(
        ldpc::decode(device(), code, DeviceSamples{floats.memory.get(), SampleType::float32, 0, 11, 27},
                     spec),
        expected);
  }
}

TEST_CASE("frames as lanes decode in layers") {
  if (runtime::emulates_fma(device().device())) return;  // which never gets this shape
  check_against_twin(awkward_code(), {.decoding = layered_min_sum}, DecoderShape{.lanes = 8});
}

TEST_CASE("heavy checks decode as the twin does") {
  check_against_twin(heavy_code(), {.decoding = {.iterations = 2}, .all_zero = true}, {}, 3, 6);
}

TEST_CASE("small: a user's LLRs are decoded from the host's memory and from the device's") {
  std::mt19937 random(10);
  const ldpc::Code& code = awkward_code();
  std::vector<double> llrs = noisy_llrs(std::size_t{11} * 25, 3, random);
  llrs[4] = -1e38;
  llrs[30] = INFINITY;
  llrs[31] = 1e-300;
  const ldpc::DecodeResult expected = ldpc::decode(host(), code, Series(llrs, 25), usual_decoding);
  check_same_decoding(ldpc::decode(device(), code, Series(llrs, 25), usual_decoding), expected);

  runtime::Stream stream(device());
  llrs.insert(llrs.begin(), 3, NAN);
  const runtime::Buffer doubles = stream.upload(llrs);
  const runtime::Buffer floats = stream.upload(std::vector<float>(llrs.begin(), llrs.end()));
  for (DeviceSamples samples : {DeviceSamples{doubles.memory.get(), SampleType::float64, 3, 11, 25},
                                DeviceSamples{floats.memory.get(), SampleType::float32, 3, 11, 25}}) {
    check_same_decoding(ldpc::decode(device(), code, samples, usual_decoding), expected);
    samples.offset = 2;
    samples.length = 1;
    CHECK(refusal<InputError>([&] {
            ldpc::decode(device(), code, samples, usual_decoding);
          }).starts_with("LLR 0 of frame 0"));
  }
}

TEST_CASE("a sweep on the device equals the host's for any batch size") {
  ldpc::SweepSpec spec{
      .ebn0_db = {0, 5}, .decoding = usual_decoding, .frame_errors = 150, .max_frames = 1001};
  const ldpc::SweepResult expected = ldpc::simulate(host(), awkward_code(), spec);
  CHECK(expected.points[0].frame_errors == 150);
  CHECK(expected.points[1].frames == 1001);
  for (const std::size_t batch : {1, 13, 256, 100'000}) {
    spec.batch = batch;
    const ldpc::SweepResult found = ldpc::simulate(device(), awkward_code(), spec);
    for (std::size_t index = 0; index < 2; ++index) {
      CHECK(found.points[index].frames == expected.points[index].frames);
      CHECK(found.points[index].bit_errors == expected.points[index].bit_errors);
      CHECK(found.points[index].mean_iterations == expected.points[index].mean_iterations);
    }
  }
}

TEST_CASE("every shape, rule and schedule equals the twin on larger codes" *
          doctest::skip(std::getenv("CLRECUR_TEST_THOROUGH") == nullptr)) {
  std::mt19937 random(11);
  const ldpc::Code irregular(1501, random_checks(1501, 700, 2, 20, random), {0, 5, 1500});
  const ldpc::Code regular = ldpc::Code::regular(8000, 4000);
  const ldpc::Code long_code = ldpc::Code::regular(70'000, 56'000);
  for (int choice = 0; choice < 4; ++choice) {
    CAPTURE(choice);
    const ldpc::SweepSpec spec{
        .decoding = {choice < 2 ? ldpc::Decoder::sum_product : ldpc::Decoder::normalized_min_sum,
                     static_cast<ldpc::Schedule>(choice % 2)}};
    check_against_twin(irregular, spec, {}, 4, 100);
    check_against_twin(irregular, spec, DecoderShape{1, 64, choice % 2 == 0, choice < 2}, 4, 100);
    check_against_twin(regular, spec, {}, 1.5);
    check_against_twin(long_code, spec, {}, 2, 2);
    check_against_twin(heavy_code(), spec, {}, 3, 1000);
  }
}

}  // namespace clrecur::test
