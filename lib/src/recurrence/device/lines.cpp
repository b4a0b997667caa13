#include <fmt/core.h>

#include "base/arithmetic.hpp"
#include "recurrence/device/clusters.hpp"
#include "recurrence/device/engine.hpp"

namespace clrecur::recurrence {
namespace {

struct GatheredCount {
  std::uint32_t index;
  std::uint32_t low;
  std::uint32_t high;
};

struct ProfileCount {
  std::uint32_t recurrent;
  std::uint32_t valid;
};

// The histograms of many plots in one buffer of counters: a section for each kind, with slots for each plot.
class DeviceHistograms {
 public:
  using Kind = LineHistogram LineCounts::*;

  DeviceHistograms(const DeviceTasks& tasks, const LineRequest& request)
      : tasks_(tasks), stream_(tasks.resident().stream) {
    if (request.border) kinds_.push_back(&LineCounts::border);
    if (request.gaps) kinds_.push_back(&LineCounts::gaps);
    counters_ = stream_.zeros(kinds_.size() * tasks.slots() * sizeof(std::uint64_t));
  }

  [[nodiscard]] const runtime::Buffer& counters() const { return counters_; }

  [[nodiscard]] std::uint32_t section(Kind kind) const {
    const auto place = std::find(kinds_.begin(), kinds_.end(), kind) - kinds_.begin();
    return layout::uint32(static_cast<std::size_t>(place) * tasks_.slots());
  }

  std::vector<LineCounts> download() {
    constexpr std::size_t block = 128;
    const std::size_t count = kinds_.size() * tasks_.slots();
    const std::size_t block_count = base::divide_up(count, block);
    const runtime::Buffer table = stream_.zeros((2 * block_count + 1) * sizeof(std::uint32_t));
    const runtime::Buffer output = stream_.allocate(count * sizeof(GatheredCount));
    stream_.launch_items(stream_.kernel(runtime::Source("gather").add("recurrence/gather.cl"), "gather"),
                         {block_count, 1, 1},
                         {counters_, layout::uint32(count), layout::uint32(block), table, output});
    const std::vector<std::uint32_t> blocks = stream_.download<std::uint32_t>(table, 2 * block_count + 1);
    const std::vector<GatheredCount> entries = stream_.download<GatheredCount>(output, blocks.back());

    std::vector<GatheredCount> ordered;
    ordered.reserve(entries.size());
    for (std::size_t place = 0; place < block_count; ++place) {
      const auto first = entries.begin() + blocks[2 * place];
      ordered.insert(ordered.end(), first, first + blocks[2 * place + 1]);
    }
    return distribute(ordered);
  }

 private:
  [[nodiscard]] std::vector<LineCounts> distribute(const std::vector<GatheredCount>& ordered) const {
    std::vector<LineCounts> counts(tasks_.tasks().size());
    auto entry = ordered.begin();
    for (const Kind kind : kinds_) {
      for (std::size_t task = 0; task < counts.size(); ++task) {
        const std::size_t first = section(kind) + tasks_.first_slot(task);
        const std::size_t end = section(kind) + tasks_.first_slot(task + 1);
        const auto last =
            std::find_if(entry, ordered.end(), [&](const GatheredCount& next) { return next.index >= end; });
        LineHistogram& histogram = counts[task].*kind;
        histogram.reserve(static_cast<std::size_t>(last - entry));
        for (; entry != last; ++entry)
          histogram.push_back({entry->index - first, std::uint64_t{entry->high} << 32 | entry->low});
      }
    }
    return counts;
  }

  const DeviceTasks& tasks_;
  runtime::Stream& stream_;
  std::vector<Kind> kinds_{&LineCounts::diagonal, &LineCounts::vertical};
  runtime::Buffer counters_;
};

WalkShape counting_walk(const DevicePlots& plots, Lines lines, const LineRequest& request,
                        std::size_t carry_words) {
  const bool vertical = lines == Lines::verticals;
  return {lines,
          vertical ? request.vertical_band : request.diagonal_band,
          plots.embeddings,
          plots.tasks.resident().tuning.short_lines * sizeof(std::uint32_t),
          carry_words * sizeof(std::uint32_t),
          vertical ? request.verticals : request.diagonals};
}

runtime::Source counting_source(std::string name, const DevicePlots& plots, const WalkShape& shape,
                                Tier tier) {
  return Walker::source(std::move(name), plots.tasks, shape, tier)
      .define("RULES(RULE)", plots.rules_code(tier))
      .define("SHORT_LINES", plots.tasks.resident().tuning.short_lines);
}

// `profile` is null unless it is wanted.
void count_lines(const DevicePlots& plots, const DeviceHistograms& histograms, Lines lines,
                 const LineRequest& request, const runtime::Buffer& profile) {
  const bool vertical = lines == Lines::verticals;
  const bool border = request.border && !vertical;
  WalkShape shape = counting_walk(plots, lines, request, 1);
  if (shape.range.first >= shape.range.end) return;
  const std::uint32_t section = histograms.section(vertical ? &LineCounts::vertical : &LineCounts::diagonal);
  if (vertical && suits_clusters(plots, shape))
    return count_clustered_lines(plots, shape, histograms.counters(), section);

  const Tuning& tuning = plots.tasks.resident().tuning;
  shape.can_fold_gain = plots.one_radius;
  const auto recipe = [&](Tier tier) {
    runtime::Source source = counting_source(vertical ? "verticals" : "diagonals", plots, shape, tier);
    source.define("BORDER", int{border})
        .define("PROFILE", int{profile.memory != nullptr})
        .define("COUNTED_LENGTHS", tuning.counted_lengths)
        .add("recurrence/runs.cl")
        .add("recurrence/lines.cl");
    if (tuning.baking == Baking::threshold_too) {
      source.define("BAKED_GAIN", fmt::format("{:a}f", plots.first_limit.gain))
          .define("BAKED_BIAS", fmt::format("{:a}f", plots.first_limit.bias));
    }
    return source;
  };
  const Walker walker(plots.tasks, shape, recipe, "count_lines");
  const std::uint32_t border_section = border ? histograms.section(&LineCounts::border) : 0;
  walker.for_each_range("lines", [&](const WalkRange& range, const runtime::Buffer& carry) {
    walker.launch(
        range, {plots.limits, plots.stride, carry, histograms.counters(), section, border_section, profile});
  });
}

void count_gaps(const DevicePlots& plots, const DeviceHistograms& histograms, const LineRequest& request) {
  const WalkShape shape = counting_walk(plots, Lines::verticals, request, 4);
  if (shape.range.first >= shape.range.end) return;
  const auto recipe = [&](Tier tier) {
    return counting_source("gaps", plots, shape, tier)
        .define("BORDER_GAPS", int{request.border_gaps})
        .define("CENTRES", int{request.centres})
        .add("recurrence/gaps.cl");
  };
  const Walker walker(plots.tasks, shape, recipe, "count_gaps");
  walker.for_each_range("lines", [&](const WalkRange& range, const runtime::Buffer& carry) {
    walker.launch(range, {plots.limits, plots.stride, carry, histograms.counters(),
                          histograms.section(&LineCounts::gaps)});
  });
}

std::vector<DiagonalCount> profile_of(const Task& task, const ProfileCount* counts, bool symmetric) {
  std::vector<DiagonalCount> profile;
  const auto rows = static_cast<std::int64_t>(task.rows);
  for (std::int64_t lag = 1 - rows; lag < static_cast<std::int64_t>(task.columns); ++lag) {
    const ProfileCount& own = counts[rows - 1 + (symmetric ? std::abs(lag) : lag)];
    profile.push_back({lag, own.recurrent, own.valid});
  }
  return profile;
}

}  // namespace

std::vector<LineCounts> DeviceEngine::lines(std::span<const Plot> plots, const LineRequest& request) {
  const DevicePlots device_plots(resident_, plots);
  const DeviceTasks& tasks = device_plots.tasks;
  DeviceHistograms histograms(tasks, request);
  const runtime::Buffer profile =
      request.profile ? stream_.zeros(2 * tasks.slots() * sizeof(ProfileCount)) : runtime::Buffer{};

  // Progress goes by triangles of the plot.
  const std::size_t diagonal_parts = request.symmetric ? 1 : 2;
  const std::size_t parts = diagonal_parts + (request.gaps ? 4 : 2);
  {
    const runtime::Stream::Part part(stream_, "lines", 0, parts, diagonal_parts);
    count_lines(device_plots, histograms, request.symmetric ? Lines::upper_diagonals : Lines::diagonals,
                request, profile);
  }
  {
    const runtime::Stream::Part part(stream_, "lines", diagonal_parts, parts, 2);
    count_lines(device_plots, histograms, Lines::verticals, request, {});
  }
  if (request.gaps) {
    const runtime::Stream::Part part(stream_, "lines", diagonal_parts + 2, parts, 2);
    count_gaps(device_plots, histograms, request);
  }

  std::vector<LineCounts> counts = histograms.download();
  const std::vector<ProfileCount> profiles =
      stream_.download<ProfileCount>(profile, profile.bytes / sizeof(ProfileCount));
  for (std::size_t place = 0; place < counts.size(); ++place) {
    if (request.profile) {
      counts[place].profile =
          profile_of(plots[place].task, &profiles[2 * tasks.first_slot(place)], request.symmetric);
    }
    if (!request.symmetric) continue;
    for (LineCount& mirrored : counts[place].diagonal) mirrored.count *= 2;
    for (LineCount& mirrored : counts[place].border) mirrored.count *= 2;
  }
  return counts;
}

}  // namespace clrecur::recurrence
