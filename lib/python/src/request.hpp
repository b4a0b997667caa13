#pragma once

#include <functional>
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

/// Spells the series of a batch by these names, which must outlive it.
Message::Spelling with_names(const nb::list& names);
/// As without_gil(), with those names in errors.
void naming_series(const nb::list& names, nb::handle progress, const std::function<void()>& work);

/// The attributes of each result, which _results.py makes an RqaResult of.
nb::list describe_results(std::vector<RqaResult> results, const Request& request, const RqaInput& input);

}  // namespace clrecur::python
