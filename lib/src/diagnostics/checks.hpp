#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "clrecur/diagnostics.hpp"

namespace clrecur::diagnostics {

/// A small job of one module, whose answer on a device is compared with that on the host.
struct Check {
  std::string_view name;
  std::vector<double> (*answer)(const Context&);
  double tolerance = 0;  ///< as a share of the answer's largest magnitude
  /// The expected answer, for a module whose host is not its twin.
  std::vector<double> (*twin_answer)() = nullptr;
};

std::span<const Check> all_checks();

/// An error of the library's counts as a failure, unless it is Cancelled.
SelftestCheck run_check(const Check& check, const Context& device);

}  // namespace clrecur::diagnostics
