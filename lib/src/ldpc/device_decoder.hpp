#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ldpc/circulant_plan.hpp"
#include "ldpc/code.hpp"
#include "ldpc/layers.hpp"
#include "runtime/stream.hpp"

namespace clrecur::ldpc {

/// How a device decodes. It changes no result. cl/ldpc/decode.cl explains the members.
struct DecoderShape {
  std::size_t lanes = 1;
  std::size_t group = 1;
  bool local_totals = false;
  bool second_totals = true;
  /// The most iterations in one launch. 0: as many as take a fraction of a second.
  std::size_t iterations = 0;
  /// With this, cl/ldpc/circulant_decode.cl decodes instead if the code and the decoder suit it.
  std::optional<CirculantRoom> circulants;
};

/// Batches hold whole octets of frames, whatever the shape.
inline constexpr std::size_t octet = 8;

/// Decodes batches of frames, which lie as cl/ldpc/frames.cl describes.
class DeviceDecoder {
 public:
  /// Without a `shape`, the device and the code decide.
  DeviceDecoder(runtime::Stream& stream, const CodeData& code, const DecodeSpec& spec,
                std::optional<DecoderShape> shape = {});

  [[nodiscard]] std::size_t lanes() const { return shape_.lanes; }
  /// The frames that keep the device busy, and the most that a batch may hold. Both are whole octets.
  [[nodiscard]] std::size_t wave() const { return wave_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// Of a frame that takes all iterations, in the units of Pacer.
  [[nodiscard]] double frame_work() const;

  /// The buffer to fill for a batch of `count` frames, which are whole octets.
  const runtime::Buffer& frames(std::size_t count);
  /// No bit from `counted_end` on is counted. Calls `report` between launches. For a user's frames, which
  /// come with the `exponents` of their offsets, the posterior LLRs replace the frames.
  void decode(std::size_t count, std::size_t counted_end, const std::function<void()>& report,
              std::span<const int> exponents = {});
  [[nodiscard]] const runtime::Buffer& outcomes() const { return outcomes_; }

 private:
  [[nodiscard]] std::size_t scratch_vectors() const;
  void build();
  /// False if the code or the device does not suit that kernel.
  bool build_for_circulants(const CirculantRoom& room);
  /// What both kernels begin with.
  [[nodiscard]] runtime::Source program(const DecoderShape& shape) const;
  [[nodiscard]] bool can_launch(std::size_t group) const;
  [[nodiscard]] std::size_t iterations_in_launch() const;

  runtime::Stream& stream_;
  const CodeData& code_;
  DecodeSpec spec_;
  Layers layers_;
  std::uint32_t layer_count_;
  DecoderShape shape_;
  std::optional<CirculantPlan> plan_;
  std::size_t wave_ = 0;
  std::size_t capacity_ = 0;
  std::size_t allocated_ = 0;
  runtime::Kernel kernel_;
  /// The kernel's last arguments.
  std::vector<runtime::Buffer> tables_;
  runtime::Buffer addends_;
  runtime::Buffer unfinished_;
  runtime::Buffer frames_;
  runtime::Buffer scratch_;
  runtime::Buffer outcomes_;
};

}  // namespace clrecur::ldpc
