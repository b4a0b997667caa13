#include "recurrence/reference/engine.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "base/arithmetic.hpp"
#include "recurrence/reference/lines.hpp"
#include "recurrence/terms/plot_cuts.hpp"
#include "runtime/stream.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence {
namespace {

// Adds one component to the distances of a row, or to their squares. `round` is the arithmetic's rounding.
// A square is not rounded to float32 by itself, since drivers fuse it with the sum in PyRQA's kernels.
template <class Round>
void add_component(std::vector<double>& totals, Metric metric, double x, const double* y, std::size_t stride,
                   Round round) {
  for (std::size_t j = 0; j < totals.size(); ++j) {
    const double gap = std::abs(round(x - y[j * stride]));
    totals[j] = metric == Metric::maximum
                    ? std::max(totals[j], gap)
                    : round(totals[j] + (metric == Metric::manhattan ? gap : gap * gap));
  }
}

// What the cell `cell` of `cells` has in common with the pixels that it touches, in the units of
// Engine::shade.
struct Overlap {
  std::size_t pixel;
  std::uint64_t with_pixel;
  std::uint64_t with_next;
};

Overlap overlap_of(std::size_t cell, std::size_t cells, std::size_t pixels) {
  const std::size_t pixel = cell * pixels / cells;
  const std::size_t within = std::min(pixels, (pixel + 1) * cells - cell * pixels);
  return {pixel, within, pixels - within};
}

constexpr LineRange every_lag[1]{};

class ReferenceEngine final : public Engine {
 public:
  ReferenceEngine(runtime::Stream& stream, const Job& job)
      : stream_(stream),
        job_(job),
        row_values_(stream.host_values(job.rows, unused_storage_)),
        column_values_(stream.host_values(job.columns.value_or(job.rows), unused_storage_)),
        validity_{{row_values_, job.rows.channels(), job.embeddings},
                  {column_values_, job.rows.channels(), job.embeddings}} {}

  [[nodiscard]] const Validity& validity() const override { return validity_; }

  // The bits of distances are ordered as the distances are, so each pass finds 16 more bits of the answer.
  std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override {
    std::vector<Ranked> found;
    for (const Task& task : tasks) {
      std::uint64_t rank = ranks[found.size()];
      std::uint64_t prefix = 0;
      std::uint64_t cells = 0;
      for (int pass = 0; pass < 4; ++pass) {
        const runtime::Stream::Part part(stream_, "threshold", 4 * found.size() + pass, 4 * tasks.size());
        const int shift = 48 - 16 * pass;
        std::vector<std::uint64_t> counts(1 << 16);
        for_each_open_cell("threshold", embedding, task, band, {}, every_lag,
                           [&](std::size_t, std::size_t, double distance) {
                             const std::uint64_t digit =
                                 (std::bit_cast<std::uint64_t>(distance) - prefix) >> shift;
                             if (digit < counts.size()) ++counts[digit];
                           });
        std::uint64_t digit = 0;
        while (rank > counts[digit]) rank -= counts[digit++];
        prefix += digit << shift;
        cells = ranks[found.size()] - rank + counts[digit];
      }
      const std::uint64_t main_diagonal =
          is_symmetric(job_, task) && band == 0 ? validity_.rows.count(task.first_row, task.rows) : 0;
      found.push_back(
          {std::bit_cast<double>(prefix), ranks[found.size()] <= main_diagonal ? main_diagonal : cells});
    }
    return found;
  }

  Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                        double cells) override {
    std::mt19937_64 random(task.rows);
    std::vector<std::uint64_t> draws(draws_for(cells, 16, 1));
    for (std::uint64_t& draw : draws) {
      const std::size_t i = random() % task.rows;
      const std::size_t j = random() % task.columns;
      const Task column{task.first_row, task.rows, task.first_column + j, 1};
      draw = std::bit_cast<std::uint64_t>(in_band(i, j, band) ? base::not_a_number
                                                              : distances(embedding, column, i).front());
    }
    return bracket_by_draws(share, draws);
  }

  std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                 const Binning& binning, const LineRange& diagonals) override {
    std::vector<Bin> bins(binning.bins);
    const LineRange lags = lags_of(task, diagonals, is_symmetric(job_, task), 1).front();
    for_each_open_cell("threshold", embedding, task, band, {}, {&lags, 1},
                       [&](std::size_t, std::size_t, double distance) {
                         binning.add(bins, std::bit_cast<std::uint64_t>(distance));
                       });
    return bins;
  }

  std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                          std::size_t count, const LineRange& rows) override {
    std::vector<std::vector<Limit>> limits;
    for (const Task& task : tasks) {
      const runtime::Stream::Part part(stream_, "neighbours", limits.size(), tasks.size());
      const LineRange wanted = task.rows_in(rows);
      std::vector<Limit>& own = limits.emplace_back(wanted.size(), Limit::radius(base::infinity, true));
      for (std::size_t place = 0; place < own.size(); ++place) {
        stream_.progress("neighbours", base::ratio(place, own.size()));
        const std::size_t i = static_cast<std::size_t>(wanted.first) + place;
        const std::vector<double> row = distances(embedding, task, i);
        std::vector<std::pair<double, std::uint32_t>> cells;
        for (std::uint32_t j = 0; j < row.size(); ++j) {
          if (!std::isnan(row[j]) && !in_band(i, j, band)) cells.emplace_back(row[j], j);
        }
        if (cells.size() < count) continue;
        const auto last = cells.begin() + static_cast<std::ptrdiff_t>(count - 1);
        std::nth_element(cells.begin(), last, cells.end());
        own[place] = {last->first, last->second + 1};
      }
    }
    return limits;
  }

  std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                         std::span<const int> unit_exponents, Pixels pixels,
                                         const LineRange& rows) override {
    std::vector<DistanceSum> sums(tasks.size() * pixels.count());
    for (std::size_t place = 0; place < tasks.size(); ++place) {
      const runtime::Stream::Part part(stream_, "distances", place, tasks.size());
      const Task& task = tasks[place];
      for_each_open_cell(
          "distances", embedding, task, band, rows, every_lag,
          [&](std::size_t i, std::size_t j, double distance) {
            DistanceSum& sum = sums[(place * pixels.rows + i * pixels.rows / task.rows) * pixels.columns +
                                    j * pixels.columns / task.columns];
            sum.low += static_cast<std::uint64_t>(std::llrint(std::ldexp(distance, -unit_exponents[place])));
            sum = {sum.high + (sum.low >> 32), sum.low & 0xffffffff, sum.cells + 1};
          });
    }
    return sums;
  }

  std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band, std::span<const Limit> limits,
                                          const LineRange& diagonals) override {
    std::vector<std::uint64_t> counts(limits.size());
    for_each_open_cell("rates", 0, task, band, {}, lags_of(task, diagonals, is_symmetric(job_, task), 0),
                       [&](std::size_t, std::size_t j, double distance) {
                         const auto first = std::partition_point(
                             limits.begin(), limits.end(),
                             [&](const Limit& limit) { return !limit.holds(distance, j); });
                         if (first != limits.end())
                           ++counts[static_cast<std::size_t>(first - limits.begin())];
                       });
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
  }

  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override {
    std::vector<LineCounts> counts;
    for (const Plot& plot : plots) {
      const runtime::Stream::Part part(stream_, "lines", counts.size(), plots.size());
      TwinLineCounter counter(plot.task, request);
      for (std::size_t i = 0; i < plot.task.rows; ++i) {
        stream_.progress("lines", base::ratio(i, plot.task.rows));
        counter.add_row(i,
                        [&](std::size_t first, std::size_t count) { return cells(plot, i, first, count); });
      }
      counts.push_back(counter.counts());
    }
    return counts;
  }

  Network network(const Plot& plot, std::size_t band, const LineRange& nodes) override {
    const std::size_t all = plot.task.rows;
    std::vector<std::vector<std::uint64_t>> linked(all, std::vector<std::uint64_t>(base::divide_up(all, 64)));
    for_each_recurrence("matrix", plot, band, {0, all, 0, all}, [&](std::size_t i, std::size_t j) {
      linked[i][j / 64] |= std::uint64_t{1} << j % 64;
    });
    Network network{0, std::vector<std::uint64_t>(all), std::vector<std::uint64_t>(all)};
    for (std::size_t i = 0; i < all; ++i) {
      if (!nodes.contains(static_cast<std::int64_t>(i))) continue;
      stream_.progress("network", base::ratio(i, all));
      for (std::size_t j = 0; j < all; ++j) {
        if ((linked[i][j / 64] >> j % 64 & 1) == 0) continue;
        ++network.degree[i];
        for (std::size_t word = 0; word < linked[i].size(); ++word) {
          network.triangles[i] +=
              static_cast<std::uint64_t>(std::popcount(linked[i][word] & linked[j][word]));
        }
      }
      network.triangles[i] /= 2;
    }
    return network;
  }

  std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                   Pixels pixels) override {
    // A last cell has nothing in common with the pixel after it, which this has room for.
    std::vector<std::uint64_t> areas(pixels.count() + pixels.columns + 1);
    for_each_recurrence("picture", plot, band, region, [&](std::size_t i, std::size_t j) {
      const Overlap down = overlap_of(i - region.first_row, region.rows, pixels.rows);
      const Overlap across = overlap_of(j - region.first_column, region.columns, pixels.columns);
      const std::size_t pixel = down.pixel * pixels.columns + across.pixel;
      areas[pixel] += down.with_pixel * across.with_pixel;
      areas[pixel + 1] += down.with_pixel * across.with_next;
      areas[pixel + pixels.columns] += down.with_next * across.with_pixel;
      areas[pixel + pixels.columns + 1] += down.with_next * across.with_next;
    });
    areas.resize(pixels.count());
    return areas;
  }

  void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                const BitRowCallback& receive) override {
    for (std::size_t row = 0; row < region.rows; ++row) {
      const runtime::Stream::Part part(stream_, "matrix", row, region.rows);
      std::vector<std::uint8_t> bits(base::divide_up(region.columns, 8));
      const Region one_row{region.first_row + row, 1, region.first_column, region.columns};
      for_each_recurrence("matrix", plot, band, one_row, [&](std::size_t, std::size_t j) {
        bits[(j - region.first_column) / 8] |= 0x80 >> (j - region.first_column) % 8;
      });
      receive(one_row.first_row, bits);
    }
  }

  void distance_rows(const Task& task, const DistanceRowCallback& receive) override {
    for (std::size_t i = 0; i < task.rows; ++i) {
      stream_.progress("distances", base::ratio(i, task.rows));
      receive(i, distances(0, task, i));
    }
  }

 private:
  // Of row i, with NaN where a vector is invalid.
  [[nodiscard]] std::vector<double> distances(std::size_t embedding, const Task& task, std::size_t i) const {
    const auto& [first_channel, channels, dim, delay, metric] = job_.embeddings[embedding];
    const std::size_t stride = job_.rows.channels();
    std::vector<double> row(task.columns);
    for (std::size_t lag = 0; lag < dim; ++lag) {
      for (std::size_t channel = first_channel; channel < first_channel + channels; ++channel) {
        const double x = row_values_[(task.first_row + i + lag * delay) * stride + channel];
        const double* y = &column_values_[(task.first_column + lag * delay) * stride + channel];
        if (job_.float32_arithmetic) {
          add_component(row, metric, x, y, stride, series::rounded_to_float32);
        } else {
          add_component(row, metric, x, y, stride, [](double value) { return value; });
        }
      }
    }
    const bool valid_row = validity_.rows.contains(task.first_row + i);
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (metric == Metric::euclidean) row[j] = std::sqrt(row[j]);
      if (!valid_row || !validity_.columns.contains(task.first_column + j)) row[j] = base::not_a_number;
    }
    return row;
  }

  [[nodiscard]] std::vector<Cell> cells(const Plot& plot, std::size_t i, std::size_t first,
                                        std::size_t count) const {
    const Task part{plot.task.first_row, plot.task.rows, plot.task.first_column + first, count};
    std::vector<Cell> row(count, Cell::recurrent);
    for (const Rule& rule : plot.rules) {
      const std::vector<double> own = distances(rule.embedding, part, i);
      const Limit limit = rule.limit(i);
      for (std::size_t j = 0; j < row.size(); ++j) {
        if (limit.holds(own[j], first + j) == rule.outside) row[j] = Cell::blank;
        if (std::isnan(own[j])) row[j] = Cell::invalid;
      }
    }
    return row;
  }

  template <class Visitor>
  void for_each_open_cell(std::string_view stage, std::size_t embedding, const Task& task, std::size_t band,
                          const LineRange& rows, std::span<const LineRange> lags, Visitor&& visit) {
    const LineRange wanted = task.rows_in(rows);
    for (std::int64_t line = wanted.first; line < wanted.end; ++line) {
      const auto i = static_cast<std::size_t>(line);
      stream_.progress(stage, base::ratio(line - wanted.first, wanted.size()));
      for (const LineRange& range : lags) {
        const LineRange own = range.within(-line, static_cast<std::int64_t>(task.columns) - line);
        if (own.size() == 0) continue;
        auto j = static_cast<std::size_t>(line + own.first);
        for (const double distance :
             distances(embedding, {task.first_row, task.rows, task.first_column + j, own.size()}, i)) {
          if (!std::isnan(distance) && !in_band(i, j, band)) visit(i, j, distance);
          ++j;
        }
      }
    }
  }

  template <class Visitor>
  void for_each_recurrence(std::string_view stage, const Plot& plot, std::size_t band, const Region& region,
                           Visitor&& visit) {
    for (std::size_t i = region.first_row; i < region.first_row + region.rows; ++i) {
      stream_.progress(stage, base::ratio(i - region.first_row, region.rows));
      const std::vector<Cell> row = cells(plot, i, 0, plot.task.columns);
      for (std::size_t j = region.first_column; j < region.first_column + region.columns; ++j) {
        if (row[j] == Cell::recurrent && !in_band(i, j, band)) visit(i, j);
      }
    }
  }

  runtime::Stream& stream_;
  const Job& job_;
  std::vector<double> unused_storage_;  // host_values refuses a series that is not on the host
  std::span<const double> row_values_;
  std::span<const double> column_values_;
  Validity validity_;
};

}  // namespace

EngineMaker reference_engine() { return engine_of<ReferenceEngine>(); }

}  // namespace clrecur::recurrence
