#include <fmt/core.h>

#include "base/arithmetic.hpp"
#include "recurrence/device/clusters.hpp"
#include "recurrence/device/engine.hpp"
#include "recurrence/device/stored_words.hpp"
#include "recurrence/device/tubes.hpp"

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

  [[nodiscard]] Section section(Kind kind) const {
    const auto place = std::find(kinds_.begin(), kinds_.end(), kind) - kinds_.begin();
    return {counters_, layout::uint32(static_cast<std::size_t>(place) * tasks_.slots())};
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
        const std::size_t first = section(kind).start + tasks_.first_slot(task);
        const std::size_t end = section(kind).start + tasks_.first_slot(task + 1);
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

// The passes over the plots of one request.
class LineCounter {
 public:
  // `profile` is null unless it is wanted.
  LineCounter(const DevicePlots& plots, const LineRequest& request, const DeviceHistograms& histograms,
              const runtime::Buffer& profile)
      : plots_(plots),
        resident_(plots.tasks.resident()),
        request_(request),
        histograms_(histograms),
        profile_(profile) {}

  // Progress goes by triangles of the plot.
  void count() const {
    const std::size_t diagonal_parts = request_.symmetric ? 1 : 2;
    const std::size_t parts = diagonal_parts + (request_.gaps ? 4 : 2);
    const auto in_part = [&](std::size_t first, std::size_t count, const auto& work) {
      const runtime::Stream::Part part(resident_.stream, "lines", first, parts, count);
      return work();
    };
    const WalkShape diagonals = walk_of(request_.symmetric ? Lines::upper_diagonals : Lines::diagonals);
    const WalkShape verticals = walk_of(Lines::verticals);
    const bool by_tubes = in_part(0, diagonal_parts, [&] { return count_by_tubes(diagonals); });
    const bool has_both =
        !by_tubes && in_part(0, diagonal_parts + 2, [&] { return count_with_stored_words(diagonals); });
    if (!by_tubes && !has_both) in_part(0, diagonal_parts, [&] { walk(diagonals); });
    if (!has_both) in_part(diagonal_parts, 2, [&] { count_verticals(verticals); });
    if (request_.gaps) in_part(diagonal_parts + 2, 2, [&] { count_times(verticals); });
  }

 private:
  static bool has_lines(const WalkShape& shape) { return shape.range.first < shape.range.end; }

  [[nodiscard]] WalkShape walk_of(Lines lines) const {
    const bool vertical = lines == Lines::verticals;
    return {lines,
            vertical ? request_.vertical_band : request_.diagonal_band,
            plots_.embeddings,
            resident_.tuning.short_lines * sizeof(std::uint32_t),
            sizeof(std::uint32_t),
            vertical ? request_.verticals : request_.diagonals,
            plots_.one_radius};
  }

  [[nodiscard]] runtime::Source counting_source(std::string name, const WalkShape& shape, Tier tier) const {
    return Walker::source(std::move(name), plots_.tasks, shape, tier)
        .define("RULES(RULE)", plots_.rules_code(tier))
        .define("SHORT_LINES", shape.local_bytes / sizeof(std::uint32_t));
  }

  [[nodiscard]] runtime::Source lines_source(const WalkShape& shape, Tier tier, bool stores) const {
    const bool vertical = shape.lines == Lines::verticals;
    runtime::Source source = counting_source(vertical ? "verticals" : "diagonals", shape, tier);
    source.define("BORDER", int{request_.border && !vertical})
        .define("PROFILE", int{request_.profile && !vertical})
        .define("STORES", int{stores})
        .define("COUNTED_LENGTHS", resident_.tuning.counted_lengths)
        .add("recurrence/runs.cl");
    if (stores) source.add("recurrence/stored_words.cl");
    if (resident_.tuning.baking == Baking::threshold_too) {
      source.define("BAKED_GAIN", fmt::format("{:a}f", plots_.first_limit.gain))
          .define("BAKED_BIAS", fmt::format("{:a}f", plots_.first_limit.bias));
    }
    return source.add("recurrence/lines.cl");
  }

  [[nodiscard]] std::uint32_t border_start() const {
    return request_.border ? histograms_.section(&LineCounts::border).start : 0;
  }

  void walk(const WalkShape& shape) const {
    if (!has_lines(shape)) return;
    const Section section =
        histograms_.section(shape.lines == Lines::verticals ? &LineCounts::vertical : &LineCounts::diagonal);
    const Walker walker(
        plots_.tasks, shape, [&](Tier tier) { return lines_source(shape, tier, false); }, "count_lines");
    walker.for_each_range("lines", [&](const WalkRange& range, const runtime::Buffer& carry) {
      walker.launch(range, {plots_.limits, plots_.stride, carry, section.counters, section.start,
                            border_start(), profile_});
    });
  }

  void count_verticals(const WalkShape& shape) const {
    if (has_lines(shape) && suits_clusters(plots_, shape)) {
      count_clustered_lines(plots_, shape, histograms_.section(&LineCounts::vertical));
    } else {
      walk(shape);
    }
  }

  // Returns false if the plots do not suit that.
  [[nodiscard]] bool count_by_tubes(const WalkShape& shape) const {
    return !request_.border && !request_.profile && has_lines(shape) &&
           count_tube_lines(plots_, shape, histograms_.section(&LineCounts::diagonal));
  }

  // Counts diagonals and verticals, or returns false if the plots do not suit that. Clusters of short vectors
  // skip enough to be faster.
  [[nodiscard]] bool count_with_stored_words(WalkShape shape) const {
    const bool is_short = plots_.one_radius && plots_.embeddings.front().components() < 4;
    if (is_short || !suits_stored_words(plots_, request_)) return false;
    shape.band = std::min(request_.diagonal_band, request_.vertical_band);
    const runtime::Source source = lines_source(shape, Tier::baked, true);
    if (!takes_baked(resident_, source, Walker::pass(resident_, plots_.tasks.tasks(), shape))) return false;
    const Walker walker(plots_.tasks, shape, source, "count_lines");
    if (walker.group_lines() % 32 != 0) return false;
    const Section diagonals = histograms_.section(&LineCounts::diagonal);
    count_stored_lines(
        plots_, walker, request_.symmetric, histograms_.section(&LineCounts::vertical),
        [&](const WalkRange& range, const runtime::Buffer& carry, const runtime::Buffer& words,
            const layout::WordStrip& strip) {
          walker.launch(range, {plots_.limits, plots_.stride, carry, diagonals.counters, diagonals.start,
                                border_start(), profile_, words, strip, layout::int32(request_.diagonal_band),
                                layout::int32(request_.vertical_band)});
        });
    return true;
  }

  void count_times(WalkShape shape) const {
    if (!has_lines(shape)) return;
    shape.carry_bytes = 4 * sizeof(std::uint32_t);
    shape.can_fold_gain = false;
    // Times are longer than lines.
    shape.local_bytes *= 3;
    const Section section = histograms_.section(&LineCounts::gaps);
    if (suits_clusters(plots_, shape, &request_))
      return count_clustered_lines(plots_, shape, section, &request_);
    const auto recipe = [&](Tier tier) {
      runtime::Source source = counting_source("gaps", shape, tier);
      add_times(source, request_);
      return source.add("recurrence/gaps.cl");
    };
    const Walker walker(plots_.tasks, shape, recipe, "count_gaps");
    walker.for_each_range("lines", [&](const WalkRange& range, const runtime::Buffer& carry) {
      walker.launch(range, {plots_.limits, plots_.stride, carry, section.counters, section.start});
    });
  }

  const DevicePlots& plots_;
  const ResidentJob& resident_;
  const LineRequest& request_;
  const DeviceHistograms& histograms_;
  const runtime::Buffer& profile_;
};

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
  LineCounter(device_plots, request, histograms, profile).count();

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
