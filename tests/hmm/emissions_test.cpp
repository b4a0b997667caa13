#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "harness.hpp"
#include "reference.hpp"
#include "runtime/stream.hpp"

namespace clrecur::test {
namespace {

std::vector<hmm::Model> later_emissions(std::size_t states, std::mt19937& random) {
  return {random_mixture(states, 3, 2, hmm::Covariance::diag, random),
          random_mixture(states, 2, 2, hmm::Covariance::full, random),
          random_counts(states, 3, 1 + static_cast<double>(random() % 20), {}, random),
          random_counts(states, 3, 1, 1 + random() % 60, random),
          random_autoregression(states, 1, 3, hmm::Covariance::diag, random),
          random_autoregression(states, 2, 2, hmm::Covariance::full, random)};
}

// How far the counts' frequencies are from the probabilities, in standard errors, at the worst.
double worst_frequency(const std::vector<double>& counts,
                       const std::function<double(double)>& log_probability) {
  std::map<double, double> seen;
  for (const double count : counts) ++seen[count];
  double worst = 0;
  for (const auto& [count, times] : seen) {
    const double expected = std::exp(log_probability(count)) * static_cast<double>(counts.size());
    worst = std::max(worst, std::abs(times - expected) / std::sqrt(expected + (expected > 1e-6 ? 2 : 0)));
  }
  return worst;
}

}  // namespace

TEST_CASE("small: mixtures, counts and autoregressions") {
  std::mt19937 random(1);
  const std::vector<hmm::Model> models = later_emissions(2, random);
  for (const std::size_t index : {0, 3, 4}) {
    std::vector<double> values = observations_of(models[index], {40}, 1);
    values[5] = NAN;
    const Way way{device(), {{40}, hmm::Arithmetic::automatic, hmm::Strategy::sequences}};
    check_iteration(way, models[index], values);
  }
}

TEST_CASE("mixtures, counts and autoregressions with gaps, short sequences and a small workspace") {
  std::mt19937 random(2);
  const std::vector<std::size_t> lengths{2, 260, 1, 97};
  for (const hmm::Model& model : later_emissions(3, random)) {
    std::vector<double> values = observations_of(model, lengths, 2);
    for (int gap = 0; gap < 9; ++gap) values[random() % values.size()] = NAN;
    CAPTURE(static_cast<int>(model.emission()));
    for_each_way(lengths, [&](Way way) {
      way.spec.workspace_bytes = 20000;
      check_inference(way, model, values);
      check_iteration(way, model, values);
    });
  }
  for (const hmm::Model& model : later_emissions(19, random)) {
    const Way way{device(), {{700}, hmm::Arithmetic::automatic, hmm::Strategy::time}};
    const std::vector<double> values = observations_of(model, {700}, 3);
    check_inference(way, model, values);
    CHECK(largest_difference(hmm::expect(device(), model, series_for(model, values), way.spec).sums,
                             hmm::expect(host(), model, series_for(model, values)).sums) <
          1000 * way.tolerance());
  }
}

TEST_CASE("every small number of trials has its own multinomial coefficients") {
  std::mt19937 random(5);
  for (std::size_t trials = 1; trials <= 17; ++trials) {
    CAPTURE(trials);
    const hmm::Model model = random_counts(3, 3, 1, trials, random);
    std::vector<double> values = observations_of(model, {100}, trials);
    values[random() % values.size()] = NAN;
    check_inference({device(), {{100}, hmm::Arithmetic::automatic, hmm::Strategy::sequences}}, model, values);
  }
}

TEST_CASE("large counts and far offsets cost no precision") {
  std::mt19937 random(3);
  hmm::Model far = random_autoregression(2, 1, 1, hmm::Covariance::diag, random);
  for (std::size_t state = 0; state < 2; ++state)
    far.intercepts[state] += 1e6 * (1 - far.coefficients[state]);
  for (const hmm::Model& model : {random_counts(2, 2, 1e6, {}, random), far}) {
    const std::vector<double> values = observations_of(model, {300}, 3);
    const Series series = series_for(model, values);
    const double expected = reference_answer(model, series, {300}).log_likelihoods[0];
    for_each_way({300}, [&](const Way& way) {
      CHECK(std::abs(hmm::score(way.context, model, series, way.spec).log_likelihood - expected) <
            (way.is_float64() ? 1e-6 : 0.01));
    });
  }
}

TEST_CASE("a rate or a weight of 0 is impossible only where it is needed") {
  hmm::Model counts{.startprob = {0.5, 0.5}, .transmat = {0.5, 0.5, 0.5, 0.5}, .lambdas = {0, 2}};
  std::mt19937 random(4);
  hmm::Model mixture = random_mixture(2, 2, 1, hmm::Covariance::diag, random);
  mixture.weights = {1, 0, 0, 1};
  for (const hmm::Model& model : {counts, mixture}) {
    for_each_way({30}, [&](const Way& way) {
      check_inference(way, model, observations_of(model, {30}, 4));
      check_iteration(way, model, observations_of(model, {30}, 4));
    });
  }
  for (const double bad : {-1.0, 0.5, 1e9}) {
    for (const Context* context : {&host(), &device()}) {
      CHECK_THROWS_WITH_AS(hmm::score(*context, counts, std::vector<double>{1, bad}),
                           doctest::Contains("counts are whole numbers"), InputError);
    }
  }
}

TEST_CASE(
    "training from a seed reaches the likelihood of the model that made the data, and never loses any") {
  std::mt19937 random(5);
  for (hmm::Model model : later_emissions(2, random)) {
    model.transmat = {0.97, 0.03, 0.05, 0.95};
    std::vector<double> values = observations_of(model, {1500}, 5);
    for (int gap = 0; gap < 40; ++gap) values[random() % values.size()] = NAN;
    const Series series = series_for(model, values);
    const hmm::FitSpec training{.start = {.covariance_type = model.covariance_type},
                                .states = 2,
                                .emission = model.emission(),
                                .components = model.weights.size() / 2,
                                .order = model.order(),
                                .iterations = 40};
    const hmm::Fit fit = hmm::fit(host(), series, training);
    CAPTURE(static_cast<int>(model.emission()));
    CHECK(fit.log_likelihood > hmm::score(host(), model, series).log_likelihood);
    CHECK(std::is_sorted(fit.history.begin(), fit.history.end(),
                         [](double later, double earlier) { return later < earlier - 1e-8; }));
    CHECK(fit.model.n_trials == model.n_trials);

    const hmm::Model once = hmm::fit(host(), series, {.start = fit.model, .iterations = 1}).model;
    const hmm::Model in_halves =
        hmm::maximise(fit.model, hmm::expect(host(), fit.model, series), {}, fit.floors);
    CHECK(largest_difference(once, in_halves) < largest_difference(once, fit.model) / 10 + 1e-12);
  }
}

TEST_CASE("an autoregression on a series in device memory starts and ends as on the host") {
  std::mt19937 random(6);
  const std::vector<double> values =
      observations_of(random_autoregression(2, 1, 2, hmm::Covariance::diag, random), {5000}, 6);
  runtime::Stream stream(device());
  const runtime::Buffer buffer = stream.upload(values);
  const DeviceSamples samples{buffer.memory.get(), SampleType::float64, 0, values.size(), 1};
  const hmm::FitSpec training{.states = 2, .order = 2, .restarts = 1, .iterations = 2};
  CHECK(
      largest_difference(hmm::fit(device(), samples, training, {.strategy = hmm::Strategy::sequences}).model,
                         hmm::fit(host(), values, training).model) < 1e-4);
}

TEST_CASE("counts are drawn with their probabilities") {
  for (const double mean : {0.0, 0.3, 7.0, 5000.5}) {
    const hmm::Model model{.startprob = {1}, .transmat = {1}, .lambdas = {mean}};
    CHECK(worst_frequency(observations_of(model, {20000}, 7), [&](double k) {
            return (k > 0 ? k * std::log(mean) : 0) - mean - std::lgamma(k + 1);
          }) < 4.5);
  }
  const hmm::Model model{
      .startprob = {1}, .transmat = {1}, .emissionprob = {0.7, 0, 0.1, 0.2, 0}, .n_trials = 40};
  const std::vector<double> rows = observations_of(model, {20000}, 8);
  std::vector<double> third;
  for (std::size_t first = 0; first < rows.size(); first += 5) {
    REQUIRE(rows[first] + rows[first + 2] + rows[first + 3] == 40);
    third.push_back(rows[first + 2]);
  }
  CHECK(worst_frequency(third, [](double k) {
          return std::lgamma(41) - std::lgamma(k + 1) - std::lgamma(41 - k) + k * std::log(0.1) +
                 (40 - k) * std::log(0.9);
        }) < 4.5);
}

TEST_CASE("samples of the later emissions are alike on every device, and have no run-in") {
  std::mt19937 random(9);
  for (const hmm::Model& model : later_emissions(2, random)) {
    CHECK(hmm::sample(device(), model, {{259, 1, 3}, {}, hmm::Strategy::time, 14000}, 9).observations ==
          observations_of(model, {259, 1, 3}, 9));
  }
  hmm::Model slow{
      .startprob = {1}, .transmat = {1}, .covars = {1e-12}, .intercepts = {1}, .coefficients = {0.5, 0.49}};
  CHECK(largest_difference(observations_of(slow, {2, 2}, 9), {100, 100, 100, 100}) < 1e-4);
  slow.coefficients = {3, 0};
  CHECK_THROWS_WITH_AS(observations_of(slow, {2000}, 9), doctest::Contains("unstable"), InputError);
}

}  // namespace clrecur::test
