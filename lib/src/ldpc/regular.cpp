#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/checks.hpp"
#include "ldpc/code.hpp"
#include "random/draws.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::size_t max_regular_weight = 16;
constexpr std::uint64_t graph_attempts = 20;
/// For each attempt. It bounds the time that is spent on a code that may not exist.
constexpr std::uint64_t spare_comparisons = 30'000'000;

/// A graph in which every node has its weight. Bit b owns the edges from b * weight on.
class RegularGraph {
 public:
  RegularGraph(std::size_t length, std::size_t checks, std::size_t weight, std::uint64_t seed,
               std::uint64_t attempt)
      : weight_(weight), seed_(seed), attempt_(attempt), check_of_(length * weight), bits_of_(checks) {
    for (std::size_t edge = 0; edge < check_of_.size(); ++edge) {
      check_of_[edge] = static_cast<std::uint32_t>(edge % checks);
      std::swap(check_of_[edge], check_of_[draw_below(edge + 1)]);
    }
    for (std::size_t edge = 0; edge < check_of_.size(); ++edge) {
      bits_of_[check_of_[edge]].push_back(bit_of(edge));
    }
  }

  /// Swaps the check of each bad edge with that of a random one, where that makes both good. Such a swap
  /// spoils no other edge, so one pass is enough unless an edge finds no partner.
  bool remove_short_cycles() {
    const std::size_t comparisons = weight_ * weight_ * bits_of_[0].size();
    const std::uint64_t last_draw = draws_ + 8 * check_of_.size() + spare_comparisons / comparisons;
    for (bool clean = false; !clean;) {
      clean = true;
      for (std::size_t edge = 0; edge < check_of_.size(); ++edge) {
        for (int tries = 0; tries < 100 && is_bad(edge); ++tries) {
          if (draws_ > last_draw) return false;
          const std::size_t other = draw_below(check_of_.size());
          swap_checks(edge, other);
          if (is_bad(edge) || is_bad(other)) swap_checks(edge, other);
        }
        clean = clean && !is_bad(edge);
      }
    }
    return true;
  }

  [[nodiscard]] const std::vector<std::vector<std::uint32_t>>& checks() const { return bits_of_; }

 private:
  std::size_t draw_below(std::size_t bound) {
    return random::random_below(seed_, attempt_, draws_++, static_cast<std::uint32_t>(bound));
  }

  [[nodiscard]] std::uint32_t bit_of(std::size_t edge) const {
    return static_cast<std::uint32_t>(edge / weight_);
  }

  [[nodiscard]] std::span<const std::uint32_t> checks_of(std::size_t bit) const {
    return std::span(check_of_).subspan(bit * weight_, weight_);
  }

  /// Whether the edge is doubled or lies on a 4-cycle.
  [[nodiscard]] bool is_bad(std::size_t edge) const {
    const std::uint32_t check = check_of_[edge];
    const std::span<const std::uint32_t> own = checks_of(bit_of(edge));
    if (std::count(own.begin(), own.end(), check) > 1) return true;
    for (const std::uint32_t neighbour : bits_of_[check]) {
      if (neighbour == bit_of(edge)) continue;
      for (const std::uint32_t shared : checks_of(neighbour)) {
        if (shared != check && std::find(own.begin(), own.end(), shared) != own.end()) return true;
      }
    }
    return false;
  }

  void swap_checks(std::size_t first, std::size_t second) {
    const auto replace_bit = [&](std::size_t edge, std::size_t by) {
      std::vector<std::uint32_t>& bits = bits_of_[check_of_[edge]];
      *std::find(bits.begin(), bits.end(), bit_of(edge)) = bit_of(by);
    };
    replace_bit(first, second);
    replace_bit(second, first);
    std::swap(check_of_[first], check_of_[second]);
  }

  std::size_t weight_;
  std::uint64_t seed_;
  std::uint64_t attempt_;
  std::uint64_t draws_ = 0;
  std::vector<std::uint32_t> check_of_;
  std::vector<std::vector<std::uint32_t>> bits_of_;
};

void require_possible(std::size_t length, std::size_t dimension, std::size_t weight) {
  if (length > max_length || dimension < 1 || dimension >= length) {
    throw OptionError(
        fmt::format("a regular code needs 0 < dimension < length <= {}, not length {} and dimension {}",
                    max_length, length, dimension));
  }
  base::check_range("column_weight", weight, 2, max_regular_weight);
  const std::size_t checks = length - dimension;
  const std::size_t row_weight = base::divide_up(length * weight, checks);
  // Without 4-cycles, each bit of a check leads to other checks that no other bit of it does.
  if (row_weight * (weight - 1) >= checks) {
    throw OptionError(
        fmt::format("every ({},{}) code with column weight {} has 4-cycles: it needs more checks", length,
                    dimension, weight));
  }
  if (row_weight > max_weight) {
    throw OptionError(fmt::format("a regular ({},{}) code has checks of weight {}, and the limit is {}",
                                  length, dimension, row_weight, max_weight));
  }
}

}  // namespace

Code Code::regular(std::size_t length, std::size_t dimension, std::uint64_t seed, std::size_t column_weight) {
  require_possible(length, dimension, column_weight);
  // With an even weight the checks add up to zero.
  const std::size_t least_dimension = dimension + (column_weight % 2 == 0 ? 1 : 0);
  for (std::uint64_t attempt = 0; attempt < graph_attempts; ++attempt) {
    RegularGraph graph(length, length - dimension, column_weight, seed, attempt);
    if (!graph.remove_short_cycles()) {
      if (length > 1000) break;  // chance no longer decides
      continue;
    }
    Code code(length, graph.checks());
    if (code.dimension() == least_dimension) return code;
  }
  throw OptionError(fmt::format(
      "found no ({},{}) code with column weight {} and without 4-cycles: try a longer code or a lower rate",
      length, dimension, column_weight));
}

}  // namespace clrecur::ldpc
