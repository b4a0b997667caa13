#pragma once

#include <cstddef>

#include "clrecur/schema/rqa.hpp"
#include "clrecur/significance.hpp"

namespace clrecur::schema {

/// Of SurrogateSpec, but for `twins`, which has the table of RqaSpec.
inline constexpr auto surrogate_options = [](auto& spec, auto&& option) {
  option(spec.method, Option{"method", "how surrogates are made"});
  option(spec.seed, Option{"seed", "equal seeds give equal surrogates"});
  option(spec.block,
         Option{.name = "block",
                .help = "samples in a block of block-shuffle (default: the square root of the length)",
                .needs = {"method", "block-shuffle"}});
  option(spec.iterations,
         Option{.name = "iterations", .help = "the most rounds of iaaft", .needs = {"method", "iaaft"}});
};

/// Of SignificanceSpec, but for `surrogates`.
inline constexpr auto test_options = [](auto& spec, auto&& option) {
  option(spec.count, Option{"count", "surrogates to make"});
  option(spec.alternative, Option{"alternative", "where a significant measure lies beside the surrogates'"});
  option(spec.alpha, Option{"alpha", "the level of the band"});
};

/// The last arguments of surrogates().
struct SurrogateRange {
  std::size_t count = 1;
  std::size_t first = 0;
};

inline constexpr auto range_options = [](auto& spec, auto&& option) {
  option(spec.count, Option{"count", "surrogates to make"});
  option(spec.first, Option{"first", "the number of the first surrogate"});
};

/// The parameters of a test, as they took effect.
CLRECUR_API Record record_of(const SignificanceSpec& spec);
/// Without its null values.
CLRECUR_API Record record_of(const MeasureTest& test);
CLRECUR_API Record record_of(const SignificanceResult& result, const RqaLabels& labels = {},
                             bool null_values = false);

}  // namespace clrecur::schema
