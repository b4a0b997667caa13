#include "recurrence/device/sorted_pairs.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "recurrence/device/curve.hpp"

namespace clrecur::recurrence {
namespace {

// The sorted copy of the columns has every component of every vector.
constexpr std::size_t max_sorted_bytes = std::size_t{1} << 30;

std::size_t pitch_of(Tasks tasks, std::size_t Task::*side) {
  std::size_t longest = 0;
  for (const Task& task : tasks) longest = std::max(longest, task.*side);
  return base::round_up(longest, 32);
}

runtime::Source sorted_pairs_source(const DeviceTasks& tasks, const WalkShape& shape,
                                    std::size_t most_limits) {
  const Embedding& embedding = shape.embeddings.front();
  runtime::Source source = cluster_source("pairs", tasks, embedding, 1);
  // On a GPU, a block's keys stay in registers only if the loops over them unroll.
  source.define("UNROLL_CELLS", unroll_pragma(tasks.resident().tuning.unrolled_cells))
      .define("SYMMETRIC", int{shape.lines == Lines::upper_diagonals})
      .define("BRACKET", int{most_limits == 0})
      .define("MAX_RADII", std::max<std::size_t>(most_limits, 1));
  if (most_limits == 0) source.add("recurrence/bins.cl");
  return source.add("recurrence/sorted_pairs.cl");
}

bool repays_sorting(const ResidentJob& resident, const WalkShape& shape, Tasks tasks) {
  const std::size_t components = shape.embeddings.front().components();
  const bool whole =
      shape.range == LineRange{} && shape.band == (shape.lines == Lines::upper_diagonals ? 1 : 0);
  if (!resident.tuning.clusters || !whole || components > max_cluster_components) return false;
  const std::size_t rows = pitch_of(tasks, &Task::rows);
  const std::size_t columns = pitch_of(tasks, &Task::columns);
  const std::size_t room =
      std::min<std::size_t>(max_sorted_bytes, resident.stream.device().max_allocation_bytes);
  // Every task is sorted as if it were the largest.
  return tasks.size() <= max_grid_depth && tasks.size() * columns * components * sizeof(float) <= room &&
         std::all_of(tasks.begin(), tasks.end(), [&](const Task& task) {
           return std::min(task.rows, task.columns) >= resident.tuning.min_cluster_rows &&
                  rows <= 4 * task.rows + 32 && columns <= 4 * task.columns + 32;
         });
}

}  // namespace

bool SortedPairs::suit(const DeviceTasks& tasks, const WalkShape& shape, std::size_t most_limits) {
  const ResidentJob& resident = tasks.resident();
  if (!repays_sorting(resident, shape, tasks.tasks())) return false;
  Pass pass = Walker::pass(resident, tasks.tasks(), shape);
  pass.group = resident.tuning.cluster_group;
  return takes_baked(resident, sorted_pairs_source(tasks, shape, most_limits), pass);
}

SortedPairs::SortedPairs(const DeviceTasks& device_tasks, const WalkShape& shape, std::size_t most_limits)
    : walker_(device_tasks, {.embeddings = shape.embeddings, .cluster_sets = 1},
              sorted_pairs_source(device_tasks, shape, most_limits), "count_sorted_pairs"),
      row_pitch_(pitch_of(device_tasks.tasks(), &Task::rows)),
      column_pitch_(pitch_of(device_tasks.tasks(), &Task::columns)) {
  const ResidentJob& resident = device_tasks.resident();
  const Tasks tasks = device_tasks.tasks();
  const Embedding& embedding = shape.embeddings.front();
  runtime::Stream& stream = resident.stream;
  row_order_ = along_curve(device_tasks, embedding, Side::rows, 0, row_pitch_);
  column_order_ = shape.lines == Lines::upper_diagonals
                      ? row_order_
                      : along_curve(device_tasks, embedding, Side::columns, 0, column_pitch_);
  blocks_ = stream.allocate(tasks.size() * column_pitch_ * embedding.components() * sizeof(float));
  boxes_ = stream.allocate(blocks_.bytes / 16);
  const runtime::Kernel gather = walker_.other_kernel("gather_blocks");
  device_tasks.launch(gather, {{column_pitch_ / 32, tasks.size(), 1}, stream.group_size(gather)}, 0,
                      {resident.planes, column_order_, layout::int32(column_pitch_), blocks_, boxes_});
  std::vector<std::int32_t> used;
  for (const Task& task : tasks) {
    used.push_back(layout::int32(resident.validity.rows.count(task.first_row, task.rows)));
    used.push_back(layout::int32(resident.validity.columns.count(task.first_column, task.columns)));
  }
  used_ = stream.upload(used);
}

void SortedPairs::count(std::string_view stage, const runtime::Buffer& limits, std::uint32_t size,
                        const runtime::Buffer& output) const {
  walker_.for_each_range(stage, [&](const WalkRange& range, const runtime::Buffer&) {
    walker_.launch(range, {row_order_, layout::int32(row_pitch_), column_order_, layout::int32(column_pitch_),
                           blocks_, boxes_, used_, limits, size, output});
  });
}

}  // namespace clrecur::recurrence
