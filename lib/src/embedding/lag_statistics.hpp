#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "embedding/lag_sums.hpp"

namespace clrecur::embedding {

/// How the samples depend on those at one lag before them.
struct Dependence {
  double autocorrelation = 0;
  /// In nats.
  double mutual_information = 0;
};

/// Works where the samples are. The stream must outlive it.
class LagStatistics {
 public:
  LagStatistics(runtime::Stream& stream, const Samples& samples,
                primitives::KernelShape shape = primitives::KernelShape::automatic);

  /// At `count` lags from `first` on, all shorter than the series. Pairs with a missing sample are left out.
  /// Each value is the mean over the channels that have a pair and vary, and NaN without one.
  [[nodiscard]] std::vector<Dependence> at(std::size_t first, std::size_t count, LagDepth depth) const;
  /// How many lags to ask for at once, if the last ones may turn out needless.
  [[nodiscard]] std::size_t batch() const { return batch_; }

 private:
  struct ChannelCodes {
    std::unique_ptr<CodedChannel> codes;
    /// Of the levels.
    double mean = 0;
    double variance = 0;
  };

  std::size_t length_;
  std::size_t batch_ = 1;
  std::vector<ChannelCodes> channels_;
};

}  // namespace clrecur::embedding
