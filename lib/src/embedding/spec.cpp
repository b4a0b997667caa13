#include <fmt/core.h>

#include "base/checks.hpp"
#include "clrecur/schema/embedding.hpp"

namespace clrecur {
namespace {

/// One histogram for each dimension must fit in local memory.
constexpr std::size_t highest_max_dim = 32;
constexpr std::size_t highest_lag = 100'000;

void require_from_one_to(std::size_t limit, std::optional<std::size_t> value, std::string_view option) {
  if (value && (*value < 1 || *value > limit)) {
    throw OptionError(mention(option) + fmt::format(" must be from 1 to {}, not {}", limit, *value));
  }
}

}  // namespace

void validate(const EmbedSpec& spec) {
  base::check_choices(schema::embed_options, spec);
  if (spec.delay != auto_value) require_from_one_to(highest_lag, spec.delay, "delay");
  require_from_one_to(highest_lag, spec.max_delay, "max_delay");
  require_from_one_to(highest_max_dim, spec.max_dim, "max_dim");
}

EmbedSpec search_spec(const RqaSpec& spec) {
  return {.delay = spec.dim == auto_value ? spec.delay : auto_value,
          .delay_method = spec.delay_method,
          .max_delay = spec.max_delay,
          .max_dim = spec.max_dim,
          .dim_method = spec.dim_method,
          .all_methods = false,
          .normalize = spec.normalize};
}

}  // namespace clrecur
