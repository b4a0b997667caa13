#pragma once

#include <cstdint>
#include <vector>

#include "clrecur/device.hpp"
#include "recurrence/terms/job.hpp"

// How the cells of one plot are cut into the units of shards.
namespace clrecur::recurrence {

/// Whether a task's rows are its columns, unlike those of a cross plot or of a block beside the main
/// diagonal.
inline bool is_symmetric(const Job& job, const Task& task) {
  return !job.columns && task.first_row == task.first_column && task.rows == task.columns;
}

/// What is counted on a range of lines.
enum class Cut { verticals, diagonals, pairs, rows };

/// The lines that keep a device busy. `columns` is the length of verticals.
std::uint64_t busy_lines(const DeviceInfo& device, Cut kind, std::size_t columns = 0);

/// The task's diagonals among `wanted`, from `least_lag` on.
LineRange lags_in(const Task& task, const LineRange& wanted, std::int64_t least_lag);

/// The cells with j - i < lag, and a little for each line.
double work_below_lag(const Task& task, std::int64_t lag);

/// The cut for requests that count cells in any order. Blocks of rows let a device sort both of their sides
/// in space. A band would cross the blocks, so a plot with one is cut into diagonals.
class PairCut {
 public:
  /// A request of its own to an engine.
  struct Block {
    Task task;
    std::size_t band = 0;
    LineRange diagonals;
    bool is_mirrored = false;  ///< whether it stands for its mirror image too, which the engine does not know
  };

  PairCut(const Job& job, const Task& task, std::size_t band);

  [[nodiscard]] LineRange lines() const;
  [[nodiscard]] double work_before(std::int64_t line) const;
  [[nodiscard]] std::vector<Block> blocks(const LineRange& lines) const;

 private:
  Task task_;
  std::size_t band_;
  bool symmetric_;
  bool by_rows_;
};

}  // namespace clrecur::recurrence
