#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "clrecur/hmm.hpp"
#include "clrecur/names.hpp"
#include "hmm/covariance.hpp"

namespace clrecur::hmm {
namespace {

using Json = nlohmann::json;
using Dimensions = std::vector<std::size_t>;

struct Nested {
  std::vector<double> values;
  Dimensions shape;
};

void read_level(const Json& list, const std::string& place, std::size_t depth, Nested& nested) {
  if (!list.is_array() || list.empty()) throw InputError(fmt::format("{} must be a list of numbers", place));
  if (list.size() != nested.shape[depth]) {
    throw InputError(fmt::format("{} has {} entries, but the first of its kind has {}", place, list.size(),
                                 nested.shape[depth]));
  }
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (depth + 1 < nested.shape.size()) {
      read_level(list[i], fmt::format("{}[{}]", place, i), depth + 1, nested);
    } else if (list[i].is_number()) {
      nested.values.push_back(list[i].get<double>());
    } else {
      throw InputError(fmt::format("{}[{}] must be a number, not JSON's {}", place, i, list[i].type_name()));
    }
  }
}

// Lists within lists, at most `depth` deep.
Nested read_nested(const Json& object, const char* name, std::size_t depth) {
  const auto field = object.find(name);
  if (field == object.end()) throw InputError(fmt::format("the model has no \"{}\"", name));
  Nested nested{{}, {field->size()}};
  for (const Json* list = &*field; nested.shape.size() < depth && list->is_array() && !list->empty();) {
    list = &list->front();
    if (list->is_array()) nested.shape.push_back(list->size());
  }
  read_level(*field, name, 0, nested);
  return nested;
}

Nested read_by_state(const Json& object, const char* name, std::size_t states, std::size_t depth = 2) {
  Nested nested = read_nested(object, name, depth);
  if (nested.shape.front() != states) {
    throw InputError(
        fmt::format("{} has {} rows, but startprob has {} states", name, nested.shape.front(), states));
  }
  return nested;
}

std::vector<double> diagonals_of(const Nested& matrices, std::size_t features) {
  std::vector<double> variances;
  for (std::size_t k = 0; k < matrices.values.size(); ++k) {
    const std::size_t row = k / features % features;
    if (row == k % features) {
      variances.push_back(matrices.values[k]);
    } else if (matrices.values[k] != 0) {
      throw InputError(fmt::format("covars[{}][{}][{}] is not 0, but the covariance_type has only variances",
                                   k / features / features, row, k % features));
    }
  }
  return variances;
}

// Takes the shapes that hmmlearn's covars_ is set to, and the matrices that it gives back.
void read_covars(const Json& object, Model& model) {
  const bool is_mixture = !model.weights.empty();
  Nested covars = read_nested(object, "covars", is_mixture ? 4 : 3);
  model.covariance_type = covars.shape.size() == (is_mixture ? 4 : 3) ? Covariance::full : Covariance::diag;
  if (const auto type = object.find("covariance_type"); type != object.end()) {
    const auto names = value_names(Covariance{});
    const auto name = std::find(names.begin(), names.end(),
                                type->is_string() ? base::lower_case(type->get<std::string>()) : "");
    if (name == names.end()) throw InputError("covariance_type must be diag, full, spherical or tied");
    model.covariance_type = static_cast<Covariance>(name - names.begin());
  }
  const Covariance type = model.covariance_type;
  const std::size_t components = model.components();
  const std::size_t gaussians = model.states() * components;
  const std::size_t features = model.features();
  const Dimensions tied_shape =
      is_mixture ? Dimensions{model.states(), features, features} : Dimensions{features, features};
  if (type == Covariance::tied && covars.shape == tied_shape) {
    const std::size_t size = features * features;
    for (std::size_t k = 0; k < gaussians * size; ++k)
      model.covars.push_back(covars.values[(is_mixture ? k / size / components * size : 0) + k % size]);
    return;
  }
  if (is_mixture && covars.shape.size() > 1 && covars.shape[0] == model.states() &&
      covars.shape[1] == components) {
    covars.shape.erase(covars.shape.begin());
    covars.shape.front() = gaussians;
  }
  if (covars.shape == Dimensions{gaussians, features, features}) {
    model.covars = has_matrices(type) ? covars.values : diagonals_of(covars, features);
  } else if (covars.shape == Dimensions{gaussians, features} && (!has_matrices(type) || features == 1)) {
    model.covars = covars.values;
  } else if (covars.shape == Dimensions{gaussians} && (type == Covariance::spherical || features == 1)) {
    for (const double variance : covars.values) model.covars.insert(model.covars.end(), features, variance);
  } else {
    throw InputError(fmt::format("covars of type {} must hold {} for each of {} {}", to_name(type),
                                 has_matrices(type) ? fmt::format("a matrix of {0} by {0}", features)
                                                    : fmt::format("a list of {} variances", features),
                                 gaussians, is_mixture ? "components" : "states"));
  }
}

void read_means(const Json& object, Model& model) {
  if (object.contains("weights")) model.weights = read_by_state(object, "weights", model.states()).values;
  const Nested means = read_by_state(object, "means", model.states(), model.weights.empty() ? 2 : 3);
  if (!model.weights.empty() && (means.shape.size() < 2 || means.shape[1] != model.components()))
    throw InputError(
        fmt::format("means must have a row for each of the {} components of a state", model.components()));
  model.means = means.values;
}

void read_regressions(const Json& object, Model& model) {
  model.intercepts = read_by_state(object, "intercepts", model.states()).values;
  const Nested coefficients = read_by_state(object, "coefficients", model.states(), 4);
  const std::size_t features = model.features();
  const Dimensions& shape = coefficients.shape;
  if (shape.size() == 4 ? shape[2] != features || shape[3] != features : features > 1 || shape.size() > 2)
    throw InputError(
        fmt::format("coefficients must hold a matrix of {0} by {0} for each lag of each state", features));
  model.coefficients = coefficients.values;
}

void check_format_version(const Json& object) {
  const auto version = object.find("format_version");
  if (version == object.end()) return;
  if (!version->is_number() || *version < 1)
    throw InputError("the model's format_version must be a whole number from 1");
  if (*version > model_format_version) {
    throw InputError(
        fmt::format("the model has format version {}, but this clrecur reads only up to {}: update clrecur",
                    version->dump(), model_format_version));
  }
}

// A model without emissions is valid, so a misspelt key would otherwise pass unnoticed.
void check_bare_chain(const Json& object) {
  for (const auto& item : object.items()) {
    if (!item.value().is_array() || item.key() == "startprob" || item.key() == "transmat") continue;
    throw InputError(fmt::format("the model has the unknown key {}, and none that holds emissions",
                                 Json(item.key()).dump()));
  }
}

Json parse_object(std::string_view text) {
  try {
    Json root = Json::parse(text);
    if (!root.is_object()) throw InputError("a model must be a JSON object");
    return root;
  } catch (const Json::exception& error) {
    std::string reason = error.what();
    reason = reason.substr(0, reason.find("; last read")).substr(reason.find("] ") + 2, 200);
    throw InputError(fmt::format("the model is not valid JSON: {}", reason));
  }
}

}  // namespace

std::vector<std::string> columns_in_json(std::string_view text) {
  std::vector<std::string> names;
  for (const Json& name : parse_object(text).value("columns", Json::array())) {
    if (name.is_string()) names.push_back(name.get<std::string>());
  }
  return names;
}

Model from_json(std::string_view text) {
  const Json root = parse_object(text);
  const auto inner = root.find("model");
  const Json& object = inner != root.end() && inner->is_object() ? *inner : root;
  check_format_version(object);
  Model model;
  model.startprob = read_nested(object, "startprob", 1).values;
  model.transmat = read_by_state(object, "transmat", model.states()).values;
  if (object.contains("emissionprob"))
    model.emissionprob = read_by_state(object, "emissionprob", model.states()).values;
  if (const auto trials = object.find("n_trials"); trials != object.end()) {
    if (!trials->is_number_unsigned()) throw InputError("n_trials must be a whole number from 0");
    model.n_trials = trials->get<std::size_t>();
  }
  if (object.contains("lambdas")) model.lambdas = read_by_state(object, "lambdas", model.states()).values;
  const bool has_lags = object.contains("coefficients") || object.contains("intercepts");
  if (has_lags) read_regressions(object, model);
  if (object.contains("means") || (!has_lags && object.contains("covars"))) read_means(object, model);
  if (model.features() != 0 && has_covars(model.emission())) read_covars(object, model);
  if (model.emission() == Emission::given) check_bare_chain(object);
  validate(model);
  return model;
}

}  // namespace clrecur::hmm
