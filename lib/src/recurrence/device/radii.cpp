#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "recurrence/device/engine.hpp"
#include "recurrence/device/sorted_pairs.hpp"

namespace clrecur::recurrence {
namespace {

constexpr std::size_t few_radii = 128;
constexpr std::size_t max_radii = 1024;
constexpr std::size_t guess_count = 2048;

struct KeyDoubt {
  float low;
  float high;
};

// The tables of radii.cl.
struct RadiusTables {
  RadiusTables(const Filter& filter, std::span<const Limit> rising) {
    constexpr float far = std::numeric_limits<float>::infinity();
    for (const Limit& limit : rising) {
      const Filter::Doubt doubt = filter.doubt(limit);
      limits.push_back({.distance = limit.distance, .tie_end = limit.tie_end});
      doubts.push_back({std::nextafter(static_cast<float>(doubt.low), -far),
                        std::nextafter(static_cast<float>(doubt.high), far)});
    }
    const auto top_bits = std::bit_cast<std::int32_t>(doubts.back().high);
    least_bits = std::min(std::bit_cast<std::int32_t>(doubts.front().high), top_bits);
    while (static_cast<std::size_t>((top_bits - least_bits) >> shift) >= guess_count) ++shift;
    // The first entry also serves all keys below the table.
    std::uint16_t radius = 0;
    for (std::size_t entry = 1; entry < guess_count; ++entry) {
      const std::int64_t bits = least_bits + (static_cast<std::int64_t>(entry) << shift);
      while (radius + 1U < doubts.size() && std::bit_cast<std::int32_t>(doubts[radius].high) < bits) ++radius;
      guesses[entry] = radius;
    }
  }

  std::vector<layout::Limit> limits;
  std::vector<KeyDoubt> doubts;
  std::vector<std::uint16_t> guesses = std::vector<std::uint16_t>(guess_count);
  std::int32_t least_bits = 0;
  std::int32_t shift = 0;
};

// Both add to `counters` the cells that are inside each limit and no earlier one.

void count_by_walking(const DeviceTasks& tasks, WalkShape shape, std::span<const Limit> limits,
                      const runtime::Buffer& counters) {
  const std::size_t capacity = limits.size() <= few_radii ? few_radii : max_radii;
  shape.local_bytes =
      capacity * (sizeof(KeyDoubt) + sizeof(std::uint32_t)) + guess_count * sizeof(std::uint16_t);
  const ResidentJob& resident = tasks.resident();
  const auto recipe = [&](Tier tier) {
    return Walker::source("radii", tasks, shape, tier)
        .define("EMBEDDING", embedding_code(resident.job, shape.embeddings.front(), tier))
        .define("MAX_RADII", capacity)
        .define("GUESSES", guess_count)
        .add("recurrence/radii.cl");
  };
  const Walker walker(tasks, shape, recipe, "count_radii");
  const RadiusTables tables(resident.filter(0), limits);
  const runtime::Buffer device_limits = resident.stream.upload(tables.limits);
  const runtime::Buffer doubts = resident.stream.upload(tables.doubts);
  const runtime::Buffer guesses = resident.stream.upload(tables.guesses);
  walker.for_each_range("rates", [&](const WalkRange& range, const runtime::Buffer&) {
    walker.launch(range, {device_limits, layout::int32(limits.size()), doubts, guesses, tables.least_bits,
                          tables.shift, counters});
  });
}

void count_by_sorting(const DeviceTasks& tasks, WalkShape shape, std::span<const Limit> limits,
                      const runtime::Buffer& counters) {
  const ResidentJob& resident = tasks.resident();
  std::vector<layout::Limit> table;
  for (const Limit& limit : limits) table.push_back(device_limit(limit, resident.filter(0).doubt(limit)));
  SortedPairs(tasks, shape, few_radii)
      .count("rates", resident.stream.upload(table), layout::uint32(limits.size()), counters);
}

// Sorted cells are compared with each limit that their boxes leave open. Boxes of many components leave most
// open, and where doubts overlap, a cell is computed in float64 for each.
bool suits_sorting(const DeviceTasks& tasks, const WalkShape& shape, std::span<const Limit> limits) {
  const Filter& filter = tasks.resident().filter(0);
  const auto overlap = [&](const Limit& low, const Limit& high) {
    return filter.doubt(low).high >= filter.doubt(high).low;
  };
  return limits.size() <= (shape.embeddings.front().components() <= 4 ? few_radii : 16) &&
         std::adjacent_find(limits.begin(), limits.end(), overlap) == limits.end() &&
         SortedPairs::suit(tasks, shape, few_radii);
}

}  // namespace

std::vector<std::uint64_t> DeviceEngine::cells_inside(const Task& task, std::size_t band,
                                                      std::span<const Limit> limits,
                                                      const LineRange& diagonals) {
  WalkShape shape = distance_walk(0, task, band);
  shape.range = diagonals;
  const std::uint64_t zeros = diagonals.contains(0) ? unwalked_zeros(task, band) : 0;

  if (!limits.empty()) resident_.suit(0, limits.back().distance);
  const DeviceTasks tasks(resident_, {&task, 1});
  std::vector<std::uint64_t> inside;
  while (inside.size() < limits.size()) {
    const std::span<const Limit> own =
        limits.subspan(inside.size(), std::min(max_radii, limits.size() - inside.size()));
    const runtime::Stream::Part part(stream_, "rates", inside.size(), limits.size(), own.size());
    const runtime::Buffer counters = stream_.zeros(own.size() * sizeof(std::uint64_t));
    (suits_sorting(tasks, shape, own) ? count_by_sorting : count_by_walking)(tasks, shape, own, counters);
    std::uint64_t cells = 0;
    for (const std::uint64_t first_inside : stream_.download<std::uint64_t>(counters, own.size())) {
      cells += first_inside * (shape.lines == Lines::upper_diagonals ? 2 : 1);
      inside.push_back(cells + (limits[inside.size()].holds(0, 0) ? zeros : 0));
    }
  }
  return inside;
}

}  // namespace clrecur::recurrence
