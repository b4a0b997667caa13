#pragma once

#include <optional>
#include <vector>

#include "clrecur/rqa.hpp"
#include "values.hpp"

namespace clrecur::python {

/// What the keywords of a recurrence analysis say.
struct Request {
  std::optional<Convention> convention;
  RqaSpec spec;
  Sweep sweep;
};

/// The attributes of each result, which _results.py makes an RqaResult of.
nb::list describe_results(std::vector<RqaResult> results, const Request& request, const RqaInput& input);

}  // namespace clrecur::python
