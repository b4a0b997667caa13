#include "io/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "io/collector.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// Gives rows with no time one in line with the nearest two that have one. False if no two have.
bool bridge_missing_times(std::vector<double>& times) {
  std::optional<std::size_t> earlier;
  std::optional<std::size_t> later;
  const auto fill = [&](std::size_t first, std::size_t end) {
    const auto rows = static_cast<double>(*later - *earlier);
    for (std::size_t i = first; i < end; ++i)
      times[i] = std::lerp(times[*earlier], times[*later],
                           (static_cast<double>(i) - static_cast<double>(*earlier)) / rows);
  };
  for (std::size_t k = 0; k < times.size(); ++k) {
    if (!std::isfinite(times[k])) continue;
    const bool is_second = later && !earlier;
    earlier = std::exchange(later, k);
    if (is_second) fill(0, *earlier);
    if (earlier) fill(*earlier + 1, k);
  }
  if (earlier) fill(*later + 1, times.size());
  return earlier.has_value();
}

/// Lets a time of day run on past midnight, and a counter of bits past its overflow.
void unwrap(std::vector<double>& times, TimeKind kind) {
  if (std::ranges::is_sorted(times)) return;
  const auto [lowest, highest] = std::ranges::minmax(times);
  const bool is_clock = kind == TimeKind::date && lowest >= 0 && highest < day_seconds;
  const bool has_bits = kind != TimeKind::date && lowest == 0 && highest >= 127 && highest < 0x1p32 &&
                        std::has_single_bit(static_cast<std::uint64_t>(highest) + 1);
  if (!is_clock && !has_bits) return;
  const double period = is_clock ? day_seconds : highest + 1;
  double turns = 0;
  for (std::size_t k = 1; k < times.size(); ++k) {
    if (times[k] + turns < times[k - 1] - 0.75 * period) turns += period;
    times[k] += turns;
  }
}

/// The mean of the short steps, with the sign of most; 0 if time stands still.
double usual_step(const std::vector<double>& places) {
  constexpr std::size_t most_judged = 1U << 16U;
  std::vector<double> steps;
  std::ptrdiff_t direction = 0;
  // An odd stride does not keep to one phase of a pattern of steps.
  const std::size_t stride = places.size() / most_judged | 1U;
  for (std::size_t k = 1; k < places.size(); k += stride) {
    const double step = places[k] - places[k - 1];
    if (step != 0) steps.push_back(std::abs(step));
    if (step != 0) direction += step > 0 ? 1 : -1;
  }
  if (steps.empty()) return 0;
  const auto quartile = steps.begin() + static_cast<std::ptrdiff_t>((steps.size() - 1) / 4);
  std::ranges::nth_element(steps, quartile);
  const double low = *quartile;
  double sum = 0;
  double count = 0;
  for (std::size_t k = 1; k < places.size(); ++k) {
    const double step = std::abs(places[k] - places[k - 1]);
    const bool is_short = step >= 0.6 * low && step <= 1.6 * low;
    sum += is_short ? step : 0;
    count += is_short ? 1 : 0;
  }
  return direction < 0 ? -sum / count : sum / count;
}

/// The steps from row to row, in units of the usual one.
struct Steps {
  std::size_t regular = 0;
  std::size_t odd = 0;  ///< neither regular nor long
  std::size_t backward = 0;
  double squares = 0;     ///< of how far the regular ones are from 1
  double drift = 0;       ///< the furthest that a run of regular ones strays from even steps
  bool multiples = true;  ///< each long one is a whole number
  std::vector<Hole> holes;
  /// The rows below steps that are far from regular, but for holes.
  std::size_t jumps = 0;
  std::size_t first_jump = 0;

  Steps(const std::vector<double>& places, double usual, bool may_repeat) {
    const double per_step = 1 / usual;
    double stray = 0;
    const auto step_to = [&](std::size_t k) {
      return k > 0 && k < places.size() ? (places[k] - places[k - 1]) * per_step : 1;
    };
    for (std::size_t k = 1; k < places.size(); ++k) {
      const double step = step_to(k);
      if (std::abs(step - 1) <= 0.4) {
        ++regular;
        squares += (step - 1) * (step - 1);
        stray += step - 1;
        drift = std::max(drift, std::abs(stray));
        continue;
      }
      stray = 0;
      if (step >= 1.6) {
        add_long(k, step, step_to(k - 1), step_to(k + 1));
        continue;
      }
      ++(step < 0 ? backward : odd);
      if (step < 0.4 && !(may_repeat && step <= 0) && jumps++ == 0) first_jump = k;
    }
  }

  void add_long(std::size_t row, double step, double previous, double next) {
    multiples = multiples && std::abs(step - std::round(step)) < 0.02;
    // A late sample is followed by a short step, and a time that is too early comes after a backward one.
    const double size =
        std::round(step + (next < 0.6 ? next - 1 : 0) + (previous < 0 ? previous - 1 : 0)) - 1;
    if (size >= 1) holes.push_back({row, static_cast<std::size_t>(std::min(size, 1e12))});
  }

  /// A clock keeps to its grid or steps exactly. Heartbeats and other events do neither.
  [[nodiscard]] bool are_even(std::size_t count) const {
    const bool exact = squares < 0.02 * 0.02 * static_cast<double>(regular);
    if ((backward + odd) * 50 > count || regular < 2) return false;
    return regular * 2 >= count ? exact || drift <= 1 : exact && multiples && regular * 4 >= count;
  }

  /// Steps of 1/60 with two decimals are 0.01 and 0.02, in a pattern that lost rows do not have. For such
  /// times, this keeps only the holes that rounding does not explain, and gives the rows from one long step
  /// to the next.
  std::optional<double> undo_rounding(double usual, std::size_t count) {
    const double digits = std::log10(std::abs(usual));
    if (std::abs(digits - std::round(digits)) > 1e-3) return std::nullopt;
    std::vector<double> rows;
    for (const Hole& hole : holes) {
      if (hole.size == 1) rows.push_back(static_cast<double>(hole.row));
    }
    if (rows.size() < 4 || (holes.size() - rows.size()) * 10 > rows.size() + 10) return std::nullopt;
    const double period = (rows.back() - rows.front()) / static_cast<double>(rows.size() - 1);
    std::size_t off = 0;
    for (std::size_t k = 1; k < rows.size(); ++k)
      off += std::abs(rows[k] - rows[k - 1] - period) > 1 + 0.02 * period ? 1 : 0;
    const double margin = std::max(rows.front(), static_cast<double>(count) - rows.back());
    if (off > 2 * (holes.size() - rows.size()) || margin > period + 2) return std::nullopt;
    std::erase_if(holes, [](const Hole& hole) { return hole.size == 1; });
    for (Hole& hole : holes)
      hole.size =
          std::max<std::size_t>(std::llround(static_cast<double>(hole.size + 1) / (1 + 1 / period)), 2) - 1;
    return period;
  }
};

/// Gives the holes their places, and leaves out what lies past the sample `end`.
void place_holes(std::vector<Hole>& holes, std::size_t end) {
  std::size_t absent = 0;
  for (Hole& hole : holes) {
    hole.first_sample = hole.row + absent;
    hole.size = hole.first_sample < end ? std::min(hole.size, end - hole.first_sample) : 0;
    absent += hole.size;
  }
  std::erase_if(holes, [](const Hole& hole) { return hole.size == 0; });
}

/// `whole` are the holes before the last was cut short.
void add_times_of_holes(Grid& grid, const std::vector<Hole>& whole, const std::optional<Scale>& scale) {
  std::vector<double> all;
  all.reserve(grid.times.size() + grid.absent());
  const bool scaled = scale && scale->time_at;
  const std::vector<double>& even = scaled ? scale->places : grid.times;
  auto hole = grid.holes.begin();
  for (std::size_t row = 0; row < grid.times.size(); ++row) {
    if (hole != grid.holes.end() && hole->row == row) {
      const double step =
          (even[row] - even[row - 1]) /
          static_cast<double>(whole[static_cast<std::size_t>(hole - grid.holes.begin())].size + 1);
      for (std::size_t k = 1; k <= hole->size; ++k) {
        const double place = even[row - 1] + static_cast<double>(k) * step;
        all.push_back(scaled ? scale->time_at(place) : place);
      }
      ++hole;
    }
    all.push_back(grid.times[row]);
  }
  grid.times = std::move(all);
}

/// Whether the holes are to be missing samples.
bool tell_of_holes(const Grid& grid, TimeKind kind, const ReadOptions& options, Recording& recording) {
  const std::string absent =
      fmt::format("{} {} absent from the even steps of {}, the first after row {}",
                  counted(grid.absent(), "row"), grid.absent() == 1 ? "is" : "are",
                  kind == TimeKind::row_number ? "the row numbers" : "time", grid.holes.front().row);
  const std::string closed = absent + "; the other rows are analysed as consecutive";
  if (options.gaps == Gaps::close) {
    recording.notes.push_back(closed);
    return false;
  }
  if (kind == TimeKind::row_number) {
    add_caution(recording, "irregular-times", closed);
    return false;
  }
  if (grid.absent() > 10 * grid.times.size() + 1000) {
    throw InputError(absent +
                     fmt::format(", and only {} are there: choose a stretch with ", grid.times.size()) +
                     mention("samples") + ", or pass " + mention("gaps", "close"));
  }
  add_caution(recording, "absent-rows",
              absent + "; each is read as a missing sample, unless you pass " + mention("gaps", "close"));
  return true;
}

}  // namespace

std::optional<std::size_t> Grid::row_at(std::size_t sample) const {
  const auto after = std::ranges::upper_bound(holes, sample, {}, &Hole::first_sample);
  if (after == holes.begin()) return sample;
  const Hole& hole = after[-1];
  if (sample < hole.first_sample + hole.size) return std::nullopt;
  return hole.row + (sample - hole.first_sample - hole.size);
}

void Grid::open_holes(std::vector<double>& values, std::size_t channels) const {
  std::size_t end = values.size() / channels;
  values.resize((end + absent()) * channels);
  const auto at = [&](std::size_t sample) { return values.data() + sample * channels; };
  for (auto hole = holes.rbegin(); hole != holes.rend(); end = hole++->row) {
    const std::size_t after = hole->first_sample + hole->size;
    std::copy_backward(at(hole->row), at(end), at(after + end - hole->row));
    std::fill(at(hole->first_sample), at(after), base::not_a_number);
  }
}

std::vector<double> Grid::take_times(const SampleRange& range, std::size_t count) {
  if (range.first > 0 || range.step > 1) {
    for (std::size_t k = 0; k < count; ++k) times[k] = times[range.first + k * range.step];
  }
  times.resize(count);
  return std::move(times);
}

Grid find_grid(std::vector<double> times, TimeKind kind, const ReadOptions& options, Recording& recording) {
  Grid grid{.times = std::move(times)};
  if (grid.times.size() < 2 || !bridge_missing_times(grid.times)) return grid;
  if (auto hours = kind == TimeKind::number ? dates_with_hours(grid.times) : std::nullopt) {
    grid = {.times = std::move(*hours), .is_unpacked = true};
    kind = TimeKind::date;
  }
  unwrap(grid.times, kind);
  const bool dated = kind == TimeKind::date || kind == TimeKind::date_parts;
  const std::optional<Scale> scale = dated ? scale_of_dates(grid.times) : scale_of_numbers(grid.times);
  const std::vector<double>& places = scale ? scale->places : grid.times;
  const double usual = usual_step(places);
  if (!std::isnormal(usual)) return grid;
  if (usual < 0) {
    add_caution(recording, "backward-time", "time runs backward; the samples are taken in the file's order");
  }

  Steps steps(places, usual, kind == TimeKind::counter);
  const bool may_be_rounded = !scale && kind != TimeKind::counter && kind != TimeKind::row_number;
  const auto period = may_be_rounded ? steps.undo_rounding(usual, places.size() - 1) : std::nullopt;
  if (period > 10 || (period && std::abs(usual) > 0.5)) {
    add_caution(recording, "irregular-times",
                fmt::format("time takes a double step every {:.0f} rows; this is read as the rounding of a "
                            "rate, and not as absent rows",
                            *period));
  }
  if (period || steps.are_even(places.size() - 1)) {
    grid.holes = std::move(steps.holes);
  } else if (!steps.holes.empty()) {
    steps.first_jump = std::min(steps.jumps > 0 ? steps.first_jump : places.size(), steps.holes.front().row);
    steps.jumps += steps.holes.size();
  }
  if (steps.jumps > 0) {
    add_caution(
        recording, "irregular-times",
        fmt::format("time takes {}, the first after row {}; the samples are analysed as if evenly spaced",
                    counted(steps.jumps, "irregular step"), steps.first_jump));
  }
  const std::vector<Hole> whole = grid.holes;
  place_holes(grid.holes, SampleRange::parse(options.samples).end);
  if (!grid.holes.empty() && !tell_of_holes(grid, kind, options, recording)) grid.holes.clear();
  if (!grid.holes.empty()) add_times_of_holes(grid, whole, scale);
  return grid;
}

}  // namespace clrecur::io
