#include "recurrence/estimate_sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "base/arithmetic.hpp"
#include "recurrence/estimate_measures.hpp"

namespace clrecur::recurrence::estimate {
namespace {

// One measure against the tolerance.
struct Verdict {
  Interval interval;
  bool is_met = false;
  double growth = 0;  ///< how many times as many cells it needs; 0 if more would not help
  double threshold_excess = 0;
};

// `at_thresholds` are the values at each threshold.
Verdict judge(const Reading& reading, std::span<const double> at_thresholds, bool jumps, double tolerance) {
  Verdict verdict{{reading.name, base::not_a_number, base::not_a_number}, reading.is_out_of_reach};
  // Where nothing was met yet, at least this growth is needed to meet enough.
  const double blind_growth = 1 / (tolerance * tolerance);
  if (std::isnan(reading.value)) {
    if (!verdict.is_met) verdict.growth = blind_growth;
    return verdict;
  }
  const double value = reading.value;
  double fall = 0;
  double rise = 0;
  for (const double other : at_thresholds) {
    fall = std::max(fall, value - (std::isnan(other) ? reading.least : other));
    rise = std::max(rise, (std::isnan(other) ? reading.greatest : other) - value);
  }
  const auto joined = [&](double chance, double shift) {
    return jumps ? chance + shift : std::hypot(chance, shift);
  };
  Interval& interval = verdict.interval;
  interval.low = std::max(value - joined(reading.below(), fall), reading.least);
  interval.high = std::min(value + joined(reading.above(), rise) + reading.excess, reading.greatest);

  const double allowed = tolerance * reading.scale();
  verdict.is_met = std::max(value - interval.low, interval.high - value) <= allowed;
  if (verdict.is_met) return verdict;
  if (value == 0 && reading.kind == Reading::share) {
    verdict.growth = blind_growth;
    return verdict;
  }
  // Chance keeps at least half of the room, and the threshold must make do with the rest.
  const double room = allowed - reading.excess;
  const double shift = std::max(fall, rise);
  const double room_of_shift = room * (jumps ? 0.5 : std::sqrt(0.75));
  const double taken = std::min(shift, room_of_shift);
  const double room_of_chance = jumps ? room - taken : std::sqrt(room * room - taken * taken);
  if (shift > room_of_shift && reading.above() <= room_of_chance) {
    verdict.threshold_excess = shift / room_of_shift;
    return verdict;
  }
  const double scatter = std::pow(reading.scatter / room_of_chance, 2);
  verdict.growth = std::max((scatter + std::hypot(scatter, 2 * reading.unseen / room_of_chance)) / 2, 1.0);
  return verdict;
}

class Sampler {
 public:
  Sampler(runtime::Stream& stream, const Cells& cells, const Neighbourhood& neighbourhood,
          const RqaSpec& spec)
      : stream_(stream),
        cells_(cells),
        neighbourhood_(neighbourhood),
        spec_(spec),
        draws_(draws_of(spec.seed, 1)),
        counts_(groups) {}

  [[nodiscard]] double drawn() const { return drawn_; }

  [[nodiscard]] double work() const {
    constexpr double walk_work = 100;
    const double key_work = cells_.key_work() * (cells_.metric == Metric::cosine ? 30 : 1.5);
    double work = tile_work_;
    for (const GroupCounts& own : counts_)
      work += static_cast<double>(own.followed_cells) * key_work + static_cast<double>(own.walks) * walk_work;
    return work;
  }

  /// `goal` is the number of cells that the sample is likely to have in the end.
  void add(double cells, double goal) {
    const Round round(cells, rate_);
    const double expected = drawn_ > 0 ? work() / drawn_ * round.cells() : 10 * round.work(cells_);
    round.run(stream_, cells_, draws_, expected, drawn_, goal, [&](std::size_t group, Tile& tile) {
      count_lines(cells_, neighbourhood_, tile, counts_[group]);
    });
    drawn_ += round.cells();
    tile_work_ += round.work(cells_);
    rate_ = (recurrent_cells(neighbourhood_.last_keys.size() - 1) + 1) / drawn_;
  }

  /// Also gives the growth that each measure asks for.
  Sample sample(bool jumps, std::vector<double>& growths) const {
    const std::size_t thresholds = neighbourhood_.last_keys.size();
    std::vector<Readings> readings;
    readings.reserve(thresholds);
    for (std::size_t threshold = 0; threshold < thresholds; ++threshold) {
      readings.push_back(
          readings_of(counts_, threshold, spec_, std::max(cells_.rows.count(), cells_.columns.count())));
    }
    Sample sample{.recurrent_cells = static_cast<std::uint64_t>(recurrent_cells(thresholds / 2))};
    for (const GroupCounts& own : counts_) sample.counted_cells += own.counted_cells;
    growths.clear();
    for (std::size_t measure = 0; measure < readings.front().size(); ++measure) {
      const Reading& reading = readings[thresholds / 2][measure];
      std::vector<double> values(thresholds);
      std::ranges::transform(readings, values.begin(),
                             [&](const Readings& own) { return own[measure].value; });
      const Verdict verdict = judge(reading, values, jumps, *spec_.estimate);
      sample.estimates.push_back({reading.name, reading.value, reading.undefined_reason});
      sample.intervals.push_back(verdict.interval);
      if (!verdict.is_met) sample.missed.push_back(reading.name);
      sample.threshold_excess = std::max(sample.threshold_excess, verdict.threshold_excess);
      growths.push_back(verdict.growth);
    }
    return sample;
  }

 private:
  [[nodiscard]] double recurrent_cells(std::size_t threshold) const {
    double cells = 0;
    for (const GroupCounts& own : counts_) cells += cells_on(own.vertical[threshold]);
    return cells;
  }

  runtime::Stream& stream_;
  const Cells& cells_;
  const Neighbourhood& neighbourhood_;
  const RqaSpec& spec_;
  std::vector<Draws> draws_;
  std::vector<GroupCounts> counts_;
  double drawn_ = 0;
  double tile_work_ = 0;
  double rate_ = 1;
};

}  // namespace

// A few rounds over all the cells of a small plot show what there is to see.
Budget::Budget(const Cells& cells, double tolerance)
    : left(std::max(4e6 / (tolerance * tolerance), 4e9)),
      least(std::min(20 * cells.valid_cells() * cells.key_work(), 4e9)) {}

Sample draw_sample(runtime::Stream& stream, const Cells& cells, const Neighbourhood& neighbourhood,
                   bool jumps, const RqaSpec& spec, Budget& budget) {
  constexpr double first_cells = 64 * groups;
  // The errors of a small sample are too uncertain to go by for long.
  constexpr double most_growth = 6;
  // With less, more rounds would give chance more tries at a small error.
  constexpr double least_growth = 1.15;
  constexpr double least_work = 3e7;
  Sampler sampler(stream, cells, neighbourhood, spec);
  sampler.add(first_cells, 1000 * first_cells);
  std::vector<double> growths;
  while (true) {
    Sample sample = sampler.sample(jumps, growths);
    const double work = sampler.work();
    const double affordable = budget.left / work;
    double growth = 0;
    for (const double own : growths) {
      const double consolation = std::min(std::max(budget.least, least_work) / work, affordable);
      growth = std::max(growth, own <= affordable ? own : consolation > least_growth ? consolation : 0);
    }
    if (growth < 1 || affordable < least_growth) {
      budget.left -= work;
      return sample;
    }
    growth = std::clamp(1.05 * growth, least_growth, affordable);
    sampler.add(sampler.drawn() * (std::min(growth, most_growth) - 1), sampler.drawn() * growth);
  }
}

}  // namespace clrecur::recurrence::estimate
