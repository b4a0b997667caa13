#pragma once

#include <span>
#include <string>

#include "clrecur/comparison.hpp"
#include "clrecur/coupling.hpp"
#include "clrecur/entropy.hpp"
#include "clrecur/schema/rqa.hpp"

namespace clrecur::schema {

inline constexpr auto entropy_options = [](auto& spec, auto&& option) {
  option(spec.dim, Option{"dim", "m, the samples of the shorter vectors"});
  option(spec.delay, Option{"delay", "the delay between them in samples", in_samples});
  option(spec.threshold, Option{"threshold", "r: vectors match if no two of their samples differ by more"});
  option(spec.threshold_unit,
         Option{"threshold_unit", "the threshold is a distance, or a share of the standard deviation"});
  option(spec.scales, Option{"scales", "multiscale entropy: analyse the means of 1 to N samples"});
  option(spec.normalize, Option{.name = "normalize", .help = "rescale each channel", .implied = "zscore"});
  adjusting_options(spec, option);
};

inline constexpr auto couple_options = [](auto& spec, auto&& option) {
  option(spec.measure, Option{.name = "measure",
                              .help = "a measure of each pair's plot, such as DET or RRpeak; or CPR or MCR",
                              .value_name = "NAME"});
  option(spec.pairing, Option{"pairing", "the plot that two channels make"});
};

/// How a list of pairs is analysed.
struct PairOptions {
  Pairing pairing = Pairing::cross;
  bool strangers = false;
};

inline constexpr auto pair_options = [](auto& spec, auto&& option) {
  option(spec.pairing, Option{"pairing", "the plot that the two series of a pair make"});
  option(spec.strangers, Option{"strangers", "compare the pairs with those of members of different pairs"});
};

/// Of `labels`, it takes the series, the time, the cross series and the windows.
CLRECUR_API Record record_of(const EntropyResult& result, const RqaLabels& labels = {});

/// The fields up to "parameters". The values are too many for a record, and each front end adds them.
CLRECUR_API Record subject_record(const CoupleResult& result, const RqaLabels& labels);

/// For each measure, a record of "first", "second", "difference", "low" and "high".
CLRECUR_API Record record_of(std::span<const Difference> differences);

}  // namespace clrecur::schema
