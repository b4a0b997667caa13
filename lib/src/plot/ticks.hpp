#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clrecur::plot {

struct Tick {
  double value = 0;
  /// Empty for a minor tick.
  std::string label;
  /// Follows the label as a superscript.
  std::string exponent;
};

struct Ticks {
  std::vector<Tick> marks;
  /// What turns a label into its value, such as "×1e−3 + 1e9"; empty if it is the value.
  std::string note;
};

struct TickOptions {
  /// Exceeded only where fewer than two ticks would be left.
  std::size_t max_count = 6;
  std::size_t max_characters = 6;
  bool whole_numbers = false;
};

/// Whether two finite values are too close for round numbers between them.
bool indistinct(double low, double high);

/// Multiples of 1, 2 or 5 times a power of ten, between finite bounds. Indistinct bounds get one tick.
Ticks linear_ticks(double low, double high, const TickOptions& options);

/// Powers of ten between positive bounds, and minor ticks where there is room.
Ticks log_ticks(double low, double high, const TickOptions& options);

}  // namespace clrecur::plot
