#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "clrecur/ldpc.hpp"
#include "support/device.hpp"

namespace clrecur::test {

using Checks = std::vector<std::vector<std::uint32_t>>;

/// Each check has random bits, from `least` to `most` of them.
inline Checks random_checks(std::size_t length, std::size_t count, std::size_t least, std::size_t most,
                            std::mt19937& random) {
  std::vector<std::uint32_t> bits(length);
  std::iota(bits.begin(), bits.end(), 0);
  Checks checks(count);
  for (auto& check : checks) {
    check.resize(std::min(least + random() % (most - least + 1), length));
    for (std::size_t place = 0; place < check.size(); ++place) {
      std::swap(bits[place], bits[place + random() % (length - place)]);
      check[place] = bits[place];
    }
  }
  return checks;
}

/// Irregular and punctured, with an empty and a redundant check, and a length that fills no quad.
inline const ldpc::Code& awkward_code() {
  static const ldpc::Code code = [] {
    std::mt19937 random(5);
    Checks checks = random_checks(27, 15, 4, 5, random);
    checks.push_back(checks[2]);
    checks.emplace_back();
    return ldpc::Code(27, checks, {3, 26});
  }();
  return code;
}

/// As in 5G: heavy rows of blocks with a double diagonal of parity, and then light ones that each bring a
/// column of their own. The last `fillers` information bits and the last `cut` checks are left out.
inline ldpc::Code lifted_code(std::uint32_t size, std::uint32_t information_columns, std::uint32_t rows,
                              std::uint32_t fillers, std::uint32_t cut, std::mt19937& random) {
  const std::uint32_t information = information_columns * size - fillers;
  Checks checks(rows * size - cut);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < information_columns; ++column) {
      if (row >= 2 && (row + column) % 4 != 0) continue;
      const auto shift = static_cast<std::uint32_t>(random() % size);
      for (std::uint32_t check = row * size; check < (row + 1) * size && check < checks.size(); ++check) {
        const std::uint32_t bit = column * size + (check + shift) % size;
        if (bit < information) checks[check].push_back(bit);
      }
    }
  }
  for (std::uint32_t check = 0; check < checks.size(); ++check) {
    if (check / size == 1) checks[check].push_back(information + check - size);
    checks[check].push_back(information + check);
  }
  return {information + checks.size(), checks, {0, 1}};
}

/// As in DVB-S2, with a list of addresses for each 360 information bits.
inline ldpc::Code addressed_code(const Checks& addresses, std::uint32_t rows) {
  const auto information = static_cast<std::uint32_t>(360 * addresses.size());
  Checks checks(std::size_t{360} * rows);
  for (std::uint32_t bit = 0; bit < information; ++bit) {
    for (const std::uint32_t address : addresses[bit / 360])
      checks[(address + bit % 360 * rows) % checks.size()].push_back(bit);
  }
  for (std::uint32_t check = 0; check < checks.size(); ++check) {
    if (check > 0) checks[check].push_back(information + check - 1);
    checks[check].push_back(information + check);
  }
  return {information + checks.size(), checks};
}

inline Checks checks_of(const ldpc::Code& code) {
  Checks checks;
  for (std::size_t index = 0; index < code.checks(); ++index) {
    checks.emplace_back(code.check(index).begin(), code.check(index).end());
  }
  return checks;
}

inline bool is_codeword(const ldpc::Code& code, const std::uint8_t* bits) {
  for (std::size_t check = 0; check < code.checks(); ++check) {
    int sum = 0;
    for (const std::uint32_t bit : code.check(check)) sum += bits[bit];
    if (sum % 2 != 0) return false;
  }
  return true;
}

inline std::vector<std::uint8_t> random_bits(std::size_t count, std::mt19937& random) {
  std::vector<std::uint8_t> bits(count);
  for (std::uint8_t& bit : bits) bit = random() % 2;
  return bits;
}

/// Those of the all-zero word over Gaussian noise.
inline std::vector<double> noisy_llrs(std::size_t count, double mean, std::mt19937& random) {
  std::normal_distribution<double> normal(mean, std::sqrt(2 * mean));
  std::vector<double> llrs(count);
  for (double& llr : llrs) llr = normal(random);
  return llrs;
}

/// The message of the `Thrown` that `action` throws.
template <class Thrown, class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace clrecur::test
