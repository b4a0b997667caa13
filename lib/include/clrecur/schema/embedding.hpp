#pragma once

#include "clrecur/embedding.hpp"
#include "clrecur/schema/option.hpp"

namespace clrecur::schema {

/// The part that the tables of EmbedSpec and RqaSpec share.
inline constexpr auto search_options = [](auto& spec, auto&& option, unsigned traits) {
  option(spec.delay_method, Option{"delay_method", "how the delay is chosen", traits});
  option(spec.max_delay, Option{"max_delay", "the longest delay to try (default: by the signal's time scale)",
                                traits | in_samples});
  option(spec.dim_method, Option{"dim_method", "how the dimension is chosen", traits});
  option(spec.max_dim, Option{"max_dim", "the highest dimension to try", traits});
};

inline constexpr auto embed_options = [](auto& spec, auto&& option) {
  option(spec.delay, Option{"delay", "the delay for the dimension curves (default: auto)",
                            may_be_auto | unreported | in_samples});
  search_options(spec, option, 0);
  option(spec.theiler,
         Option{"theiler", "never compare vectors with |i - j| < N (default: by the signal's time scale)",
                in_samples});
  option(spec.normalize, Option{.name = "normalize", .help = "rescale each channel", .implied = "zscore"});
  option(spec.all_methods, Option{"all_methods", "also compute the methods that do not decide the dimension",
                                  unreported | library_only});
};

/// A result without `curves` is that of the delay alone.
CLRECUR_API Record record_of(const EmbedResult& result, const Message::Spelling& spell = Message::plain);

}  // namespace clrecur::schema
