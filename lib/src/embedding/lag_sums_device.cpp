#include <fmt/core.h>

#include "base/arithmetic.hpp"
#include "embedding/lag_sums.hpp"
#include "primitives/float64.hpp"
#include "primitives/program.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

constexpr std::size_t joint_cells = amplitude_bins * amplitude_bins;

runtime::Source lags_source(const runtime::Stream& stream, std::size_t group) {
  std::string blur;
  for (const std::uint32_t weight : blur_weights) blur += fmt::format("{},", weight);
  // Some drivers keep a little local memory for themselves.
  const bool fits = joint_cells * sizeof(std::uint32_t) < stream.device().local_memory_bytes;

  runtime::Source source = primitives::float64_source(stream, "embedding-lags");
  source.define("GROUP", group).define("LOCAL_CELLS", int{fits});
  source.define("BINS", amplitude_bins).define("BIN_BITS", bin_bits);
  source.define("BLUR", blur).define("TAPS", blur_weights.size()).define("BLUR_SUM", blur_sum);
  primitives::add_logarithm(source);
  source.add("common/group_counters.cl").add("embedding/lags.cl");
  return source;
}

class DeviceCodes final : public CodedChannel {
 public:
  DeviceCodes(runtime::Stream& stream, const Samples& samples, std::size_t place, const Coding& coding,
              primitives::KernelShape shape)
      : stream_(stream), length_(samples.length), codes_(stream.allocate(length_ * sizeof(std::int32_t))) {
    primitives::with_largest_group(primitives::group_for(stream, shape), [&](std::size_t group) {
      group_ = group;
      count_ = stream.kernel(lags_source(stream, group), "count_lag_pairs");
      return count_.max_group_size >= group;
    });
    const runtime::Source source = lags_source(stream, group_);
    weigh_ = stream.kernel(source, "weigh_lines");
    stream.launch_items(stream.kernel(source, "encode_channel"), {length_, 1, 1},
                        {samples.device_values, std::uint64_t{length_}, std::uint64_t{place},
                         std::uint64_t{samples.channels.size()}, coding, codes_});
  }

  std::vector<LagSums> lag_sums(std::size_t first, std::size_t count, LagDepth depth) override {
    const runtime::Buffer sums = stream_.zeros(count * sizeof(PairSums));
    const runtime::Buffer histograms = stream_.zeros(count * joint_cells * sizeof(std::uint64_t));
    stream_.launch(count_, {{base::divide_up(length_ - first, pairs_in_chunk) * group_, count, 1}, group_},
                   {codes_, std::uint64_t{length_}, std::uint64_t{first}, std::uint32_t{pairs_in_chunk}, sums,
                    histograms});
    std::vector<LagSums> all;
    for (const PairSums& lag : stream_.download<PairSums>(sums, count)) all.push_back({lag});
    if (depth == LagDepth::information) weigh(histograms, all);
    return all;
  }

 private:
  void weigh(const runtime::Buffer& histograms, std::vector<LagSums>& all) {
    const runtime::Buffer buffer = stream_.allocate(all.size() * blurred_bins * sizeof(double));
    stream_.launch_items(weigh_, {blurred_bins, all.size(), 1}, {histograms, buffer});
    const Series terms = series::series_in(buffer, all.size() * blurred_bins, 1);
    std::vector<series::Stretch> lags;
    lags.reserve(all.size());
    for (std::size_t at = 0; at < all.size(); ++at)
      lags.push_back({&terms, 0, at * blurred_bins, blurred_bins});
    const std::vector<series::Total> totals = series::add_up(stream_, lags);
    for (std::size_t at = 0; at < all.size(); ++at) all[at].weighted_logs = totals[at].sum;
  }

  runtime::Stream& stream_;
  std::size_t length_;
  runtime::Buffer codes_;
  std::size_t group_ = 1;
  runtime::Kernel count_;
  runtime::Kernel weigh_;
};

}  // namespace

std::unique_ptr<CodedChannel> code_on_device(runtime::Stream& stream, const Samples& samples,
                                             std::size_t place, const Coding& coding,
                                             primitives::KernelShape shape) {
  return std::make_unique<DeviceCodes>(stream, samples, place, coding, shape);
}

}  // namespace clrecur::embedding
