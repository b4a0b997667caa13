// Highway includes this file once more for each instruction set.
#include "embedding/block_kernels.hpp"

#include <array>

#include "base/vector_targets.hpp"
#include "embedding/distance_bins.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "embedding/block_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace clrecur::embedding::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Bins = hn::RebindToSigned<Floats>;

// The distances from the block's vectors that one register holds, which grow by a dimension at a time.
template <Metric metric>
class GrowingDistances {
 public:
  HWY_INLINE GrowingDistances(const BlockPairs& pairs, std::size_t first)
      : own_(pairs.own), others_(pairs.others + first), channels_(pairs.channels) {}

  HWY_INLINE hn::Vec<Floats> grown(hn::Vec<Floats> distances) {
    for (const float* end = own_ + channels_; own_ != end; ++own_, others_ += block_vectors) {
      const auto gap = hn::Sub(hn::Set(Floats(), *own_), hn::LoadU(Floats(), others_));
      distances = metric == Metric::euclidean ? hn::Add(distances, hn::Mul(gap, gap))
                                              : hn::Max(distances, hn::Abs(gap));
    }
    return distances;
  }

 private:
  const float* own_;
  const float* others_;
  std::size_t channels_;
};

HWY_INLINE hn::Vec<Bins> bins_of(hn::Vec<Floats> distances) {
  const auto leading = hn::ShiftRight<bin_shift>(hn::BitCast(Bins(), distances));
  return hn::Max(hn::Sub(leading, hn::Set(Bins(), first_bin)), hn::Zero(Bins()));
}

void paired_bins(const BlockPairs& given, std::uint32_t* bins) {
  const BlockPairs pairs = given;  // which no store can alias
  const hn::RebindToUnsigned<Floats> stored;
  for (std::size_t first = 0; first < block_vectors; first += hn::Lanes(Floats())) {
    GrowingDistances<Metric::maximum> growing(pairs, first);
    auto distances = hn::Zero(Floats());
    for (std::size_t dim = 0; dim < pairs.dims; dim += 2) {
      distances = growing.grown(distances);
      const auto row = hn::Mul(bins_of(distances), hn::Set(Bins(), radius_count));
      if (dim + 1 < pairs.dims) distances = growing.grown(distances);
      hn::StoreU(hn::BitCast(stored, hn::Add(row, bins_of(distances))), stored,
                 bins + dim / 2 * block_vectors + first);
    }
  }
}

template <Metric metric>
std::uint64_t near_pairs_by(const BlockPairs& pairs, const float* bounds) {
  const Floats tag;
  std::uint64_t found = 0;
  for (std::size_t first = 0; first < block_vectors; first += hn::Lanes(tag)) {
    GrowingDistances<metric> growing(pairs, first);
    auto distances = hn::Zero(tag);
    auto is_near = hn::FirstN(tag, 0);
    for (std::size_t dim = 0; dim < pairs.dims; ++dim) {
      distances = growing.grown(distances);
      is_near = hn::Or(
          is_near, hn::And(hn::Gt(distances, hn::Zero(tag)), hn::Le(distances, hn::Set(tag, bounds[dim]))));
    }
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, is_near, bytes.data());
    found |= (std::uint64_t{bytes[0]} | std::uint64_t{bytes[1]} << 8) << first;
  }
  return found;
}

std::uint64_t near_pairs(const BlockPairs& pairs, Metric metric, const float* bounds) {
  return metric == Metric::euclidean ? near_pairs_by<Metric::euclidean>(pairs, bounds)
                                     : near_pairs_by<Metric::maximum>(pairs, bounds);
}

BlockKernels block_kernels() { return {paired_bins, near_pairs}; }

}  // namespace
}  // namespace clrecur::embedding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace clrecur::embedding {

HWY_EXPORT(block_kernels);

BlockKernels best_block_kernels() { return HWY_DYNAMIC_DISPATCH(block_kernels)(); }

}  // namespace clrecur::embedding
#endif
