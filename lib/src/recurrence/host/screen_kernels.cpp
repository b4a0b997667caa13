// Highway includes this file once more for each instruction set.
#include "recurrence/host/screen_kernels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "base/vector_targets.hpp"
#include "recurrence/host/exact_keys.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recurrence/host/screen_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "recurrence/host/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace clrecur::recurrence::host::HWY_NAMESPACE {
namespace {

#define CLRECUR_ON_X86 (HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSSE3)

using Floats = hn::ScalableTag<float>;
using Bits = hn::RebindToUnsigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using BitVector = hn::Vec<Bits>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());
static_assert(lanes <= most_lanes);

// The cells of a tile lie in the lanes of vectors in the order of their bits. Some of those vectors, a slab,
// are in registers together.
constexpr std::size_t tile_cells = strip_rows * tile_columns;
constexpr std::size_t slab_vectors = std::min<std::size_t>(tile_cells / lanes, 8);
constexpr std::size_t slab_cells = slab_vectors * lanes;

HWY_INLINE FloatVector as_floats(BitVector bits) { return hn::BitCast(Floats(), bits); }

// For the cells from `cell` on, the values of their columns.
template <class Value>
HWY_INLINE BitVector across(const Value* columns, std::size_t cell) {
  const hn::ScalableTag<Value> tag;
#if HWY_TARGET == HWY_AVX3
  const auto row = hn::LoadU(hn::Half<decltype(tag)>(), columns + cell % tile_columns);
  return hn::BitCast(Bits(), hn::Combine(tag, row, row));
#else
  return hn::BitCast(Bits(), hn::LoadU(tag, columns + cell % tile_columns));
#endif
}

/// Some values for each row of a strip. If they are spread, each is there once for each column of a tile.
template <bool is_spread>
struct RowValues {
  static constexpr std::size_t copies = is_spread ? tile_columns : 1;
  static constexpr std::size_t pitch = strip_rows * copies;

  template <class Value>
  HWY_INLINE void set(std::size_t place, std::size_t row, Value value) const {
    const hn::CappedTag<std::uint32_t, copies> tag;
    for (std::size_t copy = 0; copy < copies; copy += hn::MaxLanes(tag))
      hn::StoreU(hn::Set(tag, std::bit_cast<std::uint32_t>(value)), tag,
                 values + place * pitch + row * copies + copy);
  }

  /// For the cells from `cell` on, the values of their rows.
  [[nodiscard]] HWY_INLINE BitVector down(std::size_t place, std::size_t cell) const {
    if constexpr (is_spread) return hn::Load(Bits(), values + place * pitch + cell);
    const std::uint32_t* row = values + place * pitch + cell / tile_columns;
#if HWY_TARGET == HWY_AVX3
    return hn::Combine(Bits(), hn::Set(hn::Half<Bits>(), row[1]), hn::Set(hn::Half<Bits>(), row[0]));
#else
    return hn::Set(Bits(), *row);
#endif
  }

  std::uint32_t* values;
};

// The cells of a slab whose highest bits are set.
HWY_INLINE Word signs_of(const BitVector* keys) {
#if HWY_TARGET == HWY_AVX2
  // Packing with saturation keeps the signs, and takes half the time of gathering those of each vector.
  const auto half = [](const BitVector* four) HWY_ATTR {
    const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(four[0].raw, four[1].raw),
                                             _mm256_packs_epi32(four[2].raw, four[3].raw));
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return Word{static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, order)))};
  };
  return half(keys) | half(keys + 4) << 32;
#else
  const hn::RebindToSigned<Floats> tag;
  Word signs = 0;
  HWY_UNROLL(8)
  for (std::size_t part = 0; part < slab_vectors; ++part)
    signs |= bits_of(tag, hn::Lt(hn::BitCast(tag, keys[part]), hn::Zero(tag))) << part * lanes;
  return signs;
#endif
}

template <std::size_t count>
HWY_INLINE BitVector least_of(const BitVector* keys) {
  if constexpr (count == 1) {
    return *keys;
  } else {
    return hn::Min(least_of<count / 2>(keys), least_of<count / 2>(keys + count / 2));
  }
}

// A key less the interval's start is `finished(included(... started(start) ...), start)`. Sums begin below 0,
// which saves a subtraction.
template <Metric metric>
HWY_INLINE FloatVector started(FloatVector minus_start) {
  return metric == Metric::maximum ? hn::Zero(Floats()) : minus_start;
}

template <Metric metric>
HWY_INLINE FloatVector included(FloatVector key, FloatVector gap) {
  if constexpr (metric == Metric::euclidean) return hn::MulAdd(gap, gap, key);
  return metric == Metric::maximum ? hn::Max(key, hn::Abs(gap)) : hn::Add(key, hn::Abs(gap));
}

template <Metric metric>
HWY_INLINE FloatVector finished(FloatVector key, FloatVector minus_start) {
  return metric == Metric::maximum ? hn::Add(key, minus_start) : key;
}

// Each kind of keys has `find(tile, cell, keys)` for the slab from `cell` on. A cell is below its interval if
// its highest bit is set, and may be in it if its bits are at most its row's of `widths`.

template <Metric metric, bool is_spread>
struct FloatKeys {
  FloatKeys(const Screening& job, std::uint32_t* room)
      : columns(job.samples.values + job.first_column), offsets(job.offsets), rows{room} {
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const bool is_used = job.widths[row] >= 0;
      rows.set(0, row, is_used ? 0 - job.starts[row] : std::numeric_limits<float>::max());
      if (is_used) widths[row] = std::bit_cast<std::uint32_t>(job.widths[row]);
      for (std::size_t place = 0; place < offsets.size(); ++place)
        rows.set(1 + place, row, job.samples.values[job.first_row + offsets[place] + row]);
    }
  }

  HWY_INLINE void find(std::size_t tile, std::size_t cell, BitVector* keys) const {
    FloatVector sums[slab_vectors];
    const auto gap = [&](std::size_t place, std::size_t part) HWY_ATTR {
      return hn::Sub(as_floats(across(columns + tile * tile_columns + offsets[place], cell + part * lanes)),
                     as_floats(rows.down(1 + place, cell + part * lanes)));
    };
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < slab_vectors; ++part)
      sums[part] =
          included<metric>(started<metric>(as_floats(rows.down(0, cell + part * lanes))), gap(0, part));
    for (std::size_t place = 1; place < offsets.size(); ++place) {
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < slab_vectors; ++part)
        sums[part] = included<metric>(sums[part], gap(place, part));
    }
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < slab_vectors; ++part)
      keys[part] =
          hn::BitCast(Bits(), finished<metric>(sums[part], as_floats(rows.down(0, cell + part * lanes))));
  }

  const float* columns;
  std::span<const std::size_t> offsets;
  RowValues<is_spread> rows;  // minus the start, and then the components
  std::array<std::uint32_t, strip_rows> widths{};
  static constexpr bool leaves_doubts = true;
};

template <bool is_spread>
struct RankKeys {
  RankKeys(const Screening& job, std::uint32_t* room)
      : columns(job.samples.values + job.first_column), offsets(job.offsets), rows{room} {
    for (std::size_t place = 0; place < offsets.size(); ++place) {
      for (std::size_t row = 0; row < strip_rows; ++row) {
        const auto rank = static_cast<std::size_t>(job.samples.values[job.first_row + offsets[place] + row]);
        rows.set(2 * place, row, job.intervals[rank].middle);
        rows.set(2 * place + 1, row, job.intervals[rank].half_width);
      }
    }
  }

  HWY_INLINE void find(std::size_t tile, std::size_t cell, BitVector* keys) const {
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < slab_vectors; ++part) keys[part] = hn::Set(Bits(), 1U << 31);
    for (std::size_t place = 0; place < offsets.size(); ++place) {
      HWY_UNROLL(8)
      for (std::size_t part = 0, own = cell; part < slab_vectors; ++part, own += lanes) {
        const FloatVector gap =
            hn::Sub(as_floats(across(columns + tile * tile_columns + offsets[place], own)),
                    as_floats(rows.down(2 * place, own)));
        const FloatVector beyond = hn::Sub(hn::Abs(gap), as_floats(rows.down(2 * place + 1, own)));
        keys[part] = hn::And(keys[part], hn::BitCast(Bits(), beyond));
      }
    }
  }

  const float* columns;
  std::span<const std::size_t> offsets;
  RowValues<is_spread> rows;
  std::array<std::uint32_t, strip_rows> widths{};
  static constexpr bool leaves_doubts = false;
};

#if CLRECUR_ON_X86
// |a - b|^2 is |a|^2 + |b|^2 - 2 a b. Sums may wrap around on the way.
template <bool is_spread>
struct WholeKeys {
  WholeKeys(const Screening& job, std::uint32_t* room)
      : columns(job.whole->pairs + job.first_column),
        norms(job.whole->norms + job.first_column),
        offsets(job.whole->offsets),
        rows{room} {
    const WholeSamples& whole = *job.whole;
    // Each component of a difference is off by at most 1.
    const double error = std::sqrt(static_cast<double>(job.offsets.size()));
    const auto key_of = [](double distance) {
      return static_cast<std::uint32_t>(std::pow(std::clamp(distance, 0.0, 46340.0), 2));
    };
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const double start = job.widths[row] < 0 ? 0 : job.starts[row];
      const std::uint32_t low = key_of(std::sqrt(start) * whole.scale - error);
      const std::uint32_t high =
          key_of(std::sqrt(start + std::max(job.widths[row], 0.0F)) * whole.scale + error) + 1;
      widths[row] = high - low;
      rows.set(0, row, whole.norms[job.first_row + row] - low);
      for (std::size_t place = 0; place < offsets.size(); ++place) {
        const std::uint32_t pair = whole.pairs[job.first_row + offsets[place] + row];
        const std::uint32_t later = place < whole.full_pairs ? pair & 0xffff0000 : 0;
        rows.set(1 + place, row, ((0 - 2 * pair) & 0xffff) | (0 - 2 * later));
      }
    }
  }

  HWY_INLINE void find(std::size_t tile, std::size_t cell, BitVector* keys) const {
    const hn::RebindToSigned<Floats> sums;
    const hn::Repartition<std::int16_t, Floats> factors;
    HWY_UNROLL(8)
    for (std::size_t part = 0, own = cell; part < slab_vectors; ++part, own += lanes)
      keys[part] = hn::Add(across(norms + tile * tile_columns, own), rows.down(0, own));
    for (std::size_t place = 0; place < offsets.size(); ++place) {
      HWY_UNROLL(8)
      for (std::size_t part = 0, own = cell; part < slab_vectors; ++part, own += lanes) {
        auto odd = hn::Zero(sums);
        const auto even = hn::ReorderWidenMulAccumulate(
            sums, hn::BitCast(factors, across(columns + tile * tile_columns + offsets[place], own)),
            hn::BitCast(factors, rows.down(1 + place, own)), hn::BitCast(sums, keys[part]), odd);
        keys[part] = hn::BitCast(Bits(), hn::RearrangeToOddPlusEven(even, odd));
      }
    }
  }

  const std::uint32_t* columns;
  const std::uint32_t* norms;
  std::span<const std::size_t> offsets;
  RowValues<is_spread> rows;  // the squared length less the start, and then the pairs times -2
  std::array<std::uint32_t, strip_rows> widths{};
  static constexpr bool leaves_doubts = true;
};
#endif

// Returns the number of entries in `within`. It takes a copy of the keys, which no store can alias.
template <class Keys>
HWY_NOINLINE std::size_t screen_tiles(const Keys keys, const Screening& job) {
  const Bits tag;
  HWY_ALIGN std::uint32_t room[tile_cells];
  const RowValues<true> widths{room};
  for (std::size_t row = 0; row < strip_rows; ++row) widths.set(0, row, keys.widths[row]);
  const BitVector widest = hn::Set(tag, std::ranges::max(keys.widths));
  Word* const below = job.below;
  Word* const live = job.live;
  DoubtfulCells* within = job.within;
  for (const std::uint32_t tile : job.tiles) {
    Word cells = 0;
    Word doubtful = 0;
    HWY_UNROLL(2)
    for (std::size_t cell = 0; cell < tile_cells; cell += slab_cells) {
      BitVector found[slab_vectors];
      keys.find(tile, cell, found);
      cells |= signs_of(found) << cell;
      if constexpr (Keys::leaves_doubts) {
        const BitVector least = least_of<slab_vectors>(found);
        if (HWY_LIKELY(hn::AllFalse(tag, hn::Eq(hn::Min(least, widest), least)))) continue;
        HWY_UNROLL(8)
        for (std::size_t part = 0; part < slab_vectors; ++part) {
          const BitVector width = widths.down(0, cell + part * lanes);
          found[part] = hn::VecFromMask(tag, hn::Eq(hn::Min(found[part], width), found[part]));
        }
        doubtful |= signs_of(found) << cell;
      }
    }
    below[tile] = cells;
    live[tile / group_tiles] |= Word{(cells | doubtful) != 0} << tile % group_tiles;
    if (doubtful != 0) *within++ = {tile, doubtful};
  }
  return static_cast<std::size_t>(within - job.within);
}

// Decides each row of a tile that has a cell in doubt from its exact keys.
template <Metric metric>
HWY_NOINLINE void decide(const Screening& job, std::span<const DoubtfulCells> doubts) {
  constexpr std::size_t doubles = hn::MaxLanes(Doubles());
  const Doubles tag;
  std::array<double, strip_rows> last_less{};  // the greatest keys below each row's limit, and on it
  std::array<double, strip_rows> last_tied{};
  for (std::size_t row = 0; row < strip_rows; ++row) {
    const double distance = job.limits[row].distance;
    const bool is_as_before = row > 0 && distance == job.limits[row - 1].distance;
    last_less[row] = is_as_before ? last_less[row - 1] : last_key_before(metric, distance);
    last_tied[row] = is_as_before ? last_tied[row - 1] : last_key_within(metric, distance);
  }
  const std::span<const std::size_t> offsets = job.offsets;
  for (auto [tile, open] : doubts) {
    const std::size_t column = tile * tile_columns;
    const double* const columns = job.exact + job.first_column + column;
    Word cells = 0;
    do {
      const std::size_t row = hwy::Num0BitsBelowLS1Bit_Nonzero64(open) / tile_columns;
      open &= ~(Word{0xff} << row * tile_columns);
      const double* const own = job.exact + job.first_row + row;
      hn::Vec<Doubles> keys[tile_columns / doubles];
      HWY_UNROLL(4)
      for (std::size_t lane = 0; lane < tile_columns; lane += doubles) keys[lane / doubles] = hn::Zero(tag);
      for (const std::size_t offset : offsets) {
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < tile_columns; lane += doubles) {
          const auto gaps = hn::Sub(hn::Set(tag, own[offset]), hn::LoadU(tag, columns + offset + lane));
          keys[lane / doubles] = exactly_included<metric>(keys[lane / doubles], gaps);
        }
      }
      const auto up_to = [&](double last) HWY_ATTR {
        Word found = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < tile_columns; lane += doubles)
          found |= bits_of(tag, hn::Le(keys[lane / doubles], hn::Set(tag, last))) << lane;
        return found;
      };
      const std::size_t tied =
          std::clamp<std::size_t>(job.limits[row].tie_end, column, column + tile_columns) - column;
      cells |= (up_to(last_less[row]) | (up_to(last_tied[row]) & ((Word{1} << tied) - 1)))
               << row * tile_columns;
    } while (open != 0);
    job.below[tile] |= cells;
  }
}

template <Metric metric, class Keys>
std::size_t screen_by(const Keys& keys, const Screening& job) {
  const std::size_t listed = screen_tiles(keys, job);
  if (listed > 0 && job.exact != nullptr) decide<metric>(job, {job.within, listed});
  return listed;
}

// The keys have so many `values` for each row.
template <Metric metric, class SpreadKeys, class Keys>
std::size_t screen_with(const Screening& job, std::size_t values) {
  const std::size_t misaligned =
      reinterpret_cast<std::uintptr_t>(job.row_values) / sizeof(float) % most_lanes;
  std::uint32_t* const room = job.row_values + most_lanes - misaligned;
  if (values <= most_spread_values) return screen_by<metric>(SpreadKeys(job, room), job);
  return screen_by<metric>(Keys(job, room), job);
}

template <Metric metric>
std::size_t screen_floats(const Screening& job) {
  return screen_with<metric, FloatKeys<metric, true>, FloatKeys<metric, false>>(job, job.offsets.size());
}

std::size_t screen(const Screening& job) {
  if (job.intervals != nullptr)
    return screen_with<Metric::maximum, RankKeys<true>, RankKeys<false>>(job, 2 * job.offsets.size());
#if CLRECUR_ON_X86
  if (job.whole != nullptr)
    return screen_with<Metric::euclidean, WholeKeys<true>, WholeKeys<false>>(job, job.whole->offsets.size());
#endif
  switch (job.metric) {
    case Metric::maximum: return screen_floats<Metric::maximum>(job);
    case Metric::manhattan: return screen_floats<Metric::manhattan>(job);
    default: return screen_floats<Metric::euclidean>(job);
  }
}

void find_ranges(const Screening& job, RowRange* own) {
  for (const std::size_t offset : job.offsets) {
    const std::size_t sample = job.first_column + offset;
    *own = {std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest(),
            sample % tile_columns * job.samples.box_pitch + sample / tile_columns};
    for (std::size_t row = 0; row < strip_rows; ++row) {
      if (job.widths[row] < 0) continue;
      const float value = job.samples.values[job.first_row + offset + row];
      const auto [middle, half_width] =
          job.intervals != nullptr ? job.intervals[static_cast<std::size_t>(value)] : RankInterval{value, 0};
      own->least = std::min(own->least, middle - half_width);
      own->greatest = std::max(own->greatest, middle + half_width);
    }
    ++own;
  }
}

// Which tiles of the group from `origin` on are beyond the interval of a row.
template <Metric metric>
HWY_INLINE Word far_tiles(const Screening& job, const RowRange* ranges, std::size_t row, std::size_t origin) {
  const Floats tag;
  const FloatVector minus_start = hn::Set(tag, 0 - job.starts[row]);
  Word far = 0;
  for (std::size_t first = 0; first < group_tiles; first += slab_cells) {
    FloatVector keys[slab_vectors];
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < slab_vectors; ++part) keys[part] = started<metric>(minus_start);
    for (const RowRange& own : std::span(ranges, job.offsets.size())) {
      const float* least = job.samples.least + own.first_box + origin + first;
      const float* greatest = job.samples.greatest + own.first_box + origin + first;
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < slab_vectors; ++part) {
        const FloatVector under = hn::Sub(hn::Set(tag, own.least), hn::LoadU(tag, greatest + part * lanes));
        const FloatVector over = hn::Sub(hn::LoadU(tag, least + part * lanes), hn::Set(tag, own.greatest));
        keys[part] = included<metric>(keys[part], hn::Max(hn::Max(under, over), hn::Zero(tag)));
      }
    }
    BitVector room[slab_vectors];
    HWY_UNROLL(8)
    for (std::size_t part = 0; part < slab_vectors; ++part)
      room[part] = hn::BitCast(
          Bits(), hn::Sub(hn::Set(tag, job.widths[row]), finished<metric>(keys[part], minus_start)));
    far |= signs_of(room) << first;
  }
  return far;
}

template <Metric metric>
void rule_out_by(const Screening& job, RowRange* ranges, std::size_t first, std::size_t end, Word* near) {
  const auto reach_of = [&](std::size_t row) {
    return job.widths[row] < 0 ? -1 : double{job.starts[row]} + job.widths[row];
  };
  std::size_t farthest = 0;
  for (std::size_t row = 1; row < strip_rows; ++row) {
    if (reach_of(row) > reach_of(farthest)) farthest = row;
  }
  if (reach_of(farthest) < 0) return std::fill(near + first, near + end, 0);
  find_ranges(job, ranges);
  // After two groups in which boxes rule out nothing, some go without.
  constexpr std::size_t trusted_groups = 7;
  bool was_in_vain = false;
  for (std::size_t group = first; group < end; ++group) {
    if (std::popcount(near[group]) <= 4) continue;
    const Word far = far_tiles<metric>(job, ranges, farthest, group * group_tiles);
    near[group] &= ~far;
    if (HWY_UNLIKELY(std::exchange(was_in_vain, far == 0) && far == 0)) group += trusted_groups;
  }
}

void rule_out(const Screening& job, RowRange* ranges, std::size_t first, std::size_t end, Word* near) {
  switch (job.metric) {
    case Metric::maximum: return rule_out_by<Metric::maximum>(job, ranges, first, end, near);
    case Metric::manhattan: return rule_out_by<Metric::manhattan>(job, ranges, first, end, near);
    default: return rule_out_by<Metric::euclidean>(job, ranges, first, end, near);
  }
}

ScreenKernels screen_kernels() { return {lanes, CLRECUR_ON_X86, rule_out, screen}; }

#undef CLRECUR_ON_X86

}  // namespace
}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::recurrence::host {

HWY_EXPORT(screen_kernels);

ScreenKernels best_screen_kernels() { return HWY_DYNAMIC_DISPATCH(screen_kernels)(); }

}  // namespace clrecur::recurrence::host
#endif
