#include "recurrence/device/clusters.hpp"

#include <algorithm>

#include "recurrence/device/curve.hpp"

namespace clrecur::recurrence {
namespace {

// The rows that a range holds in the tasks.
struct RowCounts {
  RowCounts(const DeviceTasks& tasks, const LineRange& range) {
    for (const Task& task : tasks.tasks()) {
      const std::size_t count = task.rows_in(range).size();
      most = std::max(most, count);
      fewest = std::min(fewest, count);
      all += count;
      cells += static_cast<double>(count) * static_cast<double>(task.columns);
    }
  }

  std::size_t most = 0;
  std::size_t fewest = SIZE_MAX;
  std::size_t all = 0;
  double cells = 0;
};

// The columns of a tile that fits beside the kernel's other local arrays; 0 if none does.
std::size_t cluster_tile(const DevicePlots& plots, const WalkShape& shape) {
  const ResidentJob& resident = plots.tasks.resident();
  const std::size_t components = plots.embeddings.front().components();
  const std::size_t others =
      shape.local_bytes + 4 * (3 * resident.tuning.cluster_group + 2 * components) + 256;
  const std::size_t room = std::min<std::size_t>(resident.stream.device().local_memory_bytes, 24 << 10);
  const std::size_t columns = room > others ? (room - others) / (4 * (components + 1)) : 0;
  return std::min(resident.tuning.cluster_tile, columns / 32 * 32);
}

runtime::Source clustered_lines_source(const DevicePlots& plots, const WalkShape& shape,
                                       const LineRequest* times) {
  const ResidentJob& resident = plots.tasks.resident();
  const Tuning& tuning = resident.tuning;
  const Embedding& embedding = plots.embeddings.front();
  runtime::Source source = cluster_source("clusters", plots.tasks, embedding, tuning.cluster_sets);
  source.define("TILE", cluster_tile(plots, shape))
      .define("UNROLL_CELLS", unroll_pragma(std::min<std::size_t>(tuning.unrolled_cells,
                                                                  embedding.components() <= 4 ? 32 : 4)))
      .define("EXACT", int{resident.job.exact})
      .define("SHORT_LINES", shape.local_bytes / sizeof(std::uint32_t))
      .define("PER_ROW", int{plots.row_radii})
      .define("TIMES", int{times != nullptr})
      .define("COUNTED_LENGTHS", tuning.cluster_counted_lengths)
      .define("BORDER", 0)
      .add("recurrence/runs.cl");
  if (times != nullptr) add_times(source, *times);
  return source.add("recurrence/near_columns.cl").add("recurrence/clustered_lines.cl");
}

}  // namespace

void add_times(runtime::Source& source, const LineRequest& request) {
  source.define("BORDER_GAPS", int{request.border_gaps})
      .define("CENTRES", int{request.centres})
      .add("recurrence/times.cl");
}

bool suits_clusters(const DevicePlots& plots, const WalkShape& shape, const LineRequest* times) {
  const Tuning& tuning = plots.tasks.resident().tuning;
  const std::size_t tasks = plots.tasks.tasks().size();
  if (!tuning.clusters || !(plots.one_radius || plots.row_radii) || tasks > max_grid_depth) return false;
  if (plots.embeddings.front().components() > max_cluster_components) return false;
  const RowCounts rows(plots.tasks, shape.range);
  // Every task is sorted as if it were the longest.
  if (rows.most < tuning.min_cluster_rows || rows.fewest == 0 || rows.most * tasks > 2 * rows.all ||
      rows.cells < static_cast<double>(tuning.min_cluster_rows * rows.all) || cluster_tile(plots, shape) == 0)
    return false;
  Pass pass = Walker::pass(plots.tasks.resident(), plots.tasks.tasks(), shape);
  pass.group = tuning.cluster_group;
  return takes_baked(plots.tasks.resident(), clustered_lines_source(plots, shape, times), pass);
}

void count_clustered_lines(const DevicePlots& plots, WalkShape shape, const Section& section,
                           const LineRequest* times) {
  shape.cluster_sets = plots.tasks.resident().tuning.cluster_sets;
  const Walker walker(plots.tasks, shape, clustered_lines_source(plots, shape, times),
                      "count_clustered_lines");
  const std::int32_t first_row = layout::int32(std::max<std::int64_t>(shape.range.first, 0));
  const std::size_t pitch = RowCounts(plots.tasks, shape.range).most;
  const runtime::Buffer order =
      along_curve(plots.tasks, plots.embeddings.front(), Side::rows, first_row, pitch);
  walker.for_each_range("lines", [&](const WalkRange& range, const runtime::Buffer& carry) {
    walker.launch(range, {plots.limits, order, first_row, layout::int32(pitch), carry, section.counters,
                          section.start});
  });
}

}  // namespace clrecur::recurrence
