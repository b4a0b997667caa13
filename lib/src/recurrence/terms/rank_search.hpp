#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "base/arithmetic.hpp"
#include "recurrence/terms/validity.hpp"

// Finds the distance of a given rank. Random cells suggest a narrow bracket around it. Each pass over the
// plot then counts the cells below the bracket and bins those in it, and the bin that holds the rank is the
// next bracket. Two passes mostly do. Distances are handled as their bits, which are ordered as they are.
namespace clrecur::recurrence {

inline constexpr auto infinity_bits = std::bit_cast<std::uint64_t>(base::infinity);

/// Both ends belong to it.
struct Bracket {
  std::uint64_t least = 0;
  std::uint64_t greatest = infinity_bits;
};

/// Mirrors bracket.cl. The offsets are those of its cells from the bin's start.
struct Bin {
  std::uint64_t cells = 0;
  std::uint32_t inverted_least_offset = 0;
  std::uint32_t greatest_offset = 0;

  void include(const Bin& more);
};

enum BinPlace : std::size_t { below_bin, least_bin, greatest_bin, inner_bins };

/// How a pass sorts distances into bins.
struct Binning {
  /// `inner` is a power of two.
  Binning(const Bracket& ends, std::size_t inner);

  void add(std::span<Bin> all, std::uint64_t distance) const;

  Bracket bracket;
  std::size_t bins;            ///< the inner ones and the three before them
  std::uint32_t bin_shift;     ///< a bin spans 2^bin_shift values
  std::uint32_t offset_shift;  ///< what makes an offset within a bin fit into 32 bits
};

/// The inner bins, and the random cells, for each of `searches` among up to `cells` cells. `speed` tells how
/// much faster the cells in a bracket are dealt with than the draws.
std::size_t inner_bins_for(double cells, std::size_t searches);
std::size_t draws_for(double cells, double speed, std::size_t searches);

/// The ranks, from 0, of the open draws that make a bracket. An end that is not set stays at its extreme.
struct BracketRanks {
  std::optional<std::size_t> low;
  std::optional<std::size_t> high;
};
BracketRanks bracket_ranks(double share, std::size_t draws);

/// Reorders the draws, among which NaN stands for a cell that is not open.
Bracket bracket_by_draws(double share, std::span<std::uint64_t> draws);

struct RankSearch {
  /// After three misses, each pass finds at least 8 of the 63 bits.
  static constexpr std::size_t max_passes = 14;

  /// Among the open cells of a symmetric plot, only those above the main diagonal are walked.
  RankSearch(const Validity& validity, const Task& task, std::size_t band, std::uint64_t open_rank,
             bool symmetric);

  /// Throws DeviceError after too many passes.
  void narrow(const Binning& binning, std::span<const Bin> bins);

  /// Among very many cells, a pass over all of a guessed bracket costs far more than one over a sliver of it.
  /// So the first takes a sliver, and its density then tells where the rank is.
  void probe(const Bracket& guess);
  /// narrow(), with the shortcuts that a stored search cannot take, since its passes are part of its format.
  void follow(const Binning& binning, std::span<const Bin> bins);

  /// Once it is done.
  [[nodiscard]] Ranked result() const {
    return {std::bit_cast<double>(bracket.least), zeros + sides * reached};
  }

  std::uint64_t rank = 0;     ///< among the cells that are walked
  double share = 0;           ///< the rank, as a share of them
  std::uint64_t reached = 0;  ///< those up to the bracket's end
  std::uint64_t sides = 1;    ///< the open cells that each stands for
  std::uint64_t zeros = 0;    ///< the open cells of a main diagonal that is not walked
  Bracket bracket;
  std::optional<Bracket> probed;  ///< the guess, while the bracket is only a part of it
  std::size_t passes = 0;
  bool done = false;
};

}  // namespace clrecur::recurrence
