#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

// A picture with one pixel for each row.
std::vector<CellsByRow> Engine::row_counts(std::span<const Plot> plots) {
  std::vector<CellsByRow> counts;
  for (const Plot& plot : plots) {
    const Task& task = plot.task;
    CellsByRow& own = counts.emplace_back();
    own.reserve(task.rows);
    for (const std::uint64_t area : shade(plot, 0, {0, task.rows, 0, task.columns}, {task.rows, 1}))
      own.push_back(base::uint32(area / task.rows));
  }
  return counts;
}

}  // namespace clrecur::recurrence
