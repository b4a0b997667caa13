#include "recurrence/device/sorted_nearest.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "recurrence/device/curve.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

using layout::int32;

constexpr std::size_t search_bytes = 40;
constexpr std::size_t usual_passes = 5;

// Brackets of keys miss up to 6 times and narrow up to 6, those of distances 13, and those of j 8.
constexpr std::size_t max_passes = 40;

struct Margins {
  float absolute;
  float relative;
  float untrusted;
};

// The error counts for both cells. The rest covers the rounding of the margins' own arithmetic.
Margins margins_of(const Filter& filter) {
  return {static_cast<float>(2.1 * filter.absolute_error()), static_cast<float>(3 * filter.relative_error()),
          static_cast<float>(filter.untrusted_key())};
}

runtime::Source search_source(const DeviceTasks& tasks, const Embedding& embedding) {
  const std::size_t cells =
      std::min<std::size_t>(tasks.resident().tuning.unrolled_cells, embedding.components() <= 4 ? 32 : 8);
  return cluster_source("sorted_nearest", tasks, embedding, 1)
      .define("UNROLL_CELLS", unroll_pragma(cells))
      .define("MAX_CANDIDATES", tasks.resident().tuning.max_steps / 32)
      .add("recurrence/blocks.cl")
      .add("recurrence/sorted_nearest.cl");
}

std::size_t search_group(const Tuning& tuning) { return std::min<std::size_t>(tuning.cluster_group, 128); }

bool suits_search(const DeviceTasks& tasks, std::size_t embedding, const LineRange& rows) {
  const ResidentJob& resident = tasks.resident();
  const Tuning& tuning = resident.tuning;
  const Embedding& own = resident.job.embeddings[embedding];
  // One item takes a whole row in a launch.
  const auto fits = [&](const Task& task) {
    return SortedColumns::fit(resident, own, task.columns + 32) &&
           task.columns * (own.components() + 4) <= 32 * tuning.max_steps;
  };
  return tuning.clusters && tasks.shortest_side() >= tuning.min_cluster_rows &&
         resident.filter(embedding).untrusted_key() > 0 && std::ranges::all_of(tasks.tasks(), fits) &&
         136 * search_group(tuning) + 256 <= resident.stream.device().local_memory_bytes &&
         // The other search is so slow that a build is repaid early.
         takes_baked(
             resident, search_source(tasks, own),
             {20 * cells_of(tasks.tasks()), own.components(), rows == LineRange{}, search_group(tuning)});
}

bool search_task(const ResidentJob& resident, const Task& task, std::size_t embedding, std::size_t band,
                 std::size_t neighbours, const LineRange& rows, const runtime::Buffer& limits,
                 std::size_t slot) {
  runtime::Stream& stream = resident.stream;
  const Embedding& own = resident.job.embeddings[embedding];
  const DeviceTasks tasks(resident, {&task, 1});
  const GroupKernel kernel(resident, search_source(tasks, own), "search_nearest",
                           search_group(resident.tuning));
  const runtime::Buffer order = along_curve(tasks, own, Side::rows, int32(rows.first), rows.size());
  const SortedColumns columns(tasks, own, kernel.other(stream, "gather_blocks"),
                              base::round_up(task.columns, 32), {});
  const std::size_t blocks = columns.pitch / 32;
  const std::size_t wide_count = base::divide_up(blocks, 32);
  const runtime::Buffer wide_boxes = stream.allocate(wide_count * 2 * own.components() * sizeof(float));
  stream.launch_items(kernel.other(stream, "widen_boxes"), {wide_count, 2 * own.components(), 1},
                      {columns.boxes, int32(blocks), wide_boxes});

  const runtime::Buffer searches = stream.zeros(rows.size() * search_bytes);
  const std::int32_t used = int32(resident.validity.columns.count(task.first_column, task.columns));
  const double row_work = static_cast<double>(task.columns * (own.components() + 4)) / 40;
  bool has_all = true;
  for (std::size_t pass = 0; pass < max_passes; ++pass) {
    const runtime::Stream::Part part(stream, "neighbours", std::min(pass, usual_passes), usual_passes,
                                     pass < usual_passes ? 1 : 0);
    const runtime::Buffer left = stream.zeros(2 * sizeof(std::uint32_t));
    const auto launch = [&](std::size_t first, std::size_t count) {
      tasks.launch(
          kernel.kernel, {{count, 1, 1}, kernel.group}, band,
          {resident.planes, order, int32(rows.first), int32(first), int32(first + count), columns.order,
           int32(blocks), columns.blocks, columns.boxes, wide_boxes, used, layout::uint32(neighbours),
           margins_of(resident.filter(embedding)), searches, limits, layout::uint32(slot), left});
    };
    runtime::Pacer pacer(stream, "neighbours", row_work * static_cast<double>(rows.size()));
    for (std::size_t first = 0, count = 0; first < rows.size(); first += count) {
      // Fewer rows than fill the device would take just as long.
      count = std::max(pacer.fit(row_work, resident.tuning.max_launch_cells / task.columns),
                       resident.tuning.busy_groups * kernel.group / 4);
      count = std::min(count, rows.size() - first);
      pacer.run(row_work * static_cast<double>(count), [&] { launch(first, count); });
    }
    const std::vector<std::uint32_t> counts = stream.download<std::uint32_t>(left, 2);
    has_all = has_all && counts[1] == 0;
    if (counts[0] == 0) return has_all;
  }
  throw DeviceError("the device's counts of neighbours contradict each other");
}

}  // namespace

bool search_sorted_columns(const DeviceTasks& tasks, std::size_t embedding, std::size_t band,
                           std::size_t neighbours, const LineRange& rows, const runtime::Buffer& limits) {
  if (!suits_search(tasks, embedding, rows)) return false;
  bool has_all = true;
  for (std::size_t place = 0; place < tasks.tasks().size(); ++place) {
    const Task& task = tasks.tasks()[place];
    const runtime::Stream::Part part(tasks.resident().stream, "neighbours", place, tasks.tasks().size());
    if (task.rows_in(rows).size() == 0) continue;
    has_all &= search_task(tasks.resident(), task, embedding, band, neighbours, task.rows_in(rows), limits,
                           tasks.first_slot(place));
  }
  return has_all;
}

}  // namespace clrecur::recurrence
