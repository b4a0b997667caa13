#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "recurrence/host/screen_kernels.hpp"
#include "recurrence/terms/views.hpp"

// The float32 stand-ins for the samples of one embedding, which lie one channel after another.
namespace clrecur::recurrence::host {

/// Values with their boxes, as the screen reads them.
class NarrowCopy {
 public:
  NarrowCopy(std::vector<float> values);

  [[nodiscard]] NarrowSamples view() const {
    return {values_.data(), least_.data(), greatest_.data(), box_pitch_};
  }

 private:
  std::vector<float> values_;
  std::size_t box_pitch_;
  std::vector<float> least_;
  std::vector<float> greatest_;
};

/// The samples as a view's filter takes them.
struct FilteredCopy {
  FilteredCopy(const View& view, std::span<const double> values);

  Filter filter;
  NarrowCopy copy;
};

/// The float32 samples as whole numbers, for an embedding with the Euclidean metric and at least two lags.
class WholeCopy {
 public:
  /// Each channel has `pitch` of the values.
  WholeCopy(const Embedding& embedding, std::span<const float> values, std::size_t pitch);

  [[nodiscard]] WholeSamples view() const {
    return {pairs_.data(), norms_.data(), offsets_, full_pairs_, scale_};
  }

 private:
  std::vector<std::uint32_t> pairs_;
  std::vector<std::uint32_t> norms_;
  std::vector<std::size_t> offsets_;
  std::size_t full_pairs_ = 0;
  double scale_ = 1;
};

/// Each sample's rank among the distinct ones. Under the maximum metric, ranks decide every cell exactly.
class RankedCopy {
 public:
  RankedCopy(std::span<const double> values);

  /// Whether float32 holds the ranks and their halves, and they are no more than `most`.
  [[nodiscard]] bool has_at_most(std::size_t most) const;
  [[nodiscard]] NarrowSamples view() const { return copy_.view(); }
  /// For each rank, those of the values that are inside a limit from it. The limit treats all ties alike.
  [[nodiscard]] std::vector<RankInterval> intervals(const Limit& limit) const;

 private:
  std::vector<double> levels_;
  NarrowCopy copy_;
};

}  // namespace clrecur::recurrence::host
