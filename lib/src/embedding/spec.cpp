#include "base/checks.hpp"
#include "clrecur/schema/embedding.hpp"

namespace clrecur {
namespace {

/// One histogram for each dimension must fit in local memory.
constexpr std::size_t highest_max_dim = 32;
constexpr std::size_t highest_lag = 100'000;

}  // namespace

void validate(const EmbedSpec& spec) {
  base::check_choices(schema::embed_options, spec);
  if (spec.delay != auto_value) base::check_number("delay", spec.delay, 1, highest_lag);
  base::check_number("max_delay", spec.max_delay, 1, highest_lag);
  base::check_number("max_dim", spec.max_dim, 1, highest_max_dim);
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
