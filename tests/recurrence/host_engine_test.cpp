// Each request of the host's engine against the twin's, for each width of vector and number of threads.
#include <hwy/targets.h>

#include <set>
#include <thread>

#include "clrecur/rqa.hpp"
#include "recurrence/harness.hpp"
#include "recurrence/host/engine.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::test {
namespace {

using recurrence::Engine;
using recurrence::Limit;
using recurrence::LineRange;
using recurrence::Task;
using recurrence::host::Shortcuts;
using Numbers = std::vector<std::uint64_t>;

/// Threads start for the least work, and next to nothing may be held.
constexpr recurrence::host::Grain fine_grain{.weight = 1e4, .held_bytes = 2048};
constexpr recurrence::host::Grain with_shortcuts{.weight = 1e4, .shortcuts = Shortcuts::all};
constexpr recurrence::host::Grain without_shortcuts{.shortcuts = Shortcuts::none};

bool one_in(Random& random, std::size_t count) { return below(random, count) == 0; }

/// A job with one task, in the engine's own terms.
class DrawnJob {
 public:
  explicit DrawnJob(Random& random) : random_(random) {
    std::size_t channels = 0;
    std::size_t reach = 0;
    for (std::size_t series = one_in(random, 4) ? 2 : 1; series > 0; --series) {
      job.embeddings.push_back({channels, 1 + below(random, 2), 1 + below(random, 3), 1 + below(random, 5),
                                static_cast<Metric>(below(random, 3))});
      channels += job.embeddings.back().channels;
      reach = std::max(reach, job.embeddings.back().reach());
    }
    job.float32_arithmetic = one_in(random, 8);
    if (one_in(random, 4) && !job.float32_arithmetic) {
      scale = std::array{1e-320, 1e-165, 1e-30, 1e30, 1e154, 1e300}[below(random, 6)];
    }
    const bool is_cross = one_in(random, 3);
    task = {below(random, 20), length(), below(random, 20), length()};
    if (!is_cross && !one_in(random, 8)) task = {task.first_row, task.rows, task.first_row, task.rows};
    const std::size_t samples = 20 + task.slots() + reach;
    rows_ = signal(samples * channels);
    columns_ = signal(samples * channels);
    job.rows = Series(rows_, channels);
    if (is_cross) job.columns = Series(columns_, channels);
    band = one_in(random, 5) ? below(random, 80) : below(random, 3);
  }

  /// Mostly the default one.
  LineRange lines(std::int64_t least) {
    if (!one_in(random_, 3)) return {};
    const std::int64_t first = least + static_cast<std::int64_t>(below(random_, task.slots() - least));
    return {first, first + static_cast<std::int64_t>(below(random_, 90))};
  }
  LineRange diagonals() { return lines(is_symmetric() ? 0 : -static_cast<std::int64_t>(task.rows)); }

  double radius() {
    return scale * std::array{0.0, 0.1, 0.3, 0.5, 1.0, std::sqrt(2.0), 2.0, 3.0, 100.0}[below(random_, 9)];
  }

  /// Unless it must be symmetric, rows may have limits of their own.
  recurrence::Plot plot(bool symmetric) {
    recurrence::Plot drawn{task};
    for (std::size_t embedding = 0; embedding < job.embeddings.size(); ++embedding) {
      recurrence::Rule rule{embedding, !symmetric && one_in(random_, 3), one_in(random_, 12)};
      for (std::size_t i = 0; rule.per_row && i < task.rows; ++i) {
        rule.limits.push_back({radius(), base::uint32(below(random_, task.columns))});
      }
      if (!rule.per_row) rule.limits = {Limit::radius(radius(), one_in(random_, 2))};
      drawn.rules.push_back(rule);
    }
    if (one_in(random_, 6)) drawn.rules.push_back({0, false, true, {Limit::radius(scale * 0.3, false)}});
    return drawn;
  }

  Region region() {
    if (one_in(random_, 2)) return {0, task.rows, 0, task.columns};
    const std::size_t i = below(random_, task.rows);
    const std::size_t j = below(random_, task.columns);
    return {i, 1 + below(random_, task.rows - i), j, 1 + below(random_, task.columns - j)};
  }

  [[nodiscard]] bool is_symmetric() const { return recurrence::is_symmetric(job, task); }

  recurrence::Job job{.rows = std::span<const double>()};
  Task task;
  std::size_t band = 0;
  double scale = 1;

 private:
  // Often next to the edge of a vector, a strip or a word.
  std::size_t length() {
    if (one_in(random_, 2)) return 1 + below(random_, 140);
    return std::array{2, 8, 16, 64, 128}[below(random_, 5)] - 1 + below(random_, 3);
  }

  Signal signal(std::size_t values) {
    Signal drawn = any_signal(random_, values);
    if (one_in(random_, 10)) drawn[below(random_, values)] = 1e7;
    for (double& value : drawn) value *= scale;
    return one_in(random_, 4) ? with_gaps(random_, drawn, below(random_, values)) : drawn;
  }

  Random& random_;
  Signal rows_;
  Signal columns_;
};

/// One instruction set for each width of vector that this machine has.
std::vector<std::int64_t> vector_targets() {
  std::vector<std::int64_t> targets;
  std::set<std::size_t> widths;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (widths.insert(recurrence::host::best_kernels().lanes).second) targets.push_back(target);
    hwy::SetSupportedTargetsForTest(0);
  }
  return targets;
}

using Question = std::function<Numbers(Engine&)>;

void check_answers(const recurrence::Job& job, const Question& ask) {
  static const std::vector<std::int64_t> targets = vector_targets();
  runtime::Stream one_thread(Context("host", {.threads = 1}));
  runtime::Stream three_threads(Context("host", {.threads = 3}));
  const Numbers expected = ask(*recurrence::reference_engine()(one_thread, job));
  for (const std::int64_t target : targets) {
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    const auto whole = recurrence::host_engine()(one_thread, job);
    const auto shortened = recurrence::host_engine(with_shortcuts)(three_threads, job);
    const auto plain = recurrence::host_engine(without_shortcuts)(one_thread, job);
    const auto cut = recurrence::host_engine(fine_grain)(three_threads, job);
    hwy::SetSupportedTargetsForTest(0);
    CHECK(ask(*whole) == expected);
    CHECK(ask(*cut) == expected);
    CHECK(ask(*shortened) == expected);
    CHECK(ask(*plain) == expected);
  }
}

void check_drawn(std::uint64_t seed, int trials, const std::function<Question(Random&, DrawnJob&)>& draw) {
  Random random(seed);
  for (int trial = 0; trial < trials; ++trial) {
    INFO("trial ", trial);
    DrawnJob drawn(random);
    check_answers(drawn.job, draw(random, drawn));
  }
}

Numbers numbers_of(const std::vector<recurrence::LineCounts>& all) {
  Numbers numbers;
  for (const recurrence::LineCounts& counts : all) {
    for (const LineHistogram* lines : {&counts.diagonal, &counts.border, &counts.vertical, &counts.gaps}) {
      numbers.push_back(lines->size());
      for (const auto& [length, count] : *lines) numbers.insert(numbers.end(), {length, count});
    }
    for (const DiagonalCount& diagonal : counts.profile) {
      numbers.insert(numbers.end(), {static_cast<std::uint64_t>(diagonal.lag), diagonal.recurrent_cells,
                                     diagonal.counted_cells});
    }
  }
  return numbers;
}

std::uint64_t bits_of_distance(double distance) {
  return std::bit_cast<std::uint64_t>(std::isnan(distance) ? base::not_a_number : distance);
}

Numbers numbers_of(const std::vector<std::vector<Limit>>& all) {
  Numbers numbers;
  for (const std::vector<Limit>& limits : all) {
    for (const Limit& limit : limits)
      numbers.insert(numbers.end(), {bits_of_distance(limit.distance), limit.tie_end});
  }
  return numbers;
}

Numbers distances_at(Engine& engine, recurrence::Tasks tasks, std::size_t band, double share) {
  Numbers ranks;
  for (const Task& task : tasks) {
    const auto cells = static_cast<double>(engine.validity().open_cells(task, band));
    if (cells == 0) return {};
    ranks.push_back(static_cast<std::uint64_t>(std::ceil(share * cells)));
  }
  Numbers numbers;
  for (const auto& [distance, cells] : engine.ranked_distances(0, tasks, band, ranks))
    numbers.insert(numbers.end(), {bits_of_distance(distance), cells});
  return numbers;
}

TEST_CASE("host engine: lines of every kind") {
  check_drawn(21, 200, [](Random& random, DrawnJob& drawn) -> Question {
    const bool symmetric = drawn.is_symmetric() && !one_in(random, 4);
    recurrence::LineRequest request{.diagonal_band = std::max<std::size_t>(drawn.band, symmetric ? 1 : 0),
                                    .vertical_band = one_in(random, 2) ? drawn.band : below(random, 8) / 5,
                                    .symmetric = symmetric,
                                    .border = one_in(random, 4),
                                    .profile = one_in(random, 4),
                                    .gaps = one_in(random, 4),
                                    .border_gaps = one_in(random, 2),
                                    .centres = one_in(random, 2)};
    if (one_in(random, 2)) {
      request.verticals = drawn.lines(0);
      request.diagonals = drawn.diagonals();
    }
    return [=, plot = drawn.plot(symmetric)](Engine& engine) {
      return numbers_of(engine.lines({&plot, 1}, request));
    };
  });
}

TEST_CASE("host engine: ranks and bins") {
  check_drawn(22, 50, [](Random& random, DrawnJob& drawn) -> Question {
    const double share = std::array{1e-5, 0.05, 0.5, 0.999, 1.0}[below(random, 5)];
    const auto [least, greatest] = std::minmax({drawn.radius(), drawn.radius()});
    const recurrence::Binning binning({bits_of_distance(least), bits_of_distance(greatest)}, 256);
    return [=, &drawn, lags = drawn.diagonals()](Engine& engine) {
      Numbers numbers = distances_at(engine, {&drawn.task, 1}, drawn.band, share);
      for (const recurrence::Bin& bin : engine.bin_distances(0, drawn.task, drawn.band, binning, lags)) {
        numbers.insert(numbers.end(), {bin.cells, bin.inverted_least_offset, bin.greatest_offset});
      }
      return numbers;
    };
  });
}

TEST_CASE("host engine: neighbours") {
  check_drawn(23, 40, [](Random& random, DrawnJob& drawn) -> Question {
    const std::size_t count = 1 + below(random, one_in(random, 2) ? 4 : drawn.task.columns);
    return [=, &drawn, rows = drawn.lines(0)](Engine& engine) {
      return numbers_of(
          engine.nearest(drawn.job.embeddings.size() - 1, {&drawn.task, 1}, drawn.band, count, rows));
    };
  });
}

TEST_CASE("host engine: cells inside limits") {
  check_drawn(24, 50, [](Random& random, DrawnJob& drawn) -> Question {
    std::set<double> radii;
    for (std::size_t count = 1 + below(random, 5); count > 0; --count) radii.insert(drawn.radius());
    const bool inclusive = one_in(random, 2);
    std::vector<Limit> limits;
    limits.reserve(radii.size());
    for (const double radius : radii) limits.push_back(Limit::radius(radius, inclusive));
    return [=, &drawn, lags = drawn.diagonals()](Engine& engine) {
      return engine.cells_inside(drawn.task, drawn.band, limits, lags);
    };
  });
}

TEST_CASE("host engine: sums and rows of distances") {
  check_drawn(25, 50, [](Random& random, DrawnJob& drawn) -> Question {
    const Task& task = drawn.task;
    recurrence::Pixels pixels;
    if (one_in(random, 2)) pixels = {1 + below(random, task.rows), 1 + below(random, task.columns)};
    return [=, &drawn, rows = drawn.lines(0)](Engine& engine) {
      Numbers numbers;
      engine.distance_rows(task, [&](std::size_t i, std::span<const double> row) {
        numbers.push_back(i);
        for (const double distance : row) numbers.push_back(bits_of_distance(distance));
      });
      if (drawn.scale > 1e100) return numbers;  // the front end refuses to average these
      const int unit = std::ilogb(drawn.scale) + 26 - 52;
      for (const auto& [high, low, cells] :
           engine.distance_sums(0, {&task, 1}, drawn.band, {&unit, 1}, pixels, rows)) {
        numbers.insert(numbers.end(), {high + (low >> 32), low & 0xffffffff, cells});
      }
      return numbers;
    };
  });
}

TEST_CASE("host engine: pictures, rows and networks") {
  check_drawn(26, 60, [](Random& random, DrawnJob& drawn) -> Question {
    const Region region = drawn.region();
    const recurrence::Pixels pixels{1 + below(random, region.rows), 1 + below(random, region.columns)};
    const bool symmetric = drawn.is_symmetric() && !one_in(random, 4);
    return [=, &drawn, plot = drawn.plot(symmetric), nodes = drawn.lines(0)](Engine& engine) {
      Numbers numbers = engine.shade(plot, drawn.band, region, pixels);
      engine.bit_rows(plot, drawn.band, region, [&](std::size_t i, std::span<const std::uint8_t> bits) {
        numbers.push_back(i);
        numbers.insert(numbers.end(), bits.begin(), bits.end());
      });
      if (!symmetric) return numbers;
      const Network network = engine.network(plot, std::max<std::size_t>(drawn.band, 1), nodes);
      numbers.insert(numbers.end(), network.degree.begin(), network.degree.end());
      numbers.insert(numbers.end(), network.triangles.begin(), network.triangles.end());
      return numbers;
    };
  });
}

TEST_CASE("host engine: pictures with wide pixels") {
  check_drawn(30, 80, [](Random& random, DrawnJob& drawn) -> Question {
    const Region region = drawn.region();
    const recurrence::Pixels pixels{1 + below(random, region.rows),
                                    1 + below(random, 1 + region.columns / 40)};
    return [=, &drawn, plot = drawn.plot(false)](Engine& engine) {
      return engine.shade(plot, drawn.band, region, pixels);
    };
  });
}

TEST_CASE("host engine: the cells of each row") {
  check_drawn(29, 80, [](Random&, DrawnJob& drawn) -> Question {
    return [plot = drawn.plot(false)](Engine& engine) {
      const recurrence::CellsByRow counts = engine.row_counts({&plot, 1}).front();
      return Numbers(counts.begin(), counts.end());
    };
  });
}

TEST_CASE("host engine: rows of more than 64 words, and many tasks of unequal size") {
  Random random(27);
  const Signal signal = make_signal(random, Texture::smooth, 4300);
  const recurrence::Job job{.rows = signal, .embeddings = {{.dim = 2, .delay = 3}}};
  std::vector<Task> tasks{{5, 21, 0, 4200}};
  for (std::size_t first = 0; first < 40; ++first) tasks.push_back({first, 10 + first, 100 * first, 30});
  std::vector<recurrence::Plot> plots;
  plots.reserve(tasks.size());
  for (const Task& task : tasks) plots.push_back({task, {{.limits = {Limit::radius(0.7, false)}}}});
  check_answers(job, [&](Engine& engine) { return numbers_of(engine.lines(plots, {})); });
  check_answers(job, [&](Engine& engine) { return distances_at(engine, tasks, 0, 0.05); });
  check_answers(job, [&](Engine& engine) { return numbers_of(engine.nearest(0, tasks, 0, 3, {})); });
}

TEST_CASE("host engine: a long analysis is cancelled from the calling thread") {
  Random random(28);
  const Signal signal = make_signal(random, Texture::noise, 400'000);
  const std::thread::id caller = std::this_thread::get_id();
  for (const RqaSpec& spec : {RqaSpec{.threshold = 1}, RqaSpec{.rate = 0.1}, RqaSpec{.neighbours = 5},
                              RqaSpec{.threshold = 1, .threshold_unit = ThresholdUnit::mean}}) {
    int reports = 0;
    const Context context = Context("host", {.threads = 3}).with_progress([&](const Progress&) {
      CHECK(std::this_thread::get_id() == caller);
      return ++reports < 2;
    });
    CHECK_THROWS_AS(rqa(context, signal, spec), Cancelled);
    CHECK_EQ(reports, 2);
  }
}

}  // namespace
}  // namespace clrecur::test
