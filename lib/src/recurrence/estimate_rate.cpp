// Each pass counts the distances below a bracket and bins those in it. The next one draws more cells, and has
// the narrower bracket that this one allows, with fine bins where the distances crowd.

#include "recurrence/estimate_rate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

namespace clrecur::recurrence::estimate {
namespace {

// The bits of the first distance of each bin, and of the first past the bracket. Bits rise as distances do.
using Edges = std::vector<std::uint64_t>;

constexpr std::uint64_t bits_of(double distance) { return std::bit_cast<std::uint64_t>(distance); }
constexpr std::uint64_t past_all_bits = bits_of(base::infinity) + 1;

void add_even_edges(Edges& edges, std::uint64_t first, std::uint64_t end, std::uint64_t bins) {
  const std::uint64_t step = (end - first - 1) / bins + 1;
  for (std::uint64_t edge = first; edge < end; edge += step) edges.push_back(edge);
}

Edges edges_of_all() {
  Edges edges;
  add_even_edges(edges, 0, past_all_bits, 256);
  edges.push_back(past_all_bits);
  return edges;
}

struct DistanceBin {
  std::uint64_t cells = 0;
  double least = base::infinity;
  double greatest = -1;

  void include(const DistanceBin& other) {
    *this = {cells + other.cells, std::min(least, other.least), std::max(greatest, other.greatest)};
  }
};

// The first bin is that of all distances below the bracket, and the last that of all above it.
class RatePass {
 public:
  RatePass(const Cells& cells, Edges edges)
      : plot_(cells),
        edges_(std::move(edges)),
        last_key_below_(cells.last_key_within(std::bit_cast<double>(edges_.front()), false)),
        last_key_(cells.last_key_within(std::bit_cast<double>(edges_.back() - 1), true)),
        groups_(groups, {0, std::vector<DistanceBin>(last())}),
        bins_(last() + 1) {}

  void add(std::size_t group, Tile& tile, std::size_t band) {
    Group& own = groups_[group];
    std::uint64_t open = 0;
    std::uint64_t below = 0;
    for (std::size_t place = 0; place < tile.side(); ++place) {
      open += tile.take_row(place, band);
      for (const double key : tile.keys()) {
        // Few keys are in the bracket, and this way only those take a branch.
        const int is_below = key <= last_key_below_ ? 1 : 0;
        below += static_cast<std::uint64_t>(is_below);
        if ((key <= last_key_ ? 1 : 0) == is_below) continue;
        const double distance = plot_.distance_of(key);
        own.bins[static_cast<std::size_t>(std::ranges::upper_bound(edges_, bits_of(distance)) -
                                          edges_.begin())]
            .include({1, distance, distance});
      }
    }
    own.cells += open;
    own.bins[0].cells += below;
  }

  void finish() {
    for (const Group& group : groups_) {
      cells_ += static_cast<double>(group.cells);
      for (std::size_t place = 0; place < last(); ++place) bins_[place].include(group.bins[place]);
    }
    double reached = 0;
    for (const DistanceBin& bin : bins_) up_to_.push_back(reached += static_cast<double>(bin.cells));
    up_to_.back() = cells_;
  }

  [[nodiscard]] std::size_t last() const { return edges_.size(); }
  [[nodiscard]] bool is_in_bracket(std::size_t place) const { return place > 0 && place < last(); }
  [[nodiscard]] double cells() const { return cells_; }
  [[nodiscard]] const DistanceBin& bin(std::size_t place) const { return bins_[place]; }
  [[nodiscard]] double cells_up_to(std::size_t place) const { return up_to_[place]; }

  /// The bin in which this share of the cells is reached.
  [[nodiscard]] std::size_t place_of(double share) const {
    const double rank = std::clamp(std::ceil(share * cells_), 1.0, cells_);
    return static_cast<std::size_t>(std::ranges::lower_bound(up_to_, rank) - up_to_.begin());
  }

  /// The standard error of the share of the cells up to a bin.
  [[nodiscard]] double error_up_to(std::size_t place) const {
    std::array<double, groups> reached{};
    std::array<double, groups> drawn{};
    for (std::size_t group = 0; group < groups; ++group) {
      drawn[group] = static_cast<double>(groups_[group].cells);
      for (std::size_t k = 0; k <= place; ++k)
        reached[group] += static_cast<double>(groups_[group].bins[k].cells);
    }
    return ratio_error(reached, drawn);
  }

  /// For the next pass, where the shares of the cells are off by up to `margin`.
  [[nodiscard]] Edges edges_around(double rate, double margin) const {
    const double low = rate - 3 * margin;
    const double high = rate + 3 * margin;
    Edges edges;
    if (low <= 0 || place_of(rate - margin) == 0) edges.push_back(0);
    if (place_of(low) == 0) edges.push_back(edges_.front());
    std::uint64_t end = 0;
    for (std::size_t place = place_of(low); place <= place_of(high); ++place) {
      const auto& [cells, least, greatest] = bins_[place];
      if (!is_in_bracket(place) || cells == 0) continue;
      const double parts = std::min(48 * static_cast<double>(cells) / (margin * cells_), 128.0);
      end = bits_of(greatest) + 1;
      add_even_edges(edges, bits_of(least), end, static_cast<std::uint64_t>(parts) + 1);
    }
    edges.push_back(end);
    if (place_of(high) == last()) edges.push_back(edges_.back());
    if (high >= 1 || place_of(rate + margin) == last()) edges.push_back(past_all_bits);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    return edges;
  }

 private:
  struct Group {
    std::uint64_t cells = 0;
    std::vector<DistanceBin> bins;
  };

  const Cells& plot_;
  Edges edges_;
  double last_key_below_;
  double last_key_;
  std::vector<Group> groups_;
  double cells_ = 0;
  std::vector<DistanceBin> bins_;
  std::vector<double> up_to_;
};

// What a pass tells about a rate that it has within its bracket.
struct RateReading {
  RateReading(const RatePass& pass, double rate) {
    const std::size_t centre = pass.place_of(rate);
    const double error = std::max({pass.error_up_to(centre - 1), pass.error_up_to(centre),
                                   std::sqrt(rate * (1 - rate) / pass.cells())});
    margin = std::hypot(standard_errors * error, unseen_draws / pass.cells());
    const std::size_t low = pass.place_of(rate - margin);
    const std::size_t high = pass.place_of(rate + margin);
    found.distance = pass.bin(centre).greatest;
    if (rate > margin && pass.is_in_bracket(low)) found.least = pass.bin(low).least;
    if (rate + margin < 1 && pass.is_in_bracket(high)) found.greatest = pass.bin(high).greatest;
    found.drawn_cells = pass.cells();
    found.reached_cells = pass.cells_up_to(centre);
    found.fewest_reached = pass.cells_up_to(low) - margin * pass.cells();
    found.most_reached = pass.cells_up_to(high) + margin * pass.cells();
    is_sharp = pass.is_in_bracket(low) && pass.is_in_bracket(high);
    for (const std::size_t place : {low, centre, high}) {
      const DistanceBin& bin = pass.bin(place);
      if (static_cast<double>(bin.cells) <= margin * pass.cells() / 4) continue;
      is_sharp = is_sharp && bin.least == bin.greatest;
      found.jumps = true;
    }
  }

  double margin = 0;      ///< the error of the share of the cells up to the distance
  bool is_sharp = false;  ///< whether finer bins would tell no more
  FoundRate found;
};

}  // namespace

FoundRate find_rate(runtime::Stream& stream, const Cells& cells, const RateRequest& request) {
  constexpr int most_passes = 40;
  constexpr double most_growth = 32;
  const double rate = request.rate;
  Edges edges = edges_of_all();
  double wanted = std::min(2000 / rate, 4e6 / cells.key_work());
  double goal = 100 * wanted;
  double done = 0;
  double work = 0;
  FoundRate found;
  for (int passes = 0; passes < most_passes; ++passes) {
    const Round round(wanted, rate);
    RatePass pass(cells, edges);
    std::vector<Draws> draws = draws_of(request.seed, 0);
    round.run(stream, cells, draws, round.work(cells), done, done + goal,
              [&](std::size_t group, Tile& tile) { pass.add(group, tile, request.band); });
    pass.finish();
    done += round.cells();
    work += round.work(cells);
    const double affordable = (request.most_work - work) / round.work(cells);

    double growth = most_growth;
    if (pass.cells() > 0) {
      if (!pass.is_in_bracket(pass.place_of(rate))) {
        edges = edges_of_all();
        continue;
      }
      const RateReading reading(pass, rate);
      found = reading.found;
      edges = pass.edges_around(rate, reading.margin);
      if (!reading.is_sharp) continue;
      growth = std::pow(reading.margin / (request.tolerance * found.reached_cells / pass.cells()), 2);
    }
    if (growth <= 1 || affordable < 1.5) break;
    // A pass does not add to the one before, so the last should be much the largest.
    goal = round.cells() * std::min(1.3 * growth, affordable);
    wanted = goal <= most_growth * round.cells() ? goal : std::min(most_growth * round.cells(), goal / 16);
  }
  found.work = work;
  return found;
}

}  // namespace clrecur::recurrence::estimate
