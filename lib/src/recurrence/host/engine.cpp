#include "recurrence/host/engine.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "base/arithmetic.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur::recurrence {
namespace {

using Words = std::vector<std::uint64_t>;

// The most distances that a search for a rank holds.
constexpr std::size_t most_candidates = std::size_t{1} << 24;

// The least total whose distance is not inside the limit. Square roots never fall as their arguments rise, so
// a search over the bits of the totals finds it exactly.
double least_total_outside(const Limit& limit, Metric metric) {
  std::uint64_t low = 0;
  auto high = std::bit_cast<std::uint64_t>(base::infinity);
  while (low < high) {
    const std::uint64_t middle = low + (high - low) / 2;
    const auto total = std::bit_cast<double>(middle);
    if (limit.holds(metric == Metric::euclidean ? std::sqrt(total) : total, 0)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::bit_cast<double>(low);
}

void clear_band(Words& words, std::size_t i, std::size_t band, std::size_t columns) {
  if (band == 0) return;
  const std::size_t end = std::min(columns, i + std::min(band, columns));
  for (std::size_t j = i < band ? 0 : i - band + 1; j < end; ++j)
    words[j / 64] &= ~(std::uint64_t{1} << j % 64);
}

// Calls `visit(j, is_set)` wherever bit j of `now` differs from bit j - 1 of `before`.
template <class Visitor>
void for_each_change(const Words& now, const Words& before, Visitor&& visit) {
  std::uint64_t carry = 0;
  for (std::size_t word = 0; word < now.size(); ++word) {
    for (std::uint64_t changes = now[word] ^ (before[word] << 1 | carry); changes != 0;
         changes &= changes - 1) {
      const int bit = std::countr_zero(changes);
      visit(word * 64 + static_cast<std::size_t>(bit), (now[word] >> bit & 1) != 0);
    }
    carry = before[word] >> 63;
  }
}

}  // namespace

// A task's distances, squared if they are Euclidean, in the twin's order of operations.
class HostEngine::Totals {
 public:
  Totals(const HostEngine& host, std::size_t embedding, const Task& task)
      : host_(host), embedding_(host.job_.embeddings[embedding]), task_(task) {
    const std::size_t stride = host.job_.rows.channels();
    length_ = base::round_up(task.columns, 64) + embedding_.reach();
    channels_.resize(length_ * embedding_.channels);
    for (std::size_t channel = 0; channel < embedding_.channels; ++channel) {
      for (std::size_t j = 0; j < task.columns + embedding_.reach(); ++j) {
        channels_[channel * length_ + j] =
            host.column_values_[(task.first_column + j) * stride + embedding_.first_channel + channel];
      }
    }
    open_.resize(base::divide_up(task.columns, 64));
    for (std::size_t j = 0; j < task.columns; ++j) {
      if (host.validity_.columns.contains(task.first_column + j)) open_[j / 64] |= std::uint64_t{1} << j % 64;
    }
  }

  [[nodiscard]] std::size_t words() const { return open_.size(); }
  [[nodiscard]] bool is_valid_row(std::size_t i) const {
    return host_.validity_.rows.contains(task_.first_row + i);
  }
  /// A bit for each valid column.
  [[nodiscard]] const Words& open() const { return open_; }

  /// Of the cells from (i, j) on.
  template <std::size_t count>
  std::array<double, count> at(std::size_t i, std::size_t j) const {
    switch (embedding_.metric) {
      case Metric::maximum:
        return sum<count>(i, j, [](double total, double gap) { return std::max(total, std::abs(gap)); });
      case Metric::manhattan:
        return sum<count>(i, j, [](double total, double gap) { return total + std::abs(gap); });
      case Metric::euclidean: break;
    }
    return sum<count>(i, j, [](double total, double gap) { return total + gap * gap; });
  }

  /// A bit for each total below `bound`.
  static std::uint64_t below(const std::array<double, 64>& totals, double bound) {
    // Totals are not negative, so they are ordered as their bits are.
    const auto bits = std::bit_cast<std::uint64_t>(bound);
    std::uint64_t word = 0;
    for (std::size_t byte = 0; byte < 64; byte += 8) {
      std::uint64_t part = 0;
      for (std::size_t bit = 8; bit-- > 0;) {
        part = 2 * part + (std::bit_cast<std::uint64_t>(totals[byte + bit]) < bits ? 1 : 0);
      }
      word |= part << byte;
    }
    return word;
  }

 private:
  template <std::size_t count, class Add>
  std::array<double, count> sum(std::size_t i, std::size_t j, Add add) const {
    const std::size_t stride = host_.job_.rows.channels();
    std::array<double, count> totals{};
    for (std::size_t lag = 0; lag <= embedding_.reach(); lag += embedding_.delay) {
      for (std::size_t channel = 0; channel < embedding_.channels; ++channel) {
        const double x =
            host_.row_values_[(task_.first_row + i + lag) * stride + embedding_.first_channel + channel];
        const double* y = &channels_[channel * length_ + j + lag];
        for (std::size_t lane = 0; lane < count; ++lane) totals[lane] = add(totals[lane], x - y[lane]);
      }
    }
    return totals;
  }

  const HostEngine& host_;
  Embedding embedding_;
  Task task_;
  std::size_t length_ = 0;
  std::vector<double> channels_;  // the columns' samples, one channel after another
  Words open_;
};

std::optional<LineCounts> HostEngine::quick_lines(const Plot& plot, const LineRequest& request) {
  if (job_.float32_arithmetic || plot.rules.size() != 1 || request.border || request.profile ||
      request.gaps || request.verticals != LineRange{} || request.diagonals != LineRange{}) {
    return std::nullopt;
  }
  const Rule& rule = plot.rules.front();
  const Task& task = plot.task;
  if (rule.per_row || rule.outside) return std::nullopt;
  const Limit& limit = rule.limit(0);
  if (!std::isfinite(limit.distance) || (limit.tie_end > 0 && limit.tie_end < task.columns))
    return std::nullopt;

  const Totals totals(*this, rule.embedding, task);
  const double bound = least_total_outside(limit, job_.embeddings[rule.embedding].metric);
  std::vector<std::uint64_t> diagonal(task.slots());
  std::vector<std::uint64_t> vertical(task.slots());
  std::vector<std::size_t> first_rows(task.rows + task.columns + 1);  // of the open runs, by j - i + rows
  // A word to spare, and a blank row after the last, end every run.
  Words row(totals.words() + 1);
  Words above = row;
  Words banded;
  for (std::size_t i = 0; i <= task.rows; ++i) {
    if (i % 16 == 0) stream_.progress("lines", base::ratio(i, task.rows));
    const bool is_valid = i < task.rows && totals.is_valid_row(i);
    for (std::size_t word = 0; word < totals.words(); ++word) {
      row[word] = is_valid ? Totals::below(totals.at<64>(i, word * 64), bound) & totals.open()[word] : 0;
    }
    banded = row;
    clear_band(banded, i, request.vertical_band, task.columns);
    std::size_t first = 0;
    for_each_change(banded, banded, [&](std::size_t j, bool begins) {
      vertical[j - first] += begins ? 0 : 1;
      first = j;
    });
    clear_band(row, i, request.diagonal_band, task.columns);
    for_each_change(row, above, [&](std::size_t j, bool begins) {
      std::size_t& first_row = first_rows[j + task.rows - i];
      diagonal[i - first_row] += begins ? 0 : 1;
      first_row = i;
    });
    row.swap(above);
  }
  return LineCounts{.diagonal = histogram_of(diagonal), .vertical = histogram_of(vertical)};
}

// Random cells suggest a bracket. One pass counts the cells below it and at its ends, and keeps those within.
std::optional<double> HostEngine::quick_rank(std::size_t embedding, const Task& task, std::size_t band,
                                             std::uint64_t rank) {
  if (job_.float32_arithmetic) return std::nullopt;
  const Totals totals(*this, embedding, task);
  std::vector<double> kept;
  std::mt19937_64 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the answer does not depend on the draws
  const auto draws = static_cast<std::size_t>(std::min(std::pow(task.cells(), 2.0 / 3), 4e6));
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::size_t i = random() % task.rows;
    const std::size_t j = random() % task.columns;
    if (!totals.is_valid_row(i) || (totals.open()[j / 64] >> j % 64 & 1) == 0 || in_band(i, j, band))
      continue;
    kept.push_back(totals.at<1>(i, j)[0]);
  }
  const double share = base::ratio(rank, validity_.open_cells(task, band));
  const auto drawn = static_cast<double>(kept.size());
  const double margin = 5 * std::sqrt(drawn * share * (1 - share)) + 5;
  const auto kept_at = [&](double place) {
    if (place < 0 || place >= static_cast<double>(kept.size())) return place < 0 ? 0 : base::infinity;
    const auto nth = kept.begin() + static_cast<std::ptrdiff_t>(place);
    std::nth_element(kept.begin(), nth, kept.end());
    return *nth;
  };
  const double low = kept_at(drawn * share - margin);
  const double high = kept_at(drawn * share + margin);
  const double past_high = std::bit_cast<double>(std::bit_cast<std::uint64_t>(high) + 1);

  kept.clear();
  std::uint64_t below = 0;
  std::uint64_t at_low = 0;
  std::uint64_t at_high = 0;
  Words open;
  for (std::size_t i = 0; i < task.rows; ++i) {
    if (i % 16 == 0) stream_.progress("threshold", base::ratio(i, task.rows));
    if (!totals.is_valid_row(i)) continue;
    open = totals.open();
    clear_band(open, i, band, task.columns);
    for (std::size_t word = 0; word < open.size(); ++word) {
      const std::array<double, 64> own = totals.at<64>(i, word * 64);
      for (std::uint64_t near = Totals::below(own, past_high) & open[word]; near != 0; near &= near - 1) {
        const double total = own[static_cast<std::size_t>(std::countr_zero(near))];
        if (total > low && total < high) {
          kept.push_back(total);
        } else {
          ++(total < low ? below : total == low ? at_low : at_high);
        }
      }
    }
    if (kept.size() > most_candidates) return std::nullopt;
  }
  if (rank <= below || rank > below + at_low + kept.size() + at_high) return std::nullopt;
  const double total =
      rank <= below + at_low ? low : std::min(kept_at(static_cast<double>(rank - below - at_low - 1)), high);
  return job_.embeddings[embedding].metric == Metric::euclidean ? std::sqrt(total) : total;
}

std::vector<LineCounts> HostEngine::lines(std::span<const Plot> plots, const LineRequest& request) {
  std::vector<LineCounts> counts;
  for (const Plot& plot : plots) {
    const runtime::Stream::Part part(stream_, "lines", counts.size(), plots.size());
    std::optional<LineCounts> quick = quick_lines(plot, request);
    counts.push_back(quick ? std::move(*quick) : ReferenceEngine::lines({&plot, 1}, request).front());
  }
  return counts;
}

std::vector<double> HostEngine::ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                                 std::span<const std::uint64_t> ranks) {
  std::vector<double> found;
  for (const Task& task : tasks) {
    const runtime::Stream::Part part(stream_, "threshold", found.size(), tasks.size());
    const std::span rank = ranks.subspan(found.size(), 1);
    const std::optional<double> quick = quick_rank(embedding, task, band, rank.front());
    found.push_back(quick ? *quick
                          : ReferenceEngine::ranked_distances(embedding, {&task, 1}, band, rank).front());
  }
  return found;
}

}  // namespace clrecur::recurrence
