#include "clrecur/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "clrecur/error.hpp"

namespace clrecur {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::string_view device_kinds[] = {"host", "cpu", "gpu", "accelerator"};
constexpr std::string_view input_paths[] = {"auto", "buffer", "image", "local"};
constexpr std::string_view metrics[] = {"euclidean", "maximum", "manhattan", "cosine", "precomputed"};
constexpr std::string_view threshold_units[] = {"absolute", "std", "mean", "max"};
constexpr std::string_view matches[] = {"distance", "category", "order-pattern", "precomputed"};
constexpr std::string_view pairings[] = {"cross", "joint"};
constexpr std::string_view normalizations[] = {"none", "zscore", "minmax"};
constexpr std::string_view theiler_scopes[] = {"diagonals", "all", "lines"};
constexpr std::string_view precisions[] = {"exact", "single"};
constexpr std::string_view roundings[] = {"none", "input", "all"};
constexpr std::string_view border_lines[] = {"keep", "discard", "keep-longest", "extend"};
constexpr std::string_view recurrence_times[] = {"gap", "gap-plus-one", "centre"};
constexpr std::string_view conventions[] = {
    "clrecur", "pyrqa", "pyunicorn", "accrqa", "recurrenceanalysis.jl", "crp-toolbox", "crqa", "kubios"};
constexpr std::string_view tie_rules[] = {"spread", "include"};
constexpr std::string_view threshold_cells[] = {"counted", "all"};
constexpr std::string_view default_neighbourhoods[] = {"rate", "root-dim"};
constexpr std::string_view delay_methods[] = {"mutual-information", "autocorrelation", "zero-crossing",
                                              "first-minimum"};
constexpr std::string_view dim_methods[] = {"correlation", "false-neighbours", "cao"};

}  // namespace

Names value_names(DeviceKind) { return device_kinds; }
Names value_names(InputPath) { return input_paths; }
Names value_names(Metric) { return metrics; }
Names value_names(ThresholdUnit) { return threshold_units; }
Names value_names(Match) { return matches; }
Names value_names(Pairing) { return pairings; }
Names value_names(Normalize) { return normalizations; }
Names value_names(TheilerScope) { return theiler_scopes; }
Names value_names(Precision) { return precisions; }
Names value_names(Rounding) { return roundings; }
Names value_names(BorderLines) { return border_lines; }
Names value_names(RecurrenceTime) { return recurrence_times; }
Names value_names(Convention) { return conventions; }
Names value_names(Ties) { return tie_rules; }
Names value_names(ThresholdCells) { return threshold_cells; }
Names value_names(DefaultNeighbourhood) { return default_neighbourhoods; }
Names value_names(DelayMethod) { return delay_methods; }
Names value_names(DimMethod) { return dim_methods; }

std::size_t find_name(Names names, std::string_view word, const Message& option) {
  std::string wanted = base::lower_case(word);
  std::replace(wanted.begin(), wanted.end(), '_', '-');
  const auto found = std::find(names.begin(), names.end(), wanted);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());

  std::string choices;
  for (const std::string_view name : names) choices.append(choices.empty() ? "" : ", ").append(name);
  throw OptionError("unknown " + option + fmt::format(" '{}': choose one of {}", word, choices));
}

}  // namespace clrecur
