#pragma once

// The C functions are defined within namespace clrecur::capi. There GCC does not take their visibility from
// the declarations, so each definition repeats CLRECUR_API.

#include <string_view>

#include "clrecur/c/status.h"

namespace clrecur::capi {

/// The status of the exception that is being handled, whose message becomes clrecur_last_error().
clrecur_status current_exception_status() noexcept;

/// The body of every C function that can fail.
template <class Body>
clrecur_status translated(Body&& body) noexcept {
  try {
    body();
    return CLRECUR_OK;
  } catch (...) {
    return current_exception_status();
  }
}

[[noreturn]] void refuse_null(std::string_view name);

/// The object behind the argument `name`, which must not be null.
template <class Value>
Value& required(Value* pointer, std::string_view name) {
  if (pointer == nullptr) refuse_null(name);
  return *pointer;
}

/// The body of every C function that creates a handle, from what `make` returns.
template <class Handle, class Make>
clrecur_status create(Handle** handle, Make&& make) noexcept {
  return translated([&] {
    required(handle, "the pointer that receives the handle") = nullptr;
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): translated handles it
  });
}

/// Throws OptionError unless `index` is below `count`.
void check_index(std::size_t index, std::size_t count, std::string_view things);

}  // namespace clrecur::capi
