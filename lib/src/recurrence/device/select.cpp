// The passes of rank_search.hpp on a device.

#include <algorithm>
#include <bit>

#include "recurrence/device/engine.hpp"
#include "recurrence/device/sorted_pairs.hpp"
#include "runtime/pacer.hpp"
#include "runtime/threads.hpp"

namespace clrecur::recurrence {
namespace {

// Mirrors Bracket in bins.cl.
struct DeviceBracket {
  layout::Limit least;
  std::uint64_t greatest;
  std::uint32_t bin_shift;
  std::uint32_t offset_shift;
};

double most_cells(Tasks tasks) {
  double cells = 0;
  for (const Task& task : tasks) cells = std::max(cells, task.cells());
  return cells;
}

// The same number for each task, as suits `cells` to be walked.
std::vector<std::uint64_t> draw_distances(const ResidentJob& resident, const WalkShape& shape, Tasks drawn,
                                          double cells) {
  runtime::Stream& stream = resident.stream;
  const DeviceTasks tasks(resident, drawn);
  const std::size_t count = draws_for(cells, stream.device().kind == DeviceKind::cpu ? 2 : 12, drawn.size());
  const std::size_t total = count * drawn.size();
  const Embedding& embedding = shape.embeddings.front();
  const runtime::Kernel kernel =
      stream.kernel(distance_program("draws", tasks, embedding, {"recurrence/draw.cl"},
                                     {static_cast<double>(total), embedding.components()}),
                    "draw_distances");
  const runtime::Buffer output = stream.allocate(total * sizeof(std::uint64_t));
  const double work = 10 * static_cast<double>(embedding.components());
  const runtime::Stream::Part part(stream, "threshold", 0, 1, 0);
  runtime::Pacer(stream, "threshold", work * static_cast<double>(total))
      .run_pieces(total, work, [&](std::size_t first, std::size_t draws) {
        tasks.launch(kernel, {{draws, 1, 1}, stream.group_size(kernel)}, shape.band,
                     {layout::uint32(first), layout::uint32(first + draws), layout::uint32(count), output});
      });
  return stream.download<std::uint64_t>(output, total);
}

// The bins of one task after another's. All have the same number.
std::vector<Bin> run_pass(const ResidentJob& resident, const WalkShape& shape, const Filter& filter,
                          Tasks walked, std::span<const Binning> binnings) {
  runtime::Stream& stream = resident.stream;
  std::vector<DeviceBracket> brackets;
  brackets.reserve(binnings.size());
  for (const auto& [bracket, bins, bin_shift, offset_shift] : binnings) {
    const auto least = std::bit_cast<double>(bracket.least);
    brackets.push_back({device_limit({least}, filter.doubt(least, std::bit_cast<double>(bracket.greatest))),
                        bracket.greatest, bin_shift, offset_shift});
  }
  const std::size_t bins_per_task = binnings.front().bins;
  const runtime::Buffer device_brackets = stream.upload(brackets);
  const runtime::Buffer output = stream.zeros(walked.size() * bins_per_task * sizeof(Bin));
  const DeviceTasks tasks(resident, walked);
  if (SortedPairs::suit(tasks, shape, 0)) {
    SortedPairs(tasks, shape, 0).count("threshold", device_brackets, layout::uint32(bins_per_task), output);
  } else {
    const auto recipe = [&](Tier tier) {
      return Walker::source("bracket", tasks, shape, tier)
          .define("EMBEDDING", embedding_code(resident.job, shape.embeddings.front(), tier))
          .add("recurrence/bins.cl")
          .add("recurrence/bracket.cl");
    };
    const Walker walker(tasks, shape, recipe, "count_bracket");
    walker.for_each_range("threshold", [&](const WalkRange& range, const runtime::Buffer&) {
      walker.launch(range, {device_brackets, layout::uint32(bins_per_task), output});
    });
  }
  return stream.download<Bin>(output, walked.size() * bins_per_task);
}

}  // namespace

Bracket DeviceEngine::guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                                    double cells) {
  std::vector<std::uint64_t> draws =
      draw_distances(resident_, distance_walk(embedding, task, band), {&task, 1}, cells);
  return bracket_by_draws(share, draws);
}

std::vector<Bin> DeviceEngine::bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                             const Binning& binning, const LineRange& diagonals) {
  WalkShape shape = distance_walk(embedding, task, band);
  shape.range = diagonals;
  return run_pass(resident_, shape, resident_.filters[embedding], {&task, 1}, {&binning, 1});
}

std::vector<Ranked> DeviceEngine::ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                                   std::span<const std::uint64_t> ranks) {
  if (tasks.empty()) return {};
  const WalkShape shape = distance_walk(embedding, tasks.front(), band);
  std::vector<RankSearch> searches;
  for (const Task& task : tasks) {
    searches.emplace_back(validity(), task, band, ranks[searches.size()], !resident_.job.columns);
  }
  for (std::size_t pass = 0;; ++pass) {
    std::vector<RankSearch*> open;
    std::vector<Task> walked;
    for (std::size_t place = 0; place < tasks.size(); ++place) {
      if (searches[place].done) continue;
      open.push_back(&searches[place]);
      walked.push_back(tasks[place]);
    }
    if (open.empty()) break;
    if (pass == 0) {
      std::vector<std::uint64_t> draws = draw_distances(resident_, shape, walked, most_cells(walked));
      const std::size_t count = draws.size() / open.size();
      const runtime::Stream::Part part(stream_, "threshold", 0, 1, 0);
      const auto bracket = [&](const runtime::UnitRange& range) {
        for (std::size_t place = range.first; place < range.end; ++place)
          open[place]->bracket =
              bracket_by_draws(open[place]->share, std::span(draws).subspan(place * count, count));
      };
      runtime::run_ranges(stream_, "threshold", open.size(), 20 * static_cast<double>(draws.size()), bracket);
    }
    const runtime::Stream::Part part(stream_, "threshold", std::min<std::size_t>(pass, 2), 2,
                                     pass < 2 ? 1 : 0);
    const std::size_t inner = inner_bins_for(most_cells(walked), open.size());
    std::vector<Binning> binnings;
    binnings.reserve(open.size());
    for (const RankSearch* search : open) binnings.emplace_back(search->bracket, inner);
    const std::vector<Bin> bins = run_pass(resident_, shape, resident_.filters[embedding], walked, binnings);
    for (std::size_t place = 0; place < open.size(); ++place) {
      const Binning& binning = binnings[place];
      open[place]->narrow(binning, std::span(bins).subspan(place * binning.bins, binning.bins));
    }
  }
  std::vector<Ranked> found;
  found.reserve(searches.size());
  for (const RankSearch& search : searches) found.push_back(search.result());
  return found;
}

}  // namespace clrecur::recurrence
