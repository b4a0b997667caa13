#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "embedding/samples.hpp"
#include "primitives/values.hpp"

// The passes over one channel that the delay curves need. Each sample is coded as a whole level and a bin, so
// that sums over pairs are exact in any order, and the host and every device give equal bits.
namespace clrecur::embedding {

/// Levels are below this in size, which leaves seven bits of a 32-bit code to the bin.
inline constexpr int level_bits = 24;
inline constexpr int bin_bits = 7;
/// The products of so many pairs of levels add up within 64 bits.
inline constexpr std::size_t pairs_in_chunk = std::size_t{1} << (63 - 2 * level_bits);

/// The joint histogram is fine and then blurred. That makes it a kernel estimate, which hardly changes when
/// the points cross the edges of bins from one lag to the next.
inline constexpr std::size_t amplitude_bins = 64;
inline constexpr std::array<std::uint32_t, 5> blur_weights{1, 4, 6, 4, 1};
inline constexpr std::uint32_t blur_sum = 16;
inline constexpr std::size_t blurred_bins = amplitude_bins + blur_weights.size() - 1;

struct Coding {
  /// A level is a sample within these, times a power of two, rounded.
  float floor = 0;
  float ceiling = 0;
  float levels_per_unit = 0;
  /// Where the first bin begins. The outer bins take what is beyond them.
  float low = 0;
  double bins_per_unit = 0;
};

/// Over the pairs of samples at one lag of which neither is missing.
struct PairSums {
  std::uint64_t pairs = 0;
  /// Of both members.
  std::int64_t levels = 0;
  /// The sum of the products is high * 2^32 + low.
  std::uint64_t products_low = 0;
  std::int64_t products_high = 0;
};

struct LagSums {
  PairSums sums;
  /// The sum of w log w over the cells of the blurred histogram, less those over its two margins.
  double weighted_logs = 0;
};

enum class LagDepth { correlation, information };

/// One channel's codes. The stream must outlive it.
class CodedChannel {
 public:
  virtual ~CodedChannel() = default;

  /// At `count` lags from `first` on, all shorter than the series.
  virtual std::vector<LagSums> lag_sums(std::size_t first, std::size_t count, LagDepth depth) = 0;
};

std::unique_ptr<CodedChannel> code_on_host(const Samples& samples, std::size_t place, const Coding& coding);
std::unique_ptr<CodedChannel> code_on_device(runtime::Stream& stream, const Samples& samples,
                                             std::size_t place, const Coding& coding,
                                             primitives::KernelShape shape);

}  // namespace clrecur::embedding
