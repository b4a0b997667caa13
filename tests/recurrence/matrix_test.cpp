// The requests that read the matrix in strips: rows, pictures and networks.

#include <algorithm>
#include <numeric>

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

using recurrence::Analysis;

struct MatrixViews {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> areas;
  Signal mean_distances;
};

MatrixViews views_of(Analysis& analysis, const RqaSpec& spec, const Region& region,
                     recurrence::Pixels pixels) {
  const recurrence::ResolvedPlots resolved = analysis.resolve(analysis.tasks(), spec);
  MatrixViews views;
  std::size_t next = region.first_row;
  analysis.engine(resolved).bit_rows(resolved.plots[0], resolved.recurrent_band, region,
                                     [&](std::size_t i, std::span<const std::uint8_t> row) {
                                       REQUIRE_EQ(i, next++);
                                       views.bytes.insert(views.bytes.end(), row.begin(), row.end());
                                     });
  views.areas = analysis.engine(resolved).shade(resolved.plots[0], resolved.recurrent_band, region, pixels);
  const recurrence::Task task{region.first_row, region.rows, region.first_column, region.columns};
  views.mean_distances = analysis.mean_distances(0, {&task, 1}, 0, pixels);
  std::replace_if(
      views.mean_distances.begin(), views.mean_distances.end(), [](double mean) { return std::isnan(mean); },
      -1);
  return views;
}

void check_random_region(Random& random, const RqaInput& input, const RqaSpec& spec, const Tuning& tuning) {
  Twins twins({&input, 1}, spec, tuning);
  const recurrence::Task& task = twins.twin.tasks().front();
  Region region{below(random, task.rows / 3 + 1), 0, below(random, task.columns / 3 + 1), 0};
  region.rows = task.rows - region.first_row - below(random, task.rows / 3 + 1);
  region.columns = task.columns - region.first_column - below(random, task.columns / 3 + 1);
  const recurrence::Pixels pixels{1 + below(random, region.rows), 1 + below(random, region.columns)};
  const MatrixViews expected = views_of(twins.twin, spec, region, pixels);
  const MatrixViews found = views_of(twins.tested, spec, region, pixels);
  CHECK(found.bytes == expected.bytes);
  CHECK(found.areas == expected.areas);
  CHECK(found.mean_distances == expected.mean_distances);
}

TEST_CASE("rows, pictures and distance pictures of any region equal the twin's") {
  Random random(15);
  for (const std::size_t samples : {13, 44, 45, 76, 141, 300, 600}) {
    const Signal rows = any_signal(random, samples);
    const Signal columns = any_signal(random, 13 + below(random, 400));
    const RqaSpec spec{.dim = 3,
                       .delay = 6,
                       .threshold = 1.5,
                       .theiler = below(random, 40),
                       .theiler_scope = TheilerScope::all};
    for (const Tuning& tuning : {usual_tuning(), sliced(usual_tuning())}) {
      check_random_region(random, rows, spec, tuning);
      check_random_region(random, cross(rows, columns), spec, tuning);
    }
  }
}

TEST_CASE("networks equal the twin's") {
  Random random(16);
  for (const std::size_t samples : {13, 44, 45, 76, 77, 141, 400}) {
    const Signal signal = any_signal(random, samples);
    const RqaSpec spec{.dim = 3,
                       .delay = 6,
                       .threshold = 1.5,
                       .theiler = below(random, 5),
                       .theiler_scope = static_cast<TheilerScope>(below(random, 2)),
                       .network = true};
    check_against_twin(signal, spec);
    check_against_twin(signal, spec, sliced(usual_tuning()));
  }
}

TEST_CASE("a picture averages, so a period of four is an even grey") {
  Signal signal(400);
  for (std::size_t sample = 0; sample < signal.size(); ++sample)
    signal[sample] = static_cast<double>(sample % 4);
  for (const Context& context : {device(), host()}) {
    RecurrencePlot plot(context, signal, {.threshold = 0.5});
    CHECK(plot.picture(100).values == Signal(100 * 100, 0.25));
    // Pixels that cut cells apart still add up to the recurrence rate.
    const Signal cut = plot.picture(37).values;
    CHECK(std::accumulate(cut.begin(), cut.end(), 0.0) / (37 * 37) == doctest::Approx(0.25).epsilon(1e-12));
    CHECK_EQ(plot.picture(1000).rows, 400);
  }
}

TEST_CASE("a region outside the plot is refused") {
  const Signal signal{0, 1, 2, 3};
  RecurrencePlot plot(host(), signal, {.threshold = 1});
  CHECK_THROWS_WITH_AS(plot.picture(10, Region{0, 4, 2, 3}),
                       "a region of 3 vectors from j = 2 is not within the plot's 4 vectors", InputError);
  CHECK_THROWS_AS(plot.picture(0), OptionError);
}

TEST_CASE("small: strips in work groups, with gaps") {
  Random random(17);
  const Signal signal = with_gaps(random, make_signal(random, Texture::smooth, 70), 30);
  check_random_region(random, signal, {.threshold = 0.4}, sliced(group_tuning()));
  check_against_twin(signal, {.threshold = 0.2, .network = true}, sliced(group_tuning()));
}

}  // namespace
}  // namespace clrecur::test
