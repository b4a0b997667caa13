#include "recurrence/host/distances.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

// The units of this many cells fit into 64 bits.
constexpr std::size_t cells_at_once = 512;

// Of the cells from (i, j) on, with NaN where a vector is invalid.
void open_distances(const Samples& samples, const Vectors& vectors, const Task& task, std::size_t i,
                    std::size_t j, std::span<double> found) {
  const Validity& validity = samples.validity();
  if (!validity.rows.contains(task.first_row + i)) {
    return std::fill(found.begin(), found.end(), base::not_a_number);
  }
  vectors.distances(i, j, found.size(), found.data());
  if (validity.columns.count(task.first_column + j, found.size()) == found.size()) return;
  for (std::size_t place = 0; place < found.size(); ++place) {
    if (!validity.columns.contains(task.first_column + j + place)) found[place] = base::not_a_number;
  }
}

void add_to(DistanceSum& sum, const DistanceSum& more) {
  const std::uint64_t low = sum.low + (more.low & 0xffffffff);
  sum = {sum.high + more.high + (more.low >> 32) + (low >> 32), low & 0xffffffff, sum.cells + more.cells};
}

/// Adds up distances in whole units.
class Units {
 public:
  // The unit's reciprocal may be too large for one number.
  Units(const Kernels& kernels, int exponent)
      : kernels_(kernels),
        factors_{std::ldexp(1.0, -exponent / 2), std::ldexp(1.0, -exponent - -exponent / 2)} {}

  [[nodiscard]] DistanceSum sum_of(std::span<const double> distances) const {
    const UnitSum found = kernels_.add_units(distances, factors_);
    DistanceSum sum{.low = found.units, .cells = found.cells};
    for (std::size_t place = 0; found.small < found.cells && place < distances.size(); ++place) {
      const double units = distances[place] * factors_[0] * factors_[1];
      if (units >= 0x1p52) sum.low += static_cast<std::uint64_t>(units);
    }
    return sum;
  }

 private:
  const Kernels& kernels_;
  std::array<double, 2> factors_;
};

}  // namespace

void sum_distances(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band,
                   int unit_exponent, Pixels pixels, const LineRange& rows, Threads& threads,
                   std::span<DistanceSum> sums) {
  const Vectors vectors(samples, embedding, task);
  const Units units(samples.kernels(), unit_exponent);
  const LineRange wanted = task.rows_in(rows);
  const bool is_mirrored =
      is_symmetric(samples.job(), task) && pixels.count() == 1 && wanted.size() == task.rows;
  const std::size_t apart = std::clamp<std::size_t>(band, is_mirrored ? 1 : 0, task.slots());
  const double cells = static_cast<double>(wanted.size()) * static_cast<double>(task.columns);
  std::mutex sums_mutex;

  threads.run(
      wanted.size(), exact_operations(cells, vectors.components()), [&](const runtime::UnitRange& range) {
        std::array<double, cells_at_once + most_lanes> distances{};
        std::vector<DistanceSum> line(pixels.columns);
        const auto add_cells = [&](std::size_t i, std::size_t first, std::size_t end) {
          for (std::size_t j = first; j < end;) {
            const std::size_t pixel = j * pixels.columns / task.columns;
            const std::size_t pixel_end = base::divide_up((pixel + 1) * task.columns, pixels.columns);
            const std::span found(distances.data(), std::min({end, pixel_end, j + cells_at_once}) - j);
            open_distances(samples, vectors, task, i, j, found);
            add_to(line[pixel], units.sum_of(found));
            j += found.size();
          }
        };
        for (std::size_t place = range.first; place < range.end; ++place) {
          if (place % 64 == 63) range.report(base::ratio(place - range.first, range.end - range.first));
          const std::size_t i = static_cast<std::size_t>(wanted.first) + place;
          if (!is_mirrored)
            add_cells(i, 0, std::min(i + 1 - std::clamp<std::size_t>(apart, 1, i + 1), task.columns));
          add_cells(i, i + apart, task.columns);
          const std::size_t pixel_row = i * pixels.rows / task.rows;
          if (place + 1 < range.end && (i + 1) * pixels.rows / task.rows == pixel_row) continue;
          const std::lock_guard lock(sums_mutex);
          for (std::size_t pixel = 0; pixel < pixels.columns; ++pixel) {
            add_to(sums[pixel_row * pixels.columns + pixel], std::exchange(line[pixel], {}));
          }
        }
      });
  if (!is_mirrored) return;
  add_to(sums.front(), DistanceSum(sums.front()));
  if (band == 0) sums.front().cells += samples.validity().rows.count(task.first_row, task.rows);
}

void send_distance_rows(runtime::Stream& stream, const Grain& grain, const Samples& samples, const Task& task,
                        const DistanceRowCallback& receive) {
  const Vectors vectors(samples, 0, task);
  const std::size_t pitch = task.columns + most_lanes;
  const std::size_t height =
      std::clamp<std::size_t>(grain.held_bytes / 8 / sizeof(double) / pitch, 1, task.rows);
  std::vector<double> held(height * pitch);
  const auto held_row = [&](std::size_t row) { return std::span(held).subspan(row * pitch, task.columns); };
  for (std::size_t first = 0; first < task.rows; first += height) {
    const std::size_t count = std::min(height, task.rows - first);
    const runtime::Stream::Part part(stream, "distances", first, task.rows, count);
    const double operations =
        exact_operations(static_cast<double>(count * task.columns), vectors.components());
    Threads(stream, "distances", grain).run(count, operations, [&](const runtime::UnitRange& range) {
      for (std::size_t row = range.first; row < range.end; ++row) {
        open_distances(samples, vectors, task, first + row, 0, held_row(row));
      }
    });
    for (std::size_t row = 0; row < count; ++row) {
      stream.progress("distances", 1);
      receive(first + row, held_row(row));
    }
  }
}

}  // namespace clrecur::recurrence::host
