#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "base/arithmetic.hpp"
#include "clrecur/rqa_spec.hpp"
#include "recurrence/estimate_lines.hpp"

namespace clrecur::recurrence::estimate {

/// A measure as the drawn cells give it. The errors are at the level of the intervals.
struct Reading {
  enum Kind { share, length, entropy };

  std::string_view name;
  Kind kind = share;
  double value = base::not_a_number;
  std::string_view undefined_reason;
  /// Whether more cells would not define it.
  bool is_out_of_reach = false;
  /// What the value cannot pass.
  double least = 0;
  double greatest = 1;

  double scatter = 0;  ///< from the differences between the groups; it falls with the root of the cells
  double unseen = 0;   ///< from what no cell may have shown yet; it falls as the cells rise
  double excess = 0;   ///< by how much the exact value may be greater, however many cells are drawn

  /// What the tolerance is a share of. An entropy is a logarithm already, so small ones count as 1.
  [[nodiscard]] double scale() const { return kind == entropy && value < 1 ? 1 : value; }
  /// How far below and above the value the interval reaches by chance alone.
  [[nodiscard]] double below() const;
  [[nodiscard]] double above() const;
};

/// RR, DET, L, ENTR, LAM, TT and Ventr.
using Readings = std::array<Reading, 7>;

/// At one of the thresholds. No line of the plot has more than `longest` cells.
Readings readings_of(std::span<const GroupCounts> counts, std::size_t threshold, const RqaSpec& spec,
                     std::size_t longest);

/// The drawn cells on lines that are at least so long, which is no longer than their heads.
double cells_on(const MetLines& lines, std::size_t shortest = 1);

}  // namespace clrecur::recurrence::estimate
