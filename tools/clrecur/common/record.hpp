#pragma once

#include <string>
#include <string_view>

#include "clrecur/schema/record.hpp"

// Reading records, and writing their values as text.
namespace clrecur::cli {

using schema::Field;
using schema::List;
using schema::Record;
using schema::Value;

/// The field of this name, which must be there and hold a `Type`.
template <class Type = Record>
const Type& part(const Record& record, std::string_view name) {
  return std::get<Type>(schema::find(record, name)->held);
}

/// The record that `describe` makes of each item.
template <class Items, class Describe>
List list_of(const Items& items, Describe describe) {
  List list;
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

/// The fields that are neither lists nor records.
Record plain_fields(const Record& record);

/// With every digit that it takes to read the same number back. An unset value is empty; text is unchanged.
std::string exact_text(const Value& value);

/// For the eye: six digits, and no control characters.
std::string readable_text(const Value& value);

/// Such as "dim 3", for a line of text.
std::string phrase(const Field& field);

}  // namespace clrecur::cli
