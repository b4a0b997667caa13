#include "recurrence/terms/plot_cuts.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence {
namespace {

// A device sorts a copy of a block's columns only up to a certain size.
constexpr std::size_t most_block_columns = std::size_t{1} << 23;

// The cells of verticals that take a CPU core some ten seconds.
constexpr std::uint64_t core_cells = 500'000'000'000;

}  // namespace

// A work item walks the whole of a line whose runs it counts, while other lines are cut into parts too.
// Verticals and pairs are sorted in space, which pays the more the more there are at once.
std::uint64_t busy_lines(const DeviceInfo& device, Cut kind, std::size_t columns) {
  if (device.kind == DeviceKind::host) return 16;
  const bool is_cpu = device.kind == DeviceKind::cpu;
  const std::uint64_t whole_lines = std::uint64_t{device.compute_units} * (is_cpu ? 512 : 2304);
  switch (kind) {
    case Cut::verticals: {
      const std::uint64_t affordable =
          is_cpu ? device.compute_units * core_cells / std::max<std::size_t>(columns, 1) : 0;
      return std::max<std::uint64_t>({2 * whole_lines, 32'768, std::min<std::uint64_t>(affordable, 1 << 20)});
    }
    case Cut::diagonals: return whole_lines;
    case Cut::pairs: return std::max<std::uint64_t>(2 * whole_lines, 16'384);
    case Cut::rows: break;
  }
  return whole_lines / 16;
}

LineRange lags_in(const Task& task, const LineRange& wanted, std::int64_t least_lag) {
  return wanted.within(std::max(least_lag, 1 - static_cast<std::int64_t>(task.rows)),
                       static_cast<std::int64_t>(task.columns));
}

double work_below_lag(const Task& task, std::int64_t lag) {
  const auto triangle = [](double side) { return side > 0 ? side * (side + 1) / 2 : 0; };
  const auto left = static_cast<double>(lag - 1);
  const auto rows = static_cast<double>(task.rows);
  const auto columns = static_cast<double>(task.columns);
  return triangle(left + rows) - triangle(left) - triangle(left + rows - columns) + triangle(left - columns) +
         64 * left;
}

PairCut::PairCut(const Job& job, const Task& task, std::size_t band)
    : task_(task), band_(band), symmetric_(is_symmetric(job, task)), by_rows_(band <= (symmetric_ ? 1 : 0)) {}

LineRange PairCut::lines() const {
  return by_rows_ ? task_.rows_in({}) : lags_in(task_, {}, symmetric_ ? 0 : LineRange{}.first);
}

// Above the main diagonal, row i is as long as diagonal i.
double PairCut::work_before(std::int64_t line) const {
  return by_rows_ && !symmetric_ ? static_cast<double>(line) : work_below_lag(task_, line);
}

std::vector<PairCut::Block> PairCut::blocks(const LineRange& lines) const {
  if (!by_rows_) return {{task_, band_, lines}};
  const std::size_t first_row = task_.first_row + static_cast<std::size_t>(lines.first);
  std::vector<Block> blocks;
  if (symmetric_) blocks.push_back({{first_row, lines.size(), first_row, lines.size()}, band_});
  std::size_t column = symmetric_ ? first_row + lines.size() : task_.first_column;
  const std::size_t end = task_.first_column + task_.columns;
  for (std::size_t parts = base::divide_up(end - column, most_block_columns); parts > 0; --parts) {
    const std::size_t columns = (end - column) / parts;
    blocks.push_back({{first_row, lines.size(), column, columns}, 0, {}, symmetric_});
    column += columns;
  }
  return blocks;
}

}  // namespace clrecur::recurrence
