// Each pass counts the keys below a bracket and bins those in it. The next one draws more cells, and has the
// narrower bracket that this one allows.

#include "recurrence/estimate_rate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

namespace clrecur::recurrence::estimate {
namespace {

// The first bin is that of all keys below the bracket, and the last that of all above it.
constexpr std::size_t key_bins = 256;
constexpr std::size_t last_bin = key_bins - 1;

struct KeyBin {
  std::uint64_t cells = 0;
  double least = base::infinity;
  double greatest = -1;
};

class RatePass {
 public:
  RatePass(double least, double greatest) : least_(least), greatest_(greatest), groups_(groups) {
    while ((bits(greatest) - bits(least)) >> shift_ >= key_bins - 2) ++shift_;
  }

  void add(std::size_t group, Tile& tile, std::size_t band) {
    Group& own = groups_[group];
    for (std::size_t place = 0; place < tile.side(); ++place) {
      own.cells += tile.take_row(place, band);
      std::uint64_t below = 0;
      for (const double key : tile.keys()) {
        below += key < least_ ? 1 : 0;
        if (bits(key) - bits(least_) > bits(greatest_) - bits(least_)) continue;
        KeyBin& bin = own.bins[1 + ((bits(key) - bits(least_)) >> shift_)];
        bin = {bin.cells + 1, std::min(bin.least, key), std::max(bin.greatest, key)};
      }
      own.bins[0].cells += below;
    }
  }

  void finish() {
    for (const Group& group : groups_) {
      cells_ += static_cast<double>(group.cells);
      for (std::size_t place = 0; place < last_bin; ++place) {
        const KeyBin& own = group.bins[place];
        KeyBin& bin = bins_[place];
        bin = {bin.cells + own.cells, std::min(bin.least, own.least), std::max(bin.greatest, own.greatest)};
      }
    }
    for (std::size_t place = 0; place < last_bin; ++place)
      up_to_[place] = (place == 0 ? 0 : up_to_[place - 1]) + static_cast<double>(bins_[place].cells);
    up_to_[last_bin] = cells_;
  }

  [[nodiscard]] double cells() const { return cells_; }
  [[nodiscard]] const KeyBin& bin(std::size_t place) const { return bins_[place]; }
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

 private:
  struct Group {
    std::uint64_t cells = 0;
    std::array<KeyBin, last_bin> bins;
  };

  // They are ordered as the keys are, and those of NaN lie past all others.
  static std::uint64_t bits(double key) { return std::bit_cast<std::uint64_t>(key); }

  double least_;
  double greatest_;
  int shift_ = 0;
  std::vector<Group> groups_;
  double cells_ = 0;
  std::array<KeyBin, key_bins> bins_;
  std::array<double, key_bins> up_to_{};
};

// What a pass tells about a rate that it has within its bracket.
struct RateReading {
  RateReading(const RatePass& pass, double rate) : centre(pass.place_of(rate)) {
    const double error = std::max({pass.error_up_to(centre - 1), pass.error_up_to(centre),
                                   std::sqrt(rate * (1 - rate) / pass.cells())});
    margin = std::hypot(standard_errors * error, unseen_draws / pass.cells());
    const std::size_t low = pass.place_of(rate - margin);
    const std::size_t high = pass.place_of(rate + margin);
    found.key = pass.bin(centre).greatest;
    if (rate > margin && low > 0) found.least = pass.bin(low).least;
    if (rate + margin < 1 && high < last_bin) found.greatest = pass.bin(high).greatest;
    found.drawn_cells = pass.cells();
    found.reached_cells = pass.cells_up_to(centre);
    is_sharp = low > 0 && high < last_bin;
    for (const std::size_t place : {low, centre, high}) {
      const KeyBin& bin = pass.bin(place);
      if (static_cast<double>(bin.cells) <= margin * pass.cells() / 4) continue;
      is_sharp = is_sharp && bin.least == bin.greatest;
      found.jumps = true;
    }
  }

  std::size_t centre;
  double margin = 0;      ///< the error of the share of the cells up to the key
  bool is_sharp = false;  ///< whether finer bins would tell no more
  RateKey found;
};

}  // namespace

RateKey find_rate(runtime::Stream& stream, const Cells& cells, const RateRequest& request) {
  constexpr int most_passes = 40;
  constexpr double most_growth = 32;
  const double rate = request.rate;
  double least = 0;
  double greatest = base::infinity;
  double wanted = std::min(2000 / rate, 1e7 / cells.key_work());
  double goal = 100 * wanted;
  double done = 0;
  double work = 0;
  RateKey found;
  for (int passes = 0; passes < most_passes; ++passes) {
    const Round round(wanted, rate);
    RatePass pass(least, greatest);
    std::vector<Draws> draws = draws_of(request.seed, 0);
    round.run(stream, cells, draws, round.work(cells), done, done + goal,
              [&](std::size_t group, Tile& tile) { pass.add(group, tile, request.band); });
    pass.finish();
    done += round.cells();
    work += round.work(cells);
    const double affordable = (request.most_work - work) / round.work(cells);

    double growth = most_growth;
    bool is_sharp = true;
    if (pass.cells() > 0) {
      const std::size_t centre = pass.place_of(rate);
      if (centre == 0) least = 0;
      if (centre == last_bin) greatest = base::infinity;
      if (centre == 0 || centre == last_bin) continue;
      const RateReading reading(pass, rate);
      found = reading.found;
      is_sharp = reading.is_sharp;
      growth = std::pow(reading.margin / (request.tolerance * found.reached_cells / pass.cells()), 2);
      const auto place_at = [&](double margins) { return pass.place_of(rate + margins * reading.margin); };
      if (place_at(-3) > 0) least = rate > 3 * reading.margin ? pass.bin(place_at(-3)).least : 0;
      if (place_at(3) < last_bin)
        greatest = rate + 3 * reading.margin < 1 ? pass.bin(place_at(3)).greatest : base::infinity;
      if (place_at(-1) == 0) least = 0;
      if (place_at(1) == last_bin) greatest = base::infinity;
    }
    if (!is_sharp) continue;
    if (growth <= 1 || affordable < 1.5) break;
    // A pass does not add to the one before, so the last should be much the largest.
    goal = round.cells() * std::min(1.3 * growth, affordable);
    wanted = goal <= most_growth * round.cells() ? goal : std::min(most_growth * round.cells(), goal / 16);
  }
  found.work = work;
  return found;
}

}  // namespace clrecur::recurrence::estimate
