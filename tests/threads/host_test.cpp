#include <doctest/doctest.h>

#include <future>

#include "clrecur/embedding.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"

namespace clrecur::test {
namespace {

// Each job is just large enough for several threads.
std::vector<double> answers_on(const Context& context) {
  const std::vector<double> signal = roessler(1500);
  const std::span<const double> start(signal.data(), 500);
  std::vector<double> answers;
  const auto add = [&](const RqaResult& result) {
    answers.push_back(result.threshold.value_or(0));
    for (const LineHistogram* lines : {&result.diagonal, &result.vertical}) {
      for (const auto& [length, count] : *lines) answers.push_back(static_cast<double>(length * count));
    }
  };
  const RqaSpec spec{.dim = 12, .rate = 0.01};
  add(rqa(context, signal, spec));
  add(rqa(context, start, {.dim = 3, .neighbours = 5}));
  add(rqa(context, start, {.threshold = 0.1, .threshold_unit = ThresholdUnit::mean}));
  for (const RqaResult& window : rqa_windows(context, signal, spec, {.width = 300, .step = 100})) add(window);
  const Picture picture = RecurrencePlot(context, signal, {.dim = 3, .threshold = 0.3}).picture(20);
  answers.insert(answers.end(), picture.values.begin(), picture.values.end());
  for (const DimCurves& curves : embed(context, start, {.delay = 6, .max_dim = 6, .theiler = 5}).curves) {
    answers.insert(answers.end(), {curves.false_neighbours, static_cast<double>(curves.close_pairs.back())});
  }
  return answers;
}

TEST_CASE("calls that share the host's threads give the answers of one thread") {
  const Context context("host", {.threads = 4});
  std::future<std::vector<double>> other = std::async(std::launch::async, answers_on, context);
  const std::vector<double> own = answers_on(context);
  const std::vector<double> expected = answers_on(Context("host", {.threads = 1}));
  CHECK(own == expected);
  CHECK(other.get() == expected);
}

}  // namespace
}  // namespace clrecur::test
