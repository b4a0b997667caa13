#include "recurrence/host/ranks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "recurrence/host/strip.hpp"
#include "recurrence/host/tree_neighbours.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

// Two numbers below 2^32 that look random. No answer depends on how random they are.
std::pair<std::uint64_t, std::uint64_t> scattered(std::uint64_t number) {
  for (int round = 0; round < 3; ++round) {
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number ^= number >> 29;
  }
  return {number >> 32, number & 0xffffffff};
}

Filter::Doubt doubt_of(const Vectors& vectors, const Bracket& bracket) {
  return vectors.filter().doubt(std::bit_cast<double>(bracket.least),
                                std::bit_cast<double>(bracket.greatest));
}

// This balances the cost of a row's draws against that of the cells in its bracket.
double draws_for_row(double columns, std::size_t neighbours) {
  return 1.5 * std::cbrt(columns * static_cast<double>(neighbours)) + std::sqrt(columns);
}

Strip::Doubts for_all_rows(const Filter::Doubt& doubt) {
  Strip::Doubts doubts;
  doubts.fill(doubt);
  return doubts;
}

/// Finds the first of some rising limits that holds a cell.
class LimitTable {
 public:
  explicit LimitTable(std::span<const Limit> limits) : limits_(limits), before_(slots + 2) {
    const double scale = slots / (limits.back().distance - limits.front().distance);
    scale_ = std::isfinite(scale) ? scale : 0;
    for (const Limit& limit : limits) ++before_[slot_of(limit.distance) + 1];
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }

  /// The number of limits if none does.
  [[nodiscard]] std::size_t first_holding(double distance, std::size_t j) const {
    const std::size_t slot = slot_of(distance);
    const Limit* first =
        std::partition_point(limits_.data() + before_[slot], limits_.data() + before_[slot + 1],
                             [&](const Limit& limit) { return !limit.holds(distance, j); });
    return static_cast<std::size_t>(first - limits_.data());
  }

 private:
  static constexpr std::size_t slots = 4096;

  // It never falls as the distance rises.
  [[nodiscard]] std::size_t slot_of(double distance) const {
    const double place = (distance - limits_.front().distance) * scale_;
    return place > 0 ? static_cast<std::size_t>(std::min<double>(place, slots)) : 0;
  }

  std::span<const Limit> limits_;
  double scale_ = 0;
  std::vector<std::uint32_t> before_;  // the limits in lower slots
};

/// One thread's strip, and what it has found.
template <class Found>
struct Sifter {
  Sifter(const Samples& samples, const Task& task, const Area& area, Found nothing)
      : strip(samples, task, area), found(std::move(nothing)) {}

  Strip strip;
  Found found;
};

}  // namespace

struct Ranks::Binned {
  std::vector<Bin> bins;
  std::vector<std::vector<std::uint64_t>> kept;  ///< by each thread
};

Ranks::Ranks(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band,
             Threads& threads)
    : samples_(samples),
      task_(task),
      band_(band),
      threads_(threads),
      vectors_(samples, embedding, task),
      is_symmetric_(is_symmetric(samples.job(), task)) {}

std::uint64_t Ranks::draw(std::size_t i, std::size_t j) const {
  const Validity& validity = samples_.validity();
  const bool is_open = std::max(i, j) - std::min(i, j) >= band_ &&
                       validity.rows.contains(task_.first_row + i) &&
                       validity.columns.contains(task_.first_column + j);
  return std::bit_cast<std::uint64_t>(is_open ? vectors_.distance(i, j) : base::not_a_number);
}

double Ranks::operations_on(const LineRange& lags) const {
  return screening_operations(work_below_lag(task_, lags.end) - work_below_lag(task_, lags.first),
                              vectors_.components());
}

Bracket Ranks::guess_bracket(double share, double cells) {
  std::vector<std::uint64_t> draws(draws_for(cells, 2, 1));
  const double operations = 12 * exact_operations(static_cast<double>(draws.size()), vectors_.components());
  threads_.run(draws.size(), operations, [&](const runtime::UnitRange& range) {
    for (std::size_t place = range.first; place < range.end; ++place) {
      const auto [down, across] = scattered(place);
      const std::size_t i = down * task_.rows >> 32;
      const std::size_t j = across * task_.columns >> 32;
      // The share is one of the cells that are walked.
      draws[place] = is_symmetric_ && i == j ? std::bit_cast<std::uint64_t>(base::not_a_number) : draw(i, j);
    }
  });
  return bracket_by_draws(share, draws);
}

Ranks::Binned Ranks::bin(const Binning& binning, const LineRange& diagonals, std::size_t most_kept) {
  const Area area{band_, lags_in(task_, diagonals, is_symmetric_ ? 1 : LineRange{}.first)};
  const double operations = operations_on(area.lags);
  const std::size_t room = most_kept / threads_.count(base::divide_up(task_.rows, strip_rows), operations);
  const Vectors vectors = vectors_.up_to(std::bit_cast<double>(binning.bracket.greatest));
  const Strip::Doubts doubts = for_all_rows(doubt_of(vectors, binning.bracket));
  const auto sift = [&](Sifter<Binned>& own, std::size_t i, std::size_t count) {
    std::vector<std::uint64_t>& kept = own.found.kept.front();
    own.strip.sift(vectors, doubts, i, count, [&](std::size_t, std::size_t, double distance) {
      const auto bits = std::bit_cast<std::uint64_t>(distance);
      binning.add(own.found.bins, bits);
      if (bits > binning.bracket.least && bits < binning.bracket.greatest && kept.size() < room) {
        kept.push_back(bits);
      }
    });
    own.found.bins[below_bin].cells += own.strip.count();
  };
  Binned all{std::vector<Bin>(binning.bins), {{}}};
  threads_.run_strips<Sifter<Binned>>(task_.rows_in({}), operations, sift, samples_, task_, area, all)
      .for_each([&](Sifter<Binned>& own) {
        for (std::size_t place = 0; place < all.bins.size(); ++place) {
          all.bins[place].include(own.found.bins[place]);
        }
        all.kept.push_back(std::move(own.found.kept.front()));
      });
  return all;
}

std::vector<Bin> Ranks::bin_distances(const Binning& binning, const LineRange& diagonals) {
  return bin(binning, diagonals, 0).bins;
}

Ranked Ranks::ranked_distance(std::uint64_t rank) {
  RankSearch search(samples_.validity(), task_, band_, rank, is_symmetric_);
  if (!search.done) search.bracket = guess_bracket(search.share, task_.cells() / (is_symmetric_ ? 2 : 1));
  while (!search.done) {
    const Binning binning(search.bracket, inner_bins_for(task_.cells(), 1));
    const auto [bins, kept] = bin(binning, {}, threads_.grain().held_bytes / sizeof(std::uint64_t));
    search.narrow(binning, bins);
    if (search.done) break;

    // If the rank is in an inner bin, and all their distances are at hand, no further pass is needed.
    std::uint64_t inner = 0;
    for (const Bin& bin : std::span(bins).subspan(inner_bins)) inner += bin.cells;
    std::uint64_t held = 0;
    for (const std::vector<std::uint64_t>& own : kept) held += own.size();
    std::uint64_t below = bins[below_bin].cells + bins[least_bin].cells;
    if (held < inner || search.rank <= below || search.rank > below + inner) continue;
    std::vector<std::uint64_t> near;
    const auto [least, greatest] = search.bracket;
    for (const std::vector<std::uint64_t>& own : kept) {
      for (const std::uint64_t bits : own) {
        below += bits < least ? 1 : 0;
        if (bits - least <= greatest - least) near.push_back(bits);
      }
    }
    const auto found = near.begin() + static_cast<std::ptrdiff_t>(search.rank - below - 1);
    std::nth_element(near.begin(), found, near.end());
    search.bracket = {*found, *found};
    search.reached = below;
    for (const std::uint64_t bits : near) search.reached += bits <= *found ? 1 : 0;
    break;
  }
  return search.result();
}

/// One thread's search, with a bracket for each row from its distances to a few columns.
struct Ranks::NeighbourFinder {
  NeighbourFinder(const Ranks* own_ranks, std::size_t own_count)
      : ranks(*own_ranks), count(own_count), strip(ranks.samples_, ranks.task_, {ranks.band_}) {
    const Task& task = ranks.task_;
    const auto open =
        static_cast<double>(ranks.samples_.validity().columns.count(task.first_column, task.columns));
    share = std::min(static_cast<double>(count) / std::max(open, 1.0), 1.0);
    draws.resize(static_cast<std::size_t>(draws_for_row(open, count)));
    for (std::size_t place = 0; place < draws.size(); ++place) {
      drawn_columns.push_back(scattered(place).first * task.columns >> 32);
    }
    std::sort(drawn_columns.begin(), drawn_columns.end());
  }

  using Brackets = std::array<std::optional<Bracket>, strip_rows>;
  using Cell = std::pair<std::uint64_t, std::uint32_t>;  // the bits of its distance, and its column

  void find(std::size_t i, std::span<Limit> limits) {
    Brackets brackets;
    for (std::size_t row = 0; row < limits.size(); ++row) {
      for (std::size_t place = 0; place < draws.size(); ++place) {
        draws[place] = ranks.draw(i + row, drawn_columns[place]);
      }
      brackets[row] = bracket_by_draws(share, draws);
    }
    if (!search(i, brackets, limits)) search(i, brackets, limits);
  }

  // Only the nearest `count` cells can matter, however many tie.
  void keep(std::vector<Cell>& cells, const Cell& cell) const {
    cells.push_back(cell);
    if (cells.size() < 2 * count + 1024) return;
    std::nth_element(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(count), cells.end());
    cells.resize(count);
  }

  // Whether all rows are settled. The bracket of any other becomes that of all distances.
  bool search(std::size_t i, Brackets& brackets, std::span<Limit> limits) {
    Strip::Doubts doubts;
    std::array<std::size_t, strip_rows> below{};
    std::uint64_t farthest = 0;
    for (const std::optional<Bracket>& bracket : brackets)
      farthest = std::max(farthest, bracket ? bracket->greatest : 0);
    const Vectors vectors = ranks.vectors_.up_to(std::bit_cast<double>(farthest));
    for (std::size_t row = 0; row < limits.size(); ++row) {
      if (brackets[row]) doubts[row] = doubt_of(vectors, *brackets[row]);
      within[row].clear();
    }
    strip.sift(vectors, doubts, i, limits.size(), [&](std::size_t row, std::size_t j, double distance) {
      const auto bits = std::bit_cast<std::uint64_t>(distance);
      if (bits < brackets[row]->least) {
        ++below[row];
      } else if (bits <= brackets[row]->greatest) {
        keep(within[row], {bits, base::uint32(j)});
      }
    });
    const RowCounts surely_below = strip.counts();
    bool is_settled = true;
    for (std::size_t row = 0; row < limits.size(); ++row) {
      if (!brackets[row]) continue;
      const std::size_t nearer = below[row] + surely_below[row];
      if (count <= nearer || count > nearer + within[row].size()) {
        brackets[row] = Bracket{};
        is_settled = false;
        continue;
      }
      const auto last = within[row].begin() + static_cast<std::ptrdiff_t>(count - nearer - 1);
      std::nth_element(within[row].begin(), last, within[row].end());
      limits[row] = {std::bit_cast<double>(last->first), last->second + 1};
      brackets[row].reset();
    }
    return is_settled;
  }

  const Ranks& ranks;
  std::size_t count;
  double share = 0;
  Strip strip;
  std::vector<std::size_t> drawn_columns;
  std::vector<std::uint64_t> draws;
  std::array<std::vector<Cell>, strip_rows> within;
};

std::vector<Limit> Ranks::nearest(std::size_t count, const LineRange& rows) {
  const LineRange wanted = task_.rows_in(rows);
  std::vector<Limit> limits(wanted.size(), Limit::radius(base::infinity, true));
  const auto columns = static_cast<double>(task_.columns);
  const double row_operations =
      screening_operations(columns, vectors_.components()) / 2 +
      draws_for_row(columns, count) * static_cast<double>(120 + 8 * vectors_.components());
  if (find_nearest_in_tree(samples_, vectors_, task_, band_, count, wanted, row_operations, threads_, limits))
    return limits;
  const auto find = [&](NeighbourFinder& finder, std::size_t i, std::size_t rows_in_strip) {
    finder.find(i, std::span(limits).subspan(i - static_cast<std::size_t>(wanted.first), rows_in_strip));
  };
  threads_.run_strips<NeighbourFinder>(wanted, static_cast<double>(wanted.size()) * row_operations, find,
                                       this, count);
  return limits;
}

std::vector<std::uint64_t> Ranks::cells_inside(std::span<const Limit> limits, const LineRange& diagonals) {
  if (limits.empty()) return {};
  using Counts = std::vector<std::uint64_t>;
  const Area area{band_, lags_in(task_, diagonals, is_symmetric_ ? 1 : LineRange{}.first)};
  const LimitTable table(limits);
  const Vectors vectors = vectors_.up_to(limits.back().distance);
  const Filter& filter = vectors.filter();
  const Strip::Doubts doubts =
      for_all_rows({filter.doubt(limits.front()).low, filter.doubt(limits.back()).high});
  const auto sift = [&](Sifter<Counts>& own, std::size_t i, std::size_t count) {
    own.strip.sift(vectors, doubts, i, count, [&](std::size_t, std::size_t j, double distance) {
      ++own.found[table.first_holding(distance, j)];
    });
    own.found.front() += own.strip.count();
  };
  Counts counts(limits.size() + 1);
  const double operations =
      operations_on(area.lags) * static_cast<double>(std::min<std::size_t>(limits.size(), 8));
  threads_.run_strips<Sifter<Counts>>(task_.rows_in({}), operations, sift, samples_, task_, area, counts)
      .for_each([&](const Sifter<Counts>& own) {
        for (std::size_t place = 0; place < counts.size(); ++place) {
          counts[place] += own.found[place] * (is_symmetric_ ? 2 : 1);
        }
      });
  if (is_symmetric_ && band_ == 0 && diagonals.contains(0)) {
    counts[table.first_holding(0, 0)] += samples_.validity().rows.count(task_.first_row, task_.rows);
  }
  counts.pop_back();
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

}  // namespace clrecur::recurrence::host
