#include "recurrence/host/strip.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence::host {

Strip::Strip(const Samples& samples, const Task& task, const Area& area)
    : samples_(samples),
      task_(task),
      area_{std::min(area.band, task.slots()),
            area.lags.within(-static_cast<std::int64_t>(task.rows), static_cast<std::int64_t>(task.columns)),
            area.columns.within(0, static_cast<std::int64_t>(task.columns))},
      tiles_(task.columns) {
  if (samples.validity().columns.count(task.first_column, task.columns) < task.columns) {
    valid_columns_ = valid_bits(samples.validity().columns, task.first_column, task.columns);
  }
}

RowCounts Strip::counts() const {
  return samples_.kernels().count_rows(tiles_.cells.data(), tiles_.live.data(), tiles_.first_group,
                                       tiles_.end_group);
}

std::uint64_t Strip::count() const {
  const RowCounts by_row = counts();
  return std::accumulate(by_row.begin(), by_row.end(), std::uint64_t{0});
}

void Strip::move_to(std::size_t i, std::size_t count) {
  first_row_ = i;
  used_rows_ = 0;
  columns_ = shared_ = bands_ = {0, 0};
  const auto band = static_cast<std::int64_t>(area_.band);
  for (std::size_t row = 0; row < strip_rows; ++row) {
    rows_[row] = {};
    if (row >= count || !samples_.validity().rows.contains(task_.first_row + i + row)) continue;
    const auto line = static_cast<std::int64_t>(i + row);
    const LineRange all = area_.columns.within(line + area_.lags.first, line + area_.lags.end);
    if (all.size() == 0) continue;
    const LineRange barred = LineRange{line + 1 - band, line + band}.within(all.first, all.end);
    rows_[row] = {all, barred};
    // No end of these ranges moves left from one row to the next.
    columns_ = {used_rows_ == 0 ? all.first : columns_.first, all.end};
    shared_ = {all.first, used_rows_ == 0 ? all.end : shared_.end};
    if (barred.size() > 0) bands_ = {bands_.size() == 0 ? barred.first : bands_.first, barred.end};
    used_rows_ |= Word{0xff} << row * tile_columns;
  }
  tiles_.clear_for(columns_);
}

Word Strip::wanted_cells(std::size_t tile) const {
  const auto column = static_cast<std::int64_t>(tile * tile_columns);
  const auto end = column + static_cast<std::int64_t>(tile_columns);
  Word cells = used_rows_;
  if (column < shared_.first || end > shared_.end || (column < bands_.end && end > bands_.first)) {
    cells = 0;
    for (std::size_t row = 0; row < strip_rows; ++row)
      cells |= (row_cells_in(rows_[row].all, tile) & ~row_cells_in(rows_[row].band, tile))
               << row * tile_columns;
  }
  return valid_columns_ ? cells & ((*valid_columns_)[0][tile / 8] >> tile % 8 * 8 & 0xff) * each_row : cells;
}

void Strip::clear_unwanted() {
  const auto clear = [&](const LineRange& columns) {
    tiles_.for_each_live(columns, [&](std::size_t tile) { tiles_.cells[tile] &= wanted_cells(tile); });
  };
  if (valid_columns_ || used_rows_ != ~Word{0}) return clear(columns_);
  clear({columns_.first, shared_.first + 1});
  clear({shared_.end - 1, columns_.end});
  clear(bands_);
}

Screening Strip::screening_of(const Vectors& vectors, const Doubts& doubts) const {
  Screening screening = vectors.screening(first_row_);
  // The kernel's sums begin at minus the interval's start, and are rounded on that scale.
  const double rounding = static_cast<double>(vectors.components() + 4) * 0x1p-24;
  for (std::size_t row = 0; row < strip_rows; ++row) {
    screening.widths[row] = -1;
    if (!doubts[row] || rows_[row].all.size() == 0) continue;
    const auto [low, high] = *doubts[row];
    screening.starts[row] = static_cast<float>(std::max(low - rounding * high, 0.0));
    screening.widths[row] = static_cast<float>(high + rounding * high - screening.starts[row]);
  }
  return screening;
}

std::span<DoubtfulCells> Strip::screen(Screening screening, Tiles& below) {
  const Kernels& kernels = samples_.kernels();
  if (&below == &tiles_) {
    tiles_.make_live(columns_);
  } else {
    std::copy(&tiles_.live[below.first_group], &tiles_.live[below.end_group], &below.live[below.first_group]);
  }
  ranges_.resize(std::max(ranges_.size(), screening.offsets.size()));
  kernels.rule_out(screening, ranges_.data(), below.first_group, below.end_group, below.live.data());
  below.near_count =
      kernels.list_bits(below.live.data(), below.first_group, below.end_group, below.near.data());
  below.clear_live();

  row_values_.resize(room_for_values(ranges_.size()));
  if (doubtful_.size() < below.near_count) doubtful_.resize(below.near_count);
  screening.tiles = std::span(below.near).first(below.near_count);
  screening.within = doubtful_.data();
  screening.row_values = row_values_.data();
  screening.below = below.cells.data();
  screening.live = below.live.data();
  return std::span(doubtful_).first(kernels.screen(screening));
}

std::span<const DoubtfulCells> Strip::list_doubtful(Screening screening, Tiles& below) {
  screening.exact = nullptr;
  const std::span<DoubtfulCells> found = screen(screening, below);
  for (auto& [tile, cells] : found) cells &= wanted_cells(tile);
  return found;
}

void Strip::find_inside(const Rule& rule, std::size_t count, Way& way, Tiles& inside) {
  std::array<Limit, strip_rows> limits{};
  double farthest = 0;
  for (std::size_t row = 0; row < count; ++row) {
    limits[row] = rule.limit(first_row_ + row);
    if (rows_[row].all.size() > 0) farthest = std::max(farthest, limits[row].distance);
  }
  const Vectors vectors = Vectors(samples_, rule.embedding, task_).up_to(farthest);
  const bool by_ranks = !way.intervals.empty();
  Doubts doubts;
  bool are_finite = true;
  for (std::size_t row = 0; row < count; ++row) {
    doubts[row] = by_ranks                   ? Filter::Doubt{0, 0}
                  : rule.per_row || row == 0 ? vectors.filter().doubt(limits[row])
                                             : doubts[0];
    are_finite = are_finite && std::isfinite(doubts[row]->high);
  }
  Screening screening = screening_of(vectors, doubts);
  if (!vectors.has_plain_arithmetic()) {
    return visit_doubtful(vectors, screening, inside, [&](std::size_t row, std::size_t j, double distance) {
      inside.cells[j / tile_columns] |= Word{limits[row].holds(distance, j)}
                                        << (row * tile_columns + j % tile_columns);
    });
  }
  screening.limits = limits;
  if (by_ranks) {
    screening.samples = way.ranks;
    screening.intervals = way.intervals.data();
  } else if (way.takes_whole_samples && are_finite && vectors.gains_by_whole_samples(task_.columns)) {
    if (std::exchange(way.filter, &vectors.filter()) != &vectors.filter())
      way.whole = vectors.whole_samples();
    screening.whole = &way.whole;
  }
  way.doubtful_tiles += screen(screening, inside).size();
  way.near_tiles += inside.near_count;
  if (!by_ranks) review(rule, vectors, screening.whole != nullptr, way);
}

void Strip::review(const Rule& rule, const Vectors& vectors, bool took_whole_samples, Way& way) const {
  // The first strips may be unusual.
  const bool has_seen_enough = way.near_tiles * vectors.components() > 20'000;
  const double share = base::ratio(way.doubtful_tiles, way.near_tiles);
  // Against the steps that whole numbers save in a tile stand those of its exact rows.
  const double affordable_share = base::ratio(vectors.components() / 2 * 2, 3 * vectors.components() + 15);
  if (way.is_settled) return;
  if (took_whole_samples) {
    if (has_seen_enough && !takes(samples_.shortcuts(), share < affordable_share))
      way = {.takes_whole_samples = false, .whole_share = share};
  } else if (!way.takes_whole_samples) {
    // Ties are in doubt either way.
    if (has_seen_enough)
      way = {.takes_whole_samples = way.whole_share - share < affordable_share, .is_settled = true};
  } else if (vectors.metric() == Metric::maximum && is_radius(rule) &&
             takes(samples_.shortcuts(), way.near_tiles > 200 && share > 0.1)) {
    const RankedCopy& ranked = vectors.ranked();
    way.is_settled = true;
    if (ranked.has_at_most(16 * task_.columns))
      way = {.ranks = ranked.view(), .intervals = ranked.intervals(rule.limit(0))};
  }
}

void Strip::find_recurrences(std::span<const Rule> rules, std::size_t i, std::size_t count) {
  move_to(i, count);
  if (used_rows_ == 0) return;
  ways_.resize(rules.size());
  find_inside(rules.front(), count, ways_.front(), tiles_);
  if (rules.front().outside) {
    tiles_.make_live(columns_);
    tiles_.near_count = SIZE_MAX;
    tiles_.for_each_live(columns_, [&](std::size_t tile) { tiles_.cells[tile] = ~tiles_.cells[tile]; });
  }
  for (std::size_t place = 1; place < rules.size(); ++place) {
    if (!further_tiles_) further_tiles_.emplace(task_.columns);
    further_tiles_->clear_for(columns_);
    find_inside(rules[place], count, ways_[place], *further_tiles_);
    const Word flip = rules[place].outside ? ~Word{0} : 0;
    for (std::size_t group = tiles_.first_group; group < tiles_.end_group; ++group) {
      if (tiles_.live[group] == 0) continue;
      Word* const all = &tiles_.cells[group * group_tiles];
      const Word* const own = &further_tiles_->cells[group * group_tiles];
      for (std::size_t tile = 0; tile < group_tiles; ++tile) all[tile] &= own[tile] ^ flip;
      tiles_.live[group] &= further_tiles_->live[group] | flip;
    }
  }
  clear_unwanted();
}

}  // namespace clrecur::recurrence::host
