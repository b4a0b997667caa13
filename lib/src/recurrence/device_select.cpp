// Finds the distance of a given rank. Random cells suggest a narrow bracket around it. Each pass over the
// plot then counts the cells below the bracket and bins those in it, and the bin that holds the rank is the
// next bracket. Two passes mostly do. Distances are handled as their bits, which are ordered as they are.

#include <algorithm>
#include <bit>
#include <cmath>

#include "clrecur/error.hpp"
#include "recurrence/device_engine.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

constexpr auto infinity_bits = std::bit_cast<std::uint64_t>(base::infinity);

// The next two mirror bracket.cl.

struct Bracket {
  layout::Limit least;
  std::uint64_t greatest;
  std::uint32_t bin_shift;
  std::uint32_t offset_shift;
};

struct Bin {
  std::uint64_t cells;
  std::uint32_t inverted_least_offset;
  std::uint32_t greatest_offset;
};

enum BinPlace : std::size_t { below_bin, least_bin, greatest_bin, inner_bins };

struct Search {
  std::size_t place = 0;  // among the caller's tasks
  Task task;
  std::uint64_t rank = 0;  // among the cells that are walked
  double share = 0;        // the rank, as a share of them
  std::uint64_t least = 0;
  std::uint64_t greatest = infinity_bits;
  bool done = false;  // then `least` is the answer
};

std::vector<Task> tasks_in(const std::vector<Search>& searches) {
  std::vector<Task> tasks;
  tasks.reserve(searches.size());
  for (const Search& search : searches) tasks.push_back(search.task);
  return tasks;
}

// A power of two near `wanted`, at which all searches together stay within `total`.
std::size_t size_for_each(double wanted, std::size_t least, std::size_t total, std::size_t searches) {
  const std::size_t most = std::max(least, total / searches);
  return std::bit_floor(
      static_cast<std::size_t>(std::clamp(wanted, static_cast<double>(least), static_cast<double>(most))));
}

double most_cells(const std::vector<Search>& searches) {
  double cells = 0;
  for (const Search& search : searches) cells = std::max(cells, search.task.cells());
  return cells;
}

// Four standard deviations of the draws' rank on either side. A miss costs passes, and nothing else.
void bracket_by_draws(Search& search, std::span<std::uint64_t> draws) {
  const auto end =
      std::remove_if(draws.begin(), draws.end(), [](std::uint64_t bits) { return bits > infinity_bits; });
  const auto count = static_cast<double>(end - draws.begin());
  const double spread = 4 * std::sqrt(count * search.share * (1 - search.share)) + 2;
  const double low = count * search.share - spread;
  const double high = count * search.share + spread;
  auto upper = end;
  if (high < count) {
    upper = draws.begin() + static_cast<std::ptrdiff_t>(high);
    std::nth_element(draws.begin(), upper, end);
    search.greatest = *upper;
  }
  if (low >= 0) {
    const auto lower = draws.begin() + static_cast<std::ptrdiff_t>(low);
    std::nth_element(draws.begin(), lower, upper);
    search.least = *lower;
  }
}

void guess_brackets(const ResidentJob& resident, const WalkShape& shape, std::vector<Search>& searches) {
  runtime::Stream& stream = resident.stream;
  const DeviceTasks tasks(resident, tasks_in(searches));
  const runtime::Kernel kernel =
      stream.kernel(tasks.source("draws")
                        .define("EMBEDDING", embedding_literal(shape.embeddings.front()))
                        .add("recurrence/draw.cl"),
                    "draw_distances");
  // This balances the cost of the draws, which the host sorts, against that of the cells in the bracket.
  const double device_speed = stream.device().kind == DeviceKind::cpu ? 2 : 12;
  const std::size_t count =
      size_for_each(std::pow(most_cells(searches), 2.0 / 3) / device_speed, 64, 1 << 22, searches.size());
  const std::size_t total = count * searches.size();
  const runtime::Buffer output = stream.allocate(total * sizeof(std::uint64_t));
  const double work = 10 * static_cast<double>(shape.embeddings.front().components());
  runtime::Pacer(stream, "threshold", work * static_cast<double>(total))
      .run_pieces(total, work, [&](std::size_t first, std::size_t draws) {
        tasks.launch(kernel, {{draws, 1, 1}, stream.group_size(kernel)}, shape.band,
                     {layout::uint32(first), layout::uint32(first + draws), layout::uint32(count), output});
      });
  std::vector<std::uint64_t> draws = stream.download<std::uint64_t>(output, total);
  for (std::size_t place = 0; place < searches.size(); ++place) {
    bracket_by_draws(searches[place], std::span(draws).subspan(place * count, count));
  }
}

Bracket bracket_of(const Search& search, const Filter& filter, std::size_t bins) {
  const auto least = std::bit_cast<double>(search.least);
  const int shift =
      std::max(0, static_cast<int>(std::bit_width(search.greatest - search.least)) - std::countr_zero(bins));
  return {Filter::device_limit({least}, filter.doubt(least, std::bit_cast<double>(search.greatest))),
          search.greatest, layout::uint32(shift), layout::uint32(std::max(0, shift - 32))};
}

void narrow_search(Search& search, const Bracket& bracket, std::span<const Bin> bins) {
  const auto move_to = [&](std::uint64_t least, std::uint64_t greatest) {
    search.least = least;
    search.greatest = greatest;
    search.done = least == greatest;
  };
  std::uint64_t counted = bins[below_bin].cells;
  if (search.rank <= counted) return move_to(0, search.least - 1);
  counted += bins[least_bin].cells;
  if (search.rank <= counted) return move_to(search.least, search.least);
  for (std::size_t place = inner_bins; place < bins.size(); ++place) {
    const Bin& bin = bins[place];
    counted += bin.cells;
    if (search.rank > counted) continue;
    const std::uint64_t start = search.least + (std::uint64_t{place - inner_bins} << bracket.bin_shift);
    const std::uint64_t end = start + ((std::uint64_t{bin.greatest_offset} + 1) << bracket.offset_shift);
    return move_to(start + (std::uint64_t{~bin.inverted_least_offset} << bracket.offset_shift),
                   std::min(end - 1, search.greatest));
  }
  if (search.rank <= counted + bins[greatest_bin].cells) return move_to(search.greatest, search.greatest);
  move_to(std::min(search.greatest + 1, infinity_bits), infinity_bits);
}

void run_pass(const ResidentJob& resident, const WalkShape& shape, const Filter& filter,
              std::vector<Search>& searches) {
  runtime::Stream& stream = resident.stream;
  const DeviceTasks tasks(resident, tasks_in(searches));
  const Walker walker(tasks, shape,
                      Walker::source("bracket", tasks, shape)
                          .define("EMBEDDING", embedding_literal(shape.embeddings.front()))
                          .add("recurrence/bracket.cl"),
                      "count_bracket");
  // Two passes tell apart the square of this many distances, which is well over those in a guessed bracket.
  const std::size_t inner =
      size_for_each(32 * std::cbrt(most_cells(searches)), 256, 1 << 20, searches.size());
  const std::size_t bins_per_task = inner_bins + inner;
  std::vector<Bracket> brackets;
  brackets.reserve(searches.size());
  for (const Search& search : searches) brackets.push_back(bracket_of(search, filter, inner));
  const runtime::Buffer device_brackets = stream.upload(brackets);
  const runtime::Buffer output = stream.zeros(searches.size() * bins_per_task * sizeof(Bin));
  walker.for_each_range("threshold", [&](const WalkRange& range, const runtime::Buffer&) {
    walker.launch(range, {device_brackets, layout::uint32(bins_per_task), output});
  });
  const std::vector<Bin> bins = stream.download<Bin>(output, searches.size() * bins_per_task);
  for (std::size_t place = 0; place < searches.size(); ++place) {
    narrow_search(searches[place], brackets[place],
                  std::span(bins).subspan(place * bins_per_task, bins_per_task));
  }
}

}  // namespace

std::vector<double> DeviceEngine::ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                                   std::span<const std::uint64_t> ranks) {
  const WalkShape shape = distance_walk(embedding, band);
  const std::uint64_t weight = shape.lines == Lines::upper_diagonals ? 2 : 1;
  std::vector<double> found(tasks.size(), 0);
  std::vector<Search> searches;
  for (std::size_t place = 0; place < tasks.size(); ++place) {
    const std::uint64_t zeros = unwalked_zeros(tasks[place], band);
    if (ranks[place] <= zeros) continue;
    searches.push_back(
        {place, tasks[place], (ranks[place] - zeros + weight - 1) / weight,
         base::ratio(ranks[place] - zeros, validity().open_cells(tasks[place], band) - zeros)});
  }
  if (searches.empty()) return found;
  {
    const runtime::Stream::Part part(stream_, "threshold", 0, 1, 0);
    guess_brackets(resident_, shape, searches);
  }
  // After one miss, each pass finds at least 8 of the 63 bits.
  constexpr std::size_t max_passes = 12;
  for (std::size_t pass = 0; !searches.empty(); ++pass) {
    if (pass == max_passes) throw DeviceError("the device's counts of distances contradict each other");
    const runtime::Stream::Part part(stream_, "threshold", std::min<std::size_t>(pass, 2), 2,
                                     pass < 2 ? 1 : 0);
    run_pass(resident_, shape, resident_.filters[embedding], searches);
    for (const Search& search : searches) found[search.place] = std::bit_cast<double>(search.least);
    std::erase_if(searches, [](const Search& search) { return search.done; });
  }
  return found;
}

}  // namespace clrecur::recurrence
