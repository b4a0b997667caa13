#include "recurrence/terms/rank_search.hpp"

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::recurrence {
namespace {

// A power of two near `wanted`, at which all searches together stay within `total`.
std::size_t size_for_each(double wanted, std::size_t least, std::size_t total, std::size_t searches) {
  const std::size_t most = std::max(least, total / searches);
  return std::bit_floor(
      static_cast<std::size_t>(std::clamp(wanted, static_cast<double>(least), static_cast<double>(most))));
}

// `counted` becomes the cells up to the end of that bracket, unless it lies past the binning's.
Bracket bracket_with_rank(std::uint64_t rank, const Binning& binning, std::span<const Bin> bins,
                          std::uint64_t& counted) {
  const auto [least, greatest] = binning.bracket;
  counted = bins[below_bin].cells;
  if (rank <= counted) return {0, least - 1};
  counted += bins[least_bin].cells;
  if (rank <= counted) return {least, least};
  for (std::size_t place = inner_bins; place < bins.size(); ++place) {
    const Bin& bin = bins[place];
    counted += bin.cells;
    if (rank > counted) continue;
    const std::uint64_t start = least + (std::uint64_t{place - inner_bins} << binning.bin_shift);
    const std::uint64_t end = start + ((std::uint64_t{bin.greatest_offset} + 1) << binning.offset_shift);
    return {start + (std::uint64_t{~bin.inverted_least_offset} << binning.offset_shift),
            std::min(end - 1, greatest)};
  }
  counted += bins[greatest_bin].cells;
  if (rank <= counted) return {greatest, greatest};
  return {std::min(greatest + 1, infinity_bits), infinity_bits};
}

}  // namespace

void Bin::include(const Bin& more) {
  cells += more.cells;
  inverted_least_offset = std::max(inverted_least_offset, more.inverted_least_offset);
  greatest_offset = std::max(greatest_offset, more.greatest_offset);
}

Binning::Binning(const Bracket& ends, std::size_t inner)
    : bracket(ends),
      bins(inner_bins + inner),
      bin_shift(static_cast<std::uint32_t>(std::max(
          0, static_cast<int>(std::bit_width(ends.greatest - ends.least)) - std::countr_zero(inner)))),
      offset_shift(std::max<std::uint32_t>(bin_shift, 32) - 32) {}

void Binning::add(std::span<Bin> all, std::uint64_t distance) const {
  if (distance <= bracket.least) {
    ++all[distance < bracket.least ? below_bin : least_bin].cells;
  } else if (distance < bracket.greatest) {
    const std::uint64_t above = distance - bracket.least;
    const auto offset =
        static_cast<std::uint32_t>((above & ((std::uint64_t{1} << bin_shift) - 1)) >> offset_shift);
    all[inner_bins + (above >> bin_shift)].include({1, ~offset, offset});
  } else if (distance == bracket.greatest) {
    ++all[greatest_bin].cells;
  }
}

// Two passes tell apart the square of this many distances, which is well over those in a guessed bracket.
std::size_t inner_bins_for(double cells, std::size_t searches) {
  return size_for_each(32 * std::cbrt(cells), 256, 1 << 20, searches);
}

// This balances the cost of the draws, which the host sorts, against that of the cells in the bracket.
std::size_t draws_for(double cells, double speed, std::size_t searches) {
  return size_for_each(std::pow(cells, 2.0 / 3) / speed, 64, 1 << 22, searches);
}

// Four standard deviations of the draws' rank on either side. A miss costs passes, and nothing else.
BracketRanks bracket_ranks(double share, std::size_t draws) {
  const auto count = static_cast<double>(draws);
  const double spread = 4 * std::sqrt(count * share * (1 - share)) + 2;
  BracketRanks ranks;
  if (count * share - spread >= 0) ranks.low = static_cast<std::size_t>(count * share - spread);
  if (count * share + spread < count) ranks.high = static_cast<std::size_t>(count * share + spread);
  return ranks;
}

Bracket bracket_by_draws(double share, std::span<std::uint64_t> draws) {
  auto end =
      std::remove_if(draws.begin(), draws.end(), [](std::uint64_t bits) { return bits > infinity_bits; });
  const auto [low, high] = bracket_ranks(share, static_cast<std::size_t>(end - draws.begin()));
  const auto draw_at = [&](std::size_t rank) {
    const auto place = draws.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(draws.begin(), place, end);
    end = place;
    return *place;
  };
  Bracket bracket;
  if (high) bracket.greatest = draw_at(*high);
  if (low) bracket.least = draw_at(*low);
  return bracket;
}

RankSearch::RankSearch(const Validity& validity, const Task& task, std::size_t band, std::uint64_t open_rank,
                       bool symmetric)
    : sides(symmetric ? 2 : 1),
      zeros(symmetric && band == 0 ? validity.rows.count(task.first_row, task.rows) : 0),
      done(open_rank <= zeros) {
  if (done) return;
  rank = base::divide_up(open_rank - zeros, sides);
  share = base::ratio(open_rank - zeros, validity.open_cells(task, band) - zeros);
}

void RankSearch::probe(const Bracket& guess) {
  const std::uint64_t width = guess.greatest - guess.least;
  // Where ties close the bracket or it spans octaves, the density is far from even.
  const bool is_even = width > std::uint64_t{1} << 32 && width < std::uint64_t{1} << 48;
  bracket = is_even ? Bracket{guess.least + width / 2, guess.least + width / 2 + width / 128} : guess;
  if (is_even) probed = guess;
}

void RankSearch::follow(const Binning& binning, std::span<const Bin> bins) {
  narrow(binning, bins);
  const Bracket tried = binning.bracket;
  const bool has_missed = bracket.greatest < tried.least || bracket.least > tried.greatest;
  if (done) return;
  if (!has_missed) {
    // A bin knows its least and its greatest distance, which settles the last of its cells, and the first of
    // two.
    const std::uint64_t cells = bins[inner_bins + ((bracket.least - tried.least) >> binning.bin_shift)].cells;
    done = binning.offset_shift == 0 && (rank == reached || cells == 2);
    if (done)
      bracket = rank == reached ? Bracket{bracket.greatest, bracket.greatest}
                                : Bracket{bracket.least, bracket.least};
    if (done) reached = rank;
  }
  if (!has_missed || !probed) return probed.reset();

  const Bracket rest{std::max(bracket.least, probed->least), std::min(bracket.greatest, probed->greatest)};
  if (rest.least < rest.greatest) bracket = rest;
  double inside = 0;
  for (const Bin& bin : bins.subspan(least_bin)) inside += static_cast<double>(bin.cells);
  if (passes > 1 || inside < 1000 || rest.least >= rest.greatest) return probed.reset();
  // The density is off by chance and by its slope, and the cells on the way by chance too.
  const double away = static_cast<double>(rank) - static_cast<double>(bins[below_bin].cells);
  const double bits_per_cell = static_cast<double>(tried.greatest - tried.least) / inside;
  const double doubt =
      std::abs(away) * (4 / std::sqrt(inside) + 2 * std::abs(away) * bits_per_cell * 0x1p-52) +
      4 * std::sqrt(std::abs(away)) + 100;
  const auto bits_at = [&](double cells) {
    const double bits = static_cast<double>(tried.least) + cells * bits_per_cell;
    return std::clamp(static_cast<std::uint64_t>(std::clamp(bits, 0.0, 0x1p63)), rest.least, rest.greatest);
  };
  bracket = {bits_at(away - doubt), bits_at(away + doubt)};
}

void RankSearch::narrow(const Binning& binning, std::span<const Bin> bins) {
  bracket = bracket_with_rank(rank, binning, bins, reached);
  done = bracket.least == bracket.greatest;
  if (++passes == max_passes && !done) {
    throw DeviceError("the device's counts of distances contradict each other");
  }
}

}  // namespace clrecur::recurrence
