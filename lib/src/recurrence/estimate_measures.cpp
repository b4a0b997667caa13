// A cell in the head of a line stands for one over the head's length of a line. Every measure is then a ratio
// of sums over random cells, to which no one cell adds much.

#include "recurrence/estimate_measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "recurrence/limits.hpp"

namespace clrecur::recurrence::estimate {
namespace {

using ByGroup = std::array<double, groups>;
using GroupLines = std::array<const MetLines*, groups>;

constexpr auto followed = static_cast<double>(max_followed_line);

double total_of(std::span<const double> parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); }

// The part of a line that a cell of its head stands for.
double weight_of(std::size_t length, std::size_t shortest) {
  return base::ratio(1, length == 0 ? head_of(shortest) : std::min(length, head_of(shortest)));
}

// Calls `visit(length, lines)` for the lengths that were met, with 0 for all that were too long to follow.
template <class Visit>
void for_each_length(const MetLines& met, std::size_t shortest, Visit visit) {
  for (std::size_t length = 0; length < met.head_cells.size(); length = std::max(length + 1, shortest)) {
    if (met.head_cells[length] > 0)
      visit(length, static_cast<double>(met.head_cells[length]) * weight_of(length, shortest));
  }
}

Reading share_of(std::string_view name, const ByGroup& some, const ByGroup& all, std::string_view reason) {
  Reading reading{.name = name, .value = base::ratio(total_of(some), total_of(all))};
  if (std::isnan(reading.value)) reading.undefined_reason = reason;
  reading.scatter = standard_errors * ratio_error(some, all);
  reading.unseen = base::ratio(unseen_draws, total_of(all));
  return reading;
}

// The lines of one direction that are at least so long.
class LongLines {
 public:
  LongLines(const GroupLines& met, std::size_t shortest, std::size_t longest)
      : met_(met), shortest_(shortest), longest_(static_cast<double>(longest)) {
    for (std::size_t group = 0; group < groups; ++group) {
      all_cells_[group] = cells_on(*met[group]);
      cells_[group] = cells_on(*met[group], shortest);
      for_each_length(*met[group], shortest, [&](std::size_t length, double lines) {
        lines_[group] += lines;
        by_length_.resize(std::max(by_length_.size(), length + 1));
        by_length_[length] += lines;
      });
    }
  }

  [[nodiscard]] const ByGroup& all_cells() const { return all_cells_; }

  [[nodiscard]] Reading share(std::string_view name) const {
    return share_of(name, cells_, all_cells_, "no drawn cell lies on such a line");
  }

  [[nodiscard]] Reading mean(std::string_view name) const {
    Reading reading = blank(name, Reading::length);
    if (!reading.undefined_reason.empty()) return reading;
    const double lines = total_of(lines_);
    const double mean = total_of(cells_) / lines;
    reading.least = static_cast<double>(shortest_);
    reading.greatest = longest_;
    reading.value = std::clamp(mean, reading.least, longest_);
    reading.scatter = standard_errors * ratio_error(cells_, lines_);
    // One more cell on a shortest line, or on an endless one.
    reading.unseen = unseen_draws * std::max(mean / reading.least - 1, 1.0) / lines;
    return reading;
  }

  [[nodiscard]] Reading entropy(std::string_view name, double tolerance) const {
    Reading reading = blank(name, Reading::entropy);
    if (!reading.undefined_reason.empty()) return reading;
    const double lines = total_of(lines_);
    std::vector<double> surprises(by_length_.size());
    double bias = 0;
    double met_once = 0;
    for (std::size_t length = 0; length < by_length_.size(); ++length) {
      const double share = by_length_[length] / lines;
      if (share == 0) continue;
      surprises[length] = -std::log(share);
      const double of_one_cell = weight_of(length, shortest_) / lines;
      // The noise of each length's share lowers the entropy by its variance over twice that share.
      bias += (1 - share) * of_one_cell / 2;
      if (share < 1.5 * of_one_cell) met_once += share;
    }
    ByGroup sums{};
    for (std::size_t group = 0; group < groups; ++group) {
      for_each_length(*met_[group], shortest_,
                      [&](std::size_t length, double own) { sums[group] += own * surprises[length]; });
    }
    const auto shortest = static_cast<double>(shortest_);
    reading.greatest = std::log(longest_ - shortest + 1);
    reading.value = std::min(total_of(sums) / lines + bias, reading.greatest);
    reading.scatter = standard_errors * ratio_error(sums, lines_);
    // One more cell on a short line of a new length; and the lengths not met, which are about as common as
    // those met once.
    const double surprise = std::max(std::abs(std::log(lines * shortest) - reading.value), 1.0);
    reading.unseen = std::hypot(unseen_draws * surprise / (lines * shortest), bias + 2 * met_once);
    // The lines that were too long to follow count as one length, but may have all the lengths that are left.
    if (by_length_[0] > 0) reading.excess = by_length_[0] / lines * std::log(longest_ - followed);
    if (reading.excess <= tolerance * reading.scale() / 4) return reading;
    return {.name = name,
            .kind = Reading::entropy,
            .undefined_reason = "too many lines are longer than an estimate follows them",
            .is_out_of_reach = true};
  }

 private:
  [[nodiscard]] Reading blank(std::string_view name, Reading::Kind kind) const {
    Reading reading{.name = name, .kind = kind};
    if (total_of(lines_) > 0) return reading;
    reading.undefined_reason = total_of(cells_) > 0
                                   ? "the lines are so long that no drawn cell is near the start of one"
                                   : "no drawn cell lies on a line that is long enough";
    return reading;
  }

  const GroupLines& met_;
  std::size_t shortest_;
  double longest_;
  ByGroup all_cells_{};
  ByGroup cells_{};
  ByGroup lines_{};
  std::vector<double> by_length_;
};

}  // namespace

// What is counted of a mean length is its reciprocal, the lines for each cell.
double Reading::below() const {
  const double error = std::hypot(scatter, unseen);
  return kind == length ? error / (1 + error / value) : error;
}

double Reading::above() const {
  const double error = std::hypot(scatter, unseen);
  if (kind != length) return error;
  return error < value ? error / (1 - error / value) : base::infinity;
}

double cells_on(const MetLines& lines, std::size_t shortest) {
  std::uint64_t cells = lines.deep_cells;
  for (std::size_t length = 0; length < lines.head_cells.size(); length = std::max(length + 1, shortest))
    cells += lines.head_cells[length];
  return static_cast<double>(cells);
}

Readings readings_of(std::span<const GroupCounts> counts, std::size_t threshold, const RqaSpec& spec,
                     std::size_t longest) {
  GroupLines diagonals{};
  GroupLines verticals{};
  ByGroup counted{};
  for (std::size_t group = 0; group < groups; ++group) {
    diagonals[group] = &counts[group].diagonal[threshold];
    verticals[group] = &counts[group].vertical[threshold];
    counted[group] = static_cast<double>(counts[group].counted_cells);
  }
  const LongLines diagonal(diagonals, spec.lmin, longest);
  const LongLines vertical(verticals, spec.vmin, longest);
  return {share_of("RR", vertical.all_cells(), counted, "none of the drawn cells is counted"),
          diagonal.share("DET"),
          diagonal.mean("L"),
          diagonal.entropy("ENTR", *spec.estimate),
          vertical.share("LAM"),
          vertical.mean("TT"),
          vertical.entropy("Ventr", *spec.estimate)};
}

}  // namespace clrecur::recurrence::estimate
