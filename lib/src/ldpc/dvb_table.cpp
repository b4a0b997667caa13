// The address tables of DVB-S2 (ETSI EN 302 307). Each line stands for a group of 360 information bits.

#include <fmt/core.h>

#include <algorithm>

#include "ldpc/matrix.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::uint32_t group_bits = 360;

}  // namespace

std::size_t length_of_addresses(NumberLines lines) {
  std::size_t dimension = 0;
  std::int64_t largest = 0;
  for (Numbers addresses; !(addresses = lines.next()).empty(); dimension += group_bits)
    largest = std::max(largest, *std::max_element(addresses.begin(), addresses.end()));
  for (const std::int64_t length : {16200, 32400, 64800}) {
    const std::int64_t checks = length - static_cast<std::int64_t>(dimension);
    if (largest < checks && largest > checks / 4 * 3) return static_cast<std::size_t>(length);
  }
  return 0;
}

Code parse_addresses(NumberLines lines, std::size_t length) {
  std::size_t groups = 0;
  for (NumberLines ahead = lines; !ahead.next_words().empty();) {
    if (++groups * group_bits >= length)
      ahead.fail(fmt::format("the lines of 360 bits leave no parity among {} bits", length));
  }
  if (length % group_bits != 0 || length > max_length) {
    throw InputError(
        "the " + mention("length") +
        fmt::format(" of an address table must be a multiple of 360 up to {}, not {}", max_length, length));
  }
  const auto dimension = static_cast<std::uint32_t>(groups * group_bits);
  const auto parity = static_cast<std::uint32_t>(length) - dimension;
  Lists checks(parity);
  for (std::uint32_t first = 0; first < dimension; first += group_bits) {
    const Numbers addresses = lines.next();
    if (addresses.size() > max_weight)
      lines.fail(fmt::format("the line has more than {} addresses", max_weight));
    for (const std::int64_t given : addresses) {
      const std::uint32_t address = lines.in_range(given, 0, parity - 1, "an address");
      if (std::count(addresses.begin(), addresses.end(), given) > 1)
        lines.fail(fmt::format("the address {} stands twice", given));
      for (std::uint32_t bit = 0; bit < group_bits; ++bit)
        checks[(address + bit * (parity / group_bits)) % parity].push_back(first + bit);
    }
  }
  for (std::uint32_t check = 0; check < parity; ++check) {
    if (check > 0) checks[check].push_back(dimension + check - 1);
    checks[check].push_back(dimension + check);
  }
  return code_at_line(1, length, checks);
}

}  // namespace clrecur::ldpc
