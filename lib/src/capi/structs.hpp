#pragma once

// Passing values and size-tagged structs across the C boundary.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "capi/translate.hpp"
#include "clrecur/c/context.h"
#include "clrecur/context.hpp"
#include "clrecur/names.hpp"

namespace clrecur::capi {

/// Copy the members that the caller's struct `theirs` shares with `ours`, which has `size` bytes. The size
/// tags stay. Members that only a newer caller knows must be 0 when read, and become 0 when written.
void read_members(const void* theirs, void* ours, std::size_t size, std::string_view name);
void write_members(void* theirs, const void* ours, std::size_t size, std::string_view name);

void check_struct_size(std::size_t struct_size, std::string_view name);

/// The caller's struct, completed from `defaults`.
template <class Struct>
Struct read_struct(const Struct* theirs, std::string_view name, Struct defaults = {}) {
  read_members(theirs, &defaults, sizeof defaults, name);
  return defaults;
}

template <class Struct>
void write_struct(Struct* theirs, const Struct& ours, std::string_view name) {
  write_members(theirs, &ours, sizeof ours, name);
}

/// Writes to a struct whose size tag is not set yet.
template <class Struct>
void init_struct(Struct* theirs, std::size_t struct_size, const Struct& ours) {
  check_struct_size(struct_size, "spec");
  required(theirs, "spec").struct_size = struct_size;
  write_struct(theirs, ours, "spec");
}

template <class Value>
std::span<Value> array_of(Value* values, std::size_t count, std::string_view name) {
  if (values == nullptr && count > 0) refuse_null(name);
  return {values, count};
}

template <class Value>
std::vector<Value> copy_of(const Value* values, std::size_t count, std::string_view name) {
  const std::span array = array_of(values, count, name);
  return {array.begin(), array.end()};
}

/// The elements of an array of size-tagged structs, which lie as far apart as the caller's version has it.
template <class Struct>
std::vector<const Struct*> elements_of(const Struct* first, std::size_t count, std::string_view name) {
  if (array_of(first, count, name).empty()) return {};
  check_struct_size(first->struct_size, name);
  std::vector<const Struct*> elements(count);
  for (std::size_t i = 0; i < count; ++i) {
    elements[i] =
        reinterpret_cast<const Struct*>(reinterpret_cast<const char*>(first) + i * first->struct_size);
  }
  return elements;
}

void check_enum_value(std::int32_t value, std::size_t count, const Message& name);

/// The C enumerations list their values in the order of the C++ ones.
template <class Enum>
Enum to_enum(std::int32_t value, std::string_view name) {
  check_enum_value(value, value_names(Enum{}).size(), mention(name));
  return static_cast<Enum>(value);
}

inline constexpr double unset_number = std::numeric_limits<double>::quiet_NaN();

inline double or_unset(const std::optional<double>& value) { return value.value_or(unset_number); }
inline std::size_t or_unset(const std::optional<std::size_t>& value) { return value.value_or(CLRECUR_UNSET); }

inline clrecur_timings to_c(const Timings& seconds) {
  return {seconds.compile, seconds.transfer, seconds.kernel, seconds.compute};
}

}  // namespace clrecur::capi
