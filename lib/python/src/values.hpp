#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "clrecur/schema/record.hpp"

// Options from Python to C++, with errors that name the option, and plain values back.
namespace clrecur::python {

namespace nb = nanobind;

template <class T>
concept Enumeration = std::is_enum_v<T>;

void assign(bool& target, nb::handle value, const char* option);
void assign(std::size_t& target, nb::handle value, const char* option);
void assign(double& target, nb::handle value, const char* option);
void assign(std::string& target, nb::handle value, const char* option);

/// For std::uint64_t where that is not std::size_t, and for narrower counts.
template <std::unsigned_integral Count>
void assign(Count& target, nb::handle value, const char* option) {
  std::size_t whole = 0;
  assign(whole, value, option);
  if (!std::in_range<Count>(whole)) throw OptionError(mention(option) + " is too large");
  target = static_cast<Count>(whole);
}

template <Enumeration Enum>
void assign(Enum& target, nb::handle value, const char* option) {
  std::string word;
  assign(word, value, option);
  target = from_name<Enum>(word, mention(option));
}

template <class T>
void assign(std::optional<T>& target, nb::handle value, const char* option) {
  if (!value.is_none()) assign(target.emplace(), value, option);
}

template <class T>
void assign(std::vector<T>& target, nb::handle values, const char* option) {
  for (const nb::handle value : values) assign(target.emplace_back(), value, option);
}

/// The one str for a text of static storage, so that thousands of results share their keys.
nb::handle interned(const char* name);

/// A visitor of named members that sets those which a dict holds. None counts as absent.
struct FromDict {
  const nb::dict& options;

  /// Null if it is absent.
  [[nodiscard]] nb::handle find(const char* option) const {
    PyObject* value = PyDict_GetItem(options.ptr(), interned(option).ptr());
    return value == Py_None ? nullptr : value;
  }

  template <class T>
  void operator()(const char* option, T& member) const {
    if (const nb::handle value = find(option)) assign(member, value, option);
  }
};

/// Invalid UTF-8, as in some file names, is replaced.
nb::object to_python(std::string_view text);
/// With options as keywords are written.
std::string spell(const Mention& named);
/// A list of numbers becomes a list, or with `arrays` a NumPy array.
nb::object from_value(const schema::Value& value, bool arrays = false);
nb::dict from_record(const schema::Record& record, bool arrays = false);
/// A result's attributes: its record, but for the versions that end it.
nb::dict attributes_of(schema::Record record);
/// Those of schema::call_record().
inline nb::dict call_attributes(std::span<const Caution> cautions, const Placement& placement,
                                const Timings& seconds) {
  return attributes_of(schema::call_record(cautions, &placement, seconds, spell));
}
nb::object to_python(const DeviceInfo& info);
inline nb::object to_python(nb::object value) { return value; }

template <class T>
requires std::is_arithmetic_v<T> nb::object to_python(T value) { return nb::cast(value); }

template <class T>
nb::object to_python(const std::optional<T>& value) {
  return value ? to_python(*value) : nb::none();
}

template <class T>
nb::object to_python(const std::vector<T>& values) {
  nb::list list;
  for (const T& value : values) list.append(to_python(value));
  return list;
}

/// A visitor of named values that collects them in a dict. The names have static storage.
struct ToDict {
  nb::dict dict;

  template <class T>
  void operator()(const char* name, const T& value) {
    dict[interned(name)] = to_python(value);
  }
};

/// A NumPy array that takes the vector over.
template <class T>
nb::object to_array(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(),
                          [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  return nb::cast(nb::ndarray<nb::numpy, T>(kept.data(), {kept.size()}, owner));
}

}  // namespace clrecur::python
