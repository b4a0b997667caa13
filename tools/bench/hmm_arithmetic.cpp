// Prints the table of docs/hmm.md: error against long double, and time, for the three kinds of arithmetic.
// Usage: clrecur-bench-hmm [STEPS], on the device that CLRECUR_DEVICE names.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <numeric>

#include "clrecur/array_algorithms.hpp"
#include "clrecur/array_math.hpp"
#include "clrecur/hmm.hpp"
#include "clrecur/names.hpp"
#include "timing.hpp"

namespace {

using namespace clrecur;
using hmm::Arithmetic;

constexpr std::size_t states = 8;
constexpr std::size_t symbols = 12;

double best_milliseconds(const std::function<void()>& work) { return 1e3 * sorted_seconds(6, work).front(); }

void print_row(std::string_view work, Arithmetic arithmetic, long double error,
               const std::function<void()>& resident, const std::function<void()>& with_transfers) {
  fmt::print("| {} | `{}` | {:.1e} | {:.2f} | {:.2f} |\n", work, to_name(arithmetic),
             static_cast<double>(error), best_milliseconds(resident), best_milliseconds(with_transfers));
}

std::vector<double> uneven_rows(std::size_t rows, std::size_t width) {
  std::vector<double> matrix;
  for (std::size_t row = 0; row < rows; ++row) {
    std::vector<double> own(width);
    for (std::size_t i = 0; i < width; ++i)
      own[i] = std::exp(2 * std::sin(static_cast<double>(1 + 7 * row * i + i + 3 * row)));
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (const double value : own) matrix.push_back(value / sum);
  }
  return matrix;
}

long double long_forward(const hmm::Model& model, const std::vector<double>& observations) {
  std::vector<long double> predicted(model.startprob.begin(), model.startprob.end());
  std::vector<long double> alpha(states);
  long long exponents = 0;
  for (const double symbol : observations) {
    for (std::size_t j = 0; j < states; ++j) {
      alpha[j] = predicted[j] * model.emissionprob[j * symbols + static_cast<std::size_t>(symbol)];
    }
    // Scaling by powers of two is exact.
    if (alpha[0] < 0x1p-1000L) {
      for (long double& value : alpha) value *= 0x1p1000L;
      exponents -= 1000;
    }
    for (std::size_t j = 0; j < states; ++j) {
      long double sum = 0;
      for (std::size_t i = 0; i < states; ++i) sum += alpha[i] * model.transmat[i * states + j];
      predicted[j] = sum;
    }
  }
  return std::log(std::accumulate(alpha.begin(), alpha.end(), 0.0L)) +
         static_cast<long double>(exponents) * std::log(2.0L);
}

void time_forward(const Context& context, const std::vector<Arithmetic>& kinds, std::size_t steps) {
  const hmm::Model model{uneven_rows(1, states), uneven_rows(states, states), uneven_rows(states, symbols)};
  const std::vector<double> observations = hmm::sample(context, model, {{steps}}).observations;
  const long double exact = long_forward(model, observations);
  const Array resident(context, std::vector<float>(observations.begin(), observations.end()));
  resident.to_device();
  for (const Arithmetic arithmetic : kinds) {
    const auto score = [&](const Series& series) {
      return hmm::score(context, model, series, {.arithmetic = arithmetic});
    };
    print_row(
        "Forward pass", arithmetic, std::abs(score(observations).log_likelihood - exact),
        [&] { score(resident); }, [&] { score(observations); });
  }
  fmt::print(stderr, "the log-likelihood is {:.1f}\n", static_cast<double>(exact));
}

// Sums of probabilities, which each arithmetic holds in its own way. The error is that of the sums'
// logarithms.
template <class Value>
void time_sums(const Context& context, Arithmetic arithmetic, bool is_scan,
               const std::vector<double>& probabilities, const std::vector<long double>& exact) {
  const bool in_logs = arithmetic == Arithmetic::log32;
  std::vector<Value> values;
  values.reserve(probabilities.size());
  for (const double probability : probabilities)
    values.push_back(static_cast<Value>(in_logs ? std::log(probability) : probability));
  const auto add_up = [&](const Array& terms) {
    return is_scan ? scan(in_logs ? ScanOp::log_add : ScanOp::sum, terms)
                   : reduce(in_logs ? Reduction::logsumexp : Reduction::sum, terms);
  };
  const Array resident(context, values);
  resident.to_device();
  std::vector<Value> sums = add_up(resident).template to_vector<Value>();
  long double error = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const long double sum = sums[i];
    const long double truth = is_scan ? exact[i] : exact.back();
    error = std::max(error, std::abs(in_logs ? sum - std::log(truth) : sum / truth - 1));
  }
  print_row(
      is_scan ? "Scan" : "Reduction", arithmetic, error, [&] { add_up(resident).evaluate(); },
      [&] { add_up(Array(context, values)).read(sums.data(), sums.size() * sizeof(Value)); });
}

}  // namespace

int main(int argc, char** argv) try {
  const std::size_t steps = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 10'000'000;
  const Context context;
  std::vector kinds{Arithmetic::scaled32, Arithmetic::log32};
  if (context.device().fp64) kinds.push_back(Arithmetic::float64);
  fmt::print(
      "{} steps on {}\n\n| Work | Arithmetic | Error (nats) | On the device (ms) | With transfers (ms) "
      "|\n|---|---|---|---|---|\n",
      steps, context.device().name);
  time_forward(context, kinds, steps);

  // From 1 down to e^-20.
  std::vector<double> probabilities(steps);
  std::vector<long double> exact(steps);
  for (std::size_t i = 0; i < steps; ++i) {
    probabilities[i] = std::exp(-20 * std::fmod(static_cast<double>(i) * std::sqrt(2.0), 1.0));
    exact[i] = (i == 0 ? 0 : exact[i - 1]) + probabilities[i];
  }
  for (const bool is_scan : {false, true}) {
    for (const Arithmetic kind : kinds) {
      (kind == Arithmetic::float64 ? time_sums<double> : time_sums<float>)(context, kind, is_scan,
                                                                           probabilities, exact);
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
