#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/export.h"
#include "clrecur/message.hpp"
#include "clrecur/names.hpp"

// A record is a result as named values. The command's JSON, CSV and text, and Python's dicts, are made of it.
namespace clrecur::schema {

struct Value;

// A template, so that it is not needed whole until Value is.
template <class Held>
struct Named {
  std::string name;
  Held value;
  bool operator==(const Named&) const = default;
};

using Field = Named<Value>;
using Record = std::vector<Field>;
using List = std::vector<Value>;
// Lists of numbers, which can be long.
using Reals = std::vector<double>;
using Wholes = std::vector<std::int64_t>;

/// An enumeration becomes its word, and an empty std::optional is unset.
struct CLRECUR_API Value {
  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, Reals, Wholes, List,
               Record>
      held;

  // These are slow to compile, so the library holds them.
  Value();
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();
  bool operator==(const Value& other) const;

  Value(bool value);
  Value(double value);
  Value(std::int64_t value);
  Value(std::uint64_t value);
  Value(std::string value);
  Value(std::string_view value);
  Value(const char* value);
  Value(Reals values);
  Value(Wholes values);
  Value(List values);
  Value(Record fields);
  Value(const std::vector<std::string>& words);

  template <std::integral Whole>
  Value(Whole value)
      : Value(std::conditional_t<std::is_signed_v<Whole>, std::int64_t, std::uint64_t>{value}) {}
  template <std::integral Whole>
  Value(const std::vector<Whole>& values) : Value(Wholes(values.begin(), values.end())) {}

  template <class Enum>
  requires std::is_enum_v<Enum> Value(Enum value) : Value(to_name(value)) {}

  template <class Inner>
  Value(const std::optional<Inner>& value) : Value(value ? Value(*value) : Value()) {}

  [[nodiscard]] bool is_unset() const { return held.index() == 0; }
  /// Null if it holds another type.
  template <class Type>
  [[nodiscard]] const Type* as() const {
    return std::get_if<Type>(&held);
  }
};

/// The fields of `first`, then those of `second`.
CLRECUR_API Record operator+(Record first, Record second);
CLRECUR_API Record& operator+=(Record& record, Record more);

/// Null if there is no such field.
CLRECUR_API const Value* find(const Record& record, std::string_view name);

/// In ASCII, on one line. A number that is not finite becomes null, and bytes that are not UTF-8 become
/// U+FFFD.
CLRECUR_API std::string to_json(const Value& value);
/// The same with a line for each field, as a file holds it.
CLRECUR_API std::string to_json_lines(const Record& record);

/// The layout of the records. It rises only if a key is removed or changes its meaning.
inline constexpr unsigned format_version = 1;

/// "version" and "format_version".
CLRECUR_API Record version_record();
CLRECUR_API Record record_of(const Timings& seconds);
/// All that is known of a device.
CLRECUR_API Record record_of(const DeviceInfo& device);
/// What identifies it.
CLRECUR_API Record device_record(const DeviceInfo& device);
/// Why a job ran where it did, with the estimates.
CLRECUR_API Record record_of(const Placement& placement);

/// A record of "kind" and "message" for each.
CLRECUR_API List caution_list(std::span<const Caution> cautions, const Message::Spelling& spell);

/// The fields that end the record of every analysis: "cautions", "device" and "placement" unless that is
/// null, "seconds" and the versions.
CLRECUR_API Record call_record(std::span<const Caution> cautions, const Placement* placement,
                               const Timings& seconds, const Message::Spelling& spell = Message::plain);

}  // namespace clrecur::schema
