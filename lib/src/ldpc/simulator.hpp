#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>

#include "ldpc/channel.hpp"
#include "ldpc/counts.hpp"
#include "ldpc/device_decoder.hpp"
#include "runtime/stream.hpp"

namespace clrecur::ldpc {

inline constexpr std::uint64_t no_error_limit = std::numeric_limits<std::uint64_t>::max();

/// The frames from `first` on: `count` of them, or fewer if they hold `error_limit` frame errors.
struct FrameRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::uint64_t error_limit = no_error_limit;
};

/// Source, encoder, channel, decoder and error counter.
class Chain {
 public:
  virtual ~Chain() = default;
  /// Simulates the start of the range: one frame at least, and about 100 ms of work at most.
  virtual Counts step(const Channel& channel, FrameRange range) = 0;
};

std::unique_ptr<Chain> make_host_chain(const CodeData& code, const SweepSpec& spec);
std::unique_ptr<Chain> make_device_chain(runtime::Stream& stream, const CodeData& code, const SweepSpec& spec,
                                         std::optional<DecoderShape> shape);

/// Counts the errors of any frames of any point. The counts depend on nothing but code, spec and range.
/// All three arguments of the constructor must outlive it.
class Simulator {
 public:
  Simulator(runtime::Stream& stream, const Code& code, const SweepSpec& spec,
            std::optional<DecoderShape> shape = {});

  /// `level` is on the spec's axis. `watch` receives the counts so far after each launch but the last.
  Counts run(double level, FrameRange range, const std::function<void(const Counts&)>& watch = {});

 private:
  runtime::Stream& stream_;
  const CodeData& code_;
  const SweepSpec& spec_;
  std::unique_ptr<Chain> chain_;
};

}  // namespace clrecur::ldpc
