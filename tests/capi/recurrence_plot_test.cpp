#include <random>

#include "job.hpp"

namespace clrecur::test {
namespace {

/// The plot of 0 1 2 3 0 1 2 3 ..., whose context and structs are gone before it is used.
struct PeriodicPlot {
  PeriodicPlot() {
    for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = static_cast<double>(i % 4);
    Job job;
    job.series = c_series(signal);
    job.spec.dim = 1;
    job.spec.threshold = 0.5;
    const auto context = made(clrecur_context_destroy, clrecur_context_create, "host", nullptr);
    plot = made(clrecur_recurrence_plot_destroy, clrecur_recurrence_plot_create, context.get(), &job.input,
                &job.spec);
  }

  std::vector<double> signal = std::vector<double>(40);
  std::shared_ptr<clrecur_recurrence_plot> plot;
};

template <class Cell>
int append_row(void* cells, std::size_t /*i*/, const Cell* row, std::size_t count) {
  auto& all = *static_cast<std::vector<Cell>*>(cells);
  all.insert(all.end(), row, row + count);
  return 1;
}

std::vector<double> pixels_of(const clrecur_picture* picture) {
  const double* values = clrecur_picture_values(picture);
  return {values, values + clrecur_picture_rows(picture) * clrecur_picture_columns(picture)};
}

}  // namespace

TEST_CASE("the caution about a dimension reaches a plot and its analysis in C") {
  std::vector<double> noise(200);
  std::mt19937 engine(1);
  for (double& value : noise) value = static_cast<double>(engine());
  Job job;
  job.series = c_series(noise);
  job.spec.dim = CLRECUR_AUTO;
  const auto plot =
      made(clrecur_recurrence_plot_destroy, clrecur_recurrence_plot_create, c_host(), &job.input, &job.spec);
  const clrecur_caution* cautions = nullptr;
  std::size_t count = 0;
  REQUIRE(clrecur_recurrence_plot_cautions(plot.get(), &cautions, &count) == CLRECUR_OK);
  REQUIRE(count == 1);
  CHECK(std::string(cautions->kind) == "no-saturation");
  const auto results = made(clrecur_results_destroy, clrecur_recurrence_plot_analyse, plot.get());
  REQUIRE(c_result(results.get()).caution_count >= 1);
  CHECK(std::string(c_result(results.get()).cautions->message) == cautions->message);
}

TEST_CASE_FIXTURE(PeriodicPlot, "a plot's size, threshold and analysis") {
  CHECK(clrecur_recurrence_plot_rows(plot.get()) == 40);
  CHECK(clrecur_recurrence_plot_columns(plot.get()) == 40);
  double threshold = 0;
  REQUIRE(clrecur_recurrence_plot_threshold(plot.get(), &threshold) == CLRECUR_OK);
  CHECK(threshold == 0.5);
  const auto results = made(clrecur_results_destroy, clrecur_recurrence_plot_analyse, plot.get());
  CHECK(c_result(results.get()).recurrent_cells == 400);
}

TEST_CASE_FIXTURE(PeriodicPlot, "the rows of a region") {
  const clrecur_region region{.first_row = 1, .rows = 2, .first_column = 4, .columns = 10};
  std::vector<std::uint8_t> bits;
  REQUIRE(clrecur_recurrence_plot_for_each_row(plot.get(), &region, append_row, &bits) == CLRECUR_OK);
  CHECK(bits == std::vector<std::uint8_t>{0b01000100, 0b01000000, 0b00100010, 0});

  const clrecur_region row{.first_row = 3, .rows = 1, .first_column = 0, .columns = 5};
  std::vector<double> distances;
  REQUIRE(clrecur_recurrence_plot_for_each_distance_row(plot.get(), &row, append_row, &distances) ==
          CLRECUR_OK);
  CHECK(distances == std::vector<double>{3, 2, 1, 0, 3});
}

TEST_CASE_FIXTURE(PeriodicPlot, "a row callback can cancel") {
  std::size_t last = 0;
  const auto until_row_two = [](void* seen, std::size_t i, const std::uint8_t*, std::size_t) -> int {
    *static_cast<std::size_t*>(seen) = i;
    return i < 2;
  };
  CHECK(clrecur_recurrence_plot_for_each_row(plot.get(), nullptr, until_row_two, &last) == CLRECUR_CANCELLED);
  CHECK(last == 2);
  CHECK(clrecur_recurrence_plot_for_each_row(plot.get(), nullptr, nullptr, nullptr) == CLRECUR_OPTION_ERROR);
}

TEST_CASE_FIXTURE(PeriodicPlot, "pictures are averages") {
  const auto picture =
      made(clrecur_picture_destroy, clrecur_recurrence_plot_picture, plot.get(), nullptr, 10);
  CHECK(pixels_of(picture.get()) == std::vector<double>(100, 0.25));

  const clrecur_region strip{.rows = 1, .columns = 8};
  const auto distances =
      made(clrecur_picture_destroy, clrecur_recurrence_plot_distance_picture, plot.get(), &strip, 4);
  CHECK(clrecur_picture_rows(distances.get()) == 1);
  CHECK(pixels_of(distances.get()) == std::vector<double>{0.5, 2.5, 0.5, 2.5});
}

}  // namespace clrecur::test
