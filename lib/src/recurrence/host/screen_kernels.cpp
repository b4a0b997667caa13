// Highway includes this file once more for each instruction set.
#include "recurrence/host/screen_kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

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

using Floats = hn::ScalableTag<float>;
using FloatVector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());
static_assert(lanes <= most_lanes);

HWY_INLINE Word negative_lanes(FloatVector values) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSSE3
  // These read only the signs of a mask.
  return bits_of(Floats(), hn::MaskFromVec(values));
#else
  return bits_of(Floats(), hn::Lt(values, hn::Zero(Floats())));
#endif
}

// A key less the interval's start is `finished(included(... started(start) ...), start)`. Sums begin below 0,
// which saves a subtraction.
template <Metric metric>
HWY_INLINE FloatVector started(float minus_start) {
  return metric == Metric::maximum ? hn::Zero(Floats()) : hn::Set(Floats(), minus_start);
}

template <Metric metric>
HWY_INLINE FloatVector included(FloatVector key, FloatVector gap) {
  if constexpr (metric == Metric::euclidean) return hn::MulAdd(gap, gap, key);
  return metric == Metric::maximum ? hn::Max(key, hn::Abs(gap)) : hn::Add(key, hn::Abs(gap));
}

template <Metric metric>
HWY_INLINE FloatVector finished(FloatVector key, float minus_start) {
  return metric == Metric::maximum ? hn::Add(key, hn::Set(Floats(), minus_start)) : key;
}

// Each of the lowest bits of `blocks` stands for a block from `first` on.
template <class Visitor>
HWY_INLINE void for_each_block(std::size_t first, Word blocks, Visitor visit) {
  for (; blocks != 0; blocks &= blocks - 1) visit(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(blocks));
}

/// The bits of a strip. Loops take a copy, which no store can alias.
struct StripBits {
  Word* words;
  std::size_t pitch;

  /// `cells` includes those that the block has already.
  HWY_INLINE void store(std::size_t row, std::size_t block, Word cells) const {
    if constexpr (lanes >= 8) {
      std::memcpy(reinterpret_cast<char*>(words + row * pitch) + block * (lanes / 8), &cells, lanes / 8);
    } else {
      words[row * pitch + block * lanes / 64] |= cells << block * lanes % 64;
    }
  }
};

template <Metric metric>
class Screener {
 public:
  explicit Screener(const Screening& screening) : job_(screening), next_(screening.within) {
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const bool is_used = job_.widths[row] >= 0;
      minus_starts_[row] = is_used ? 0 - job_.starts[row] : std::numeric_limits<float>::max();
      if (!is_used) continue;
      widest_ = std::max(widest_, job_.widths[row]);
      if (reach_of(row) > reach_of(farthest_) || job_.widths[farthest_] < 0) farthest_ = row;
    }
    gather_rows();
  }

  HWY_INLINE Screened run() {
    // Where most blocks are in doubt, so many times 64 of them go without the first look.
    constexpr std::size_t doubtful_stretch = 15;
    Screened screened;
    std::size_t unscreened = 0;
    for (std::size_t first = job_.first_block; widest_ >= 0 && first < job_.end_block; first += 64) {
      const Word near = near_blocks(first, std::min<std::size_t>(64, job_.end_block - first));
      if (near == 0) continue;
      Word doubtful = near;
      if (metric == Metric::maximum && job_.intervals != nullptr) {
        for_each_block(first, near, [&](std::size_t block) HWY_ATTR { compare_ranks(block); });
        doubtful = 0;
      } else if (unscreened > 0) {
        --unscreened;
      } else {
        doubtful = screen_blocks(first, near);
        if (3 * std::popcount(doubtful) > 2 * std::popcount(near) + 8) unscreened = doubtful_stretch;
      }
      if (doubtful != 0)
        job_.exact != nullptr ? decide_blocks(first, doubtful) : list_blocks(first, doubtful);
      screened.near_blocks += static_cast<std::size_t>(std::popcount(near));
      screened.doubtful_blocks += static_cast<std::size_t>(std::popcount(doubtful));
    }
    screened.listed = static_cast<std::size_t>(next_ - job_.within);
    return screened;
  }

 private:
  [[nodiscard]] double reach_of(std::size_t row) const { return double{job_.starts[row]} + job_.widths[row]; }

  void gather_rows() {
    RowSamples* own = job_.rows;
    for (const std::size_t offset : job_.offsets) {
      const std::size_t sample = job_.first_column + offset;
      *own = {.least = std::numeric_limits<float>::max(),
              .greatest = std::numeric_limits<float>::lowest(),
              .offset = sample,
              .first_box = sample % lanes * job_.samples.box_pitch + sample / lanes};
      for (std::size_t row = 0; row < strip_rows; ++row) {
        if (job_.widths[row] < 0) continue;
        const float value = job_.samples.values[job_.first_row + offset + row];
        const auto [middle, half_width] = job_.intervals != nullptr
                                              ? job_.intervals[static_cast<std::size_t>(value)]
                                              : RankInterval{value, 0};
        own->values[row] = middle;
        own->half_widths[row] = half_width;
        own->least = std::min(own->least, middle - half_width);
        own->greatest = std::max(own->greatest, middle + half_width);
      }
      ++own;
    }
    rows_ = {job_.rows, own};
  }

  // Which of the blocks are not beyond the interval of every row.
  [[nodiscard]] HWY_INLINE Word near_blocks(std::size_t first, std::size_t count) const {
    constexpr std::size_t parts = std::min<std::size_t>(64 / lanes, 8);
    const Floats tag;
    Word far = 0;
    for (std::size_t block = 0; block < count; block += parts * lanes) {
      FloatVector keys[parts];
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < parts; ++part) keys[part] = started<metric>(minus_starts_[farthest_]);
      for (const RowSamples& own : rows_) {
        const float* least = job_.samples.least + own.first_box + first + block;
        const float* greatest = job_.samples.greatest + own.first_box + first + block;
        HWY_UNROLL(8)
        for (std::size_t part = 0; part < parts; ++part) {
          const FloatVector under = hn::Sub(hn::Set(tag, own.least), hn::LoadU(tag, greatest + part * lanes));
          const FloatVector over = hn::Sub(hn::LoadU(tag, least + part * lanes), hn::Set(tag, own.greatest));
          keys[part] = included<metric>(keys[part], hn::Max(hn::Max(under, over), hn::Zero(tag)));
        }
      }
      HWY_UNROLL(8)
      for (std::size_t part = 0; part < parts; ++part) {
        const FloatVector key = finished<metric>(keys[part], minus_starts_[farthest_]);
        far |= bits_of(tag, hn::Gt(key, hn::Set(tag, job_.widths[farthest_]))) << (block + part * lanes);
      }
    }
    return ~far & lowest_bits(count);
  }

  HWY_INLINE void find_keys(std::size_t block, FloatVector* keys) const {
    const Floats tag;
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) keys[row] = started<metric>(minus_starts_[row]);
    const float* columns = job_.samples.values + block * lanes;
    for (const RowSamples& own : rows_) {
      const FloatVector across = hn::LoadU(tag, columns + own.offset);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row)
        keys[row] = included<metric>(keys[row], hn::Sub(across, hn::Set(tag, own.values[row])));
    }
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row)
      keys[row] = finished<metric>(keys[row], minus_starts_[row]);
  }

  // Returns the blocks that may have a cell in doubt.
  HWY_NOINLINE Word screen_blocks(std::size_t first, Word blocks) const {
    const hn::RebindToUnsigned<Floats> tag;
    const StripBits bits = bits_;
    const auto widest = hn::Set(tag, std::bit_cast<std::uint32_t>(widest_));
    Word doubtful = 0;
    for (; blocks != 0; blocks &= blocks - 1) {
      const std::size_t block = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(blocks);
      FloatVector keys[strip_rows];
      find_keys(block, keys);
      // As bits, negative numbers are the greatest.
      auto least = hn::BitCast(tag, keys[0]);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) {
        if (row > 0) least = hn::Min(least, hn::BitCast(tag, keys[row]));
        bits.store(row, block, negative_lanes(keys[row]));
      }
      doubtful |= hn::AllFalse(tag, hn::Eq(hn::Min(least, widest), least)) ? 0 : blocks & (0 - blocks);
    }
    return doubtful;
  }

  HWY_NOINLINE void list_blocks(std::size_t first, Word blocks) {
    const Floats tag;
    for_each_block(first, blocks, [&](std::size_t block) HWY_ATTR {
      FloatVector keys[strip_rows];
      find_keys(block, keys);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) {
        const Word below = negative_lanes(keys[row]);
        const Word within = bits_of(tag, hn::Le(keys[row], hn::Set(tag, job_.widths[row]))) & ~below;
        bits_.store(row, block, below);
        *next_ = {static_cast<std::uint32_t>(block * lanes), static_cast<std::uint16_t>(row),
                  static_cast<std::uint16_t>(within)};
        next_ += within != 0 ? 1 : 0;
      }
    });
  }

  HWY_NOINLINE void decide_blocks(std::size_t first, Word blocks) {
    for (std::size_t row = 0; !has_last_keys_ && row < strip_rows; ++row) {
      last_less_[row] = last_key_before(metric, job_.limits[row].distance);
      last_inside_[row] = last_key_within(metric, job_.limits[row].distance);
    }
    has_last_keys_ = true;
    const StripBits bits = bits_;
    for_each_block(first, blocks, [&](std::size_t block) HWY_ATTR {
      const std::size_t column = block * lanes;
      if (column + lanes > next_tie_end_) pass_tie_ends(column);
      std::array<Word, strip_rows> inside = cells_up_to(last_inside_, column);
      if (HWY_UNLIKELY(column + lanes > next_tie_end_)) {
        const std::array<Word, strip_rows> less = cells_up_to(last_less_, column);
        for (std::size_t row = 0; row < strip_rows; ++row) {
          const std::size_t tie_end = job_.limits[row].tie_end;
          inside[row] = less[row] | (inside[row] & lowest_bits(tie_end - std::min(tie_end, column)));
        }
      }
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) bits.store(row, block, inside[row]);
    });
  }

  // Blocks come in order, so a row's ties are inside until its `tie_end` has been passed.
  void pass_tie_ends(std::size_t column) {
    next_tie_end_ = SIZE_MAX;
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const std::size_t tie_end = job_.limits[row].tie_end;
      if (tie_end <= column) last_inside_[row] = last_less_[row];
      if (tie_end > column) next_tie_end_ = std::min(next_tie_end_, tie_end);
    }
  }

  // Of the block from `column` on, those whose exact keys are at most their row's last.
  [[nodiscard]] HWY_INLINE std::array<Word, strip_rows> cells_up_to(
      const std::array<double, strip_rows>& last, std::size_t column) const {
    const Doubles tag;
    std::array<Word, strip_rows> found{};
    HWY_UNROLL(2)
    for (std::size_t lane = 0; lane < lanes; lane += hn::MaxLanes(tag)) {
      hn::Vec<Doubles> keys[strip_rows];
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) keys[row] = hn::Zero(tag);
      for (const std::size_t offset : job_.offsets) {
        const double* down = job_.exact + job_.first_row + offset;
        const auto across = hn::LoadU(tag, job_.exact + job_.first_column + offset + column + lane);
        HWY_UNROLL(8)
        for (std::size_t row = 0; row < strip_rows; ++row)
          keys[row] = exactly_included<metric>(keys[row], hn::Sub(hn::Set(tag, down[row]), across));
      }
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row)
        found[row] |= bits_of(tag, hn::Le(keys[row], hn::Set(tag, last[row]))) << lane;
    }
    return found;
  }

  HWY_INLINE void compare_ranks(std::size_t block) const {
    const Floats tag;
    FloatVector keys[strip_rows];
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) keys[row] = hn::Set(tag, -1);
    for (const RowSamples& own : rows_) {
      const FloatVector across = hn::LoadU(tag, job_.samples.values + block * lanes + own.offset);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) {
        const FloatVector gap = hn::Abs(hn::Sub(across, hn::Set(tag, own.values[row])));
        keys[row] = hn::Max(keys[row], hn::Sub(gap, hn::Set(tag, own.half_widths[row])));
      }
    }
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) bits_.store(row, block, negative_lanes(keys[row]));
  }

  const Screening& job_;
  const StripBits bits_{job_.below, job_.pitch};
  std::span<const RowSamples> rows_;
  DoubtfulCells* next_;
  std::array<float, strip_rows> minus_starts_{};
  float widest_ = -1;
  std::size_t farthest_ = 0;  // the row whose interval ends last
  bool has_last_keys_ = false;
  std::size_t next_tie_end_ = 0;
  std::array<double, strip_rows>
      last_less_{};  // the greatest exact keys below each row's limit, and inside it
  std::array<double, strip_rows> last_inside_{};
};

Screened screen(const Screening& screening) {
  switch (screening.metric) {
    case Metric::maximum: return Screener<Metric::maximum>(screening).run();
    case Metric::manhattan: return Screener<Metric::manhattan>(screening).run();
    default: return Screener<Metric::euclidean>(screening).run();
  }
}

ScreenKernels screen_kernels() { return {lanes, screen}; }

}  // namespace
}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::recurrence::host {

HWY_EXPORT(screen_kernels);

ScreenKernels best_screen_kernels() { return HWY_DYNAMIC_DISPATCH(screen_kernels)(); }

}  // namespace clrecur::recurrence::host
#endif
