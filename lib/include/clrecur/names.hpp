#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "clrecur/context.hpp"
#include "clrecur/export.h"
#include "clrecur/message.hpp"
#include "clrecur/rqa_spec.hpp"

namespace clrecur {

/// The words for an enumeration's values in the command, in JSON and in Python, in the order of the values.
/// The argument only selects the enumeration.
CLRECUR_API std::span<const std::string_view> value_names(DeviceKind);
CLRECUR_API std::span<const std::string_view> value_names(InputPath);
CLRECUR_API std::span<const std::string_view> value_names(Metric);
CLRECUR_API std::span<const std::string_view> value_names(ThresholdUnit);
CLRECUR_API std::span<const std::string_view> value_names(Match);
CLRECUR_API std::span<const std::string_view> value_names(Pairing);
CLRECUR_API std::span<const std::string_view> value_names(Normalize);
CLRECUR_API std::span<const std::string_view> value_names(TheilerScope);
CLRECUR_API std::span<const std::string_view> value_names(Precision);
CLRECUR_API std::span<const std::string_view> value_names(Rounding);
CLRECUR_API std::span<const std::string_view> value_names(BorderLines);
CLRECUR_API std::span<const std::string_view> value_names(RecurrenceTime);
CLRECUR_API std::span<const std::string_view> value_names(Convention);
CLRECUR_API std::span<const std::string_view> value_names(Ties);
CLRECUR_API std::span<const std::string_view> value_names(ThresholdCells);
CLRECUR_API std::span<const std::string_view> value_names(DefaultNeighbourhood);
CLRECUR_API std::span<const std::string_view> value_names(DelayMethod);
CLRECUR_API std::span<const std::string_view> value_names(DimMethod);

/// The place of `word` among `names`; case is ignored and "_" equals "-". Otherwise throws OptionError, which
/// names `option` and lists the choices.
CLRECUR_API std::size_t find_name(std::span<const std::string_view> names, std::string_view word,
                                  const Message& option);

template <class Enum>
std::string_view to_name(Enum value) {
  return value_names(value)[static_cast<std::size_t>(value)];
}

template <class Enum>
Enum from_name(std::string_view word, const Message& option) {
  return static_cast<Enum>(find_name(value_names(Enum{}), word, option));
}

}  // namespace clrecur
