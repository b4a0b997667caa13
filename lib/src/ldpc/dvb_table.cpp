// The address tables of DVB-S2 (ETSI EN 302 307). Each line stands for a group of 360 information bits.

#include <fmt/core.h>

#include <algorithm>

#include "ldpc/matrix.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::uint32_t group_bits = 360;

// 0 if the standard has no code with so many groups.
std::size_t usual_length(std::size_t groups) {
  constexpr std::size_t of_short_frames[] = {9, 15, 18, 20, 27, 30, 33, 35, 37, 40};
  constexpr std::size_t of_normal_frames[] = {45, 60, 72, 90, 108, 120, 135, 144, 150, 160, 162};
  if (std::ranges::count(of_short_frames, groups) > 0) return 16200;
  return std::ranges::count(of_normal_frames, groups) > 0 ? 64800 : 0;
}

}  // namespace

Code parse_addresses(NumberLines lines, std::optional<std::size_t> asked) {
  std::size_t groups = 0;
  NumberLines end = lines;
  while (!end.next_words().empty()) ++groups;
  const std::size_t length = asked.value_or(usual_length(groups));
  if (length == 0) {
    throw InputError(
        fmt::format("line {}: no table of DVB-S2 has {} lines of addresses. One of a later standard needs ",
                    end.line(), groups) +
        mention("length"));
  }
  if ((length != 16200 && length != 32400 && length != 64800) || length <= groups * group_bits) {
    throw InputError(
        "the " + mention("length") +
        fmt::format(" of an address table is 16200, 32400 or 64800, and above its {} information bits",
                    groups * group_bits));
  }
  const auto dimension = static_cast<std::uint32_t>(groups * group_bits);
  const auto parity = static_cast<std::uint32_t>(length) - dimension;
  Lists checks(parity);
  std::uint32_t largest = 0;
  for (std::uint32_t first = 0; first < dimension; first += group_bits) {
    const Numbers addresses = lines.next();
    if (addresses.size() > max_weight)
      lines.fail(fmt::format("the line has more than {} addresses", max_weight));
    for (const std::int64_t given : addresses) {
      const std::uint32_t address = lines.in_range(given, 0, parity - 1, "an address");
      largest = std::max(largest, address);
      if (std::count(addresses.begin(), addresses.end(), given) > 1)
        lines.fail(fmt::format("the address {} stands twice", given));
      for (std::uint32_t bit = 0; bit < group_bits; ++bit)
        checks[(address + bit * (parity / group_bits)) % parity].push_back(first + bit);
    }
  }
  if (largest < parity / 4 * 3)
    end.fail(fmt::format("addresses up to {} are too small for the {} checks of {} bits", largest, parity,
                         length));
  for (std::uint32_t check = 0; check < parity; ++check) {
    if (check > 0) checks[check].push_back(dimension + check - 1);
    checks[check].push_back(dimension + check);
  }
  return code_at_line(1, length, checks);
}

}  // namespace clrecur::ldpc
