// Highway includes this file once more for each instruction set.
#include "recurrence/host/bit_kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recurrence/host/bit_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "recurrence/host/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clrecur::recurrence::host::HWY_NAMESPACE {
namespace {

using Words = hn::ScalableTag<Word>;
using Halves = hn::ScalableTag<std::uint32_t>;
using HalfVector = hn::Vec<Halves>;
constexpr std::size_t halves = hn::MaxLanes(Halves());

// 32 cells in each lane, from the half word `half` on. Words may be read as bytes, but not as halves.
HWY_INLINE HalfVector halves_at(const Word* words, std::ptrdiff_t half) {
#if HWY_TARGET == HWY_SCALAR
  std::uint32_t cells = 0;
  std::memcpy(&cells, reinterpret_cast<const char*>(words) + 4 * half, sizeof cells);
  return hn::Set(Halves(), cells);
#else
  const hn::Repartition<std::uint8_t, Halves> bytes;
  return hn::BitCast(Halves(), hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(words) + 4 * half));
#endif
}

#if HWY_TARGET == HWY_AVX3
/// Moves the lanes in which a vector has bits to the front.
class LanePacker {
 public:
  HWY_INLINE explicit LanePacker(HalfVector bits) : kept_(hn::Ne(bits, hn::Zero(Halves()))) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(Halves(), kept_); }
  [[nodiscard]] HWY_INLINE HalfVector packed(HalfVector any) const { return hn::Compress(any, kept_); }

 private:
  hn::Mask<Halves> kept_;
};
#else
/// For each mask of blank lanes, the others and their number.
struct LaneOrders {
  alignas(64) std::array<std::array<std::uint32_t, halves>, 1 << halves> lanes{};
  std::array<std::uint8_t, 1 << halves> counts{};
};
constexpr LaneOrders lane_orders = [] {
  LaneOrders all;
  for (std::size_t blanks = 0; blanks < all.counts.size(); ++blanks) {
    for (std::uint32_t lane = 0; lane < halves; ++lane) {
      if ((blanks >> lane & 1) == 0) all.lanes[blanks][all.counts[blanks]++] = lane;
    }
  }
  return all;
}();

/// The same with a table, since some versions of Highway copy theirs for each call of Compress.
class LanePacker {
 public:
  HWY_INLINE explicit LanePacker(HalfVector bits)
      : blanks_(bits_of(Halves(), hn::Eq(bits, hn::Zero(Halves())))) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return lane_orders.counts[blanks_]; }
  [[nodiscard]] HWY_INLINE HalfVector packed(HalfVector any) const {
    return hn::TableLookupLanes(any, hn::SetTableIndices(Halves(), lane_orders.lanes[blanks_].data()));
  }

 private:
  Word blanks_;
};
#endif

/// Turns bits into their places without a branch for each, since nothing foretells where they are. Half words
/// with bits wait in a queue. Each turn takes their lowest, and those with more queue up again.
class BitQueue {
 public:
  explicit BitQueue(BitList& list) : places_(list.places.data()), bits_(list.scratch.data()) {}

  HWY_INLINE void add(HalfVector bits, HalfVector origins) {
    const LanePacker packer(bits);
    const HalfVector kept_origins = packer.packed(origins);
    hn::StoreU(packer.packed(bits), Halves(), bits_ + size_);
    hn::StoreU(kept_origins, Halves(), places_ + size_);
    size_ += packer.count();
  }

  /// Returns the number of places.
  HWY_INLINE std::size_t finish() {
    std::size_t first = 0;
    for (; first + halves <= size_; first += halves) take(first, hn::LoadU(Halves(), bits_ + first));
    for (const std::size_t end = size_; first < end; ++first) {
      const std::uint32_t origin = places_[first];
      std::uint32_t bits = bits_[first];
      places_[first] = origin + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
      while ((bits &= bits - 1) != 0)
        places_[size_++] = origin + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
    }
    return size_;
  }

 private:
  HWY_INLINE void take(std::size_t first, HalfVector bits) {
    const Halves tag;
    const HalfVector origins = hn::LoadU(tag, places_ + first);
    const HalfVector lowest = hn::And(bits, hn::Sub(hn::Zero(tag), bits));
    // The exponent of a power of two tells its bit.
    const auto power =
        hn::ConvertTo(hn::Rebind<float, Halves>(), hn::BitCast(hn::RebindToSigned<Halves>(), lowest));
    const HalfVector exponents = hn::ShiftRight<23>(hn::BitCast(tag, hn::Abs(power)));
    hn::StoreU(hn::Add(origins, hn::Sub(exponents, hn::Set(tag, 127))), tag, places_ + first);
    add(hn::Xor(bits, lowest), origins);
  }

  std::uint32_t* places_;
  std::uint32_t* bits_;
  std::size_t size_ = 0;
};

constexpr auto byte_places = [] {
  std::array<std::array<std::uint8_t, 8>, 256> places{};
  for (std::size_t byte = 0; byte < places.size(); ++byte) {
    for (std::size_t count = 0, bits = byte; bits != 0; bits &= bits - 1)
      places[byte][count++] = static_cast<std::uint8_t>(lowest_set_bit(bits));
  }
  return places;
}();

std::size_t list_bits(const Word* words, std::size_t first, std::size_t end, std::uint32_t* places) {
  const hn::CappedTag<std::uint32_t, 8> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> narrow;
  std::uint32_t* next = places;
  for (std::size_t word = first; word < end; ++word) {
    const Word bits = words[word];
    if (bits == 0) continue;
    auto origin = hn::Set(tag, static_cast<std::uint32_t>(64 * word));
    HWY_UNROLL(8)
    for (std::size_t shift = 0; shift < 64; shift += 8, origin = hn::Add(origin, hn::Set(tag, 8))) {
      const Word byte = bits >> shift & 0xff;
      for (std::size_t lane = 0; lane < 8; lane += hn::MaxLanes(tag))
        hn::StoreU(hn::Add(origin, hn::PromoteTo(tag, hn::LoadU(narrow, &byte_places[byte][lane]))), tag,
                   next + lane);
      next += std::popcount(byte);
    }
  }
  return static_cast<std::size_t>(next - places);
}

// Adds the bits of a vector, which begins with the half word `half`.
HWY_INLINE void add_bits(BitQueue& queue, HalfVector bits, std::size_t half) {
  const HalfVector places = hn::ShiftLeft<5>(hn::Iota(Halves(), 0));
  queue.add(bits, hn::Add(places, hn::Set(Halves(), static_cast<std::uint32_t>(32 * half))));
}

void diagonal_edges(const Word* row, const Word* previous, std::size_t first_word, std::size_t end_word,
                    BitList& starts, BitList& ends) {
  BitQueue begun(starts);
  BitQueue ended(ends);
  for (std::size_t half = 2 * first_word; half < 2 * end_word; half += halves) {
    const auto place = static_cast<std::ptrdiff_t>(half);
    const HalfVector own = halves_at(row, place);
    const HalfVector before = hn::Or(hn::ShiftLeft<1>(halves_at(previous, place)),
                                     hn::ShiftRight<31>(halves_at(previous, place - 1)));
    add_bits(begun, hn::AndNot(before, own), half);
    add_bits(ended, hn::AndNot(own, before), half);
  }
  starts.size = begun.finish();
  ends.size = ended.finish();
}

using TileVector = hn::Vec<Words>;
constexpr std::size_t vector_tiles = hn::MaxLanes(Words());

// The set bits of each byte. Up to 31 of these can be added as words.
HWY_INLINE TileVector ones_in_bytes(TileVector tiles) {
  const Words tag;
#if HWY_TARGET == HWY_SCALAR
  tiles = hn::Sub(tiles, hn::And(hn::ShiftRight<1>(tiles), hn::Set(tag, 0x55 * each_row)));
  const TileVector pairs = hn::Set(tag, 0x33 * each_row);
  tiles = hn::Add(hn::And(tiles, pairs), hn::And(hn::ShiftRight<2>(tiles), pairs));
  return hn::And(hn::Add(tiles, hn::ShiftRight<4>(tiles)), hn::Set(tag, 0x0f * each_row));
#else
  return hn::BitCast(tag, hn::PopulationCount(hn::BitCast(hn::Repartition<std::uint8_t, Words>(), tiles)));
#endif
}

// Of all lanes, the sums of the even bytes or of the odd ones, in 16 bits each.
template <int odd>
HWY_INLINE Word sums_of_bytes(TileVector counts) {
  const Words tag;
  return hn::GetLane(
      hn::SumOfLanes(tag, hn::And(hn::ShiftRight<8 * odd>(counts), hn::Set(tag, 0x00ff00ff00ff00ff))));
}

constexpr std::size_t summed_tiles = std::bit_floor(31 * vector_tiles);

RowCounts count_rows(const Word* tiles, const Word* live, std::size_t first_group, std::size_t end_group) {
  constexpr std::size_t step = std::min(summed_tiles, group_tiles);
  RowCounts counts{};
  for (std::size_t first = first_group * group_tiles; first < end_group * group_tiles; first += step) {
    if (live[first / group_tiles] == 0) continue;
    TileVector bytes = hn::Zero(Words());
    for (std::size_t tile = first; tile < first + step; tile += vector_tiles)
      bytes = hn::Add(bytes, ones_in_bytes(hn::LoadU(Words(), tiles + tile)));
    const std::array<Word, 2> sums{sums_of_bytes<0>(bytes), sums_of_bytes<1>(bytes)};
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) counts[row] += sums[row % 2] >> row / 2 * 16 & 0xffff;
  }
  return counts;
}

// Each cell gets the bit of the one so many rows above it, or so many columns to its left.
template <int steps>
HWY_INLINE TileVector from_above(TileVector own, TileVector above) {
  if constexpr (steps == 0 || steps == 8) {
    return steps == 0 ? own : above;
  } else {
    return hn::Or(hn::ShiftLeft<8 * steps>(own), hn::ShiftRight<64 - 8 * steps>(above));
  }
}

template <int steps>
HWY_INLINE TileVector from_left(TileVector own, TileVector left) {
  if constexpr (steps == 0 || steps == 8) {
    return steps == 0 ? own : left;
  } else {
    const TileVector entering = hn::Set(Words(), lowest_bits(steps) * each_row);
    return hn::Or(hn::AndNot(entering, hn::ShiftLeft<steps>(own)),
                  hn::And(entering, hn::ShiftRight<8 - steps>(left)));
  }
}

/// The tiles of a vector, on lines that move on by so many rows and columns at each cell.
template <int down, int across>
struct LineTiles {
  HWY_INLINE LineTiles(const TileBatch& tiles, std::size_t first)
      : own(hn::LoadU(Words(), tiles.now + first)),
        above(hn::LoadU(Words(), tiles.above + first)),
        left(hn::LoadU(Words(), tiles.now + first - 1)),
        corner(hn::LoadU(Words(), tiles.above + first - 1)) {}

  /// Whether all cells and the 8 before each are set.
  [[nodiscard]] HWY_INLINE bool is_full() const {
    const TileVector all =
        hn::And(hn::And(own, before<long_run>()), down == across ? hn::And(above, left) : own);
    return hn::AllTrue(Words(), hn::Eq(all, hn::Set(Words(), ~Word{0})));
  }

  /// For each cell, the one so many before it on its line.
  template <int steps>
  [[nodiscard]] HWY_INLINE TileVector before() const {
    return from_left<across * steps>(from_above<down * steps>(own, above),
                                     from_above<down * steps>(left, corner));
  }

  /// `so_far` has the cells of which so many before them are set as the `level`. It adds to the levels from
  /// that to before `end`, and returns the same for `end`.
  template <int level, int end>
  HWY_INLINE TileVector add_levels(TileVector so_far, TileVector* counts) const {
    if constexpr (level == end) {
      return so_far;
    } else {
      counts[level] = hn::Add(counts[level], ones_in_bytes(hn::And(own, so_far)));
      return add_levels<level + 1, end>(hn::And(so_far, before<level + 1>()), counts);
    }
  }

  TileVector own, above, left, corner;
};

template <int down, int across>
void count_tiles(const TileBatch& given, RunLevels& levels, BitList& starts, BitList& ends) {
  const Words tag;
  const TileBatch tiles = given;  // which no store can alias
  const bool are_runs_short = 3 * vector_tiles * levels.cells[3] < levels.tiles;
  const bool are_tiles_full = levels.cells.back() > 24 * levels.tiles;
  levels.tiles += tiles.size;
  std::uint64_t full_cells = 0;
  // Edges are few, and a branch on each vector would often be guessed wrong. So those with any are kept
  // first.
  HWY_ALIGN Word first_cells[most_counted_tiles + vector_tiles];
  HWY_ALIGN Word cells_after[most_counted_tiles + vector_tiles];
  std::uint32_t origins[most_counted_tiles + vector_tiles];
  std::size_t kept = 0;
  for (std::size_t first = 0; first < tiles.size;) {
    TileVector counts[long_run - 1];
    HWY_UNROLL(8)
    for (std::size_t level = 0; level < levels.cells.size(); ++level) counts[level] = hn::Zero(tag);
    for (const std::size_t end = std::min(first + 30 * vector_tiles, tiles.size); first < end;
         first += vector_tiles) {
      const LineTiles<down, across> line(tiles, first);
      if (are_tiles_full && line.is_full()) {
        full_cells += 64 * vector_tiles;
        continue;
      }
      counts[0] = hn::Add(counts[0], ones_in_bytes(line.own));
      const TileVector after_four = line.template add_levels<1, 4>(line.template before<1>(), counts);
      if (are_runs_short && hn::AllTrue(tag, hn::Eq(after_four, hn::Zero(tag)))) continue;
      const TileVector after_seven = line.template add_levels<4, long_run - 1>(after_four, counts);
      const TileVector eighth = line.template before<long_run>();
      const TileVector begun = hn::AndNot(eighth, hn::And(after_seven, line.own));
      const TileVector ended = down == 0 ? hn::Zero(tag) : hn::AndNot(line.own, hn::And(after_seven, eighth));
      hn::Store(begun, tag, first_cells + kept);
      if constexpr (down != 0) hn::Store(ended, tag, cells_after + kept);
      origins[kept] = static_cast<std::uint32_t>(first);
      kept += hn::AllTrue(tag, hn::Eq(hn::Or(begun, ended), hn::Zero(tag))) ? 0 : vector_tiles;
    }
    HWY_UNROLL(8)
    for (std::size_t level = 0; level < levels.cells.size(); ++level) {
      const Word sums = sums_of_bytes<0>(counts[level]) + sums_of_bytes<1>(counts[level]);
      levels.cells[level] += sums * 0x0001000100010001 >> 48;
    }
  }
  for (std::uint64_t& cells : levels.cells) cells += full_cells;
  BitQueue begun(starts);
  BitQueue ended(ends);
  for (std::size_t half = 0; half < 2 * kept; half += halves) {
    const std::size_t origin = 2 * std::size_t{origins[half / 2]} + half % 2;
    add_bits(begun, halves_at(first_cells, static_cast<std::ptrdiff_t>(half)), origin);
    if constexpr (down != 0)
      add_bits(ended, halves_at(cells_after, static_cast<std::ptrdiff_t>(half)), origin);
  }
  starts.size = begun.finish();
  ends.size = ended.finish();
}

// Four at a time, since a wrong guess of their number costs more than writing too many.
HWY_INLINE std::uint32_t* write_columns(Word bits, std::uint32_t origin, std::uint32_t* columns) {
  std::uint32_t* const end = columns + std::popcount(bits);
  do {
    HWY_UNROLL(4)
    for (int place = 0; place < 4; ++place) {
      *columns++ =
          origin + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero64(bits | Word{1} << 63));
      bits &= bits - 1;
    }
  } while (bits != 0);
  return end;
}

std::size_t find_edges(const Word* row, std::size_t first_word, std::size_t end_word,
                       std::uint32_t* columns) {
  const Words tag;
  std::uint32_t* next = columns;
  HWY_ALIGN Word edges[64];
  for (std::size_t first = first_word; first < end_word; first += 64) {
    const std::size_t count = std::min<std::size_t>(64, end_word - first);
    Word empty = 0;
    for (std::size_t word = 0; word < count; word += hn::Lanes(tag)) {
      const auto own = hn::LoadU(tag, row + first + word);
      const auto before = hn::ShiftRight<63>(hn::LoadU(tag, row + first + word - 1));
      const auto found = hn::Xor(own, hn::Or(hn::ShiftLeft<1>(own), before));
      hn::Store(found, tag, edges + word);
      empty |= bits_of(tag, hn::Eq(found, hn::Zero(tag))) << word;
    }
    for (Word filled = ~empty & lowest_bits(count); filled != 0; filled &= filled - 1) {
      const std::size_t word = hwy::Num0BitsBelowLS1Bit_Nonzero64(filled);
      next = write_columns(edges[word], static_cast<std::uint32_t>(64 * (first + word)), next);
    }
  }
  return static_cast<std::size_t>(next - columns);
}

HWY_INLINE std::uint64_t ones_in(Word word) { return static_cast<std::uint64_t>(std::popcount(word)); }

std::uint64_t count_bits(const Word* words, std::size_t first, std::size_t end) {
  if (first >= end) return 0;
  std::uint64_t count = ones_in(words[end / 64] & lowest_bits(end % 64));
  HWY_UNROLL(4)
  for (std::size_t word = first / 64; word < end / 64; ++word) count += ones_in(words[word]);
  return count - ones_in(words[first / 64] & lowest_bits(first % 64));
}

std::uint64_t common_bits(const Word* some, const Word* others, std::size_t words) {
  std::uint64_t count = 0;
  HWY_UNROLL(4)
  for (std::size_t word = 0; word < words; ++word) count += ones_in(some[word] & others[word]);
  return count;
}

void add_areas(const Word* words, std::span<const PixelBorder> borders, std::size_t cell_area,
               std::uint64_t weight, std::uint64_t* areas) {
  std::size_t word = borders[0].cell / 64;
  std::uint64_t in_whole_words = 0;
  std::uint64_t earlier = 0;
  for (std::size_t border = 0; border < borders.size(); ++border) {
    const auto [cell, before] = borders[border];
    for (; word < cell / 64; ++word) in_whole_words += ones_in(words[word]);
    const std::uint64_t area = (in_whole_words + ones_in(words[word] & lowest_bits(cell % 64))) * cell_area +
                               (words[word] >> cell % 64 & 1) * before;
    if (border > 0) areas[border - 1] += weight * (area - earlier);
    earlier = area;
  }
}

BitKernels bit_kernels() {
  return {list_bits,      count_tiles<0, 1>, count_tiles<1, 0>, count_tiles<1, 1>, count_rows,
          diagonal_edges, find_edges,        count_bits,        common_bits,       add_areas};
}

}  // namespace
}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::recurrence::host {

HWY_EXPORT(bit_kernels);

BitKernels best_bit_kernels() { return HWY_DYNAMIC_DISPATCH(bit_kernels)(); }

}  // namespace clrecur::recurrence::host
#endif
