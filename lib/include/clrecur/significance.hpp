#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/rqa.hpp"
#include "clrecur/surrogates.hpp"

namespace clrecur {

/// What counts against the null hypothesis: a measure on either side of the surrogates', above them, or
/// below.
enum class Alternative { two_sided, greater, less };
CLRECUR_API std::span<const std::string_view> value_names(Alternative);

struct SignificanceSpec {
  SurrogateSpec surrogates;
  std::size_t count = 199;
  Alternative alternative = Alternative::two_sided;
  /// The level of the bands.
  double alpha = 0.05;
};

CLRECUR_API void validate(const SignificanceSpec& spec);

/// The measure that shifts add to a cross plot: the highest rate of its lag profile.
inline constexpr std::string_view peak_name = "RRpeak";

/// A measure of the signal beside that of its surrogates. What is undefined is NaN, and `undefined_reason`
/// also tells why a measure is not tested.
struct MeasureTest : Measure {
  /// (1 + surrogates at least as extreme) / (1 + `defined`); for two sides, twice the smaller, and at most 1.
  double p = 0;
  /// (`value` - `mean`) / `deviation`; undefined where all surrogates agree.
  double z = 0;
  /// The surrogates whose measure is defined. The others are left out.
  std::size_t defined = 0;
  double mean = 0;
  double deviation = 0;  ///< of the sample
  /// The band: a value outside it has a p of at most alpha among `null_values`. An open side is infinite.
  double low = 0;
  double high = 0;
  /// The measure of each of the first 10,000 surrogates, or of at least 1,000 where windows are many.
  std::vector<double> null_values;
  /// The chance that any measure of any window is as extreme. It is never below `p`.
  double p_corrected = 0;
  /// The simultaneous band: a value outside it has a `p_corrected` of at most alpha.
  double low_corrected = 0;
  double high_corrected = 0;
  /// Of RRpeak. At a positive lag the first series leads.
  std::optional<std::int64_t> lag;
};

struct Band {
  double low = 0;
  double high = 0;
};

struct CLRECUR_API SignificanceResult {
  /// As it was given, with the defaults of `block` and `twins` filled in.
  SignificanceSpec spec;
  /// The signal's own analysis. Its `cautions`, `seconds` and `placement` are those of the whole call.
  RqaResult observed;
  /// In the order of RqaResult::measures. Under `shift`, a cross plot adds RRpeak: the highest rate of
  /// `observed.profile`, which ends at `max_lag`.
  std::vector<MeasureTest> measures;
  /// With RRpeak and no windows: where shifts put the rate of any one lag, but for the share alpha.
  std::optional<Band> profile_band;

  /// Throws OptionError if no measure has this name.
  [[nodiscard]] const MeasureTest& measure(std::string_view name) const;
};

/// Analyses the signal and each of its surrogates with `plot`, always in exact precision. In a cross or joint
/// plot the first series stays, and surrogates replace the others. Memory does not grow with the count.
CLRECUR_API SignificanceResult significance(const Context& context, const RqaInput& input,
                                            const RqaSpec& plot, const SignificanceSpec& spec = {});

/// Compares each window with the same window of surrogates of the whole signal.
CLRECUR_API std::vector<SignificanceResult> significance_windows(const Context& context,
                                                                 const RqaInput& input, const RqaSpec& plot,
                                                                 const Windows& windows,
                                                                 const SignificanceSpec& spec = {});

}  // namespace clrecur
