#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrecur/rqa.hpp"

// How series hang together. docs/coupling.md has the definitions.
namespace clrecur {

struct CoupleSpec {
  /// A measure of the pairs' plots, such as "DET"; or "CPR" or "MCR", which compare the channels' own plots.
  std::string measure = "RR";
  Pairing pairing = Pairing::joint;
};

CLRECUR_API void validate(const CoupleSpec& spec, const RqaSpec& plot);

struct CoupleResult {
  CoupleSpec spec;
  /// With `auto_value` settled, which is done on the first channel, and the defaults filled in.
  RqaSpec plot;
  std::size_t channels = 0;
  std::size_t samples = 0;  ///< of the series
  std::optional<Windows> windows;
  /// A matrix for the whole series, or one for each window. Each is `channels` rows, and a row's channel is
  /// the first series of its pairs. The main diagonal and what is undefined are NaN.
  std::vector<double> values;

  std::vector<Caution> cautions;
  Timings seconds;
  std::shared_ptr<const Placement> placement;

  [[nodiscard]] std::size_t matrices() const { return values.size() / (channels * channels); }
  [[nodiscard]] std::size_t start(std::size_t matrix) const {
    return windows ? matrix * windows->step.value_or(windows->width) : 0;
  }
  [[nodiscard]] double at(std::size_t matrix, std::size_t first, std::size_t second) const {
    return values[(matrix * channels + first) * channels + second];
  }
};

/// One measure for each pair of the series' channels. Only `series` and the cautions of `input` are read.
CLRECUR_API CoupleResult couple(const Context& context, const RqaInput& input, const RqaSpec& plot = {},
                                const CoupleSpec& spec = {},
                                const std::optional<Windows>& windows = std::nullopt);

struct StrangerStudy {
  /// As from rqa_pairs(). Their `strangers` compare each with the pairs that one of its members makes with a
  /// member of another pair.
  std::vector<RqaResult> pairs;
  /// Compares the mean of the real pairs with that of all strangers. Its p comes from pairing them at random.
  std::vector<Baseline> baseline;
};

/// Analyses each first series with every second one. `pairs` are 2 to 1,000 cross plots, or joint plots of
/// two series.
CLRECUR_API StrangerStudy rqa_strangers(const Context& context, std::span<const RqaInput> pairs,
                                        const RqaSpec& spec = {});

}  // namespace clrecur
