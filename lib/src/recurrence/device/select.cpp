// The passes of rank_search.hpp on a device.

#include <algorithm>
#include <bit>

#include "primitives/sort.hpp"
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

bool is_long(const ResidentJob& resident, Tasks tasks) {
  return tasks.size() == 1 &&
         std::min(tasks.front().rows, tasks.front().columns) >= resident.tuning.min_long_rows;
}

// Sorts the draws of one task by their upper halves, which is near enough, and reads two of them.
Bracket bracket_on_device(runtime::Stream& stream, double share, std::size_t count,
                          const runtime::Buffer& distances, const runtime::Buffer& tops,
                          const runtime::Buffer& closed) {
  const runtime::Buffer order = stream.allocate(tops.bytes);
  primitives::argsort(stream, DType::uint32, {1, count}, tops, order);
  const auto draw_at = [&](std::size_t rank) {
    return stream
        .download<std::uint64_t>(distances, 1, stream.download<std::uint32_t>(order, 1, rank).front())
        .front();
  };
  const auto [low, high] = bracket_ranks(share, count - stream.download<std::uint32_t>(closed, 1).front());
  const std::uint64_t least = low ? draw_at(*low) : 0;
  const std::uint64_t greatest = high ? draw_at(*high) : infinity_bits;
  if (low && high && least >> 32 == greatest >> 32) {
    // The ranks are among near ties, whose order is not known.
    std::vector<std::uint64_t> draws = stream.download<std::uint64_t>(distances, count);
    return bracket_by_draws(share, draws);
  }
  return {least, greatest};
}

// For each task, from as many random cells as suit `cells` to be walked.
std::vector<Bracket> guess_brackets(const ResidentJob& resident, const WalkShape& shape, Tasks drawn,
                                    std::span<const double> shares, double cells) {
  runtime::Stream& stream = resident.stream;
  const DeviceTasks tasks(resident, drawn);
  const std::size_t count = draws_for(cells, stream.device().kind == DeviceKind::cpu ? 2 : 12, drawn.size());
  const std::size_t total = count * drawn.size();
  const Embedding& embedding = shape.embeddings.front();
  const runtime::Kernel kernel =
      stream.kernel(distance_program("draws", tasks, embedding, {"recurrence/draw.cl"},
                                     {static_cast<double>(total), embedding.components()}),
                    "draw_distances");
  // Only long series repay the program that sorts.
  const bool sorts = is_long(resident, drawn);
  const runtime::Buffer output = stream.allocate(total * sizeof(std::uint64_t));
  const runtime::Buffer tops = sorts ? stream.allocate(total * sizeof(std::uint32_t)) : runtime::Buffer{};
  const runtime::Buffer closed = sorts ? stream.zeros(sizeof(std::uint32_t)) : runtime::Buffer{};
  const double work = 10 * static_cast<double>(embedding.components());
  const runtime::Stream::Part part(stream, "threshold", 0, 1, 0);
  runtime::Pacer(stream, "threshold", work * static_cast<double>(total))
      .run_pieces(total, work, [&](std::size_t first, std::size_t draws) {
        tasks.launch(kernel, {{draws, 1, 1}, stream.group_size(kernel)}, shape.band,
                     {layout::uint32(first), layout::uint32(first + draws), layout::uint32(count), output,
                      tops, closed});
      });
  if (sorts) return {bracket_on_device(stream, shares.front(), count, output, tops, closed)};

  std::vector<std::uint64_t> draws = stream.download<std::uint64_t>(output, total);
  std::vector<Bracket> brackets(drawn.size());
  runtime::run_ranges(stream, "threshold", drawn.size(), 20 * static_cast<double>(total),
                      [&](const runtime::UnitRange& range) {
                        for (std::size_t place = range.first; place < range.end; ++place)
                          brackets[place] =
                              bracket_by_draws(shares[place], std::span(draws).subspan(place * count, count));
                      });
  return brackets;
}

// The bins of one task after another's. All have the same number.
std::vector<Bin> run_pass(ResidentJob& resident, const WalkShape& shape, std::size_t embedding, Tasks walked,
                          std::span<const Binning> binnings) {
  runtime::Stream& stream = resident.stream;
  resident.suit(embedding, std::bit_cast<double>(binnings[binnings.size() / 2].bracket.greatest));
  const Filter& filter = resident.filter(embedding);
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
  return guess_brackets(resident_, distance_walk(embedding, task, band), {&task, 1}, {&share, 1}, cells)
      .front();
}

std::vector<Bin> DeviceEngine::bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                             const Binning& binning, const LineRange& diagonals) {
  WalkShape shape = distance_walk(embedding, task, band);
  shape.range = diagonals;
  return run_pass(resident_, shape, embedding, {&task, 1}, {&binning, 1});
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
      std::vector<double> shares(open.size());
      std::ranges::transform(open, shares.begin(), &RankSearch::share);
      const std::vector<Bracket> brackets =
          guess_brackets(resident_, shape, walked, shares, most_cells(walked));
      for (std::size_t place = 0; place < open.size(); ++place) open[place]->bracket = brackets[place];
      if (is_long(resident_, walked)) open.front()->probe(brackets.front());
    }
    const runtime::Stream::Part part(stream_, "threshold", std::min<std::size_t>(pass, 2), 2,
                                     pass < 2 ? 1 : 0);
    const std::size_t inner = inner_bins_for(most_cells(walked), open.size());
    std::vector<Binning> binnings;
    binnings.reserve(open.size());
    for (const RankSearch* search : open) binnings.emplace_back(search->bracket, inner);
    const std::vector<Bin> bins = run_pass(resident_, shape, embedding, walked, binnings);
    for (std::size_t place = 0; place < open.size(); ++place) {
      const Binning& binning = binnings[place];
      open[place]->follow(binning, std::span(bins).subspan(place * binning.bins, binning.bins));
    }
  }
  std::vector<Ranked> found;
  found.reserve(searches.size());
  for (const RankSearch& search : searches) found.push_back(search.result());
  return found;
}

}  // namespace clrecur::recurrence
