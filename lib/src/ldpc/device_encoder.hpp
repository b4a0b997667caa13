#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "ldpc/channel.hpp"
#include "runtime/device_size.hpp"
#include "runtime/quirks.hpp"
#include "runtime/stream.hpp"

namespace clrecur::ldpc {

/// Keeps the random codewords of a window of frames on the device, as cl/ldpc/encode.cl lays them out.
/// Encoding is a long chain of short steps, so a GPU takes as long for many batches as for one.
class DeviceEncoder {
 public:
  /// `program` holds ldpc/encode.cl.
  DeviceEncoder(runtime::Stream& stream, const runtime::Source& program, const Encoder& encoder,
                std::uint64_t seed)
      : stream_(stream),
        encoder_(encoder),
        seed_(seed),
        kernel_(stream.kernel(program, "encode")),
        information_bits_(stream.upload(encoder.information_bits)),
        level_starts_(stream.upload(encoder.level_starts)),
        targets_(stream.upload(encoder.targets)),
        source_starts_(stream.upload(encoder.sources.starts)),
        sources_(stream.upload(encoder.sources.ones)) {
    const std::size_t loops = encoder.sources.ones.size() + 3 * encoder.targets.size() + encoder.slots();
    if (runtime::ends_long_loops(stream.device()) && loops > 60'000) {
      throw DeviceError(stream.device().name +
                        " silently ends loops as long as this encoder's: use PoCL or the host");
    }
  }

  /// Makes the window hold `count` frames from `first` on, and returns how many precede them in it.
  /// `expected` frames are likely to be asked for in all.
  std::uint32_t cover(const Channel& channel, std::uint64_t first, std::size_t count,
                      std::uint64_t expected) {
    const std::uint64_t begin = first / block_frames;
    const std::uint64_t end = base::divide_up(first + count, block_frames);
    if (channel.key != point_ || begin < first_block_ || end > first_block_ + blocks_) {
      point_ = channel.key;
      first_block_ = begin;
      blocks_ = std::max(end - begin, std::min<std::uint64_t>(expected / block_frames + 2,
                                                              blocks_ahead(stream_.device(), encoder_)));
      const std::size_t bytes = blocks_ * encoder_.slots() * block_frames / 8;
      if (codewords_.bytes < bytes) codewords_ = stream_.allocate(bytes);
      const std::size_t group = stream_.group_size(kernel_);
      stream_.launch(kernel_, {{blocks_ * group, 1, 1}, group},
                     {seed_, channel.source_stream(0), first_block_, information_bits_,
                      base::uint32(encoder_.information_bits.size()), level_starts_,
                      base::uint32(encoder_.level_starts.size() - 1), targets_, source_starts_, sources_,
                      base::uint32(encoder_.slots()), codewords_});
    }
    return static_cast<std::uint32_t>(first - first_block_ * block_frames);
  }

  [[nodiscard]] const runtime::Buffer& codewords() const { return codewords_; }

 private:
  static constexpr std::size_t block_frames = 256;

  /// The blocks that are worth encoding before they are needed, within bounds on memory and time.
  static std::size_t blocks_ahead(const DeviceInfo& device, const Encoder& encoder) {
    const std::size_t units = std::max<std::uint32_t>(device.compute_units, 1);
    if (device.kind == DeviceKind::cpu) return units;
    const std::size_t bytes = std::min<std::uint64_t>(units << 20, device.max_allocation_bytes / 4);
    return std::min(
        bytes / (encoder.slots() * block_frames / 8),
        static_cast<std::size_t>(0x1p24 * runtime::full_units(device)) / (encoder.sources.ones.size() + 1));
  }

  runtime::Stream& stream_;
  const Encoder& encoder_;
  std::uint64_t seed_;
  runtime::Kernel kernel_;
  runtime::Buffer information_bits_;
  runtime::Buffer level_starts_;
  runtime::Buffer targets_;
  runtime::Buffer source_starts_;
  runtime::Buffer sources_;
  runtime::Buffer codewords_;
  std::int32_t point_ = 0;
  std::uint64_t first_block_ = 0;
  std::uint64_t blocks_ = 0;
};

}  // namespace clrecur::ldpc
