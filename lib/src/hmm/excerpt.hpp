#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "hmm/observations.hpp"

namespace clrecur::hmm {

/// Some thousand steps on the host, in stretches from all over the observations, or all if they are few.
class Excerpt {
 public:
  Excerpt(const Reals& reals, const Observations& data);

  /// Its steps that are neither skipped nor wholly missing, in their order.
  [[nodiscard]] std::size_t size() const { return places_.size(); }
  /// The values that such a step's likelihood depends on.
  [[nodiscard]] std::span<const double> window(std::size_t index) const {
    return {&values_[places_[index]], width_};
  }

  /// A channel's values, without the missing ones.
  [[nodiscard]] std::vector<double> sorted(std::size_t channel) const;

 private:
  std::size_t channels_;
  std::size_t width_;
  std::vector<double> values_;
  std::vector<std::size_t> places_;
};

}  // namespace clrecur::hmm
