// The requests that need the matrix itself, of which at most a strip of bounded size is stored.

#include <algorithm>

#include "recurrence/device/engine.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::recurrence {
namespace {

// Mirrors ShadedRegion in shade.cl.
struct ShadedRegion {
  std::int32_t first_row;
  std::uint32_t rows;
  std::int32_t first_column;
  std::uint32_t columns;
  std::uint32_t pixel_rows;
  std::uint32_t pixel_columns;
};

// For the kernel in recurrence/`name`.cl.
runtime::Source region_program(const std::string& name, const DevicePlots& plots, const WalkShape& shape,
                               const Region& region) {
  const auto recipe = [&](Tier tier) {
    return Walker::source(name, plots.tasks, shape, tier)
        .define("RULES(RULE)", plots.rules_code(tier))
        .add("recurrence/" + name + ".cl");
  };
  const ResidentJob& resident = plots.tasks.resident();
  const Task walked{region.first_row, region.rows, region.first_column, region.columns};
  return program_for(resident, recipe, Walker::pass(resident, {&walked, 1}, shape));
}

// Fills buffers with rows of a region, 32 cells to a word.
class StripMaker {
 public:
  StripMaker(ResidentJob& resident, const Plot& plot, std::size_t band, const Region& region)
      : region_(region),
        plots_(resident, {&plot, 1}),
        shape_{Lines::verticals, band, plots_.embeddings},
        walker_(plots_.tasks, shape_, region_program("strip", plots_, shape_, region), "store_strip"),
        pitch_(2 * base::divide_up(region.columns, 64)),
        most_rows_(base::round_up(
            std::clamp<std::size_t>(resident.tuning.strip_bytes / (pitch_ * sizeof(std::uint32_t)), 1,
                                    std::min(region.rows, max_grid_depth)),
            32)) {}

  /// Words in a row, an even number.
  [[nodiscard]] std::size_t pitch() const { return pitch_; }
  /// A multiple of 32.
  [[nodiscard]] std::size_t most_rows() const { return most_rows_; }

  [[nodiscard]] runtime::Buffer empty_strip() const {
    return plots_.tasks.resident().stream.zeros(most_rows_ * pitch_ * sizeof(std::uint32_t));
  }

  /// `first` counts from the region's first row.
  void fill(const runtime::Buffer& strip, std::size_t first, std::size_t rows) const {
    const std::int32_t row = layout::int32(region_.first_row + first);
    const std::int32_t column = layout::int32(region_.first_column);
    const std::int32_t end_column = layout::int32(region_.first_column + region_.columns);
    walker_.launch({0, 1, row, row + layout::int32(rows), column, end_column},
                   {plots_.limits, plots_.stride, row, column, end_column, layout::uint32(pitch_), strip});
  }

  /// Calls `use(strip, first, rows)` for one strip after another.
  void for_each_strip(
      std::string_view stage,
      const std::function<void(const runtime::Buffer&, std::size_t, std::size_t)>& use) const {
    const runtime::Buffer strip = empty_strip();
    const double row_work = walker_.cell_work() * static_cast<double>(region_.columns);
    runtime::Pacer(plots_.tasks.resident().stream, stage, row_work * static_cast<double>(region_.rows))
        .run_pieces(
            region_.rows, row_work,
            [&](std::size_t first, std::size_t rows) {
              fill(strip, first, rows);
              use(strip, first, rows);
            },
            most_rows_);
  }

 private:
  Region region_;
  DevicePlots plots_;
  WalkShape shape_;
  Walker walker_;
  std::size_t pitch_;
  std::size_t most_rows_;
};

}  // namespace

std::vector<std::uint64_t> DeviceEngine::shade(const Plot& plot, std::size_t band, const Region& region,
                                               Pixels pixels) {
  using layout::int32;
  using layout::uint32;
  const DevicePlots plots(resident_, {&plot, 1});
  WalkShape shape{Lines::verticals, band, plots.embeddings};
  shape.can_fold_gain = plots.one_radius;
  const Walker walker(plots.tasks, shape, region_program("shade", plots, shape, region), "shade");
  const ShadedRegion shaded{int32(region.first_row), uint32(region.rows), int32(region.first_column),
                            uint32(region.columns),  uint32(pixels.rows), uint32(pixels.columns)};
  const runtime::Buffer areas = stream_.zeros(pixels.count() * sizeof(std::uint64_t));
  const double row_work = walker.cell_work() * static_cast<double>(region.columns);
  const auto launch = [&](std::size_t first, std::size_t rows) {
    const std::int32_t row = int32(region.first_row + first);
    walker.launch(
        {0, 1, row, row + int32(rows), shaded.first_column, int32(region.first_column + region.columns)},
        {plots.limits, plots.stride, shaded, areas});
  };
  runtime::Pacer(stream_, "picture", row_work * static_cast<double>(region.rows))
      .run_pieces(region.rows, row_work, launch,
                  std::max<std::size_t>(resident_.tuning.max_launch_cells / region.columns, 1));
  return stream_.download<std::uint64_t>(areas, pixels.count());
}

void DeviceEngine::bit_rows(const Plot& plot, std::size_t band, const Region& region,
                            const BitRowCallback& receive) {
  const StripMaker strips(resident_, plot, band, region);
  std::vector<std::uint8_t> bytes(base::divide_up(region.columns, 8));
  strips.for_each_strip("matrix", [&](const runtime::Buffer& strip, std::size_t first, std::size_t rows) {
    const std::vector<std::uint32_t> words = stream_.download<std::uint32_t>(strip, rows * strips.pitch());
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        bytes[byte] =
            static_cast<std::uint8_t>(words[row * strips.pitch() + byte / 4] >> (24 - 8 * (byte % 4)));
      }
      receive(region.first_row + first + row, bytes);
    }
  });
}

Network DeviceEngine::network(const Plot& plot, std::size_t band, const LineRange& nodes) {
  using layout::uint32;
  const std::size_t all = plot.task.rows;
  const LineRange wanted = plot.task.rows_in(nodes);
  const auto end = static_cast<std::size_t>(wanted.end);
  const StripMaker strips(resident_, plot, band, {0, all, 0, all});
  const runtime::Kernel kernel =
      stream_.kernel(runtime::Source("triangles").add("recurrence/triangles.cl"), "count_triangles");
  const std::size_t group = stream_.group_size(kernel);
  const std::size_t height = strips.most_rows();
  const runtime::Buffer own = strips.empty_strip();
  const runtime::Buffer spare = all > height ? strips.empty_strip() : runtime::Buffer{};
  const runtime::Buffer degrees = stream_.zeros(all * sizeof(std::uint64_t));
  const runtime::Buffer triangles = stream_.zeros(all * sizeof(std::uint64_t));

  // As if every pair were linked; the pacer learns how few are.
  const auto pair_work = static_cast<double>(strips.pitch()) / 8;
  runtime::Pacer pacer(stream_, "network", static_cast<double>(wanted.size() * all) * pair_work);
  for (std::size_t own_first = static_cast<std::size_t>(wanted.first) / height * height; own_first < end;
       own_first += height) {
    const std::size_t own_rows = std::min(height, all - own_first);
    const std::size_t own_begin = std::max(own_first, static_cast<std::size_t>(wanted.first));
    strips.fill(own, own_first, own_rows);
    for (std::size_t other_first = 0; other_first < all; other_first += height) {
      const std::size_t other_rows = std::min(height, all - other_first);
      if (other_first != own_first) strips.fill(spare, other_first, other_rows);
      pacer.run_pieces(std::min(own_first + own_rows, end) - own_begin,
                       static_cast<double>(other_rows) * pair_work,
                       [&](std::size_t first, std::size_t count) {
                         stream_.launch(kernel, {{group, count, 1}, group},
                                        {own, uint32(own_first), uint32(own_begin + first),
                                         other_first == own_first ? own : spare, uint32(other_first),
                                         uint32(other_rows), uint32(strips.pitch()), degrees, triangles});
                       });
    }
  }
  return {0, stream_.download<std::uint64_t>(degrees, all), stream_.download<std::uint64_t>(triangles, all)};
}

}  // namespace clrecur::recurrence
