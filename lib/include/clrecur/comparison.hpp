#pragma once

#include <string_view>
#include <vector>

#include "clrecur/rqa.hpp"

namespace clrecur {

/// A measure of the second result less that of the first, with its interval. What is undefined is NaN.
struct Difference {
  std::string_view name;
  double first = 0;
  double second = 0;
  double value = 0;
  double low = 0;
  double high = 0;
};

/// For two results of stretches that do not overlap. Throws OptionError unless both have intervals at one
/// `confidence`.
CLRECUR_API std::vector<Difference> differences(const RqaResult& first, const RqaResult& second);

struct Comparison {
  RqaResult first;
  RqaResult second;
  std::vector<Difference> differences;
};

/// Analyses two plots with the same options. What is `auto_value` is chosen on the first, and `confidence` is
/// 0.95 unless it is set.
CLRECUR_API Comparison compare(const Context& context, const RqaInput& first, const RqaInput& second,
                               const RqaSpec& spec = {});

}  // namespace clrecur
