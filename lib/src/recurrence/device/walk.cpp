#include "recurrence/device/walk.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

// Past this, unrolling costs more in compile time and instruction cache than it gains.
constexpr std::size_t max_unrolled_components = 64;

// Each cell of a general program has a loop of its own.
constexpr std::size_t general_unrolled_cells = 4;

constexpr std::size_t max_shared_words = 8;

// Larger tiles leave too few groups on a compute unit.
constexpr std::size_t max_tile_bytes = 24 << 10;

std::size_t components_of(const WalkShape& shape) {
  std::size_t components = 0;
  for (const Embedding& embedding : shape.embeddings) components += embedding.components();
  return components;
}

std::size_t reach_of(const WalkShape& shape) {
  std::size_t reach = 0;
  for (const Embedding& embedding : shape.embeddings) reach = std::max(reach, embedding.reach());
  return base::round_up(reach, 4);
}

// The steps of the longest tile that fits, or 0.
std::size_t tile_of(const ResidentJob& resident, const WalkShape& shape) {
  const Tuning& tuning = resident.tuning;
  for (std::size_t tile = tuning.tile; tile > 0 && 8 * tile >= tuning.tile; tile -= 32) {
    const std::size_t bytes =
        resident.job.rows.channels() * (tuning.group_lines() + 2 * (tile + reach_of(shape))) * sizeof(float);
    if (bytes <= max_tile_bytes &&
        bytes + shape.local_bytes + 1024 <= resident.stream.device().local_memory_bytes)
      return tile;
  }
  return 0;
}

const char* input_of(const ResidentJob& resident, const WalkShape& shape, Tier tier) {
  const Tuning& tuning = resident.tuning;
  if (resident.image.memory) return "IMAGE_INPUT";
  // The size of a tile depends on the reach.
  if (tier == Tier::general) return "BUFFER_INPUT";
  if (tuning.input == InputPath::local && tile_of(resident, shape) > 0) return "LOCAL_INPUT";
  if (tuning.input != InputPath::buffer) {
    resident.stream.log(LogLevel::debug, "the input does not fit its path, and is read from a buffer");
  }
  return "BUFFER_INPUT";
}

// What shared_samples.cl keeps in registers; 0 where it does not apply.
std::size_t shared_words(const Tuning& tuning, const WalkShape& shape) {
  if (shape.lines == Lines::verticals || shape.embeddings.size() != 1) return 0;
  const Embedding& embedding = shape.embeddings.front();
  const std::size_t words = base::divide_up(embedding.reach(), 32);
  const bool applies = embedding.metric == Metric::maximum && embedding.dim >= tuning.min_shared_dim &&
                       embedding.components() <= max_unrolled_components && words <= max_shared_words;
  return applies ? words : 0;
}

std::size_t unrolled_cells(const Tuning& tuning, const WalkShape& shape, Tier tier) {
  if (tier == Tier::general) return std::min(tuning.unrolled_cells, general_unrolled_cells);
  const std::size_t components =
      shared_words(tuning, shape) > 0 ? shape.embeddings.front().channels : components_of(shape);
  return components <= max_components_for_unrolled_cells ? tuning.unrolled_cells : 1;
}

std::size_t group_of(const Tuning& tuning, const WalkShape& shape) {
  return shape.cluster_sets > 0 ? tuning.cluster_group : tuning.group;
}

std::size_t length_of(std::int64_t first, std::int64_t end) {
  return static_cast<std::size_t>(std::max<std::int64_t>(end - first, 0));
}

std::int64_t signed_size(std::size_t size) { return static_cast<std::int64_t>(size); }

}  // namespace

runtime::Source Walker::source(std::string name, const DeviceTasks& tasks, const WalkShape& shape,
                               Tier tier) {
  const ResidentJob& resident = tasks.resident();
  const Tuning& tuning = resident.tuning;
  const bool is_baked = tier == Tier::baked;
  const bool unrolls_components = is_baked && components_of(shape) <= max_unrolled_components;
  // The keys of a word must fit into registers.
  const bool has_long_vectors = is_baked && components_of(shape) > max_components_for_unrolled_cells &&
                                tuning.lanes <= 4 && !tuning.culls() && shared_words(tuning, shape) == 0;
  // In single precision, all passes must round alike.
  const bool shares_sums = resident.job.exact && shape.lines != Lines::verticals && !tuning.culls() &&
                           unrolled_cells(tuning, shape, tier) == 32;
  const std::string_view input = input_of(resident, shape, tier);
  const bool folds_gain = shape.can_fold_gain && resident.job.exact && input == "LOCAL_INPUT" &&
                          shape.embeddings.front().metric != Metric::maximum;

  return tasks.source(std::move(name))
      .compile_with(compiler_options(tuning.compilation, resident.stream.device()))
      .define("DIAGONAL", int{shape.lines != Lines::verticals})
      .define("LANES", tuning.lanes)
      .define("INPUT", input)
      .define("TILE", input == "LOCAL_INPUT" ? tile_of(resident, shape) : tuning.tile)
      .define("REACH", is_baked ? reach_of(shape) : 0)
      .define("UNROLL_CELLS", unroll_pragma(unrolled_cells(tuning, shape, tier)))
      .define("UNROLL_COMPONENTS", unrolls_components ? R"(_Pragma("unroll"))" : unroll_pragma(1))
      .define("EXACT", int{resident.job.exact})
      .define("FOLDED_GAIN", int{folds_gain})
      .define("SHARED_WORDS", is_baked ? shared_words(tuning, shape) : 0)
      .define("LONG_VECTORS", int{has_long_vectors})
      .define("SHARED_SUMS", int{shares_sums})
      .define("CULL", int{tuning.culls()})
      .define("BLOCK", tuning.culls() ? tuning.cull_block : 32)
      .add("common/group_counters.cl")
      .add("recurrence/lanes.cl")
      .add("recurrence/keys.cl")
      .add("recurrence/walk.cl")
      .add("recurrence/input.cl")
      .add("recurrence/cull.cl")
      .add("recurrence/shared_samples.cl")
      .add("recurrence/long_vectors.cl")
      .add("recurrence/decide.cl");
}

bool Walker::shares_comparisons(const Tuning& tuning, const WalkShape& shape) {
  return shared_words(tuning, shape) > 0;
}

Pass Walker::pass(const ResidentJob& resident, Tasks tasks, const WalkShape& shape) {
  return {cells_of(tasks) / (shape.lines == Lines::upper_diagonals ? 2 : 1), components_of(shape),
          shape.range == LineRange{}, group_of(resident.tuning, shape)};
}

Walker::Walker(const DeviceTasks& tasks, const WalkShape& shape, const Recipe& recipe,
               const char* kernel_name)
    : Walker(tasks, shape,
             program_for(tasks.resident(), recipe, pass(tasks.resident(), tasks.tasks(), shape)),
             kernel_name) {}

Walker::Walker(const DeviceTasks& tasks, const WalkShape& shape, const runtime::Source& source,
               const char* kernel_name)
    : tasks_(tasks),
      tuning_(tasks.resident().tuning),
      shape_(shape),
      kernel_(tasks.resident(), source, kernel_name, group_of(tuning_, shape)),
      group_lines_(kernel_.group *
                   (shape.cluster_sets > 0 ? tuning_.cluster_lanes * shape.cluster_sets : tuning_.lanes)),
      cell_work_(std::max(1.0, static_cast<double>(components_of(shape)) / 3) *
                 (shape.cluster_sets > 0 ? 0.5 : 1)) {}

runtime::Kernel Walker::other_kernel(const char* name) const {
  return kernel_.other(tasks_.resident().stream, name);
}

void Walker::launch(const WalkRange& range, Arguments arguments) const {
  using layout::int32;
  const std::size_t groups = base::divide_up(length_of(range.first_line, range.end_line), group_lines_);
  const std::size_t steps = length_of(range.first_step, range.end_step);
  if (groups == 0 || steps == 0) return;
  std::size_t segment = base::round_up(steps, 32);
  if (shape_.carry_bytes == 0) {
    const std::size_t segments = base::divide_up(tuning_.busy_groups, groups * range.tasks);
    segment = base::round_up(
        std::clamp(steps / segments, std::min(4 * tuning_.tile, tuning_.max_steps), tuning_.max_steps), 32);
  }
  const layout::Slice slice{int32(range.first_task), int32(range.first_line), int32(range.end_line),
                            int32(range.first_step), int32(range.end_step),   int32(segment)};
  const ResidentJob& resident = tasks_.resident();
  tasks_.launch(kernel_.kernel,
                {{groups * kernel_.group, range.tasks, base::divide_up(steps, segment)}, kernel_.group},
                shape_.band,
                {resident.image.memory && shape_.cluster_sets == 0 ? resident.image : resident.planes, slice},
                arguments);
}

// One step more than the longest line has closes the runs that reach its end.
WalkRange Walker::whole(std::size_t task) const {
  const std::int64_t rows = signed_size(tasks_.tasks()[task].rows);
  const std::int64_t columns = signed_size(tasks_.tasks()[task].columns);
  const bool vertical = shape_.lines == Lines::verticals;
  const LineRange lines =
      vertical ? shape_.range.within(0, rows)
               : shape_.range.within(shape_.lines == Lines::diagonals ? 1 - rows : signed_size(shape_.band),
                                     columns);
  // A task with none of the lines must not widen the launch that it shares.
  const auto wanted = [&](std::int64_t line) {
    return std::clamp(line, shape_.range.first, shape_.range.end);
  };
  return {task, 1, wanted(lines.first), wanted(lines.end), 0, (vertical ? columns : rows) + 1};
}

// Of the range's first task.
double Walker::cells_in(const WalkRange& range) const {
  if (shape_.lines == Lines::verticals) {
    return static_cast<double>(range.end_line - range.first_line) *
           static_cast<double>(range.end_step - range.first_step);
  }
  const auto triangle = [](std::int64_t side) {
    return side > 0 ? static_cast<double>(side) * static_cast<double>(side) / 2 : 0;
  };
  const auto left_of = [&](std::int64_t j) {
    return triangle(j - range.first_line - range.first_step) -
           triangle(j - range.end_line - range.first_step) - triangle(j - range.first_line - range.end_step) +
           triangle(j - range.end_line - range.end_step);
  };
  return std::max(left_of(signed_size(tasks_.tasks()[range.first_task].columns)) - left_of(0), 0.0);
}

std::size_t Walker::launch_cells(const runtime::Pacer& pacer) const {
  return pacer.fit(cell_work_,
                   static_cast<std::size_t>(static_cast<double>(tuning_.max_launch_cells) / cell_work_));
}

void Walker::for_each_range(std::string_view stage, const RangeCallback& walk) const {
  double cells = 0;
  for (std::size_t task = 0; task < tasks_.tasks().size(); ++task) cells += cells_in(whole(task));
  runtime::Pacer pacer(tasks_.resident().stream, stage, cells * cell_work_);
  for (std::size_t task = 0; task < tasks_.tasks().size();) {
    const std::size_t walked = walk_whole_tasks(task, pacer, walk);
    if (walked == 0) walk_in_slices(task, pacer, walk);
    task += std::max<std::size_t>(walked, 1);
  }
}

// Walks as many tasks as fit into one launch, and returns their number.
std::size_t Walker::walk_whole_tasks(std::size_t first, runtime::Pacer& pacer,
                                     const RangeCallback& walk) const {
  const auto budget = static_cast<double>(launch_cells(pacer));
  WalkRange range = whole(first);
  range.tasks = 0;
  double cells = 0;
  std::size_t used_lines = 0;
  for (; first + range.tasks < tasks_.tasks().size() && range.tasks < max_grid_depth; ++range.tasks) {
    const WalkRange next = whole(first + range.tasks);
    const WalkRange joined{first,
                           range.tasks,
                           std::min(range.first_line, next.first_line),
                           std::max(range.end_line, next.end_line),
                           0,
                           std::max(range.end_step, next.end_step)};
    // Every task gets the groups of the largest, so tasks of very different sizes part ways.
    used_lines += length_of(next.first_line, next.end_line) + group_lines_;
    const bool wasteful = length_of(joined.first_line, joined.end_line) * (range.tasks + 1) > 16 * used_lines;
    if (wasteful || cells + cells_in(next) > budget || length_of(0, next.end_step) > tuning_.max_steps) break;
    cells += cells_in(next);
    range = joined;
  }
  if (range.tasks > 0) pacer.run(cells * cell_work_, [&] { walk(range, {}); });
  return range.tasks;
}

// Takes enough lines to keep the device busy, and as many steps of them as there is time for.
void Walker::walk_in_slices(std::size_t task, runtime::Pacer& pacer, const RangeCallback& walk) const {
  const WalkRange all = whole(task);
  const std::int64_t columns = signed_size(tasks_.tasks()[task].columns);
  const std::size_t steps = length_of(0, std::min(all.end_step, columns + 1));
  for (WalkRange range = all; range.first_line < all.end_line; range.first_line = range.end_line) {
    const std::size_t wanted = std::max(launch_cells(pacer) / steps, tuning_.busy_groups * group_lines_);
    const std::size_t lines =
        base::round_up(std::min(wanted, length_of(range.first_line, all.end_line)), group_lines_);
    range.end_line = std::min(range.first_line + signed_size(lines), all.end_line);
    const runtime::Buffer carry = shape_.carry_bytes > 0
                                      ? tasks_.resident().stream.zeros(lines * shape_.carry_bytes)
                                      : runtime::Buffer{};
    // Diagonals are on the plot for only some of the steps.
    const bool diagonal = shape_.lines != Lines::verticals;
    const std::int64_t end_step =
        diagonal ? std::min(all.end_step, columns - range.first_line + 1) : all.end_step;
    range.first_step = diagonal ? std::max<std::int64_t>(1 - range.end_line, 0) / 32 * 32 : 0;
    for (; range.first_step < end_step; range.first_step = range.end_step) {
      const std::size_t taken =
          base::round_up(std::clamp<std::size_t>(launch_cells(pacer) / lines, 1, tuning_.max_steps), 32);
      range.end_step = std::min(range.first_step + signed_size(taken), end_step);
      pacer.run(cells_in(range) * cell_work_, [&] { walk(range, carry); });
    }
  }
}

}  // namespace clrecur::recurrence
