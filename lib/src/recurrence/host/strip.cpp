#include "recurrence/host/strip.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence::host {
namespace {

// Of the 32 columns from `origin` on, those in the range.
Word bits_in(const LineRange& range, std::int64_t origin) {
  const auto before = [&](std::int64_t column) {
    return Word{1} << std::clamp<std::int64_t>(column - origin, 0, 32);
  };
  return before(range.end) - before(range.first);
}

void clear_bits(Word* words, std::size_t first, std::size_t end) {
  if (first >= end) return;
  const Word kept_before = words[first / 64] & ((Word{1} << first % 64) - 1);
  std::fill(words + first / 64, words + end / 64, 0);
  words[end / 64] &= ~Word{0} << end % 64;
  words[first / 64] |= kept_before;
}

}  // namespace

BitRows valid_bits(const ValidVectors& valid, std::size_t first, std::size_t count) {
  BitRows bits(1, count);
  for (std::size_t place = 0; place < count; ++place) {
    if (valid.contains(first + place)) bits[0][place / 64] |= Word{1} << place % 64;
  }
  return bits;
}

Strip::Strip(const Samples& samples, const Task& task, const Area& area)
    : samples_(samples),
      task_(task),
      area_{std::min(area.band, task.slots()),
            area.lags.within(-static_cast<std::int64_t>(task.rows), static_cast<std::int64_t>(task.columns)),
            area.columns.within(0, static_cast<std::int64_t>(task.columns))},
      bits_(strip_rows, task.columns) {
  if (samples.validity().columns.count(task.first_column, task.columns) < task.columns) {
    valid_columns_ = valid_bits(samples.validity().columns, task.first_column, task.columns);
  }
}

void Strip::move_to(std::size_t i, std::size_t count) {
  first_row_ = i;
  columns_ = {0, 0};
  const auto band = static_cast<std::int64_t>(area_.band);
  for (std::size_t row = 0; row < strip_rows; ++row) {
    std::fill(bits_[row] + first_word_, bits_[row] + end_word_, 0);
    rows_[row] = {};
    if (row >= count || !samples_.validity().rows.contains(task_.first_row + i + row)) continue;
    const auto line = static_cast<std::int64_t>(i + row);
    const LineRange all = area_.columns.within(line + area_.lags.first, line + area_.lags.end);
    if (all.size() == 0) continue;
    rows_[row] = {all, LineRange{line + 1 - band, line + band}.within(all.first, all.end)};
    columns_ = {columns_.size() == 0 ? all.first : columns_.first, all.end};
  }
  first_word_ = static_cast<std::size_t>(columns_.first) / 64;
  end_word_ = base::divide_up(static_cast<std::size_t>(columns_.end), 64);
}

Screening Strip::screening_of(const Vectors& vectors, const Doubts& doubts, BitRows& below) {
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
  const std::size_t lanes = samples_.kernels().lanes;
  screening.first_block = static_cast<std::size_t>(columns_.first) / lanes;
  screening.end_block = base::divide_up(static_cast<std::size_t>(columns_.end), lanes);
  row_samples_.resize(vectors.components());
  screening.rows = row_samples_.data();
  screening.below = below[0];
  screening.pitch = below.pitch();
  return screening;
}

std::span<const DoubtfulCells> Strip::list_doubtful(Screening screening) {
  doubtful_.resize(
      std::max(doubtful_.size(), (screening.end_block - screening.first_block + 1) * strip_rows));
  screening.within = doubtful_.data();
  const std::span<DoubtfulCells> found(doubtful_.data(), samples_.kernels().screen(screening).listed);
  for (auto& [column, row, cells] : found) {
    Word wanted = bits_in(rows_[row].all, column) & ~bits_in(rows_[row].band, column);
    if (valid_columns_) wanted &= (*valid_columns_)[0][column / 64] >> column % 64;
    cells &= static_cast<std::uint16_t>(wanted);
  }
  return found;
}

void Strip::clear_unwanted() {
  for (std::size_t row = 0; row < strip_rows; ++row) {
    const auto& [all, band] = rows_[row];
    Word* words = bits_[row];
    clear_bits(words, 64 * first_word_, static_cast<std::size_t>(all.first));
    clear_bits(words, static_cast<std::size_t>(band.first), static_cast<std::size_t>(band.end));
    clear_bits(words, std::max(static_cast<std::size_t>(all.end), 64 * first_word_), 64 * end_word_);
    if (!valid_columns_) continue;
    const Word* valid = (*valid_columns_)[0];
    for (std::size_t word = first_word_, end = end_word_; word < end; ++word) words[word] &= valid[word];
  }
}

void Strip::find_inside(const Rule& rule, std::size_t place, std::size_t count, BitRows& inside) {
  std::array<Limit, strip_rows> limits{};
  double farthest = 0;
  for (std::size_t row = 0; row < count; ++row) {
    limits[row] = rule.limit(first_row_ + row);
    if (rows_[row].all.size() > 0) farthest = std::max(farthest, limits[row].distance);
  }
  const Vectors vectors = Vectors(samples_, rule.embedding, task_).up_to(farthest);
  ByRanks& by_ranks = by_ranks_[place];
  Doubts doubts;
  for (std::size_t row = 0; row < count; ++row) {
    doubts[row] = !by_ranks.intervals.empty() ? Filter::Doubt{0, 0}
                  : rule.per_row || row == 0  ? vectors.filter().doubt(limits[row])
                                              : doubts[0];
  }
  Screening screening = screening_of(vectors, doubts, inside);
  if (!vectors.has_plain_arithmetic()) {
    screening.exact = nullptr;
    return visit_doubtful(vectors, screening, [&](std::size_t row, std::size_t j, double distance) {
      inside[row][j / 64] |= Word{limits[row].holds(distance, j)} << j % 64;
    });
  }
  screening.limits = limits;
  if (!by_ranks.intervals.empty()) {
    screening.samples = by_ranks.samples;
    screening.intervals = by_ranks.intervals.data();
  }
  const Screened screened = samples_.kernels().screen(screening);

  const bool is_doubtful = 8 * screened.doubtful_blocks > screened.near_blocks + 16;
  if (vectors.metric() != Metric::maximum || !is_radius(rule, task_) || !by_ranks.intervals.empty() ||
      !takes(samples_.shortcuts(), is_doubtful)) {
    return;
  }
  const RankedCopy& ranked = vectors.ranked();
  if (ranked.has_at_most(16 * task_.columns)) by_ranks = {ranked.view(), ranked.intervals(limits[0])};
}

void Strip::find_recurrences(std::span<const Rule> rules, std::size_t i, std::size_t count) {
  move_to(i, count);
  if (rules.size() > 1 && !further_bits_) further_bits_.emplace(strip_rows, task_.columns);
  by_ranks_.resize(rules.size());
  for (const Rule& rule : rules) {
    const bool is_first = &rule == rules.data();
    BitRows& inside = is_first ? bits_ : *further_bits_;
    find_inside(rule, static_cast<std::size_t>(&rule - rules.data()), count, inside);
    if (is_first && !rule.outside) continue;
    const Word flip = rule.outside ? ~Word{0} : 0;
    for (std::size_t row = 0; row < strip_rows; ++row) {
      Word* own = inside[row];
      Word* all = bits_[row];
      for (std::size_t word = first_word_, end = end_word_; word < end; ++word) {
        const Word meets = std::exchange(own[word], 0) ^ flip;
        all[word] = is_first ? meets : all[word] & meets;
      }
    }
  }
  clear_unwanted();
}

}  // namespace clrecur::recurrence::host
