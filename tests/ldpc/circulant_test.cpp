#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "codes.hpp"
#include "ldpc/circulant_plan.hpp"
#include "ldpc/circulants.hpp"
#include "ldpc/code.hpp"
#include "ldpc/layers.hpp"

namespace clrecur::test {
namespace {

using ldpc::Layering;
using ldpc::Schedule;

const ldpc::Matrix& matrix_of(const ldpc::Code& code) { return ldpc::CodeData::of(code).matrix; }

/// The checks that the blocks stand for.
Checks expanded(const ldpc::Circulants& circulants, const ldpc::Code& code) {
  const std::size_t information = code.length() - code.checks();
  Checks checks(code.checks());
  for (std::size_t row = 0; row < circulants.rows.size(); ++row) {
    for (std::size_t place = 0; place < circulants.rows[row].turns.size(); ++place) {
      std::vector<std::uint32_t>& check = checks.at(circulants.check_at(row, place));
      for (const auto& [column, shift, hole] : circulants.rows[row].blocks) {
        const std::size_t at = (place + shift) % circulants.size;
        const bool is_parity = column >= circulants.information_columns;
        const std::size_t bit =
            is_parity ? information + circulants.check_at(column - circulants.information_columns, at)
                      : column * circulants.size + at;
        if (bit < (is_parity ? code.length() : information) && !(hole && place == 0))
          check.push_back(static_cast<std::uint32_t>(bit));
      }
      std::ranges::sort(check);
    }
  }
  return checks;
}

bool layers_share_no_bit(const ldpc::Code& code, const ldpc::Layers& layers) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
  for (std::size_t check = 0; check < code.checks(); ++check) {
    for (const std::uint32_t bit : code.check(check)) {
      if (!seen.emplace(layers.of_check[check], bit).second) return false;
    }
  }
  return true;
}

ldpc::Code random_addressed_code(std::mt19937& random) {
  const auto rows = static_cast<std::uint32_t>(2 + random() % 5);
  return addressed_code(random_checks(std::size_t{360} * rows, 3, 2, 4, random), rows);
}

}  // namespace

TEST_CASE("the blocks of a lifted code are found, with fillers and a cut row, but not once a bit has moved") {
  std::mt19937 random(15);
  for (int trial = 0; trial < 40; ++trial) {
    CAPTURE(trial);
    const auto size = static_cast<std::uint32_t>(40 + random() % 60);
    const auto below_size = [&] { return static_cast<std::uint32_t>(random() % size); };
    const std::uint32_t fillers = below_size();
    const ldpc::Code code = lifted_code(size, 8, 5, fillers, below_size(), random);
    const std::optional<ldpc::Circulants> found = ldpc::plain_circulants(matrix_of(code), 32, 128);
    REQUIRE(found);
    CHECK(found->size == size);
    CHECK(expanded(*found, code) == checks_of(code));

    Checks checks = checks_of(code);
    std::uint32_t& bit = checks[1 + random() % (size - 1)].front();
    bit = (bit + 1) % size;
    CHECK(!ldpc::plain_circulants(matrix_of(ldpc::Code(code.length(), checks)), 32, 128));
  }
}

TEST_CASE("a code with the form of DVB-S2 is layered by its circulants, unless first fit is asked for") {
  std::mt19937 random(16);
  for (int trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    const ldpc::Code code = random_addressed_code(random);
    const std::optional<ldpc::Circulants> found = ldpc::dealt_circulants(matrix_of(code));
    REQUIRE(found);
    CHECK(expanded(*found, code) == checks_of(code));
    const ldpc::Layers layers = ldpc::check_layers(matrix_of(code), Schedule::layered);
    CHECK(layers.rule == Layering::circulants);
    CHECK(layers_share_no_bit(code, layers));
    const ldpc::Layers first_fit = ldpc::check_layers(matrix_of(code), Schedule::first_fit);
    CHECK(first_fit.rule == Layering::first_fit);
    CHECK(layers_share_no_bit(code, first_fit));
    CHECK(ldpc::check_layers(matrix_of(code.shorten({5})), Schedule::layered).rule == Layering::first_fit);
  }
}

TEST_CASE("the kernel for circulants is refused a code whose checks it would take in another order") {
  const auto has_plan = [](std::uint32_t second_column) {
    Checks checks(8);
    for (std::uint32_t check = 0; check < 8; ++check)
      checks[check] = {check, 8 * second_column + (check + 1) % 8, 16 + check};
    const ldpc::Code code(24, checks);
    const ldpc::Layers layers = ldpc::check_layers(matrix_of(code), Schedule::layered);
    return ldpc::CirculantPlan::make(matrix_of(code), layers, {8, 8, 1024, 0}).has_value();
  };
  CHECK(has_plan(1));
  CHECK(!has_plan(0));  // each check shares a bit with the one before
}

TEST_CASE("a staircase is encoded in few levels") {
  std::mt19937 random(17);
  for (int trial = 0; trial < 6; ++trial) {
    const ldpc::Code code = random_addressed_code(random);
    CHECK(ldpc::CodeData::of(code).encoder.level_starts.size() < 40);
    const std::vector<std::uint8_t> information = random_bits(code.dimension(), random);
    const std::vector<std::uint8_t> word = code.encode(information);
    CHECK(std::equal(information.begin(), information.end(), word.begin()));
    CHECK(is_codeword(code, word.data()));
  }
}

}  // namespace clrecur::test
