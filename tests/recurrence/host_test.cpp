#include <algorithm>

#include "clrecur/recurrence_plot.hpp"
#include "clrecur/rqa.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

struct PlainCase {
  explicit PlainCase(Random& random) : channels(1 + below(random, 2)) {
    spec = {.dim = 1 + below(random, 3),
            .delay = 1 + below(random, 3),
            .metric = static_cast<Metric>(below(random, 3)),
            .inclusive = below(random, 2) == 0,
            .theiler = below(random, 4) == 0 ? below(random, 70) : below(random, 3),
            .theiler_scope = static_cast<TheilerScope>(below(random, 3))};
    for (Signal* signal : {&rows, &columns}) {
      // The vectors lie on both sides of whole words.
      const std::size_t vectors = below(random, 2) == 0 ? 63 + below(random, 3) : 12 + below(random, 130);
      *signal = any_signal(random, (vectors + (spec.dim - 1) * spec.delay) * channels);
      if (below(random, 3) == 0) *signal = with_gaps(random, *signal, signal->size() - 1 - below(random, 4));
    }
    is_cross = below(random, 2) == 0;
  }

  [[nodiscard]] RqaInput input() const {
    return is_cross ? cross({rows, channels}, {columns, channels}) : RqaInput(Series(rows, channels));
  }

  std::size_t channels;
  Signal rows;
  Signal columns;
  bool is_cross;
  RqaSpec spec;
};

TEST_CASE("the host counts the twin's lines") {
  Random random(11);
  for (int trial = 0; trial < 200; ++trial) {
    INFO("trial ", trial);
    PlainCase drawn(random);
    drawn.spec.threshold = std::array{0.1, 0.3, 1.0, std::sqrt(2.0), 100.0}[below(random, 5)];
    check_same_counts(rqa(host(), drawn.input(), drawn.spec), twin_result(drawn.input(), drawn.spec));
  }
}

TEST_CASE("the host finds the distance of a rank") {
  Random random(12);
  for (int trial = 0; trial < 100; ++trial) {
    INFO("trial ", trial);
    PlainCase drawn(random);
    drawn.spec.ties = Ties::include;
    drawn.spec.theiler_scope = TheilerScope::all;
    drawn.spec.theiler = below(random, 3);
    drawn.spec.rate = std::array{1e-5, 0.05, 0.5, 0.999, 1.0}[below(random, 5)];
    RecurrencePlot plot(host(), drawn.input(), drawn.spec);
    std::vector<double> distances;
    plot.for_each_distance_row([&](std::size_t i, std::span<const double> row) {
      for (std::size_t j = 0; j < row.size(); ++j) {
        if (!std::isnan(row[j]) && std::max(i, j) - std::min(i, j) >= *drawn.spec.theiler)
          distances.push_back(row[j]);
      }
    });
    const auto rank = std::ceil(*drawn.spec.rate * static_cast<double>(distances.size()));
    const auto nth = distances.begin() + static_cast<std::ptrdiff_t>(rank) - 1;
    std::nth_element(distances.begin(), nth, distances.end());
    CHECK_EQ(plot.threshold().value(), *nth);
  }
}

}  // namespace
}  // namespace clrecur::test
