#include "recurrence/estimate_cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <utility>

#include "base/arithmetic.hpp"
#include "recurrence/written_out.hpp"
#include "runtime/threads.hpp"

namespace clrecur::recurrence::estimate {
namespace {

constexpr std::size_t scanned_block = std::size_t{1} << 14;

// Calls `work(block, first, end)` for the blocks of `count` items.
template <class Work>
void for_each_block(runtime::Stream& stream, std::size_t count, std::size_t operations_for_each, Work work) {
  runtime::run_ranges(stream, "gaps", base::divide_up(count, scanned_block),
                      static_cast<double>(count) * static_cast<double>(operations_for_each),
                      [&](const runtime::UnitRange& range) {
                        for (std::size_t block = range.first; block < range.end; ++block)
                          work(block, block * scanned_block, std::min(count, (block + 1) * scanned_block));
                      });
}

// The steps are those of the exact analysis. NaN stays.
template <Metric metric>
double with_gap(double key, double gap) {
  if constexpr (metric == Metric::maximum) return std::max(key, std::abs(gap)) + gap * 0;
  return key + (metric == Metric::manhattan ? std::abs(gap) : gap * gap);
}

// The keys of the cosine metric are the Euclidean ones of vectors of length 1.
template <class Work>
void with_metric(Metric metric, Work work) {
  if (metric == Metric::maximum) return work(std::integral_constant<Metric, Metric::maximum>());
  if (metric == Metric::manhattan) return work(std::integral_constant<Metric, Metric::manhattan>());
  work(std::integral_constant<Metric, Metric::euclidean>());
}

// A `Step` is a number, or a constant that lets the compiler use vectors.
template <Metric metric, class XStep, class YStep>
void add_gaps(std::span<double> keys, const double* x, XStep x_step, const double* y, YStep y_step) {
  for (std::size_t k = 0; k < keys.size(); ++k)
    keys[k] = with_gap<metric>(keys[k], x[k * x_step] - y[k * y_step]);
}

constexpr std::integral_constant<std::size_t, 0> stays;
constexpr std::integral_constant<std::size_t, 1> by_one;

Vectors vectors_of(runtime::Stream& stream, const Job& job, const Series& series, std::size_t first,
                   std::size_t count) {
  const std::size_t channels = series.channels();
  std::vector<std::size_t> offsets;
  for (const auto& [lag, channel] : components_in(job, 0)) offsets.push_back(lag * channels + channel);
  return {stream,  series.values().subspan(first * channels),      channels, count,
          offsets, job.embeddings.front().metric == Metric::cosine};
}

}  // namespace

double ratio_error(std::span<const double> numerators, std::span<const double> denominators) {
  const double total = std::accumulate(denominators.begin(), denominators.end(), 0.0);
  const double ratio = base::ratio(std::accumulate(numerators.begin(), numerators.end(), 0.0), total);
  double squares = 0;
  for (std::size_t group = 0; group < groups; ++group) {
    const double residual = numerators[group] - ratio * denominators[group];
    squares += residual * residual;
  }
  return base::ratio(std::sqrt(squares * groups / (groups - 1)), total);
}

Vectors::Vectors(runtime::Stream& stream, std::span<const double> values, std::size_t channels,
                 std::size_t count, std::vector<std::size_t> offsets, bool needs_direction)
    : values_(values.data()),
      stride_(channels),
      count_(count),
      offsets_(std::move(offsets)),
      needs_direction_(needs_direction) {
  // Only near a missing sample, or a zero where that matters, can a vector be invalid.
  std::vector<char> is_suspect(base::divide_up(values.size(), scanned_block));
  for_each_block(stream, values.size(), 1, [&](std::size_t block, std::size_t first, std::size_t end) {
    const std::span<const double> own = values.subspan(first, end - first);
    is_suspect[block] = static_cast<char>(std::ranges::any_of(own, [](double x) { return std::isnan(x); }) ||
                                          (needs_direction && std::ranges::count(own, 0.0) > 0));
  });
  valid_ = count;
  if (std::ranges::count(is_suspect, 1) == 0) return;

  std::vector<std::size_t> valid_before(base::divide_up(count, scanned_block) + 1);
  for_each_block(stream, count, offsets_.size(), [&](std::size_t block, std::size_t first, std::size_t end) {
    const bool is_near = std::ranges::any_of(offsets_, [&](std::size_t offset) {
      return std::count(&is_suspect[(first * stride_ + offset) / scanned_block],
                        &is_suspect[((end - 1) * stride_ + offset) / scanned_block] + 1, 1) > 0;
    });
    std::size_t valid = end - first;
    for (std::size_t vector = first; is_near && vector < end; ++vector) valid -= is_valid(vector) ? 0 : 1;
    valid_before[block + 1] = valid;
  });
  std::partial_sum(valid_before.begin(), valid_before.end(), valid_before.begin());
  valid_ = valid_before.back();
  if (valid_ >= count / 4 + 1) return;

  listed_.resize(valid_);
  for_each_block(stream, count, offsets_.size(), [&](std::size_t block, std::size_t first, std::size_t end) {
    for (std::size_t place = valid_before[block]; place < valid_before[block + 1] && first < end; ++first) {
      if (is_valid(first)) listed_[place++] = base::uint32(first);
    }
  });
}

bool Vectors::is_valid(std::size_t vector) const {
  bool has_direction = !needs_direction_;
  for (const std::size_t offset : offsets_) {
    const double value = at(vector)[offset];
    if (std::isnan(value)) return false;
    has_direction = has_direction || value != 0;
  }
  return has_direction;
}

Cells::Cells(runtime::Stream& stream, const Job& job, const Task& task)
    : metric(job.embeddings.front().metric),
      rows(vectors_of(stream, job, job.rows, task.first_row, task.rows)),
      columns(job.columns ? vectors_of(stream, job, *job.columns, task.first_column, task.columns) : rows) {}

double Cells::key_work() const { return static_cast<double>(components() + 1); }

double Cells::distance_of(double key) const {
  if (metric == Metric::cosine) return cosine_of_chord(std::sqrt(key));
  return metric == Metric::euclidean ? std::sqrt(key) : key;
}

double Cells::last_key_within(double distance, bool inclusive) const {
  // The bits of keys are ordered as the keys are.
  std::uint64_t within = 0;
  for (std::uint64_t end = std::bit_cast<std::uint64_t>(base::infinity) + 1; within < end;) {
    const std::uint64_t middle = within + (end - within) / 2;
    const double own = distance_of(std::bit_cast<double>(middle));
    if (own < distance || (inclusive && own == distance)) {
      within = middle + 1;
    } else {
      end = middle;
    }
  }
  return within == 0 ? -1 : std::bit_cast<double>(within - 1);
}

Tile::Tile(const Cells& cells, std::size_t side)
    : cells_(cells),
      rows_(side),
      columns_(side),
      row_values_(side * cells.components()),
      column_values_(side * cells.components()),
      keys_(side),
      spare_(2 * cells.components()) {}

void Tile::fetch(const Vectors& vectors, std::size_t vector, std::span<double> components) const {
  for (std::size_t k = 0; k < components.size(); ++k)
    components[k] = vectors.at(vector)[vectors.offsets()[k]];
  if (cells_.metric == Metric::cosine) give_length_one(components);
}

void Tile::draw(Draws& draws) {
  // With all places known first, the memory serves many of them at once.
  for (std::size_t& i : rows_) i = cells_.rows.draw(draws);
  for (std::size_t& j : columns_) j = cells_.columns.draw(draws);
  const std::size_t components = cells_.components();
  for (std::size_t place = 0; place < side(); ++place) {
    fetch(cells_.rows, rows_[place], {&row_values_[place * components], components});
    fetch(cells_.columns, columns_[place], {spare_.data(), components});
    for (std::size_t k = 0; k < components; ++k) column_values_[k * side() + place] = spare_[k];
  }
}

std::size_t Tile::take_row(std::size_t place, std::size_t band) {
  const std::size_t components = cells_.components();
  std::ranges::fill(keys_, 0.0);
  with_metric(cells_.metric, [&](auto metric) {
    for (std::size_t k = 0; k < components; ++k)
      add_gaps<metric()>(keys_, &row_values_[place * components + k], stays, &column_values_[k * side()],
                         by_one);
  });
  std::size_t open = side();
  for (std::size_t other = 0; band > 0 && other < side(); ++other) {
    if (columns_[other] + band - 1 - rows_[place] >= 2 * band - 1) continue;
    keys_[other] = base::not_a_number;
    --open;
  }
  return open;
}

void Tile::line_keys(std::size_t i, std::size_t j, bool is_diagonal, std::span<double> keys) {
  const std::size_t components = cells_.components();
  if (cells_.metric == Metric::cosine) {
    for (std::size_t step = 0; step < keys.size(); ++step) {
      if (is_diagonal || step == 0) fetch(cells_.rows, i + step, {spare_.data(), components});
      fetch(cells_.columns, j + step, {&spare_[components], components});
      keys[step] = 0;
      for (std::size_t k = 0; k < components; ++k)
        keys[step] = with_gap<Metric::euclidean>(keys[step], spare_[k] - spare_[components + k]);
    }
    return;
  }
  const double* const x = cells_.rows.at(i);
  const double* const y = cells_.columns.at(j);
  const std::span<const std::size_t> offsets = cells_.rows.offsets();
  with_metric(cells_.metric, [&](auto metric) {
    if (keys.size() == 1) {
      double key = 0;
      for (const std::size_t offset : offsets) key = with_gap<metric()>(key, x[offset] - y[offset]);
      keys[0] = key;
      return;
    }
    std::ranges::fill(keys, 0.0);
    const std::size_t stride = cells_.rows.stride();
    for (const std::size_t offset : offsets) {
      if (stride > 1) {
        add_gaps<metric()>(keys, x + offset, is_diagonal ? stride : 0, y + offset, stride);
      } else if (is_diagonal) {
        add_gaps<metric()>(keys, x + offset, by_one, y + offset, by_one);
      } else {
        add_gaps<metric()>(keys, x + offset, stays, y + offset, by_one);
      }
    }
  });
}

// With more than a recurrence or two in each row, those of a tile would tell little more than its rows do.
Round::Round(double cells, double rate)
    : side(static_cast<std::size_t>(std::clamp(std::min(1.5 / rate, std::sqrt(cells / groups)), 4.0, 256.0))),
      tiles(static_cast<std::size_t>(
          std::ceil(std::max(cells / static_cast<double>(groups * side * side), 1.0)))) {}

double Round::work(const Cells& plot) const {
  const double fetch_work = 200 + 10 * plot.key_work();
  return cells() * (plot.key_work() + 2 * fetch_work / static_cast<double>(side));
}

void Round::run(runtime::Stream& stream, const Cells& plot, std::span<Draws> draws, double work, double done,
                double all, const std::function<void(std::size_t group, Tile& tile)>& take) const {
  const auto count = [](double cells) { return static_cast<std::size_t>(cells); };
  const runtime::Stream::Part part(stream, "estimate", count(done), count(std::max(all, done + cells())),
                                   count(cells()));
  runtime::run_ranges(stream, "estimate", groups, work / 2, [&](const runtime::UnitRange& range) {
    Tile tile(plot, side);
    for (std::size_t group = range.first; group < range.end; ++group) {
      Draws own = draws[group];
      for (std::size_t drawn = 0; drawn < tiles; ++drawn) {
        if (drawn % 16 == 15)
          range.report(base::ratio((group - range.first) * tiles + drawn, (range.end - range.first) * tiles));
        tile.draw(own);
        take(group, tile);
      }
      draws[group] = own;
    }
  });
}

std::vector<Draws> draws_of(std::uint64_t seed, std::uint32_t purpose) {
  std::vector<Draws> draws;
  draws.reserve(groups);
  for (std::size_t group = 0; group < groups; ++group)
    draws.emplace_back(seed, std::uint64_t{purpose} << 32 | group);
  return draws;
}

}  // namespace clrecur::recurrence::estimate
