#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hmm/emissions.hpp"
#include "hmm/setup.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

// A Gaussian's sums of its posterior, and of that times deviations from its mean and times their products.
struct Scatter {
  std::span<double> weights;
  std::span<double> sums;
  std::span<double> products;
};

Scatter scatter_of(Tally& tally, std::size_t row) {
  const auto own = [&](std::vector<double>& all) {
    const std::size_t size = all.size() / tally.visits.size();
    return std::span(all).subspan(row * size, size);
  };
  return {own(tally.present), own(tally.sums), own(tally.products)};
}

// The moments of the steps of one kind.
Tally read_moments(const Model& model, const Counts& counts, const Moments& layout, std::size_t kind) {
  Tally tally = empty_tally(model);
  tally.present.resize(tally.visits.size() * model.features());
  const std::size_t components = model.components();
  const double* sum = &counts.moments[kind * layout.terms.size() * model.states()];
  for (const auto& [degree, i, j, component] : layout.terms) {
    for (std::size_t row = component; row < tally.visits.size(); row += components, ++sum) {
      const Scatter scatter = scatter_of(tally, row);
      const std::size_t width = scatter.sums.size();
      if (degree == 0) tally.visits[row] = std::max(tally.visits[row], *sum);
      if (i == Term::any_channel) continue;
      if (degree < 2) {
        (degree == 0 ? scatter.weights : scatter.sums)[i] = *sum;
      } else if (scatter.products.size() > width) {
        scatter.products[i * width + j] = scatter.products[j * width + i] = *sum;
      } else {
        scatter.products[i] = *sum;
      }
    }
  }
  return tally;
}

// Adds steps with missing features as they are expected to be, given the features that are there.
void add_completed(const Scatter& total, const Scatter& part, std::span<const double> covariance,
                   const Pattern& missing) {
  const std::size_t size = missing.size();
  const std::vector<double> white = whitening(covariance, missing);
  const std::vector<double> regression =
      product(product(covariance, transposed(white, size), size), white, size);
  const std::vector<double> sums = product(regression, part.sums, size);
  const std::vector<double> products =
      product(product(regression, part.products, size), transposed(regression, size), size);
  const std::vector<double> explained = product(regression, covariance, size);
  const double weight = *std::max_element(part.weights.begin(), part.weights.end());
  for (std::size_t i = 0; i < size; ++i) {
    total.weights[i] += weight;
    total.sums[i] += sums[i];
  }
  for (std::size_t i = 0; i < size * size; ++i)
    total.products[i] += products[i] + weight * (covariance[i] - explained[i]);
}

Tally symbol_tally(const Model& model, const Counts& counts) {
  Tally tally = empty_tally(model);
  const std::size_t symbols = model.symbols();
  for (std::size_t i = 0; i < tally.sums.size(); ++i)
    tally.visits[i / symbols] += tally.sums[i] = counts.moments[i % symbols * model.states() + i / symbols];
  return tally;
}

Tally feature_tally(const Model& model, const Counts& counts, const Observations& data) {
  const Moments layout = moments_of(model, data);
  Tally tally = read_moments(model, counts, layout, 0);
  for (std::size_t kind = 1; kind < layout.kinds; ++kind) {
    Tally incomplete = read_moments(model, counts, layout, kind);
    for (std::size_t row = 0; row < tally.visits.size(); ++row) {
      tally.visits[row] += incomplete.visits[row];
      add_completed(scatter_of(tally, row), scatter_of(incomplete, row), covariance_of(model, row),
                    data.patterns[kind]);
    }
  }
  return tally;
}

// Lets each feature count in all visits, as the model expects it to be where it is missing.
void complete(Tally& tally, const Model& model) {
  for (std::size_t row = 0; row < tally.visits.size() && !tally.present.empty() && model.order() == 0;
       ++row) {
    const Scatter scatter = scatter_of(tally, row);
    const std::size_t features = scatter.weights.size();
    const auto lacking = [&](std::size_t k) { return tally.visits[row] - scatter.weights[k % features]; };
    for (std::size_t k = 0; k < scatter.products.size(); ++k)
      scatter.products[k] += lacking(k) * covariance_of(model, row)[k];
    for (std::size_t k = 0; k < features && !model.lambdas.empty(); ++k)
      scatter.sums[k] += lacking(k) * model.lambdas[row * features + k];
  }
}

}  // namespace

Tally empty_tally(const Model& model) {
  const std::size_t rows = model.states() * model.components();
  const std::size_t width = model.symbols() + model.features() * (model.order() + 1);
  Tally tally;
  tally.starts.resize(model.states());
  tally.transitions.resize(model.transmat.size());
  tally.visits.resize(rows);
  tally.sums.resize(rows * width);
  tally.products.resize(model.order() > 0 ? rows * width * width : model.covars.size());
  tally.centres.resize(model.order() > 0 ? width : 0);
  return tally;
}

Tally tally_of(const Model& model, Counts counts, const Observations& data) {
  Tally tally = data.emission == Emission::given         ? empty_tally(model)
                : data.emission == Emission::categorical ? symbol_tally(model, counts)
                                                         : feature_tally(model, counts, data);
  tally.log_likelihood = wide_sum(counts.log_likelihoods);
  tally.starts = std::move(counts.starts);
  tally.transitions = std::move(counts.transitions);
  tally.centres = data.centres;
  tally.precision = counts.precision;
  return tally;
}

Statistics expect(const Context& context, const Model& model, const Series& observations, const Spec& spec) {
  validate(model);
  Setup setup(context, "hmm fit", observations, expectation_of(model), spec, 3);
  Tally tally = tally_of(model, setup.engine().count({&model, 1}).front(), setup.data());
  complete(tally, model);
  tally.method = setup.finish();
  return std::move(static_cast<Statistics&>(tally));
}

Model maximise(Model model, const Statistics& statistics, const FitSpec& training,
               const std::vector<double>& floors) {
  validate(model);
  check_priors(training, model);
  Tally tally = empty_tally(model);
  const auto take = [](std::vector<double>& wanted, const std::vector<double>& given, std::string_view name) {
    if (given.size() != wanted.size())
      throw InputError(
          fmt::format("{} holds {} numbers, but the model needs {}", name, given.size(), wanted.size()));
    for (const double value : given) {
      if (!std::isfinite(value))
        throw InputError(fmt::format("the statistics hold {} among their {}", value, name));
    }
    wanted = given;
  };
  take(tally.starts, statistics.starts, "starts");
  take(tally.transitions, statistics.transitions, "transitions");
  take(tally.visits, statistics.visits, "visits");
  take(tally.sums, statistics.sums, "sums");
  take(tally.products, statistics.products, "products");
  take(tally.centres, statistics.centres, "centres");
  std::vector<double> least = variance_floors(model, {}, training.min_covar);
  if (!floors.empty()) take(least, floors, "floors");
  update(model, tally, training, least);
  return model;
}

}  // namespace clrecur::hmm
