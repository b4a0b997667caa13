#include "studies/overlaps.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "primitives/float64.hpp"
#include "recurrence/device/tuning_file.hpp"
#include "recurrence/device/walk.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::studies {
namespace {

// Few plots with long rows keep a device busy only if the rows are cut.
constexpr std::size_t segment_words = 256;

}  // namespace

DeviceOverlaps::DeviceOverlaps(runtime::Stream& stream)
    : DeviceOverlaps(stream, recurrence::tuning_for(stream)) {
  if (stream.input_path() != InputPath::local) tuning_.baking = recurrence::Baking::when_repaid;
}

recurrence::EngineMaker DeviceOverlaps::engine_maker() {
  return [this](runtime::Stream& stream, const recurrence::Job& job) {
    jobs_.at(job.is_spread) = &job;
    residents_.at(job.is_spread).reset();
    return recurrence::make_engine(stream, job);
  };
}

recurrence::ResidentJob& DeviceOverlaps::resident(bool is_spread) {
  std::optional<recurrence::ResidentJob>& own = residents_.at(is_spread);
  return own ? *own : own.emplace(stream_, *jobs_.at(is_spread), tuning_);
}

std::size_t DeviceOverlaps::windows_at_once(std::size_t channels, std::size_t vectors) const {
  const std::size_t plot_bytes =
      base::round_up(vectors, tuning_.lanes) * base::divide_up(vectors, 32) * sizeof(std::uint32_t);
  return std::max<std::size_t>(tuning_.strip_bytes / (channels * (plot_bytes + channels * sizeof(Tally))), 1);
}

// Takes those of the plots that are spread, or the others.
void DeviceOverlaps::store(const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> places,
                           bool is_spread, const recurrence::LineRange& rows, const HeldPlots& held) {
  using namespace recurrence;
  std::vector<Plot> chosen;
  std::vector<std::uint32_t> numbers;
  for (std::size_t number = 0; number < places.size(); ++number) {
    if (resolved.ties[places[number]].is_spread != is_spread) continue;
    chosen.push_back(resolved.plots[places[number]]);
    numbers.push_back(base::uint32(number));
  }
  if (chosen.empty()) return;
  const DevicePlots plots(resident(is_spread), chosen);
  WalkShape shape{Lines::verticals, resolved.recurrent_band, plots.embeddings};
  if (rows.size() < chosen.front().task.rows) shape.range = rows;
  const auto recipe = [&](Tier tier) {
    return Walker::source("own-plots", plots.tasks, shape, tier)
        .define("RULES(RULE)", plots.rules_code(tier))
        .add("studies/own_plots.cl");
  };
  const Walker walker(plots.tasks, shape, recipe, "store_plots");
  const runtime::Buffer device_numbers = stream_.upload(numbers);
  walker.for_each_range("coupling", [&](const WalkRange& range, const runtime::Buffer&) {
    walker.launch(range, {plots.limits, plots.stride, device_numbers, layout::int32(rows.first),
                          base::uint32(held.height), base::uint32(held.pitch), held.words});
  });
}

runtime::Buffer DeviceOverlaps::valid_words(const recurrence::ResolvedPlots& resolved,
                                            std::span<const std::size_t> places, std::size_t pitch) {
  std::vector<std::uint32_t> words(places.size() * pitch);
  for (std::size_t number = 0; number < places.size(); ++number) {
    const recurrence::Task& task = resolved.plots[places[number]].task;
    const recurrence::ValidVectors& valid = resident(resolved.ties[places[number]].is_spread).validity.rows;
    for (std::size_t i = 0; i < task.rows; ++i) {
      if (valid.contains(task.first_row + i)) words[number * pitch + i / 32] |= 0x80000000U >> i % 32;
    }
  }
  return stream_.upload(words);
}

std::vector<Tally> DeviceOverlaps::tally(const recurrence::ResolvedPlots& resolved,
                                         std::span<const std::size_t> places, std::span<const PlotPair> pairs,
                                         Overlap measure) {
  using base::uint32;
  const std::size_t vectors = resolved.plots[places.front()].task.rows;
  const std::size_t pitch = base::divide_up(vectors, 32);
  const std::size_t row_bytes = places.size() * pitch * sizeof(std::uint32_t);
  const std::size_t height =
      base::round_up(std::clamp<std::size_t>(tuning_.strip_bytes / row_bytes, 1, vectors), tuning_.lanes);
  const HeldPlots held{pitch, height, stream_.zeros(height * row_bytes)};

  const bool is_conditional = measure == Overlap::conditional;
  const runtime::Source source = primitives::float64_source(stream_, "overlaps")
                                     .define("LANES", tuning_.lanes)
                                     .define("CONDITIONAL", int{is_conditional})
                                     .add("recurrence/lanes.cl")
                                     .add("studies/overlaps.cl");
  const runtime::Kernel count_overlaps = stream_.kernel(source, "count_overlaps");
  const runtime::Kernel add_overlaps = stream_.kernel(source, "add_overlaps");
  const std::size_t pair_bytes = (is_conditional ? 3 : 1) * height * sizeof(std::uint32_t);
  const std::size_t most_pairs = std::clamp<std::size_t>(tuning_.strip_bytes / pair_bytes, 1,
                                                         std::min(pairs.size(), recurrence::max_grid_depth));
  const std::size_t segment = std::min(segment_words, tuning_.max_steps / 32);
  const std::size_t segments = base::divide_up(pitch, segment);
  const runtime::Buffer valid = is_conditional ? valid_words(resolved, places, pitch) : runtime::Buffer{};
  const runtime::Buffer device_pairs = stream_.upload(pairs);
  const runtime::Buffer counts = stream_.allocate(most_pairs * pair_bytes);
  const runtime::Buffer tallies = stream_.zeros(2 * pairs.size() * sizeof(Tally));

  for (std::size_t top = 0; top < vectors; top += height) {
    const std::size_t rows = std::min(height, vectors - top);
    const runtime::Stream::Part block(stream_, "coupling", top, vectors, rows);
    for (const bool is_spread : {false, true}) {
      const runtime::Stream::Part part(stream_, "coupling", 0, 2);
      store(resolved, places, is_spread,
            {static_cast<std::int64_t>(top), static_cast<std::int64_t>(top + rows)}, held);
    }
    const auto count = [&](std::size_t first, std::size_t taken) {
      if (segments > 1) stream_.clear(counts);
      stream_.launch_items(count_overlaps, {height / tuning_.lanes, taken, segments},
                           {held.words, valid, uint32(height), uint32(pitch), uint32(segment), device_pairs,
                            uint32(first), counts});
      stream_.launch_items(add_overlaps, {2 * taken, 1, 1},
                           {counts, valid, uint32(height), uint32(pitch), uint32(top), uint32(rows),
                            device_pairs, uint32(first), uint32(taken), tallies});
    };
    const runtime::Stream::Part part(stream_, "coupling", 1, 2);
    const auto pair_work = static_cast<double>(height * pitch);
    runtime::Pacer(stream_, "coupling", pair_work * static_cast<double>(pairs.size()))
        .run_pieces(pairs.size(), pair_work, count, most_pairs);
  }
  return stream_.download<Tally>(tallies, 2 * pairs.size());
}

}  // namespace clrecur::studies
