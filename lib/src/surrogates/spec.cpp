#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/checks.hpp"
#include "clrecur/schema/surrogates.hpp"
#include "surrogates/generator.hpp"

namespace clrecur {
namespace {

constexpr std::string_view method_names[] = {"shuffle", "block-shuffle", "fourier", "aaft", "iaaft", "twin",
                                             "ar",      "markov",        "shift",   "auto"};
constexpr std::string_view alternative_names[] = {"two-sided", "greater", "less"};

// Names the first option of the plot that is set, where the method has no use for it.
[[noreturn]] void refuse_twins(RqaSpec twins) {
  if (twins.match == Match::category) twins.match = Match::distance;
  const schema::Record given = schema::values_of(schema::rqa_options, twins, 0);
  const auto set = std::ranges::mismatch(given, schema::values_of(schema::rqa_options, RqaSpec{}, 0)).in1;
  throw OptionError((set != given.end() ? mention(set->name) : "an option of a plot") + " needs " +
                    mention("method", "twin"));
}

}  // namespace

std::span<const std::string_view> value_names(SurrogateMethod) { return method_names; }
std::span<const std::string_view> value_names(Alternative) { return alternative_names; }

void validate(const SurrogateSpec& spec) {
  base::check_choices(schema::surrogate_options, spec);
  base::check_range("iterations", spec.iterations, 1, surrogate::max_iterations);
  base::check_range("block", spec.block.value_or(1), 1, SIZE_MAX);
  schema::check_needs(schema::surrogate_options, spec,
                      [&](std::string_view option) { return option == "block" && spec.block; });
  if (!spec.twins) return;
  if (spec.method != SurrogateMethod::twin) refuse_twins(*spec.twins);
  validate(*spec.twins);
}

void validate(const SignificanceSpec& spec) {
  validate(spec.surrogates);
  surrogate::check_range(0, spec.count);
  base::check_choices(schema::test_options, spec);
  if (!(spec.alpha > 0 && spec.alpha < 1))
    throw OptionError(mention("alpha") +
                      fmt::format(" must be above 0 and below 1 (5% is 0.05), not {}", spec.alpha));
}

SurrogateSpec with_plot(SurrogateSpec spec, const RqaSpec& plot) {
  spec.method = surrogate::method_for(spec.method, plot.match);
  const bool says_more = plot != RqaSpec{} && plot != RqaSpec{.match = Match::category};
  if (spec.method == SurrogateMethod::twin || says_more) spec.twins = plot;
  return spec;
}

std::vector<Caution> cautions_for(SurrogateMethod method, Match match) {
  if (match != Match::category) return {};
  const Message advice = mention("method", "markov") + ", the shuffles and twin suit categories";
  if (method == SurrogateMethod::fourier || method == SurrogateMethod::ar)
    throw OptionError(mention("method", to_name(method)) + " makes values that are no categories: " + advice);
  if (method != SurrogateMethod::aaft && method != SurrogateMethod::iaaft) return {};
  return {{"categories-as-quantities",
           "these surrogates take the codes of categories for quantities: " + advice}};
}

namespace surrogate {

SurrogateMethod method_for(SurrogateMethod method, Match match) {
  if (method != SurrogateMethod::automatic) return method;
  return match == Match::category ? SurrogateMethod::markov : SurrogateMethod::ar;
}

SurrogateSpec with_defaults(SurrogateSpec spec, std::size_t length) {
  if (spec.method == SurrogateMethod::block_shuffle && !spec.block)
    spec.block = static_cast<std::size_t>(std::sqrt(static_cast<double>(length)));
  if (spec.method == SurrogateMethod::twin && !spec.twins) spec.twins.emplace();
  return spec;
}

void check_range(std::size_t first, std::size_t count) {
  base::check_range("count", count, 1, max_count);
  base::check_range("first", first, 0, max_count - count);
}

}  // namespace surrogate
}  // namespace clrecur
