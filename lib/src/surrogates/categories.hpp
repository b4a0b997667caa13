#pragma once

#include <string>

#include "clrecur/error.hpp"
#include "clrecur/surrogates.hpp"

namespace clrecur::surrogate {

/// Throws OptionError if the method cannot make surrogates of categories. Returns a warning if it suits them
/// badly, and else nothing.
[[nodiscard]] inline std::string check_for_categories(SurrogateMethod method) {
  const std::string advice = "the methods shuffle, block-shuffle and twin suit categories";
  if (method == SurrogateMethod::fourier)
    throw OptionError("Fourier surrogates hold no equal values: " + advice);
  if (method != SurrogateMethod::aaft && method != SurrogateMethod::iaaft) return {};
  return "these surrogates take the codes of categories for quantities: " + advice;
}

}  // namespace clrecur::surrogate
