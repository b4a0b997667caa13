#include "clrecur/ldpc.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "job.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {

TEST_CASE("C makes, encodes and decodes an LDPC code") {
  const std::uint32_t starts[] = {0, 3, 5};
  const std::uint32_t bits[] = {2, 0, 1, 2, 3};
  const std::uint32_t punctured = 2;
  const auto code =
      made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_create, 4, 2, starts, bits, &punctured, 1);
  clrecur_ldpc_code_info info{sizeof info};
  REQUIRE(clrecur_ldpc_code_get(code.get(), &info) == CLRECUR_OK);
  CHECK(info.dimension == 2);
  CHECK(info.rate == 2.0 / 3);
  CHECK(info.punctured[0] == 2);
  const std::uint32_t* check = nullptr;
  std::size_t weight = 0;
  REQUIRE(clrecur_ldpc_code_check(code.get(), 1, &check, &weight) == CLRECUR_OK);
  CHECK(std::vector(check, check + weight) == std::vector<std::uint32_t>{2, 3});
  CHECK(clrecur_ldpc_code_check(code.get(), 2, &check, &weight) == CLRECUR_OPTION_ERROR);

  const std::uint8_t information[] = {1, 0};
  std::vector<std::uint8_t> word(4);
  REQUIRE(clrecur_ldpc_encode(code.get(), information, 1, word.data()) == CLRECUR_OK);
  CHECK(word == std::vector<std::uint8_t>{1, 0, 1, 1});

  const std::vector<double> llrs{-4, 4, 0, 1};
  const clrecur_series series = c_series(llrs);
  clrecur_ldpc_decode_spec spec;
  REQUIRE(clrecur_ldpc_decode_spec_init(&spec, sizeof spec) == CLRECUR_OK);
  spec.decoder = CLRECUR_LDPC_OFFSET_MIN_SUM;
  spec.schedule = CLRECUR_LDPC_LAYERED;
  const auto decoded =
      made(clrecur_ldpc_decoded_destroy, clrecur_ldpc_decode, c_host(), code.get(), &series, &spec);
  clrecur_ldpc_decode_result result{sizeof result};
  REQUIRE(clrecur_ldpc_decoded_get(decoded.get(), &result) == CLRECUR_OK);
  CHECK(std::equal(word.begin(), word.end(), result.bits));
  CHECK(result.iterations[0] == 1);
  CHECK(std::abs(result.llrs[3] + 2) < 1e-3);
}

TEST_CASE("the C sweep of error rates equals the C++ one") {
  const ScratchFolder folder;
  const std::string path = (folder / "code.alist").string();
  const auto regular = made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_regular, 96, 48, 5, 3);
  REQUIRE(clrecur_ldpc_code_write_alist(regular.get(), path.c_str()) == CLRECUR_OK);
  const auto code = made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_read, path.c_str());

  const double ebn0_db[] = {1, 2};
  int complete = 0;
  clrecur_ldpc_sweep_spec spec;
  REQUIRE(clrecur_ldpc_sweep_spec_init(&spec, sizeof spec) == CLRECUR_OK);
  clrecur_ldpc_sweep* none = nullptr;
  CHECK(clrecur_ldpc_simulate(c_host(), code.get(), &spec, &none) == CLRECUR_OPTION_ERROR);
  spec.ebn0_db = ebn0_db;
  spec.ebn0_count = 2;
  spec.frame_errors = 9;
  spec.seed = 4;
  spec.counted = CLRECUR_LDPC_COUNTED_CODE;
  spec.noise = CLRECUR_LDPC_NOISE_MWC_DIV;
  spec.on_point = [](void* count, const clrecur_ldpc_point* point) {
    *static_cast<int*>(count) += point->complete;
  };
  spec.on_point_user_data = &complete;
  const auto sweep = made(clrecur_ldpc_sweep_destroy, clrecur_ldpc_simulate, c_host(), code.get(), &spec);
  CHECK(complete == 2);

  const ldpc::SweepResult expected = ldpc::simulate(host(), ldpc::Code::regular(96, 48, 5),
                                                    {.ebn0_db = {2},
                                                     .frame_errors = 9,
                                                     .seed = 4,
                                                     .counted = ldpc::Counted::code,
                                                     .noise = ldpc::Noise::mwc_div});
  clrecur_ldpc_point point{sizeof point};
  REQUIRE(clrecur_ldpc_sweep_get(sweep.get(), 1, &point) == CLRECUR_OK);
  CHECK(point.frames == expected.points[0].frames);
  CHECK(point.ber_high == expected.points[0].ber_high);
  CHECK(clrecur_ldpc_sweep_get(sweep.get(), 2, &point) == CLRECUR_OPTION_ERROR);

  const std::uint32_t first[] = {0, 1, 2, 3};
  const auto table = made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_read_table, path.c_str(), 96, 0, 0);
  const auto shortened = made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_shorten, table.get(), first, 2);
  const auto punctured =
      made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_puncture, shortened.get(), first, 4);
  const auto reordered =
      made(clrecur_ldpc_code_destroy, clrecur_ldpc_code_with_sent, code.get(), first + 1, 3);
  clrecur_ldpc_code_info info{sizeof info};
  REQUIRE(clrecur_ldpc_code_get(reordered.get(), &info) == CLRECUR_OK);
  CHECK((info.sent_count == 3 && info.sent[0] == 1));
  spec.noise = CLRECUR_LDPC_NOISE_PHILOX;
  spec.modulation = CLRECUR_LDPC_QAM16;
  spec.esn0_db = ebn0_db;
  spec.esn0_count = std::exchange(spec.ebn0_count, 0);
  const auto by_symbols =
      made(clrecur_ldpc_sweep_destroy, clrecur_ldpc_simulate, c_host(), punctured.get(), &spec);
  REQUIRE(clrecur_ldpc_sweep_get(by_symbols.get(), 1, &point) == CLRECUR_OK);
  CHECK(point.ebn0_db == doctest::Approx(2 - 10 * std::log10(4 * 46 / 90.0)));
}

}  // namespace clrecur::test
