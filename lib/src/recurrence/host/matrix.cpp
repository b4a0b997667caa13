#include "recurrence/host/matrix.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "recurrence/host/lines.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

LineRange range_of(std::size_t first, std::size_t count) {
  return {static_cast<std::int64_t>(first), static_cast<std::int64_t>(first + count)};
}

// The rows that fit into `bytes`, as whole strips.
std::size_t rows_within(std::size_t bytes, std::size_t columns) {
  return base::round_up(bytes / sizeof(Word) / BitRows(0, columns).pitch() + 1, strip_rows);
}

Word with_bytes_mirrored(Word word) {
  word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
}

/// One thread's strip, and room for numbers.
template <class Number>
struct StripAnd {
  StripAnd(const Samples& samples, const Task& task, const Area& area, std::size_t count)
      : strip(samples, task, area), numbers(count) {}

  RowStrip strip;
  std::vector<Number> numbers;
};

/// A row of pixels as the differences between neighbours, so that a run changes it only at its edges. Along
/// the row, a cell is as many units as there are pixels, and a pixel as many as there are cells.
class PixelSteps {
 public:
  PixelSteps(const Region& region, std::size_t pixels) : region_(region), pixels_(pixels) {
    for (std::size_t cell = 0; cell <= region.columns; ++cell) {
      pixel_of_.push_back(base::uint32(cell * pixels / region.columns));
    }
  }

  /// Ends count negatively, which unsigned numbers do by wrapping around.
  void add(std::span<const std::uint32_t> edges, std::uint64_t weight, std::uint64_t* steps) const {
    for (const std::uint32_t edge : edges) {
      const std::size_t cell = edge - region_.first_column;
      const std::size_t pixel = pixel_of_[cell];
      const std::uint64_t before = cell * pixels_ - pixel * region_.columns;
      if (pixel < pixels_) steps[pixel] += weight * (region_.columns - before);
      if (pixel + 1 < pixels_) steps[pixel + 1] += weight * before;
      weight = 0 - weight;
    }
  }

 private:
  Region region_;
  std::size_t pixels_;
  std::vector<std::uint32_t> pixel_of_;
};

// Counting the bits of wide pixels is faster than following each run.
constexpr std::size_t wide_pixel_cells = 32;

std::vector<PixelBorder> pixel_borders(const Region& region, std::size_t pixels) {
  std::vector<PixelBorder> borders;
  for (std::size_t place = 0; place <= pixels * region.columns; place += region.columns)
    borders.push_back({base::uint32(region.first_column + place / pixels), base::uint32(place % pixels)});
  return borders;
}

}  // namespace

Area Matrix::area_of(const Region& region) const {
  return {.band = band_, .columns = range_of(region.first_column, region.columns)};
}

double Matrix::operations_on(const Region& region) const {
  return screening_operations(static_cast<double>(region.rows) * static_cast<double>(region.columns + 200),
                              components_of(samples_.job(), plot_));
}

BitRows Matrix::rows_of(const Region& region, Threads& threads) const {
  BitRows rows(region.rows, region.columns);
  const auto copy = [&](RowStrip& strip, std::size_t i, std::size_t count) {
    strip.find_recurrences(plot_.rules, i, count);
    for (std::size_t row = 0; row < count; ++row) {
      Word* words = rows[i + row - region.first_row];
      for (std::size_t j = 0; j < region.columns; j += 64)
        *words++ = word_at(strip.rows[row], region.first_column + j);
    }
  };
  threads.run_strips<RowStrip>(range_of(region.first_row, region.rows), operations_on(region), copy, samples_,
                               plot_.task, area_of(region));
  return rows;
}

// The rows of a block of nodes are held, and all rows pass by them.
void Matrix::add_triangles(const Region& block, Threads& threads, Network& network) const {
  const Kernels& kernels = samples_.kernels();
  const std::size_t all = plot_.task.rows;
  const std::size_t words = base::divide_up(all, 64);
  const BitRows held = rows_of(block, threads);
  double links = 0;
  for (std::size_t node = 0; node < block.rows; ++node) {
    links +=
        static_cast<double>(network.degree[block.first_row + node] = kernels.count_bits(held[node], 0, all));
  }
  using Counter = StripAnd<std::uint64_t>;
  const auto count_paths = [&](Counter& own, std::size_t j, std::size_t count) {
    own.strip.find_recurrences(plot_.rules, j, count);
    for (std::size_t node = 0; node < block.rows; ++node) {
      for (Word linked = word_at(held[node], j) & ((1U << count) - 1); linked != 0; linked &= linked - 1) {
        const auto row = static_cast<std::size_t>(std::countr_zero(linked));
        own.numbers[node] += kernels.common_bits(held[node], own.strip.rows[row], words);
      }
    }
  };
  const double operations = operations_on({0, all, 0, all}) + links * static_cast<double>(words + 10);
  threads
      .run_strips<Counter>(range_of(0, all), operations, count_paths, samples_, plot_.task, Area{band_},
                           block.rows)
      .for_each([&](const Counter& own) {
        for (std::size_t node = 0; node < block.rows; ++node) {
          network.triangles[block.first_row + node] += own.numbers[node];
        }
      });
}

Network Matrix::network(const LineRange& nodes) {
  const std::size_t all = plot_.task.rows;
  const LineRange wanted = plot_.task.rows_in(nodes);
  const std::size_t height = rows_within(grain_.held_bytes, all);
  Network network{0, std::vector<std::uint64_t>(all), std::vector<std::uint64_t>(all)};
  for (std::size_t done = 0; done < wanted.size(); done += height) {
    const Region block{static_cast<std::size_t>(wanted.first) + done, std::min(height, wanted.size() - done),
                       0, all};
    const runtime::Stream::Part part(stream_, "network", done, wanted.size(), block.rows);
    Threads threads(stream_, "network", grain_, 2);
    add_triangles(block, threads, network);
  }
  // Each was found from both of its other corners.
  for (std::uint64_t& triangles : network.triangles) triangles /= 2;
  return network;
}

std::vector<std::uint64_t> Matrix::shade(const Region& region, Pixels pixels) {
  const bool is_mirrored = is_symmetric(samples_.job(), plot_.task) &&
                           region.first_row == region.first_column && region.rows == region.columns &&
                           pixels.rows == pixels.columns && std::ranges::all_of(plot_.rules, is_radius);
  Threads threads(stream_, "picture", grain_);
  if (!is_mirrored || !takes(grain_.shortcuts, region.rows > 4 * pixels.rows))
    return shade_lags(region, pixels, {}, threads);
  const std::vector<std::uint64_t> above = shade_lags(region, pixels, {.first = 1}, threads);
  std::vector<std::uint64_t> areas = shade_lags(region, pixels, {0, 1}, threads);
  for (std::size_t row = 0; row < pixels.rows; ++row) {
    for (std::size_t column = 0; column < pixels.rows; ++column)
      areas[row * pixels.rows + column] +=
          above[row * pixels.rows + column] + above[column * pixels.rows + row];
  }
  return areas;
}

// A thread owns some rows of pixels, and finds all rows of cells that overlap them.
std::vector<std::uint64_t> Matrix::shade_lags(const Region& region, Pixels pixels, const LineRange& lags,
                                              Threads& threads) const {
  using Shader = StripAnd<std::uint32_t>;
  const std::vector<PixelBorder> borders = pixel_borders(region, pixels.columns);
  std::optional<PixelSteps> steps;
  if (region.columns < wide_pixel_cells * pixels.columns) steps.emplace(region, pixels.columns);
  const std::size_t height = base::divide_up(4 * strip_rows * pixels.rows, region.rows);
  const std::size_t units = base::divide_up(pixels.rows, height);
  std::vector<std::uint64_t> areas(pixels.count());
  Area area = area_of(region);
  area.lags = lags;
  PerThread<Shader> shaders(threads.count(units, operations_on(region)));
  threads.run(units, operations_on(region), [&](const runtime::UnitRange& range) {
    Shader& shader =
        shaders.of(range.thread, samples_, plot_.task, area, steps ? region.columns + most_lanes : 0);
    const StripRows& strip = shader.strip.rows;
    std::uint32_t* const edges = shader.numbers.data();
    const std::size_t top = range.first * height;
    const std::size_t bottom = std::min(range.end * height, pixels.rows);
    const std::size_t first = top * region.rows / pixels.rows;
    const std::size_t end = base::divide_up(bottom * region.rows, pixels.rows);
    for (std::size_t cell = first; cell < end; ++cell) {
      const std::size_t row = (cell - first) % strip_rows;
      if (row == 0) {
        range.report(base::ratio(cell - first, end - first));
        shader.strip.find_recurrences(plot_.rules, region.first_row + cell, std::min(strip_rows, end - cell));
      }
      const Word* const bits = strip[row];
      const Kernels& kernels = samples_.kernels();
      const std::size_t found =
          steps ? kernels.edges(bits, strip.first_word(), strip.end_word() + 1, edges) : 0;
      const auto pixel_at = [&](std::size_t word) {
        const std::size_t column =
            std::clamp(64 * word, region.first_column, region.first_column + region.columns);
        return (column - region.first_column) * pixels.columns / region.columns;
      };
      const std::size_t left = pixel_at(strip.first_word());
      const std::size_t right = std::min(pixel_at(strip.end_word()) + 1, pixels.columns);
      const auto add = [&](std::size_t line, std::uint64_t weight) {
        std::uint64_t* const own = &areas[line * pixels.columns];
        steps ? steps->add({edges, found}, weight, own)
              : kernels.add_areas(bits, std::span(borders).subspan(left, right - left + 1), pixels.columns,
                                  weight, own + left);
      };
      const std::size_t pixel = cell * pixels.rows / region.rows;
      const std::size_t within = std::min(pixels.rows, (pixel + 1) * region.rows - cell * pixels.rows);
      if (pixel >= top) add(pixel, within);
      if (within < pixels.rows && pixel + 1 < bottom) add(pixel + 1, pixels.rows - within);
    }
    for (std::size_t pixel = top; steps && pixel < bottom; ++pixel) {
      std::uint64_t* line = &areas[pixel * pixels.columns];
      std::partial_sum(line, line + pixels.columns, line);
    }
  });
  return areas;
}

void Matrix::send_rows(const Region& region, const BitRowCallback& receive) {
  const std::size_t height = rows_within(grain_.held_bytes / 8, region.columns);
  for (std::size_t done = 0; done < region.rows; done += height) {
    const Region block{region.first_row + done, std::min(height, region.rows - done), region.first_column,
                       region.columns};
    const runtime::Stream::Part part(stream_, "matrix", done, region.rows, block.rows);
    Threads threads(stream_, "matrix", grain_);
    BitRows rows = rows_of(block, threads);
    for (std::size_t row = 0; row < block.rows; ++row) {
      stream_.progress("matrix", 1);
      std::transform(rows[row], rows[row] + base::divide_up(region.columns, 64), rows[row],
                     with_bytes_mirrored);
      receive(block.first_row + row,
              {reinterpret_cast<const std::uint8_t*>(rows[row]), base::divide_up(region.columns, 8)});
    }
  }
}

}  // namespace clrecur::recurrence::host
