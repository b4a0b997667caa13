// The requests that need the exact distance of every cell.

#include <algorithm>

#include "recurrence/device/engine.hpp"
#include "recurrence/device/sorted_nearest.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

double exact_cell_work(const ResidentJob& resident, const Embedding& embedding) {
  return static_cast<double>(embedding.components() + 5) * (resident.tuning.native_float64 ? 2 : 20);
}

struct RowRange {
  std::size_t first_task;
  std::size_t tasks;
  std::size_t first_row;
  std::size_t rows;
};

// Covers the wanted rows of all tasks with launches of several whole tasks, or of some rows of one.
void for_each_row_range(const DeviceTasks& device_tasks, const LineRange& wanted, std::string_view stage,
                        double cell_work, const std::function<void(const RowRange&)>& launch) {
  const std::vector<Task>& tasks = device_tasks.tasks();
  const ResidentJob& resident = device_tasks.resident();
  double total = 0;
  for (const Task& task : tasks) total += static_cast<double>(task.rows_in(wanted).size() * task.columns);
  runtime::Pacer pacer(resident.stream, stage, total * cell_work);
  for (std::size_t task = 0, done = 0; task < tasks.size();) {
    const std::size_t budget = pacer.fit(cell_work, resident.tuning.max_launch_cells);
    const LineRange rows = tasks[task].rows_in(wanted);
    const std::size_t left = rows.size() - done;
    RowRange range{task, 1, static_cast<std::size_t>(rows.first) + done,
                   std::min({std::max<std::size_t>(budget / tasks[task].columns, 1), left, max_grid_depth})};
    std::size_t cells = range.rows * tasks[task].columns;
    const bool whole = wanted == LineRange{} && range.rows == rows.size();
    done = range.rows < left ? done + range.rows : 0;
    for (task += done == 0 ? 1 : 0; whole && task < tasks.size(); ++task) {
      const Task& next = tasks[task];
      if (range.tasks == max_grid_depth || next.rows > max_grid_depth ||
          cells + next.rows * next.columns > budget)
        break;
      cells += next.rows * next.columns;
      range = {range.first_task, range.tasks + 1, 0, std::max(range.rows, next.rows)};
    }
    pacer.run(static_cast<double>(cells) * cell_work, [&] { launch(range); });
  }
}

// Finds the limits that `output` still lacks.
void search_whole_rows(const DeviceTasks& tasks, const Embedding& embedding, std::size_t band,
                       std::size_t neighbours, const LineRange& rows, const runtime::Buffer& output) {
  const ResidentJob& resident = tasks.resident();
  constexpr double usual_passes = 3;
  const Pass pass{usual_passes * cells_of(tasks.tasks()), embedding.components(), rows == LineRange{},
                  resident.tuning.group};
  const GroupKernel kernel(resident,
                           distance_program("nearest", tasks, embedding,
                                            {"common/group_counters.cl", "recurrence/nearest.cl"}, pass),
                           "find_nearest");
  for_each_row_range(tasks, rows, "neighbours", usual_passes * exact_cell_work(resident, embedding),
                     [&](const RowRange& range) {
                       tasks.launch(kernel.kernel, {{kernel.group, range.rows, range.tasks}, kernel.group},
                                    band,
                                    {layout::int32(range.first_task), layout::int32(range.first_row),
                                     layout::uint32(neighbours), output});
                     });
}

}  // namespace

std::vector<std::vector<Limit>> DeviceEngine::nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                                      std::size_t count, const LineRange& rows) {
  resident_.suit(embedding, 0);
  const DeviceTasks device_tasks(resident_, tasks);
  const runtime::Buffer output = stream_.zeros(device_tasks.slots() * sizeof(layout::Limit));
  if (!search_sorted_columns(device_tasks, embedding, band, count, rows, output))
    search_whole_rows(device_tasks, resident_.job.embeddings[embedding], band, count, rows, output);

  const auto slot_of = [&](std::size_t task, std::int64_t row) {
    return device_tasks.first_slot(task) + static_cast<std::size_t>(row);
  };
  const std::size_t first = slot_of(0, tasks.front().rows_in(rows).first);
  const std::vector<layout::Limit> found = stream_.download<layout::Limit>(
      output, slot_of(tasks.size() - 1, tasks.back().rows_in(rows).end) - first, first);
  std::vector<std::vector<Limit>> limits(tasks.size());
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    const LineRange lines = tasks[task].rows_in(rows);
    limits[task].reserve(lines.size());
    for (const layout::Limit& limit :
         std::span(found).subspan(slot_of(task, lines.first) - first, lines.size())) {
      limits[task].push_back({limit.distance, limit.tie_end});
    }
  }
  return limits;
}

std::vector<DistanceSum> DeviceEngine::distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                                     std::span<const int> unit_exponents, Pixels pixels,
                                                     const LineRange& rows) {
  using layout::int32;
  using layout::uint32;
  const Embedding& own = resident_.job.embeddings[embedding];
  const DeviceTasks device_tasks(resident_, tasks);
  const runtime::Kernel kernel =
      stream_.kernel(distance_program("distance_sums", device_tasks, own, {"recurrence/distance_sums.cl"},
                                      {cells_of(tasks), own.components(), rows == LineRange{}}),
                     "sum_distances");
  const auto is_mirrored = [&](const Task& task) { return is_symmetric(resident_.job, task); };
  const bool above_only =
      band > 0 && pixels.count() == 1 && rows == LineRange{} && std::ranges::all_of(tasks, is_mirrored);
  const runtime::Buffer exponents = stream_.upload(unit_exponents);
  const runtime::Buffer sums = stream_.zeros(tasks.size() * pixels.count() * sizeof(DistanceSum));
  for_each_row_range(
      device_tasks, rows, "distances", exact_cell_work(resident_, own), [&](const RowRange& range) {
        // Long rows are cut into parts of a few thousand cells. Each item adds up to 2^32 to a 64-bit sum.
        const Task& task = tasks[range.first_task];
        const std::size_t parts_per_pixel =
            std::min({base::divide_up(task.columns, 4096 * pixels.columns), max_grid_depth / pixels.columns,
                      (std::size_t{1} << 31) / task.rows});
        const std::size_t parts = parts_per_pixel * pixels.columns;
        device_tasks.launch(
            kernel, {{range.rows, parts, range.tasks}, stream_.group_size(kernel)}, band,
            {int32(range.first_task), int32(range.first_row), int32(range.first_row + range.rows),
             uint32(parts), uint32(pixels.rows), uint32(pixels.columns), int{above_only}, exponents, sums});
      });
  std::vector<DistanceSum> found = stream_.download<DistanceSum>(sums, tasks.size() * pixels.count());
  for (DistanceSum& sum : found) {
    if (above_only) sum = {2 * sum.high, 2 * sum.low, 2 * sum.cells};
  }
  return found;
}

void DeviceEngine::distance_rows(const Task& task, const DistanceRowCallback& receive) {
  const Embedding& own = resident_.job.embeddings.front();
  const DeviceTasks device_tasks(resident_, {&task, 1});
  const runtime::Kernel kernel =
      stream_.kernel(distance_program("distances", device_tasks, own, {"recurrence/distances.cl"},
                                      {task.cells(), own.components()}),
                     "store_distances");
  const std::size_t row_bytes = task.columns * sizeof(double);
  const std::size_t most_rows = std::clamp<std::size_t>(resident_.tuning.strip_bytes / row_bytes, 1,
                                                        std::min(task.rows, max_grid_depth));
  const runtime::Buffer output = stream_.allocate(most_rows * row_bytes);
  const double row_work = exact_cell_work(resident_, own) * static_cast<double>(task.columns);
  runtime::Pacer(stream_, "distances", row_work * static_cast<double>(task.rows))
      .run_pieces(
          task.rows, row_work,
          [&](std::size_t first, std::size_t rows) {
            device_tasks.launch(kernel, {{task.columns, rows, 1}, stream_.group_size(kernel)}, 0,
                                {layout::int32(first), output});
            const std::vector<double> distances = stream_.download<double>(output, rows * task.columns);
            for (std::size_t row = 0; row < rows; ++row)
              receive(first + row, std::span(distances).subspan(row * task.columns, task.columns));
          },
          most_rows);
}

}  // namespace clrecur::recurrence
