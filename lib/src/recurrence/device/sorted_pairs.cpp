#include "recurrence/device/sorted_pairs.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence {
namespace {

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
  return source.add("recurrence/blocks.cl").add("recurrence/sorted_pairs.cl");
}

bool repays_sorting(const ResidentJob& resident, const WalkShape& shape, Tasks tasks) {
  const bool whole =
      shape.range == LineRange{} && shape.band == (shape.lines == Lines::upper_diagonals ? 1 : 0);
  if (!resident.tuning.clusters || !whole) return false;
  const std::size_t rows = pitch_of(tasks, &Task::rows);
  const std::size_t columns = pitch_of(tasks, &Task::columns);
  // Every task is sorted as if it were the largest.
  return tasks.size() <= max_grid_depth &&
         SortedColumns::fit(resident, shape.embeddings.front(), tasks.size() * columns) &&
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
      row_order_(along_curve(device_tasks, shape.embeddings.front(), Side::rows, 0, row_pitch_)),
      columns_(device_tasks, shape.embeddings.front(), walker_.other_kernel("gather_blocks"),
               pitch_of(device_tasks.tasks(), &Task::columns),
               shape.lines == Lines::upper_diagonals ? row_order_ : runtime::Buffer{}) {
  const ResidentJob& resident = device_tasks.resident();
  std::vector<std::int32_t> used;
  for (const Task& task : device_tasks.tasks()) {
    used.push_back(layout::int32(resident.validity.rows.count(task.first_row, task.rows)));
    used.push_back(layout::int32(resident.validity.columns.count(task.first_column, task.columns)));
  }
  used_ = resident.stream.upload(used);
}

void SortedPairs::count(std::string_view stage, const runtime::Buffer& limits, std::uint32_t size,
                        const runtime::Buffer& output) const {
  walker_.for_each_range(stage, [&](const WalkRange& range, const runtime::Buffer&) {
    walker_.launch(range,
                   {row_order_, layout::int32(row_pitch_), columns_.order, layout::int32(columns_.pitch),
                    columns_.blocks, columns_.boxes, used_, limits, size, output});
  });
}

}  // namespace clrecur::recurrence
