#pragma once

// The handles that more than one file uses, and the series that calls take.

#include <span>
#include <string>
#include <vector>

#include "base/paths.hpp"
#include "capi/structs.hpp"
#include "clrecur/c/rqa.h"
#include "clrecur/rqa.hpp"

namespace clrecur::capi {

/// Cautions as C reads them.
class Cautions {
 public:
  explicit Cautions(std::span<const Caution> cautions) {
    texts_.reserve(2 * cautions.size());
    for (const auto& [kind, message] : cautions)
      list_.push_back({texts_.emplace_back(kind).c_str(), texts_.emplace_back(message.text()).c_str()});
  }
  Cautions(Cautions&&) noexcept = default;

  [[nodiscard]] const clrecur_caution* data() const { return list_.data(); }
  [[nodiscard]] std::size_t size() const { return list_.size(); }

 private:
  std::vector<std::string> texts_;
  std::vector<clrecur_caution> list_;
};

}  // namespace clrecur::capi

struct clrecur_context {
  clrecur::Context context;
};

struct clrecur_results {
  clrecur_results(std::vector<clrecur::RqaResult> all);
  clrecur_results(clrecur::RqaResult one);

  std::vector<clrecur::RqaResult> results;
  /// Of a study with strangers.
  std::vector<clrecur::Baseline> baseline;
  /// For each result, since C cannot read a std::optional.
  std::vector<std::vector<double>> joint_thresholds;
  /// Neighbours with equal ones share them.
  std::vector<std::shared_ptr<const clrecur::capi::Cautions>> cautions;
};

namespace clrecur::capi {

inline const Context& from_c(const clrecur_context* context) { return required(context, "context").context; }

/// Unset for null.
inline std::optional<std::filesystem::path> utf8_path(const char* text) {
  if (text == nullptr) return std::nullopt;
  return base::path_of(text);
}

Series from_c(const clrecur_series* series);
RqaInput from_c(const clrecur_rqa_input* input);

/// Each of an array of series or of inputs.
template <class Struct>
auto all_from_c(const Struct* first, std::size_t count, std::string_view name) {
  std::vector<decltype(from_c(first))> all;
  for (const Struct* element : elements_of(first, count, name)) all.push_back(from_c(element));
  return all;
}

const RqaResult& result_at(const clrecur_results* results, std::size_t index);

/// The one of that name among measures, intervals or the like. Throws OptionError if there is none.
template <class Named>
Named find_named(const std::vector<Named>& all, const char* name, std::string_view kind) {
  const std::string wanted = &required(name, "name");
  std::string names;
  for (const Named& own : all) {
    if (own.name == wanted) return own;
    names.append(" ").append(own.name);
  }
  throw OptionError("the result has no " + std::string(kind) + " '" + wanted + "'. It has:" + names);
}

}  // namespace clrecur::capi
