#include <fmt/core.h>

#include "clrecur/embedding.hpp"

namespace clrecur {
namespace {

constexpr std::string_view delay_method_names[] = {"mutual-information", "autocorrelation", "zero-crossing"};
constexpr std::string_view dim_method_names[] = {"correlation", "false-neighbours", "cao"};

/// One histogram for each dimension must fit in local memory.
constexpr std::size_t highest_max_dim = 32;
constexpr std::size_t highest_lag = 100'000;

void require_from_one_to(std::size_t limit, std::optional<std::size_t> value, std::string_view option) {
  if (value && (*value < 1 || *value > limit)) {
    throw OptionError(fmt::format("{} must be from 1 to {}, not {}", option, limit, *value));
  }
}

}  // namespace

std::span<const std::string_view> value_names(DelayMethod) { return delay_method_names; }
std::span<const std::string_view> value_names(DimMethod) { return dim_method_names; }

void validate(const EmbedSpec& spec) {
  require_from_one_to(highest_lag, spec.delay, "delay");
  require_from_one_to(highest_lag, spec.max_delay, "max_delay");
  require_from_one_to(highest_max_dim, spec.max_dim, "max_dim");
}

}  // namespace clrecur
