#pragma once

#include <optional>

#include "call.hpp"
#include "clrecur/array.hpp"
#include "values.hpp"

namespace clrecur::python {

/// Runs work on arrays without the GIL. A type that an operation lacks raises TypeError, as in NumPy.
template <class Work>
auto on_arrays(const Work& work) {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      without_gil(nb::none(), work);
    } else {
      std::optional<decltype(work())> result;
      without_gil(nb::none(), [&] { result = work(); });
      return std::move(*result);
    }
  } catch (const OptionError& error) {
    throw nb::type_error(error.what());
  }
}

/// A word of an enumeration. An unknown one raises ValueError.
template <class Enum>
Enum word_as(nb::handle word, const char* option) {
  Enum value{};
  assign(value, word, option);
  return value;
}

std::ptrdiff_t to_signed(nb::handle value);
std::vector<std::ptrdiff_t> to_signed_list(nb::handle values);

}  // namespace clrecur::python
