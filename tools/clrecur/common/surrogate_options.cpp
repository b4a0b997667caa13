#include "common/surrogate_options.hpp"

#include <fmt/core.h>

namespace clrecur::cli {

void add_surrogate_options(OptionSet& options, SurrogateSpec& spec, std::size_t& count) {
  options.group("Surrogates");
  options.add("method", "NAME",
              fmt::format("{} (default: {})", one_of(value_names(spec.method)), to_name(spec.method)),
              spec.method);
  options.add("count", "N", fmt::format("surrogates to make (default: {})", count), count);
  options.add("seed", "N", "equal seeds give equal surrogates (default: 0)", spec.seed);
  options.add("block", "N", "samples in a block of block-shuffle (default: the square root of the length)",
              spec.block);
  options.add("iterations", "N", fmt::format("the most rounds of iaaft (default: {})", spec.iterations),
              spec.iterations);
}

void check_surrogate_options(const OptionSet& options, const SurrogateSpec& spec, const Request& request) {
  options.require("block", spec.method == SurrogateMethod::block_shuffle, "--method block-shuffle");
  options.require("iterations", spec.method == SurrogateMethod::iaaft, "--method iaaft");
  options.check_with_option_names([&] { validate(spec); });
  for (const std::string& name : request.listed) options.require(name, false, "one value here, not a list");
  check(request, options);
}

}  // namespace clrecur::cli
