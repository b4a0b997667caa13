#pragma once

#include <cstddef>
#include <span>

namespace clrecur::io {

/// How the values of a column move from row to row. Forward is the way that most steps take.
struct Trend {
  /// A NaN parts values that are not from consecutive rows.
  explicit Trend(std::span<const double> values);

  std::size_t count = 0;
  double lowest = 0;
  double highest = 0;
  bool whole = true;
  bool never_falls = true;
  bool never_rises = true;

  // Of consecutive rows.
  std::size_t forward = 0;
  std::size_t back = 0;
  std::size_t stays = 0;
  double step = 0;     ///< the median of those forward
  double even = 0;     ///< the share of them that are within 1% of it
  double near = 0;     ///< and within 40%
  bool resets = true;  ///< each step back is a longer one

  [[nodiscard]] bool rises() const { return never_falls && lowest < highest; }
  [[nodiscard]] bool moves_one_way() const { return (never_falls || never_rises) && stays == 0; }
  [[nodiscard]] bool repeats() const { return stays * 2 >= forward + back; }
  /// It goes one way, or starts again as hours and months do. No signal does.
  [[nodiscard]] bool is_orderly() const {
    return count < 4 || never_falls || never_rises || back * 50 <= forward ||
           (resets && back * (near >= 0.7 ? 2 : 10) <= forward);
  }
  /// It takes even steps, and may wrap.
  [[nodiscard]] bool ticks() const { return forward >= 3 && even >= 0.6 && !repeats() && is_orderly(); }
};

}  // namespace clrecur::io
