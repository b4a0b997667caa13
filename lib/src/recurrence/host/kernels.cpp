// Highway includes this file once more for each instruction set.
#include "recurrence/host/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "base/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "recurrence/host/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clrecur::recurrence::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::ScalableTag<Word>;
using FloatVector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());
static_assert(lanes <= most_lanes && std::endian::native == std::endian::little);

template <class Tag>
HWY_INLINE Word bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return hn::MaxLanes(Tag()) <= 8 ? bytes[0] : Word{bytes[0]} | Word{bytes[1]} << 8;
}

HWY_INLINE Word lowest_bits(std::size_t count) { return count < 64 ? (Word{1} << count) - 1 : ~Word{0}; }

HWY_INLINE Word negative_lanes(FloatVector values) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSSE3
  // These read only the signs of a mask.
  return bits_of(Floats(), hn::MaskFromVec(values));
#else
  return bits_of(Floats(), hn::Lt(values, hn::Zero(Floats())));
#endif
}

// A key less the centre is `finished(included(... started(centre) ...), centre)`. Sums start below 0, which
// saves a subtraction.
template <Metric metric>
HWY_INLINE FloatVector started(float minus_centre) {
  return metric == Metric::maximum ? hn::Zero(Floats()) : hn::Set(Floats(), minus_centre);
}

template <Metric metric>
HWY_INLINE FloatVector included(FloatVector key, FloatVector gap) {
  if constexpr (metric == Metric::euclidean) return hn::MulAdd(gap, gap, key);
  return metric == Metric::maximum ? hn::Max(key, hn::Abs(gap)) : hn::Add(key, hn::Abs(gap));
}

template <Metric metric>
HWY_INLINE FloatVector finished(FloatVector key, float minus_centre) {
  return metric == Metric::maximum ? hn::Add(key, hn::Set(Floats(), minus_centre)) : key;
}

template <Metric metric>
class Screener {
 public:
  explicit Screener(const Screening& screening) : job_(screening), next_(screening.within) {
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const bool is_used = job_.half_widths[row] >= 0;
      minus_centres_[row] = is_used ? -job_.centres[row] : std::numeric_limits<float>::max();
      if (!is_used) continue;
      widest_ = std::max(widest_, job_.half_widths[row]);
      if (reach_of(row) > reach_of(farthest_) || job_.half_widths[farthest_] < 0) farthest_ = row;
    }
    gather_rows();
  }

  HWY_INLINE std::size_t run() {
    constexpr std::size_t word_blocks = 64 / lanes;
    std::size_t first = job_.first_block / word_blocks * word_blocks;
    for (Word far = lowest_bits(job_.first_block - first); first < job_.end_block; first += 64, far = 0) {
      const std::size_t count = std::min<std::size_t>(64, job_.end_block - first);
      for (std::size_t block = 0; block < count; block += lanes) far |= far_blocks(first + block) << block;
      Word near = ~far & lowest_bits(count);
      if (near == 0 || widest_ < 0) continue;
      HWY_UNROLL(16)
      for (std::size_t word = 0; word < strip_rows * lanes; word += hn::Lanes(Words())) {
        hn::StoreU(hn::Zero(Words()), Words(), &below_[word]);
      }
      for (; near != 0; near &= near - 1) screen_block(first, hwy::Num0BitsBelowLS1Bit_Nonzero64(near));
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) {
        std::memcpy(job_.below + row * job_.pitch + first / word_blocks, &below_[row * lanes],
                    lanes * sizeof(Word));
      }
    }
    return static_cast<std::size_t>(next_ - job_.within);
  }

 private:
  [[nodiscard]] double reach_of(std::size_t row) const {
    return double{job_.centres[row]} + job_.half_widths[row];
  }

  void gather_rows() {
    RowSamples* own = job_.rows;
    for (const std::size_t offset : job_.offsets) {
      std::copy_n(job_.samples.values + job_.first_row + offset, strip_rows, own->values.begin());
      own->least = own->greatest = own->values[farthest_];
      for (std::size_t row = 0; row < strip_rows; ++row) {
        if (job_.half_widths[row] < 0) continue;
        own->least = std::min(own->least, own->values[row]);
        own->greatest = std::max(own->greatest, own->values[row]);
      }
      ++own;
    }
  }

  // Which of the blocks from `block` on are beyond the interval of every row.
  [[nodiscard]] HWY_INLINE Word far_blocks(std::size_t block) const {
    const Floats tag;
    const NarrowSamples& samples = job_.samples;
    const RowSamples* own = job_.rows;
    FloatVector key = started<metric>(minus_centres_[farthest_]);
    for (const std::size_t offset : job_.offsets) {
      const std::size_t sample = job_.first_column + offset;
      const std::size_t place = sample % lanes * samples.box_pitch + sample / lanes + block;
      const FloatVector under = hn::Sub(hn::Set(tag, own->least), hn::LoadU(tag, samples.greatest + place));
      const FloatVector over = hn::Sub(hn::LoadU(tag, samples.least + place), hn::Set(tag, own->greatest));
      key = included<metric>(key, hn::Max(hn::Max(under, over), hn::Zero(tag)));
      ++own;
    }
    key = finished<metric>(key, minus_centres_[farthest_]);
    return bits_of(tag, hn::Gt(key, hn::Set(tag, job_.half_widths[farthest_])));
  }

  HWY_INLINE void screen_block(std::size_t first_block, std::size_t place) {
    const Floats tag;
    const std::size_t column = (first_block + place) * lanes;
    FloatVector keys[strip_rows];
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) keys[row] = started<metric>(minus_centres_[row]);
    const RowSamples* own = job_.rows;
    const float* columns = job_.samples.values + job_.first_column + column;
    for (const std::size_t offset : job_.offsets) {
      const FloatVector across = hn::LoadU(tag, columns + offset);
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) {
        keys[row] = included<metric>(keys[row], hn::Sub(hn::Set(tag, own->values[row]), across));
      }
      ++own;
    }
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) {
      keys[row] = finished<metric>(keys[row], minus_centres_[row]);
    }
    const FloatVector nearest = hn::Min(hn::Min(nearer(keys[0], keys[1]), nearer(keys[2], keys[3])),
                                        hn::Min(nearer(keys[4], keys[5]), nearer(keys[6], keys[7])));
    if (HWY_LIKELY(hn::AllFalse(tag, hn::Le(nearest, hn::Set(tag, widest_))))) {
      HWY_UNROLL(8)
      for (std::size_t row = 0; row < strip_rows; ++row) store(row, place, negative_lanes(keys[row]));
      return;
    }
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const Word within = bits_of(tag, hn::Le(hn::Abs(keys[row]), hn::Set(tag, job_.half_widths[row])));
      store(row, place, negative_lanes(keys[row]) & ~within);
      *next_ = {static_cast<std::uint32_t>(column), static_cast<std::uint16_t>(row),
                static_cast<std::uint16_t>(within)};
      next_ += within != 0 ? 1 : 0;
    }
  }

  static HWY_INLINE FloatVector nearer(FloatVector one, FloatVector other) {
    return hn::Min(hn::Abs(one), hn::Abs(other));
  }

  HWY_INLINE void store(std::size_t row, std::size_t place, Word cells) {
    if constexpr (lanes >= 8) {
      std::memcpy(reinterpret_cast<char*>(&below_[row * lanes]) + place * (lanes / 8), &cells, lanes / 8);
    } else {
      below_[row * lanes + place * lanes / 64] |= cells << place * lanes % 64;
    }
  }

  const Screening job_;  // a copy, which no store to the results can alias
  DoubtfulCells* next_;
  std::array<Word, strip_rows * lanes> below_{};  // the rows of 64 blocks
  std::array<float, strip_rows> minus_centres_{};
  float widest_ = -1;
  std::size_t farthest_ = 0;  // the row whose interval ends last
};

std::size_t screen(const Screening& screening) {
  switch (screening.metric) {
    case Metric::maximum: return Screener<Metric::maximum>(screening).run();
    case Metric::manhattan: return Screener<Metric::manhattan>(screening).run();
    default: return Screener<Metric::euclidean>(screening).run();
  }
}

void distances(Metric metric, std::span<const std::size_t> offsets, const double* row, const double* columns,
               std::size_t count, double* found) {
  const hn::ScalableTag<double> tag;
  for (std::size_t j = 0; j < count; j += hn::Lanes(tag)) {
    auto total = hn::Zero(tag);
    for (const std::size_t offset : offsets) {
      const auto gap = hn::Sub(hn::Set(tag, row[offset]), hn::LoadU(tag, columns + offset + j));
      if (metric == Metric::euclidean) {
        total = hn::Add(total, hn::Mul(gap, gap));
      } else {
        total = metric == Metric::maximum ? hn::Max(total, hn::Abs(gap)) : hn::Add(total, hn::Abs(gap));
      }
    }
    hn::StoreU(metric == Metric::euclidean ? hn::Sqrt(total) : total, tag, found + j);
  }
}

template <int columns>
HWY_INLINE hn::Vec<Words> moved_on(const Word* words) {
  const hn::Vec<Words> own = hn::LoadU(Words(), words);
  if constexpr (columns == 0) {
    return own;
  } else {
    return hn::Or(hn::ShiftLeft<columns>(own), hn::ShiftRight<64 - columns>(hn::LoadU(Words(), words - 1)));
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

template <int step, bool only_long>
std::size_t find_edges(const LineCells& cells, std::size_t first_word, std::size_t end_word,
                       std::uint32_t* columns) {
  const Words tag;
  const auto [now, previous, earlier] = cells;
  std::uint32_t* next = columns;
  HWY_ALIGN Word edges[64];
  for (std::size_t first = first_word; first < end_word; first += 64) {
    const std::size_t count = std::min<std::size_t>(64, end_word - first);
    Word empty = 0;
    for (std::size_t word = 0; word < count; word += hn::Lanes(tag)) {
      const auto last = moved_on<0>(now + first + word);
      const auto middle = moved_on<step>(previous + first + word);
      const auto found = only_long
                             ? hn::And(middle, hn::Xor(last, moved_on<2 * step>(earlier + first + word)))
                             : hn::Xor(last, middle);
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

void add_areas(const Word* words, const PixelBorder* borders, std::size_t pixels, std::uint64_t weight,
               std::uint64_t* areas) {
  std::size_t word = borders[0].cell / 64;
  std::uint64_t in_whole_words = 0;
  std::uint64_t earlier = 0;
  for (std::size_t border = 0; border <= pixels; ++border) {
    const auto [cell, before] = borders[border];
    for (; word < cell / 64; ++word) in_whole_words += ones_in(words[word]);
    const std::uint64_t area = (in_whole_words + ones_in(words[word] & lowest_bits(cell % 64))) * pixels +
                               (words[word] >> cell % 64 & 1) * before;
    if (border > 0) areas[border - 1] += weight * (area - earlier);
    earlier = area;
  }
}

Kernels kernels() {
  return {lanes,      screen,      distances, find_edges<1, false>, find_edges<1, true>, find_edges<0, true>,
          count_bits, common_bits, add_areas};
}

}  // namespace
}  // namespace clrecur::recurrence::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::recurrence::host {

HWY_EXPORT(kernels);

Kernels best_kernels() { return HWY_DYNAMIC_DISPATCH(kernels)(); }

}  // namespace clrecur::recurrence::host
#endif
