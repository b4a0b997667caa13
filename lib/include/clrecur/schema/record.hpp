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

struct Field;
struct Value;
using Record = std::vector<Field>;
using List = std::vector<Value>;
// Lists of numbers, which can be long.
using Reals = std::vector<double>;
using Wholes = std::vector<std::int64_t>;

/// An enumeration becomes its word, and an empty std::optional is unset.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, Reals, Wholes, List,
               Record>
      held;

  Value() = default;
  Value(bool value) : held(value) {}
  Value(double value) : held(value) {}
  Value(std::string value) : held(std::move(value)) {}
  Value(std::string_view value) : held(std::string(value)) {}
  Value(const char* value) : held(std::string(value)) {}
  Value(Reals values) : held(std::move(values)) {}
  Value(Wholes values) : held(std::move(values)) {}
  Value(List values) : held(std::move(values)) {}
  Value(Record fields) : held(std::move(fields)) {}

  template <std::integral Whole>
  Value(Whole value)
      : held(std::conditional_t<std::is_signed_v<Whole>, std::int64_t, std::uint64_t>{value}) {}
  template <std::integral Whole>
  Value(const std::vector<Whole>& values) : held(Wholes(values.begin(), values.end())) {}
  Value(const std::vector<std::string>& words) : held(List(words.begin(), words.end())) {}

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
  bool operator==(const Value&) const = default;
};

struct Field {
  std::string name;
  Value value;
  bool operator==(const Field&) const = default;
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
