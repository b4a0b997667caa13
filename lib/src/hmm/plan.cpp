#include "hmm/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "hmm/reals.hpp"
#include "runtime/device_size.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::hmm {
namespace {

using base::divide_up;

constexpr std::size_t row_block = 8;
constexpr std::size_t shortest_cut = 16;

// A GPU's work item keeps this many states in registers. It can hold more in private memory, but slowly.
constexpr std::size_t states_in_registers = 8;
constexpr std::size_t states_in_private_memory = 256;

bool is_cpu(const DeviceInfo& device) { return device.kind == DeviceKind::cpu; }

// A walk over many states waits for the matrix to be read, and NVIDIA's work items have the registers for a
// part of it. A CPU does the same, so that the code is tested there.
std::size_t kept_rows(const DeviceInfo& device, const Problem& problem) {
  const bool has_room = is_cpu(device) || device.platform.starts_with("NVIDIA");
  return has_room && problem.algebra == Algebra::scaled && problem.states > 56 ? 48 : 0;
}

TeamShape team_shape(const DeviceInfo& device, const Problem& problem, bool across_states) {
  TeamShape shape{base::round_up(problem.states, row_block)};
  const std::size_t group = std::min<std::size_t>(problem.group_limit, 256);
  const std::size_t usual_group = std::clamp<std::size_t>(16 * std::size_t{device.compute_units}, 16, 128);
  if (across_states && group >= 4) {
    // Teams of a multiple of 4 items with pairs of states keep the stride a multiple of 8.
    shape.lanes = 2;
    const std::size_t blocks = divide_up(shape.stride / shape.lanes, group / 4 * 4);
    shape.team = base::round_up(divide_up(shape.stride / shape.lanes, blocks), 4);
    shape.stride = shape.team * blocks * shape.lanes;
    if (blocks == 1) shape.kept_rows = kept_rows(device, problem);
    // On a CPU nothing is gained by more, and PoCL 3.1 miscompiles teams that branch apart between barriers.
    if (!is_cpu(device)) shape.teams = std::min(group / shape.team, divide_up(usual_group, shape.team));
  } else if (!is_cpu(device)) {
    shape.teams = std::min(group, usual_group / 2);
  }
  // A driver may keep a little of the local memory for itself.
  const std::size_t room = device.local_memory_bytes / 16 * 15 / problem.real_bytes;
  const std::size_t exchanged = shape.team > 1 ? shape.teams * (shape.stride + shape.team) : 0;
  shape.vector_in_local = exchanged <= room;
  shape.model_in_local = shape.group_size() > 1 && exchanged + shape.stride * shape.stride <= room;
  return shape;
}

// The teams that keep a device busy.
std::size_t busy_teams(const DeviceInfo& device, const TeamShape& shape) {
  const std::size_t units = std::max<std::size_t>(device.compute_units, 1);
  return is_cpu(device) ? units : divide_up(units * 256, shape.team);
}

// Compares the steps that follow one another. A sequence takes about three walks. A scan adds one from each
// state, and the levels of its tree, but spreads them over all teams.
bool scan_is_faster(const DeviceInfo& device, const Problem& problem, const TeamShape& shape,
                    std::size_t steps) {
  const double shared = base::ratio(steps * problem.models, busy_teams(device, shape));
  const auto longest = static_cast<double>(*std::max_element(problem.lengths.begin(), problem.lengths.end()));
  const auto stride = static_cast<double>(shape.stride);
  return std::max(shared, 32.0) * (stride + 3) + 240 * stride < 3 * std::max(longest, shared);
}

void choose_strategy(const DeviceInfo& device, const Problem& problem, std::size_t steps, Plan& plan) {
  const bool prefers_teams = !is_cpu(device) && problem.states > states_in_registers;
  plan.strategy = problem.strategy;
  if (plan.strategy == Strategy::automatic) {
    plan.strategy = prefers_teams ? Strategy::states : Strategy::sequences;
    if (scan_is_faster(device, problem, team_shape(device, problem, prefers_teams), steps)) {
      plan.strategy = Strategy::time;
    }
  }
  if (plan.strategy == Strategy::sequences && !is_cpu(device) && problem.states > states_in_private_memory) {
    throw OptionError(fmt::format("on a GPU, the strategy 'sequences' holds at most {} states, not {}",
                                  states_in_private_memory, problem.states));
  }
  plan.shape =
      team_shape(device, problem,
                 plan.strategy == Strategy::states || (plan.strategy == Strategy::time && prefers_teams));
}

std::size_t workspace_bytes(const DeviceInfo& device, const Problem& problem) {
  if (problem.workspace_bytes != 0) return problem.workspace_bytes;
  // On a CPU, the rows of a tile should still be in the cache for the next kernel.
  if (is_cpu(device)) return std::max<std::size_t>(device.compute_units, 2) * (std::size_t{8} << 20);
  return std::min<std::size_t>(device.global_memory_bytes / 16, std::size_t{4} << 30);
}

std::size_t exponential_cost(const Problem& problem) { return problem.algebra == Algebra::logs ? 20 : 1; }

// Three arrays of rows, the shares and the partial sums. Their kernels must also end within a fraction of a
// second.
std::size_t tile_rows(const DeviceInfo& device, const Problem& problem, const Plan& plan) {
  const std::size_t row_bytes = plan.shape.stride * problem.real_bytes * problem.models;
  const std::size_t bytes =
      std::min<std::size_t>(workspace_bytes(device, problem) / (7 + 2 * problem.shares) * 2,
                            device.max_allocation_bytes / std::max<std::size_t>(problem.shares, 1));
  const double walks = plan.strategy == Strategy::time ? static_cast<double>(plan.shape.stride) : 1;
  const double launch_work = (is_cpu(device) ? 5e7 : 4e8) * runtime::full_units(device);
  const auto in_time = static_cast<std::size_t>(launch_work / (plan.row_work * walks));
  return std::clamp<std::size_t>(std::min(bytes / row_bytes, in_time), shortest_cut, std::size_t{1} << 26);
}

// The steps that one team may take in a launch.
std::size_t longest_walk(const DeviceInfo& device, const Problem& problem, const TeamShape& shape) {
  const std::size_t blocks = shape.stride / shape.team / shape.lanes;
  if (runtime::ends_long_loops(device)) {
    const std::size_t steps = 50000 / ((2 * blocks + 2) * (shape.stride + 8) + 2 * shape.team);
    if (steps == 0)
      throw DeviceError(fmt::format("{} ends loops too early for {} states", device.name, problem.states));
    return steps;
  }
  const std::size_t step_work = 100 + shape.stride * blocks * shape.lanes * exponential_cost(problem);
  return std::max<std::size_t>((is_cpu(device) ? 400000000 : 20000000) / step_work, 1);
}

std::size_t segment_length(const DeviceInfo& device, const Problem& problem, const Plan& plan,
                           std::size_t steps, std::size_t rows) {
  const std::size_t teams =
      divide_up(busy_teams(device, plan.shape) * (is_cpu(device) ? 4 : 1), problem.models);
  std::size_t length = rows / std::min(teams, problem.lengths.size());
  if (plan.strategy == Strategy::time) {
    const std::size_t stride = plan.shape.stride;
    const std::size_t node_bytes = stride * (stride + 4) * problem.real_bytes * problem.models;
    const std::size_t tree_bytes =
        std::min<std::size_t>(workspace_bytes(device, problem), device.max_allocation_bytes);
    const std::size_t most_segments = std::max<std::size_t>(tree_bytes / (4 * node_bytes), 2);
    length = std::max({divide_up(std::min(steps, rows), 2 * teams), 2 * stride, steps / most_segments});
  }
  return std::min({std::max(length, shortest_cut), rows, longest_walk(device, problem, plan.shape)});
}

// Closes the segments from `first` on into tiles of about equal size.
void add_tiles(Plan& plan, std::size_t first, std::size_t capacity) {
  std::size_t rows = 0;
  for (std::size_t index = first; index < plan.segments.size(); ++index) rows += plan.segments[index].length;
  const std::size_t share = divide_up(rows, divide_up(rows, capacity));
  for (std::size_t index = first; index < plan.segments.size(); ++index) {
    Segment& segment = plan.segments[index];
    if (index == first || plan.tiles.back().rows >= share ||
        plan.tiles.back().rows + segment.length > capacity) {
      plan.tiles.push_back({uint32(index)});
    }
    Tile& tile = plan.tiles.back();
    segment.row = tile.rows;
    tile.rows += segment.length;
    ++tile.count;
    plan.most_rows = std::max<std::size_t>(plan.most_rows, tile.rows);
    plan.most_segments = std::max<std::size_t>(plan.most_segments, tile.count);
  }
}

// What is left of a sequence.
struct Remainder {
  std::uint32_t sequence;
  std::size_t step;
  std::size_t length;
  std::uint32_t previous = no_segment;
};

void cut_segment(Plan& plan, Remainder& rest, std::size_t longest) {
  const std::size_t length = divide_up(rest.length, divide_up(rest.length, longest));
  const std::uint32_t index = uint32(plan.segments.size());
  if (rest.previous != no_segment) plan.segments[rest.previous].next = index;
  plan.segments.push_back({uint32(rest.step), 0, uint32(length), rest.previous});
  plan.sequence_of_segment.push_back(rest.sequence);
  rest = {rest.sequence, rest.step + length, rest.length - length, index};
}

// Without a scan, each round takes the next segment of every sequence.
void cut_sequences(Plan& plan, std::span<const std::size_t> lengths, std::size_t longest, std::size_t rows) {
  std::vector<Remainder> open;
  for (const std::size_t length : lengths) {
    open.push_back({uint32(open.size()), open.empty() ? 0 : open.back().step + open.back().length, length});
  }
  while (!open.empty()) {
    const std::size_t first = plan.segments.size();
    for (Remainder& rest : open) {
      cut_segment(plan, rest, longest);
      while (plan.strategy == Strategy::time && rest.length > 0) cut_segment(plan, rest, longest);
    }
    add_tiles(plan, first, rows);
    std::erase_if(open, [](const Remainder& rest) { return rest.length == 0; });
  }
  for (Tile& tile : plan.tiles) {
    const std::span<const Segment> own = std::span(plan.segments).subspan(tile.first, tile.count);
    tile.is_continued =
        std::any_of(own.begin(), own.end(), [](const Segment& s) { return s.next != no_segment; });
  }
}

// Each level joins neighbours of the same sequence in pairs.
void build_tree(Plan& plan) {
  std::vector<std::uint32_t> nodes(plan.segments.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<std::uint32_t> sequences = plan.sequence_of_segment;
  for (std::size_t count = nodes.size();;) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i, ++kept) {
      sequences[kept] = sequences[i];
      nodes[kept] = nodes[i];
      if (i + 1 == count || sequences[i + 1] != sequences[i]) continue;
      plan.joins.push_back({nodes[kept], nodes[++i]});
      nodes[kept] = uint32(plan.segments.size() + plan.joins.size() - 1);
    }
    if (kept == count) return;
    plan.level_ends.push_back(plan.joins.size());
    count = kept;
  }
}

}  // namespace

Plan make_plan(const DeviceInfo& device, const Problem& problem) {
  const std::size_t steps = std::accumulate(problem.lengths.begin(), problem.lengths.end(), std::size_t{0});
  Plan plan;
  choose_strategy(device, problem, steps, plan);
  const std::size_t stride = plan.shape.stride;
  plan.row_work =
      base::ratio(problem.models * stride * (stride * exponential_cost(problem) + problem.emission_work), 10);
  const std::size_t rows = tile_rows(device, problem, plan);
  cut_sequences(plan, problem.lengths, segment_length(device, problem, plan, steps, rows), rows);
  if (plan.strategy == Strategy::time) build_tree(plan);
  return plan;
}

}  // namespace clrecur::hmm
