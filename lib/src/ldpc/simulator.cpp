#include "ldpc/simulator.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace clrecur::ldpc {

Simulator::Simulator(runtime::Stream& stream, const Code& code, const SweepSpec& spec,
                     std::optional<DecoderShape> shape)
    : stream_(stream),
      code_(CodeData::of(code)),
      spec_(spec),
      chain_(stream.is_host() ? make_host_chain(CodeData::of(code), spec)
                              : make_device_chain(stream, CodeData::of(code), spec, shape)) {}

Counts Simulator::run(double level, FrameRange range, const std::function<void(const Counts&)>& watch) {
  const Channel channel(code_, spec_, level);
  const std::string stage = channel.name();
  Counts counts;
  while (counts.frames < range.count && counts.frame_errors < range.error_limit) {
    if (watch && counts.frames > 0) watch(counts);
    // A Pacer cannot know how much is left, so a part of no width overrides what it reports.
    constexpr std::size_t ticks = 1'000'000;
    const double done = std::max(base::ratio(counts.frames, range.count),
                                 base::ratio(counts.frame_errors, range.error_limit));
    const runtime::Stream::Part standstill(stream_, stage, static_cast<std::size_t>(done * ticks), ticks, 0);
    stream_.progress(stage, 0);
    counts += chain_->step(channel, {range.first + counts.frames, range.count - counts.frames,
                                     range.error_limit - counts.frame_errors});
  }
  return counts;
}

}  // namespace clrecur::ldpc
