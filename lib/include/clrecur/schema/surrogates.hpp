#pragma once

#include <cstddef>

#include "clrecur/schema/rqa.hpp"
#include "clrecur/significance.hpp"

namespace clrecur::schema {

/// Of SurrogateSpec, but for `twins`, which has the table of RqaSpec.
inline constexpr auto surrogate_options = [](auto& spec, auto&& option) {
  option(spec.method, Option{"method",
                             "how surrogates are made; auto is ar, markov for categories, and shift in a "
                             "test of several series"});
  option(spec.seed, Option{"seed", "equal seeds give equal surrogates"});
  option(spec.block,
         Option{.name = "block",
                .help = "samples in a block of block-shuffle (default: the square root of the length)",
                .traits = in_samples,
                .needs = {"method", "block-shuffle"}});
  option(spec.iterations,
         Option{.name = "iterations", .help = "the most rounds of iaaft", .needs = {"method", "iaaft"}});
};

/// Of SignificanceSpec, but for `surrogates`.
inline constexpr auto test_options = [](auto& spec, auto&& option) {
  option(spec.count, Option{"count", "surrogates to make"});
  option(spec.alternative, Option{"alternative", "where a significant measure lies beside the surrogates'"});
  option(spec.alpha, Option{"alpha", "the level of the bands"});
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
/// One of the result's measures, without its null values.
CLRECUR_API Record record_of(const MeasureTest& test, const SignificanceResult& result);
/// The lag profile with its bands. It is empty without `profile_band`.
CLRECUR_API Record profile_record(const SignificanceResult& result);
CLRECUR_API Record record_of(const SignificanceResult& result, const RqaLabels& labels = {},
                             bool null_values = false);

}  // namespace clrecur::schema
