#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "harness.hpp"

namespace clrecur::test {
namespace {

const hmm::Model three_regimes{{1, 0, 0},
                               {0.9, 0.05, 0.05, 0.1, 0.8, 0.1, 0.02, 0.08, 0.9},
                               {},
                               {0, 0, 4, 0.01, 8, -0.01},
                               {1, 0.002, 0.002, 1e-5, 0.5, 0, 0, 2e-5, 2, -0.003, -0.003, 1e-5},
                               hmm::Covariance::full};

}  // namespace

TEST_CASE("training from a seed finds the model that made the data") {
  const std::vector<double> values = observations_of(three_regimes, {3000}, 1);
  const Series series(values, 2);
  const hmm::FitSpec training{.start = {.covariance_type = hmm::Covariance::full}, .states = 3, .seed = 5};
  const hmm::Fit fit = hmm::fit(device(), series, training);
  CHECK(fit.converged);
  CHECK(fit.log_likelihood > hmm::score(host(), three_regimes, series).log_likelihood);
  std::vector<double> means{fit.model.means[0], fit.model.means[2], fit.model.means[4]};
  std::sort(means.begin(), means.end());
  CHECK(largest_difference(means, {0, 4, 8}) < 0.15);
  CHECK(hmm::to_json(hmm::fit(device(), series, training).model) == hmm::to_json(fit.model));

  CHECK(fit.parameters == 2 + 6 + 6 + 9);
  CHECK(fit.aic == doctest::Approx(46 - 2 * fit.log_likelihood));
  CHECK(fit.bic == doctest::Approx(23 * std::log(3000) - 2 * fit.log_likelihood));
  for (const std::size_t states : {2, 4}) {
    CHECK(hmm::fit(device(), series, {.start = training.start, .states = states}).bic > fit.bic);
  }
}

TEST_CASE("restarts that share launches equal those that are trained one by one") {
  std::mt19937 random(2);
  const std::vector<std::size_t> lengths{150, 7, 60};
  const std::vector<double> values = observations_of(random_categorical(3, 5, random), lengths, 2);
  hmm::FitSpec training{
      .states = 3, .emission = hmm::Emission::categorical, .restarts = 4, .iterations = 12, .tolerance = 0.1};
  const hmm::Fit expected = hmm::fit(host(), values, training, {lengths});
  CHECK(expected.log_likelihood == *std::max_element(expected.restarts.begin(), expected.restarts.end()));
  CHECK(expected.restarts[0] != expected.restarts[1]);
  for_each_way(lengths, [&](const Way& way) {
    const hmm::Fit found = hmm::fit(way.context, values, training, way.spec);
    CHECK(largest_difference(found.restarts, expected.restarts) < 10 * way.tolerance());
    CHECK(largest_difference(found.history, expected.history) < 10 * way.tolerance());
  });
  training.restarts = 1;
  CHECK(hmm::fit(host(), values, training, {lengths}).log_likelihood == expected.restarts[0]);
  training.seed = 1;
  CHECK(hmm::fit(host(), values, training, {lengths}).log_likelihood != expected.restarts[0]);
}

TEST_CASE("options of training that cannot work are refused") {
  const auto refuses = [](const hmm::FitSpec& training, const char* message) {
    CHECK_THROWS_WITH_AS(hmm::fit(host(), std::vector<double>{0, 1}, training), doctest::Contains(message),
                         Error);
  };
  refuses({}, "states must be from 1");
  refuses({.states = 2, .restarts = 5000}, "restarts must be");
  refuses({.start = left_to_right(2, 1), .restarts = 2}, "nothing to chance");
  refuses({.start = left_to_right(2, 1), .states = 3}, "the starting model has 2");
  refuses({.states = 2, .params = "x"}, "only the letters");
  refuses({.states = 2, .priors = {.transmat = {1, 2}}}, "transmat_prior holds 2 numbers");
  refuses({.states = 2, .components = 2, .order = 1}, "mixture emissions have no order");
  refuses({.states = 2, .order = 2}, "no sequence has 3 complete steps in a row");
  refuses({.states = 2, .order = 5000}, "exceed the limit of 1024 values");
  refuses({.states = 2, .candidates = {2, 3}}, "either states or candidates");
  refuses({.start = {.n_trials = 3}, .states = 2, .emission = hmm::Emission::categorical},
          "fields of multinomial");
  refuses({.states = 16000, .restarts = 100}, "exceed the limit");
}

TEST_CASE("small: every device draws the same sample") {
  std::mt19937 random(3);
  for (const hmm::Model& model : {random_categorical(3, 4, random), three_regimes}) {
    // Mesa takes seconds to compile the normal numbers, which the tests of random streams cover there.
    if (model.features() != 0 && !device().device().fp64 && !is_thorough_hmm_run()) continue;
    const hmm::Sample expected = hmm::sample(host(), model, {{259, 1, 3}}, 9);
    const hmm::Sample found = hmm::sample(device(), model, {{259, 1, 3}, {}, hmm::Strategy::time, 14000}, 9);
    CHECK(found.states == expected.states);
    CHECK(found.observations == expected.observations);
    CHECK(hmm::sample(host(), model, {{259, 1, 3}}, 10).states != expected.states);
  }
}

TEST_CASE("samples have the model's frequencies and moments") {
  const std::vector<std::size_t> lengths(20, 3000);
  const hmm::Sample sample = hmm::sample(device(), three_regimes, {lengths}, 4);
  std::vector<double> visits(3);
  std::vector<double> moves(9);
  std::vector<double> products(3);
  for (std::size_t step = 0; step < sample.states.size(); ++step) {
    const std::size_t state = sample.states[step];
    if (step % 3000 == 0) REQUIRE(state == 0);
    if (step % 3000 == 2999) continue;
    ++visits[state];
    ++moves[state * 3 + sample.states[step + 1]];
    products[state] += (sample.observations[2 * step] - three_regimes.means[2 * state]) *
                       (sample.observations[2 * step + 1] - three_regimes.means[2 * state + 1]);
  }
  for (std::size_t i = 0; i < 9; ++i)
    CHECK(std::abs(moves[i] / visits[i / 3] - three_regimes.transmat[i]) < 0.012);
  for (std::size_t i = 0; i < 3; ++i)
    CHECK(std::abs(products[i] / visits[i] - three_regimes.covars[4 * i + 1]) < 1.5e-4);

  const std::vector<double> symbols =
      hmm::sample(device(), {{1}, {1}, {0.25, 0, 0.75, 0}}, {{20000}}).observations;
  const auto zeros = std::count(symbols.begin(), symbols.end(), 0);
  CHECK(std::abs(zeros - 5000) < 250);
  CHECK(zeros + std::count(symbols.begin(), symbols.end(), 2) == 20000);
}

TEST_CASE("JSON gives back the very same model, and version 1 stays readable") {
  std::mt19937 random(5);
  for (const hmm::Model& model :
       {random_categorical(3, 2, random), random_chain(1, random), three_regimes,
        random_gaussian(2, 3, hmm::Covariance::diag, random),
        random_mixture(2, 2, 2, hmm::Covariance::full, random),
        random_mixture(2, 2, 2, hmm::Covariance::diag, random), random_counts(2, 3, 9, {}, random),
        random_counts(2, 3, 1, 7, random), random_autoregression(2, 2, 3, hmm::Covariance::full, random)}) {
    const hmm::Model read = hmm::from_json(hmm::to_json(model));
    CHECK(largest_difference(read, model) == 0);
    CHECK(read.covariance_type == model.covariance_type);
    CHECK(read.n_trials == model.n_trials);
    const bool is_of_version_1 = model.emission() <= hmm::Emission::given;
    CHECK((hmm::to_json(model).find("\"format_version\": 1") != std::string::npos) == is_of_version_1);
  }
  std::stringstream stored;
  stored << std::ifstream(CLRECUR_HMM_DATA "/model_format_1.json").rdbuf();
  CHECK(largest_difference(hmm::from_json(stored.str()), three_regimes) == 0);
}

TEST_CASE("JSON may hold covariances in any of hmmlearn's shapes") {
  const auto covars = [](const std::string& rest) {
    return hmm::from_json(
               R"({"startprob": [1, 0], "transmat": [[1, 0], [0, 1]], "means": [[0, 0], [1, 1]], )" + rest +
               "}")
        .covars;
  };
  using Values = std::vector<double>;
  CHECK(covars(R"("covars": [2, 3], "covariance_type": "spherical")") == Values{2, 2, 3, 3});
  CHECK(covars(R"("covars": [[2, 1], [1, 3]], "covariance_type": "tied")") == Values{2, 1, 1, 3, 2, 1, 1, 3});
  CHECK(covars(R"("covars": [[[2, 0], [0, 3]], [[4, 0], [0, 5]]], "covariance_type": "diag")") ==
        Values{2, 3, 4, 5});
  CHECK_THROWS_WITH_AS(covars(R"("covars": [2, 3])"), doctest::Contains("a list of 2 variances"), InputError);
}

TEST_CASE("bad JSON is refused with its place") {
  const auto refuses = [](const std::string& text, const char* message) {
    CHECK_THROWS_WITH_AS(hmm::from_json(text), doctest::Contains(message), InputError);
  };
  refuses("{\n\"startprob\": [1,]}", "line 2");
  refuses("[1]", "JSON object");
  refuses(std::string(100000, '['), "not valid JSON");
  refuses(R"({"format_version": 3})", "format version 3");
  const std::string chain = R"({"startprob": [1], "transmat": [[1]], )";
  refuses(chain + R"("lambdas": [[-1]]})", "lambdas[0][0] is -1");
  refuses(chain + R"("lambdas": [[1]], "emissionprob": [[1]]})", "only one of these");
  refuses(chain + R"("n_trials": 3})", "no emissionprob");
  refuses(chain + R"("weights": [[0.5, 0.5]], "means": [[[0]]], "covars": [[[1]]]})",
          "each of the 2 components");
  refuses(chain + R"("weights": [[0.5, 0.5]], "means": [[0, 1]], "covars": [[1, 0]]})",
          "covars[0][1][0] is 0");
  refuses(chain + R"("intercepts": [[0, 0]], "coefficients": [[1, 0, 0, 1]], "covars": [[1, 1]]})",
          "a matrix of 2 by 2");
  refuses(R"({"startprob": [1]})", "no \"transmat\"");
  refuses(R"({"startprob": [1, 0], "transmat": [[1, 0], [1]]})", "transmat[1] has 1 entries");
  refuses(R"({"startprob": [1, 0], "transmat": [[1, 0], [1, null]]})", "transmat[1][1] must be a number");
  refuses(R"({"startprob": [1], "transmat": [[1]], "emissions": [[1]]})", "unknown key \"emissions\"");
}

}  // namespace clrecur::test
