#include "recurrence/device/tubes.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "primitives/sort.hpp"
#include "recurrence/device/curve.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

using layout::int32;

// The loop over a word's samples is unrolled.
constexpr std::size_t max_tube_reach = 128;

// These keep the table's cost near a hundredth of a plain walk's, and its size at 16 bytes for each row.
constexpr std::size_t stretches_in_a_tube = 64;
constexpr std::size_t max_tubes = 4096;

constexpr std::size_t tube_round = 1024;
constexpr std::size_t tube_margin = 256;

// More items need more local memory than a GPU has.
std::size_t tube_group(const Tuning& tuning) { return std::min<std::size_t>(tuning.group, 128); }

runtime::Source stretch_source(std::string name, const DevicePlots& plots) {
  const Embedding& embedding = plots.embeddings.front();
  return curve_source(std::move(name), plots.tasks, embedding)
      .define("REACH", embedding.reach())
      .define("PER_ROW", int{plots.row_radii})
      .define("LANES", 4)
      .define("EXACT", int{plots.tasks.resident().job.exact})
      .add("recurrence/lanes.cl")
      .add("recurrence/keys.cl")
      .add("recurrence/stretches.cl");
}

runtime::Source table_source(const DevicePlots& plots) {
  return stretch_source("tubes", plots).add("recurrence/hilbert.cl").add("recurrence/tubes.cl");
}

runtime::Source lines_source(const DevicePlots& plots) {
  return stretch_source("tube_lines", plots)
      .define("SHORT_LINES", plots.tasks.resident().tuning.short_lines)
      .define("COUNTED_LENGTHS", 0)
      .define("BORDER", 0)
      .add("common/group_counters.cl")
      .add("recurrence/runs.cl")
      .add("recurrence/pieces.cl")
      .add("recurrence/tube_lines.cl");
}

bool suits_tubes(const DevicePlots& plots, const WalkShape& shape) {
  const ResidentJob& resident = plots.tasks.resident();
  const Tuning& tuning = resident.tuning;
  const Embedding& embedding = plots.embeddings.front();
  if (!tuning.clusters || !(plots.one_radius || plots.row_radii) ||
      plots.tasks.shortest_side() < tuning.min_long_rows ||
      embedding.components() > max_components_for_unrolled_cells || embedding.reach() > max_tube_reach)
    return false;
  const std::size_t tile_bytes =
      embedding.channels * 9 * (tube_round + embedding.reach() + 2 * tube_group(tuning) + 8);
  const std::size_t local_bytes = tile_bytes +
                                  (plots.row_radii ? 9 * (tube_round + embedding.reach() + 8) : 0) +
                                  128 * tube_group(tuning) + shape.local_bytes + 1024;
  Pass pass = Walker::pass(resident, plots.tasks.tasks(), shape);
  pass.group = 0;
  return local_bytes <= resident.stream.device().local_memory_bytes &&
         takes_baked(resident, table_source(plots), pass);
}

// The tubes of one plot.
struct TubeTable {
  TubeTable(const DevicePlots& plots, std::size_t place) {
    const ResidentJob& resident = plots.tasks.resident();
    runtime::Stream& stream = resident.stream;
    const Task& task = plots.tasks.tasks()[place];
    const Embedding& embedding = plots.embeddings.front();
    const runtime::Source source = table_source(plots);
    const auto launch = [&](const char* name, std::size_t items, std::size_t depth, Arguments arguments) {
      const runtime::Kernel kernel = stream.kernel(source, name);
      plots.tasks.launch(kernel, {{items, depth, 1}, std::min<std::size_t>(kernel.max_group_size, 64)}, 0,
                         {resident.planes}, arguments);
    };

    const std::size_t stretches = (task.columns + 31) / 4 + 1;
    const runtime::Buffer places = stream.allocate(stretches * sizeof(std::uint32_t));
    const runtime::Buffer order = stream.allocate(places.bytes);
    launch("place_stretches", stretches, 1,
           {resident.zoom(embedding), int32(place), int32(stretches), places});
    primitives::argsort(stream, DType::uint32, {1, stretches}, places, order);

    words = base::divide_up(std::min(base::divide_up(stretches, stretches_in_a_tube), max_tubes), 32);
    const std::size_t tubes = 32 * words;
    const std::size_t samples = embedding.channels * (32 + embedding.reach());
    const runtime::Buffer bounds = stream.allocate(tubes * samples * 2 * sizeof(float));
    tube_of = stream.zeros((stretches + 2 * tube_margin) * sizeof(std::uint16_t));
    launch(
        "bound_tubes", samples, tubes,
        {int32(place), int32(stretches), int32(base::divide_up(stretches, tubes)), order, tube_of, bounds});

    const std::size_t blocks = base::divide_up(task.rows, 32);
    const runtime::Buffer live = stream.zeros(sizeof(std::uint64_t));
    table = stream.zeros(base::round_up(blocks, tube_round / 32) * words * sizeof(std::uint32_t));
    const runtime::Kernel find = stream.kernel(source, "find_live_tubes");
    const double word_work = 32 * static_cast<double>(task.rows * embedding.components());
    const runtime::Stream::Part part(stream, "lines", 0, 1, 0);
    runtime::Pacer(stream, "lines", word_work * static_cast<double>(words))
        .run_pieces(words, word_work, [&](std::size_t first, std::size_t count) {
          plots.tasks.launch(
              find,
              {.items = {blocks, count, 1},
               .group_size = std::min<std::size_t>(find.max_group_size, 64),
               .first = {0, first, 0}},
              0, {resident.planes, int32(place), plots.limits, bounds, int32(words), table, live});
        });
    live_share =
        base::ratio(stream.download<std::uint64_t>(live, 1).front(), base::divide_up(blocks, 16) * tubes);
  }

  runtime::Buffer tube_of;
  runtime::Buffer table;
  std::size_t words = 0;  ///< of the table, for each block of rows
  double live_share = 0;
};

// A launch takes whole diagonals, in enough pieces to keep the device busy to its end.
void walk_tubes(const DevicePlots& plots, const WalkShape& shape, std::size_t place, const TubeTable& tubes,
                const Section& section) {
  const ResidentJob& resident = plots.tasks.resident();
  runtime::Stream& stream = resident.stream;
  const Task& task = plots.tasks.tasks()[place];
  const GroupKernel kernel(resident, lines_source(plots), "count_tube_lines", tube_group(resident.tuning));
  const runtime::Kernel join = kernel.other(stream, "join_pieces");
  const std::int64_t rows = int32(task.rows);
  const std::int64_t columns = int32(task.columns);
  const LineRange lines =
      shape.range.within(shape.lines == Lines::diagonals ? 1 - rows : int32(shape.band), columns);
  const std::size_t group_lines = 4 * kernel.group;
  const double line_work = (tubes.live_share + 0.05) * static_cast<double>(std::min(rows, columns)) *
                           static_cast<double>(plots.embeddings.front().components() + 3) / 8;

  const auto launch = [&](std::size_t first_group, std::size_t wanted_groups) {
    const LineRange own = lines.within(lines.first + int32(first_group * group_lines),
                                       lines.first + int32((first_group + wanted_groups) * group_lines));
    const std::size_t groups =
        base::divide_up(own.size() + static_cast<std::size_t>(own.first & 3), group_lines);
    const std::size_t first_step =
        static_cast<std::size_t>(std::max<std::int64_t>(1 - own.end, 0)) / tube_round * tube_round;
    const std::size_t steps = static_cast<std::size_t>(std::min(rows, columns - own.first)) - first_step;
    const std::size_t segment = base::round_up(
        std::min(base::divide_up(steps, base::divide_up(4 * resident.tuning.busy_groups, groups)),
                 resident.tuning.max_steps),
        tube_round);
    const std::size_t segments = base::divide_up(steps, segment);
    const runtime::Buffer pieces = stream.zeros(segments * groups * group_lines * sizeof(layout::Piece));
    const layout::Slice slice{int32(place),      int32(own.first),          int32(own.end),
                              int32(first_step), int32(first_step + steps), int32(segment)};
    plots.tasks.launch(kernel.kernel, {{groups * kernel.group, 1, segments}, kernel.group}, shape.band,
                       {resident.planes, slice, plots.limits, tubes.tube_of, tubes.table, int32(tubes.words),
                        section.counters, section.start, pieces});
    stream.launch_items(join, {groups * group_lines, 1, 1},
                        {pieces, int32(groups * group_lines), int32(segments), runtime::Buffer{}, 0, 1,
                         section.counters, layout::uint32(section.start + plots.tasks.first_slot(place))});
  };
  const std::size_t groups = base::divide_up(lines.size(), group_lines);
  const double group_work = line_work * static_cast<double>(group_lines);
  const std::size_t most_groups =
      4 * resident.tuning.max_launch_cells / group_lines / std::min(task.rows, task.columns);
  runtime::Pacer(stream, "lines", group_work * static_cast<double>(groups))
      .run_pieces(groups, group_work, launch, std::max<std::size_t>(most_groups, 1));
}

}  // namespace

bool count_tube_lines(const DevicePlots& plots, const WalkShape& shape, const Section& section) {
  if (!suits_tubes(plots, shape)) return false;
  const ResidentJob& resident = plots.tasks.resident();
  const auto components = static_cast<double>(plots.embeddings.front().components());
  const double walk_cost = Walker::shares_comparisons(resident.tuning, shape) ? 5 / (components + 4) : 1;
  const std::size_t count = plots.tasks.tasks().size();
  for (std::size_t place = 0; place < count; ++place) {
    const TubeTable tubes(plots, place);
    // The first plot decides for all.
    if (place == 0 && tubes.live_share * resident.tuning.tube_cost > walk_cost) return false;
    const runtime::Stream::Part part(resident.stream, "lines", place, count);
    walk_tubes(plots, shape, place, tubes, section);
  }
  return true;
}

}  // namespace clrecur::recurrence
