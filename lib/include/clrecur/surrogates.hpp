#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/array.hpp"
#include "clrecur/context.hpp"
#include "clrecur/export.h"
#include "clrecur/message.hpp"
#include "clrecur/rqa_spec.hpp"
#include "clrecur/series.hpp"

namespace clrecur {

/// docs/surrogates.md tells what each keeps of a signal. `automatic` is `ar`, or `markov` for categories, or
/// `shift` in a test of several series.
enum class SurrogateMethod {
  shuffle,
  block_shuffle,
  fourier,
  aaft,
  iaaft,
  twin,
  ar,
  markov,
  shift,
  automatic
};
CLRECUR_API std::span<const std::string_view> value_names(SurrogateMethod);

/// Surrogate k depends on the series, this spec and k alone.
struct SurrogateSpec {
  SurrogateMethod method = SurrogateMethod::automatic;
  std::uint64_t seed = 0;
  /// Samples in a block of `block_shuffle`. Unset: the square root of the length, rounded down.
  std::optional<std::size_t> block;
  /// The most rounds of `iaaft`, which stops sooner where a round changes nothing.
  std::size_t iterations = 100;
  /// The plot in which `twin` looks for twins. Unset: that of the significance test, or else the default.
  std::optional<RqaSpec> twins;
};

/// Throws OptionError if an option is out of range, or belongs to another method.
CLRECUR_API void validate(const SurrogateSpec& spec);

/// `spec` with `automatic` settled for `plot`, and with that as its `twins`. Another method than `twin` has
/// no use for a plot, and validate() then refuses one that says more than that the samples are categories.
CLRECUR_API SurrogateSpec with_plot(SurrogateSpec spec, const RqaSpec& plot);

/// About surrogates of a series that is matched so. Throws OptionError if the method cannot make them.
CLRECUR_API std::vector<Caution> cautions_for(SurrogateMethod method, Match match);

/// The surrogates from number `first` on, as float64, left where they were made. The shape is (count,
/// length), or (count, length, channels) for several channels.
CLRECUR_API Array surrogates(const Context& context, const Series& series, const SurrogateSpec& spec = {},
                             std::size_t count = 1, std::size_t first = 0);

}  // namespace clrecur
