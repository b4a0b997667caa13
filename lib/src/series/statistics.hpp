#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "base/arithmetic.hpp"

// Summaries of samples in host memory. All of them pass over missing samples.
#include "clrecur/message.hpp"

namespace clrecur::series {

/// Some channels of a range of interleaved samples.
struct Channels {
  std::span<const double> values;
  std::size_t stride = 1;
  std::size_t first = 0;
  std::size_t count = 1;
};

struct ValueRange {
  double least = base::infinity;
  double greatest = -base::infinity;
  bool whole_numbers = true;

  [[nodiscard]] bool empty() const { return least > greatest; }
  /// Neither of these overflows.
  [[nodiscard]] double centre() const { return empty() ? 0 : least / 2 + greatest / 2; }
  [[nodiscard]] double half_width() const { return empty() ? 0 : greatest / 2 - least / 2; }
  void include(const ValueRange& other);
};

ValueRange range_of(const Channels& channels);

/// In rising order, without the missing ones.
std::vector<double> sorted_present(std::vector<double> values);
/// The same, with each value once.
std::vector<double> distinct_values(std::vector<double> values);

/// One value from each of the first `count` stretches of `step` samples of a channel, at uneven places that
/// do not fall in with a period.
std::vector<double> specimens_of(const Channels& channel, std::size_t count, std::size_t step);

/// The median gap between neighbouring values, which are in rising order: the step to which they were
/// rounded. A gap counts as often as the rarer of the two occurs, so that outliers and sparse tails hardly
/// do. It is 0 for a constant.
double usual_gap(std::span<const double> sorted);

/// Throws InputError, which starts with `name`, at the first infinity.
void check_finite(std::span<const double> values, std::size_t channels, const Message& name);

}  // namespace clrecur::series
