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

template <int columns>
HWY_INLINE HalfVector moved_on(const Word* words, std::size_t half) {
  const auto place = static_cast<std::ptrdiff_t>(half);
  if constexpr (columns == 0) {
    return halves_at(words, place);
  } else {
    return hn::Or(hn::ShiftLeft<columns>(halves_at(words, place)),
                  hn::ShiftRight<32 - columns>(halves_at(words, place - 1)));
  }
}

HWY_INLINE void store_halves(HalfVector cells, Word* words, std::size_t half) {
  HWY_ALIGN std::uint32_t stored[halves];
  hn::Store(cells, Halves(), stored);
  std::memcpy(reinterpret_cast<char*>(words) + 4 * half, stored, sizeof stored);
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

std::optional<std::size_t> pack(const StripRows& given, const HalfWords& all, std::size_t most,
                                const Packing& room) {
  const Halves tag;
  const StripRows rows = given;  // which no store can alias
  const auto [first, end, origins] = all;
  const Packing packing = room;
  std::uint32_t* const any = packing.scratch + 1;
  std::size_t count = 0;
  packing.scratch[first] = 0;
  for (std::size_t half = first; half < end; half += halves) {
    HalfVector bits = hn::Zero(tag);
    HWY_UNROLL(10)
    for (const Word* row : rows) bits = hn::Or(bits, moved_on<0>(row, half));
    hn::StoreU(bits, tag, any + half);
    count += LanePacker(bits).count();
  }
  if (count > most) return std::nullopt;
  count = 0;
  for (std::size_t half = first; half < end; half += halves) {
    // A run that reaches the last bit has an edge in the next half word.
    const LanePacker packer(
        hn::Or(hn::LoadU(tag, any + half), hn::ShiftRight<31>(hn::LoadU(tag, any + half - 1))));
    if (packer.count() == 0) continue;
    hn::StoreU(packer.packed(hn::LoadU(tag, origins + half)), tag, packing.origins + count);
    HWY_UNROLL(10)
    for (std::size_t row = 0; row < rows.size(); ++row)
      store_halves(packer.packed(moved_on<0>(rows[row], half)), packing.rows + row * packing.pitch, count);
    count += packer.count();
  }
  for (std::size_t row = 0; row < rows.size(); ++row)
    std::memset(reinterpret_cast<char*>(packing.rows + row * packing.pitch) + 4 * count, 0, 4 * most_lanes);
  return count;
}

/// Turns bits into columns without a branch for each, since nothing foretells where they are. Half words with
/// bits wait in a queue. Each turn takes their lowest, and those with more queue up again.
class ColumnQueue {
 public:
  explicit ColumnQueue(const ColumnList& list) : columns_(list.columns), bits_(list.scratch) {}

  HWY_INLINE void add(HalfVector bits, HalfVector origins) {
    const LanePacker packer(bits);
    const HalfVector kept_origins = packer.packed(origins);
    hn::StoreU(packer.packed(bits), Halves(), bits_ + size_);
    hn::StoreU(kept_origins, Halves(), columns_ + size_);
    size_ += packer.count();
  }

  /// Returns the number of columns.
  HWY_INLINE std::size_t finish() {
    std::size_t first = 0;
    for (; first + halves <= size_; first += halves) take(first, hn::LoadU(Halves(), bits_ + first));
    for (const std::size_t end = size_; first < end; ++first) {
      const std::uint32_t origin = columns_[first];
      std::uint32_t bits = bits_[first];
      columns_[first] = origin + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
      while ((bits &= bits - 1) != 0)
        columns_[size_++] = origin + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
    }
    return size_;
  }

 private:
  HWY_INLINE void take(std::size_t first, HalfVector bits) {
    const Halves tag;
    const HalfVector origins = hn::LoadU(tag, columns_ + first);
    const HalfVector lowest = hn::And(bits, hn::Sub(hn::Zero(tag), bits));
    // The exponent of a power of two tells its bit.
    const auto power =
        hn::ConvertTo(hn::Rebind<float, Halves>(), hn::BitCast(hn::RebindToSigned<Halves>(), lowest));
    const HalfVector exponents = hn::ShiftRight<23>(hn::BitCast(tag, hn::Abs(power)));
    hn::StoreU(hn::Add(origins, hn::Sub(exponents, hn::Set(tag, 127))), tag, columns_ + first);
    add(hn::Xor(bits, lowest), origins);
  }

  std::uint32_t* columns_;
  std::uint32_t* bits_;
  std::size_t size_ = 0;
};

// Calls `take(starts, ends, half)` with the bits from each `half` on.
template <int step, bool only_long, class Take>
HWY_INLINE void for_each_edge(LineCells cells, Take take) {
  for (std::size_t half = cells.halves.first; half < cells.halves.end; half += halves) {
    const HalfVector last = moved_on<0>(cells.now, half);
    const HalfVector middle = moved_on<step>(cells.previous, half);
    const HalfVector after = only_long ? hn::And(last, middle) : last;
    const HalfVector before = only_long ? hn::And(middle, moved_on<2 * step>(cells.earlier, half)) : middle;
    take(hn::AndNot(before, after), hn::AndNot(after, before), half);
  }
}

template <int step, bool only_long>
void find_runs(const LineCells& cells, ColumnList& starts, ColumnList& ends) {
  ColumnQueue begun(starts);
  ColumnQueue ended(ends);
  const std::uint32_t* const all_origins = cells.halves.origins;
  for_each_edge<step, only_long>(cells, [&](HalfVector first, HalfVector after, std::size_t half) HWY_ATTR {
    const HalfVector origins = hn::LoadU(Halves(), all_origins + half);
    begun.add(first, origins);
    ended.add(after, origins);
  });
  starts.size = begun.finish();
  ends.size = ended.finish();
}

void long_row_runs(const LineCells& cells, ColumnList& lengths) {
  const Word* const row = cells.now;
  ColumnQueue begun(lengths);
  const HalfVector places = hn::ShiftLeft<5>(hn::Iota(Halves(), 0));
  for_each_edge<1, true>(
      {row, row, row, cells.halves}, [&](HalfVector second, HalfVector, std::size_t half) HWY_ATTR {
        begun.add(second, hn::Add(places, hn::Set(Halves(), static_cast<std::uint32_t>(32 * half))));
      });
  lengths.size = begun.finish();
  for (std::uint32_t& column : lengths.span()) {
    Word ahead = 0;
    std::memcpy(&ahead, reinterpret_cast<const char*>(row) + column / 8, sizeof ahead);
    const std::size_t length = hwy::Num0BitsBelowLS1Bit_Nonzero64(~(ahead >> column % 8) | Word{1} << 56);
    column = 1 + static_cast<std::uint32_t>(HWY_LIKELY(length < 56) ? length : run_from(row, column));
  }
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
  return {pack,       find_runs<1, false>, find_runs<1, true>, find_runs<0, true>, long_row_runs,
          find_edges, count_bits,          common_bits,        add_areas};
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
