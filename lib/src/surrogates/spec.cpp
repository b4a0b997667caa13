#include <fmt/core.h>

#include <cmath>

#include "base/checks.hpp"
#include "clrecur/names.hpp"
#include "clrecur/significance.hpp"
#include "surrogates/generator.hpp"

namespace clrecur {
namespace {

constexpr std::string_view method_names[] = {"shuffle", "block-shuffle", "fourier", "aaft", "iaaft", "twin"};
constexpr std::string_view alternative_names[] = {"two-sided", "greater", "less"};

template <class Enum>
void check_choice(std::string_view name, Enum value) {
  if (static_cast<std::size_t>(value) >= value_names(value).size())
    throw OptionError(fmt::format("{} has no value {}", name, static_cast<int>(value)));
}

}  // namespace

std::span<const std::string_view> value_names(SurrogateMethod) { return method_names; }
std::span<const std::string_view> value_names(Alternative) { return alternative_names; }

void validate(const SurrogateSpec& spec) {
  check_choice("method", spec.method);
  base::check_range("iterations", spec.iterations, 1, surrogate::max_iterations);
  if (spec.block == 0U) throw OptionError("block must be at least 1, not 0");
  if (spec.block && spec.method != SurrogateMethod::block_shuffle)
    throw OptionError(fmt::format("block needs the method block-shuffle, not {}", to_name(spec.method)));
  if (!spec.twins) return;
  if (spec.method != SurrogateMethod::twin)
    throw OptionError(
        fmt::format("the options of a plot need the method twin, not {}", to_name(spec.method)));
  validate(*spec.twins);
}

void validate(const SignificanceSpec& spec) {
  validate(spec.surrogates);
  surrogate::check_range(0, spec.count);
  check_choice("alternative", spec.alternative);
  if (!(spec.alpha > 0 && spec.alpha < 1))
    throw OptionError(fmt::format("alpha must be above 0 and below 1 (5% is 0.05), not {}", spec.alpha));
}

namespace surrogate {

SurrogateSpec with_defaults(SurrogateSpec spec, std::size_t length) {
  if (spec.method == SurrogateMethod::block_shuffle && !spec.block)
    spec.block = static_cast<std::size_t>(std::sqrt(static_cast<double>(length)));
  if (spec.method == SurrogateMethod::twin && !spec.twins) spec.twins.emplace();
  return spec;
}

void check_range(std::size_t first, std::size_t count) {
  base::check_range("count", count, 1, max_count);
  if (first > max_count - count)
    throw OptionError(fmt::format("first must be at most {}, not {}", max_count - count, first));
}

}  // namespace surrogate
}  // namespace clrecur
