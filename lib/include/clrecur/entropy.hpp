#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/rqa.hpp"

namespace clrecur {

/// What the threshold of an entropy is a multiple of.
enum class EntropyUnit { absolute, std };
CLRECUR_API std::span<const std::string_view> value_names(EntropyUnit);

/// The options of sample and approximate entropy. docs/entropy.md defines each.
struct EntropySpec {
  std::size_t dim = 2;
  std::size_t delay = 1;
  double threshold = 0.2;
  EntropyUnit threshold_unit = EntropyUnit::std;
  /// The means of 1 to so many samples are analysed, all with one threshold.
  std::size_t scales = 1;

  // As in RqaSpec.
  Normalize normalize = Normalize::none;
  bool detrend = false;
  std::optional<double> deseason;
};

CLRECUR_API void validate(const EntropySpec& spec);

/// The entropies at one scale, which are NaN where they are undefined.
struct ScaleEntropy {
  std::size_t scale = 1;
  std::uint64_t matches = 0;         ///< B: the pairs that match for `dim` samples
  std::uint64_t longer_matches = 0;  ///< A: those that match for one more
  double sample = 0;
  double approximate = 0;
};

struct CLRECUR_API EntropyResult {
  EntropySpec spec;
  double threshold = 0;              ///< the distance that decided
  std::optional<std::size_t> start;  ///< a window's first sample, from 0
  std::size_t samples = 0;
  std::vector<ScaleEntropy> scales;  ///< from scale 1 on

  std::vector<Caution> cautions;
  Timings seconds;
  std::shared_ptr<const Placement> placement;

  /// SampEn and ApEn at scale 1. With more scales also CI, the sum of SampEn over all of them.
  [[nodiscard]] std::vector<Measure> measures() const;
};

/// Of one series; or, for a cross(), of the first one's vectors among those of the second.
CLRECUR_API EntropyResult entropy(const Context& context, const RqaInput& input,
                                  const EntropySpec& spec = {});

/// Each window has its own threshold and normalisation.
CLRECUR_API std::vector<EntropyResult> entropy_windows(const Context& context, const RqaInput& input,
                                                       const EntropySpec& spec, const Windows& windows);

}  // namespace clrecur
