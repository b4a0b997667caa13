#include "recurrence/device/stored_words.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

using layout::int32;

// A strip has whole rounds of stored_lines.cl.
constexpr std::size_t stored_round = 512;

// The diagonals that cross some rows, from `first` on.
std::size_t lines_across(const Task& task, bool symmetric, std::size_t first, std::size_t rows) {
  return base::round_up(symmetric ? task.columns - first : task.columns + rows, 32);
}

class StoredVerticals {
 public:
  StoredVerticals(const ResidentJob& resident, Section section)
      : resident_(resident),
        section_(std::move(section)),
        rows_(resident,
              runtime::Source("stored_lines")
                  .define("LANES", 2)
                  .define("SHORT_LINES", resident.tuning.short_lines)
                  .define("COUNTED_LENGTHS", resident.tuning.counted_lengths)
                  .define("BORDER", 0)
                  .add("common/group_counters.cl")
                  .add("recurrence/lanes.cl")
                  .add("recurrence/runs.cl")
                  .add("recurrence/pieces.cl")
                  .add("recurrence/stored_words.cl")
                  .add("recurrence/stored_lines.cl"),
              "count_stored_rows", group_of(resident.tuning)),
        columns_(rows_.other(resident.stream, "count_stored_columns")),
        join_(rows_.other(resident.stream, "join_pieces")) {}

  // More items need more local memory than every device has.
  static std::size_t group_of(const Tuning& tuning) { return std::min<std::size_t>(tuning.group, 128); }

  // `open` is null unless the plot is symmetric, and then holds the run that is open in each column.
  void count(const Task& task, std::size_t slot, const runtime::Buffer& words, const layout::WordStrip& strip,
             const runtime::Buffer& open) const {
    runtime::Stream& stream = resident_.stream;
    const std::uint32_t start = layout::uint32(section_.start + slot);
    const auto along = [&](const runtime::Kernel& kernel, std::size_t lines, std::size_t steps,
                           bool lines_end) {
      const std::size_t groups = base::divide_up(lines, 2 * rows_.group);
      const std::size_t wanted =
          base::divide_up(steps, base::divide_up(resident_.tuning.busy_groups, groups));
      const std::size_t segment = base::round_up(std::min(wanted, resident_.tuning.max_steps), stored_round);
      const std::size_t segments = base::divide_up(steps, segment);
      const runtime::Buffer pieces = stream.allocate(segments * lines * sizeof(layout::Piece));
      stream.launch(kernel, {{groups * rows_.group, segments, 1}, rows_.group},
                    {words, strip, int32(task.columns), int32(lines), int32(segment), section_.counters,
                     start, pieces});
      stream.launch_items(join_, {lines, 1, 1},
                          {pieces, int32(lines), int32(segments), open, strip.first_step, int{lines_end},
                           section_.counters, start});
    };
    const auto rows = static_cast<std::size_t>(strip.end_step - strip.first_step);
    if (open.memory) along(columns_, task.columns - static_cast<std::size_t>(strip.first_step), rows, false);
    along(rows_.kernel, rows, 32 * static_cast<std::size_t>(strip.blocks), true);
  }

 private:
  const ResidentJob& resident_;
  Section section_;
  GroupKernel rows_;
  runtime::Kernel columns_;
  runtime::Kernel join_;
};

}  // namespace

bool suits_stored_words(const DevicePlots& plots, const LineRequest& request) {
  const ResidentJob& resident = plots.tasks.resident();
  const Tuning& tuning = resident.tuning;
  const DeviceInfo& device = resident.stream.device();
  const std::size_t local_bytes = 132 * StoredVerticals::group_of(tuning) + 4 * tuning.short_lines + 2048;
  return tuning.clusters && request.verticals == LineRange{} && request.diagonals == LineRange{} &&
         plots.tasks.shortest_side() >= tuning.min_stored_rows && tuning.group >= 16 &&
         local_bytes <= device.local_memory_bytes &&
         std::ranges::all_of(plots.tasks.tasks(), [&](const Task& task) {
           return lines_across(task, false, 0, stored_round) * stored_round / 8 <=
                  device.max_allocation_bytes / 2;
         });
}

void count_stored_lines(const DevicePlots& plots, const Walker& walker, bool symmetric,
                        const Section& verticals, const StoringWalk& walk) {
  const ResidentJob& resident = plots.tasks.resident();
  const Tuning& tuning = resident.tuning;
  runtime::Stream& stream = resident.stream;
  const StoredVerticals stored(resident, verticals);
  const double cell_work = walker.cell_work() + 0.5;
  runtime::Pacer pacer(stream, "lines", cells_of(plots.tasks.tasks()) * cell_work / (symmetric ? 2 : 1));
  for (std::size_t place = 0; place < plots.tasks.tasks().size(); ++place) {
    const Task& task = plots.tasks.tasks()[place];
    const std::size_t lines_below = symmetric ? 0 : base::round_up(task.rows, 32);
    const runtime::Buffer carry = stream.zeros(
        base::round_up(lines_below + task.columns, walker.group_lines()) * sizeof(std::uint32_t));
    const runtime::Buffer open =
        symmetric ? stream.zeros(task.columns * sizeof(std::uint32_t)) : runtime::Buffer{};
    const auto bytes_of = [&](std::size_t first, std::size_t rows) {
      return lines_across(task, symmetric, first, rows) * rows / 8;
    };
    const runtime::Buffer words = stream.allocate(
        std::max(std::min({tuning.stored_bytes, bytes_of(0, base::round_up(task.rows, stored_round)),
                           static_cast<std::size_t>(stream.device().max_allocation_bytes / 4)}),
                 bytes_of(0, stored_round)));

    for (std::size_t first = 0, rows = 0; first < task.rows; first += rows) {
      const std::size_t width = lines_across(task, symmetric, first, 0);
      const std::size_t most =
          pacer.fit(static_cast<double>(width) * cell_work,
                    std::min({tuning.max_steps, task.rows - first, 8 * words.bytes / width}));
      rows = base::round_up(most, stored_round);
      while (bytes_of(first, rows) > words.bytes) rows -= stored_round;
      const std::size_t end = std::min(first + rows, task.rows);
      const layout::WordStrip strip{
          int32(first), int32(end), symmetric ? 0 : -int32(base::round_up(end, 32)),
          int32(lines_across(task, symmetric, first, base::round_up(end - first, 32)) / 32)};
      const double mean_width =
          static_cast<double>(task.columns) - (symmetric ? static_cast<double>(first + end) / 2 : 0);
      pacer.run(mean_width * static_cast<double>(end - first) * cell_work, [&] {
        // One step past the last row ends the runs that reach it.
        walk({place, 1, -int32(lines_below), int32(task.columns), int32(first),
              int32(end == task.rows ? end + 1 : end)},
             carry, words, strip);
        stored.count(task, plots.tasks.first_slot(place), words, strip, open);
      });
    }
  }
}

}  // namespace clrecur::recurrence
