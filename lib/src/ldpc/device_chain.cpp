#include <algorithm>

#include "base/arithmetic.hpp"
#include "ldpc/device_encoder.hpp"
#include "ldpc/noise.hpp"
#include "ldpc/simulator.hpp"
#include "ldpc/symbols.hpp"
#include "random/draws.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::ldpc {
namespace {

/// As in cl/ldpc/link.cl.
struct Link {
  float signal = 0;
  float noise = 0;
  float limit = 0;
  float rounding = 0;
  std::uint32_t quads = 0;
  std::uint32_t slots = 0;
  std::uint32_t frames_before = 0;
};

/// Everything but the decoder, and so the same for all codes.
runtime::Source chain_program(std::size_t lanes) {
  runtime::Source source("ldpc-chain");
  source.define("LANES", lanes);
  random::add_draws(source, lanes);
  source.add("random/mwc.cl").add("ldpc/frames.cl");
  return source.add("ldpc/encode.cl").add("ldpc/link.cl").add("ldpc/channel.cl").add("ldpc/tally.cl");
}

const char* transmit_kernel(Noise noise) {
  if (noise == Noise::philox) return "transmit_with_philox";
  return noise == Noise::mwc_div ? "transmit_with_mwc" : "transmit_with_noise";
}

/// Sends through any link but the plain one.
class DeviceModem {
 public:
  DeviceModem(runtime::Stream& stream, const CodeData& code, const SweepSpec& spec, std::size_t lanes)
      : stream_(stream),
        modem_(code, spec),
        order_(stream.upload(modem_.order)),
        starts_(stream.upload(modem_.places.starts)),
        places_(stream.upload(modem_.places.ones)) {
    runtime::Source source("ldpc-symbols");
    source.define("LANES", lanes)
        .define("CHANNEL", static_cast<int>(spec.channel))
        .define("AXES", modem_.axes);
    source.define("AXIS_BITS", modem_.axis_bits).define("EXACT", int{spec.demapper == Demapper::exact});
    random::add_draws(source, lanes);
    source.add("ldpc/frames.cl").add("ldpc/logs.cl").add("ldpc/link.cl").add("ldpc/symbols.cl");
    kernel_ = stream.kernel(source, "transmit_symbols");
  }

  void transmit(const Channel& channel, const Link& link, const runtime::Buffer& roles,
                const runtime::Buffer& codewords, std::uint64_t first, std::size_t count,
                const runtime::Buffer& frames) {
    const std::size_t length = modem_.places.rows();
    stream_.launch_items(kernel_, {length, count / octet, 1},
                         {link, roles, codewords, modem_.symbols(channel), first, base::uint32(length),
                          order_, starts_, places_, frames});
  }

 private:
  runtime::Stream& stream_;
  Modem modem_;
  runtime::Buffer order_;
  runtime::Buffer starts_;
  runtime::Buffer places_;
  runtime::Kernel kernel_;
};

class DeviceChain final : public Chain {
 public:
  DeviceChain(runtime::Stream& stream, const CodeData& code, const SweepSpec& spec,
              std::optional<DecoderShape> shape)
      : stream_(stream),
        code_(code),
        spec_(spec),
        decoder_(stream, code, spec.decoding, shape),
        program_(chain_program(decoder_.lanes())),
        transmit_(stream.kernel(program_, transmit_kernel(spec.noise))),
        tally_(stream.kernel(program_, "tally")),
        roles_(stream.upload(bit_roles(code, spec.counted))),
        totals_(stream.allocate(sums * sizeof(std::uint64_t))),
        host_noise_(code, spec) {
    if (!spec.all_zero) encoder_.emplace(stream, program_, code.encoder, spec.seed);
    if (!is_plain_link(code, spec)) modem_.emplace(stream, code, spec, decoder_.lanes());
  }

  Counts step(const Channel& channel, FrameRange range) override {
    if (!pacer_ || channel.key != point_) {
      // Frames take far more iterations at one point than at another.
      pacer_.emplace(stream_, "frames", base::infinity);
      point_ = channel.key;
      seen_ = {};
    }
    const std::uint64_t expected = expected_frames(range);
    const std::size_t skipped = range.first % octet;
    const std::size_t paced = pacer_->fit(frame_work(), decoder_.capacity());
    const std::size_t launchable = std::max(paced / decoder_.wave(), std::size_t{1}) * decoder_.wave();
    const auto count =
        std::min<std::uint64_t>({expected, launchable - skipped, spec_.batch.value_or(expected)});
    const std::size_t launched = base::round_up(skipped + count, octet);

    pacer_->run(frame_work() * static_cast<double>(launched), [&] {
      transmit(channel, range.first - skipped, launched, expected);
      decoder_.decode(launched, counted_end(), [this] { stream_.progress("frames", 0); });
      stream_.clear(totals_);
      const std::size_t adders = std::max<std::size_t>(count / 64, std::min<std::size_t>(count, 1024));
      stream_.launch_items(tally_, {adders, 1, 1},
                           {decoder_.outcomes(), static_cast<std::uint32_t>(skipped),
                            static_cast<std::uint32_t>(count), totals_});
    });
    const auto sum = stream_.download<std::uint64_t>(totals_, sums);
    const Counts counts{count, sum[0], sum[1], sum[2], sum[3], sum[4]};
    seen_ += counts;
    return counts.frame_errors < range.error_limit ? counts : cut(skipped, count, range.error_limit);
  }

 private:
  static constexpr std::size_t sums = 5;

  [[nodiscard]] std::size_t counted_end() const {
    return spec_.counted == Counted::code ? code_.matrix.columns : code_.encoder.information_bits.back() + 1;
  }

  /// One thread of the host takes as long for a normal number as a compute unit for dozens of units of work.
  [[nodiscard]] double frame_work() const {
    const DeviceInfo& device = stream_.device();
    const std::size_t per_normal =
        (device.kind == DeviceKind::cpu ? 20 : 80) * std::size_t{device.compute_units};
    return decoder_.frame_work() +
           static_cast<double>(spec_.noise == Noise::host ? per_normal * padded_length(code_) : 0);
  }

  /// A little more than the range will take at the error rate so far, so that few frames are wasted.
  [[nodiscard]] std::uint64_t expected_frames(FrameRange range) const {
    const double frames =
        1.1 * static_cast<double>(range.error_limit) * base::ratio(seen_.frames + 1, seen_.frame_errors + 1);
    if (frames >= static_cast<double>(range.count)) return range.count;
    return std::min<std::uint64_t>(base::round_up(static_cast<std::size_t>(frames), decoder_.wave()),
                                   range.count);
  }

  void transmit(const Channel& channel, std::uint64_t first, std::size_t count, std::uint64_t expected) {
    const Quantiser quantiser(spec_.decoding);
    Link link{channel.signal, channel.noise, quantiser.limit, quantiser.rounding,
              static_cast<std::uint32_t>(padded_length(code_) / 4)};
    if (encoder_) {
      link.slots = static_cast<std::uint32_t>(code_.encoder.slots());
      link.frames_before = encoder_->cover(channel, first, count, expected);
    }
    const runtime::Buffer& codewords = encoder_ ? encoder_->codewords() : totals_;  // any that is not null
    const runtime::Buffer& frames = decoder_.frames(count);
    const std::array<std::size_t, 3> items{link.quads, count / octet, 1};
    if (modem_) {
      modem_->transmit(channel, link, roles_, codewords, first, count, frames);
    } else if (spec_.noise == Noise::philox) {
      stream_.launch_items(transmit_, items,
                           {link, roles_, codewords, spec_.seed, channel.noise_stream(0), first, frames});
    } else if (spec_.noise == Noise::mwc_div) {
      const std::vector<std::uint64_t> states = host_noise_.saved_states(channel, first, count);
      upload_noise(states.data(), count * sizeof states[0]);
      stream_.launch_items(transmit_, items,
                           {link, roles_, codewords, noise_, static_cast<std::uint32_t>(spec_.div), frames});
    } else {
      normals_.resize(count * padded_length(code_));
      host_noise_.fill(channel, first, normals_);
      upload_noise(normals_.data(), normals_.size() * sizeof(float));
      stream_.launch_items(transmit_, items, {link, roles_, codewords, noise_, frames});
    }
  }

  void upload_noise(const void* data, std::size_t bytes) {
    if (noise_.bytes < bytes) noise_ = stream_.allocate(bytes);
    stream_.write(noise_, 0, data, bytes);
  }

  /// The counts of the last batch, up to the frame that reaches the limit.
  Counts cut(std::size_t skipped, std::size_t count, std::uint64_t error_limit) {
    Counts counts;
    for (const Outcome& outcome : stream_.download<Outcome>(decoder_.outcomes(), count, skipped)) {
      if (counts.frame_errors < error_limit) counts.add(outcome);
    }
    return counts;
  }

  runtime::Stream& stream_;
  const CodeData& code_;
  const SweepSpec& spec_;
  DeviceDecoder decoder_;
  runtime::Source program_;
  runtime::Kernel transmit_;
  runtime::Kernel tally_;
  runtime::Buffer roles_;
  runtime::Buffer totals_;
  std::optional<DeviceEncoder> encoder_;
  std::optional<DeviceModem> modem_;
  HostNoise host_noise_;
  std::vector<float> normals_;
  runtime::Buffer noise_;

  /// Of the point that was simulated last.
  std::int32_t point_ = 0;
  std::optional<runtime::Pacer> pacer_;
  Counts seen_;
};

}  // namespace

std::unique_ptr<Chain> make_device_chain(runtime::Stream& stream, const CodeData& code, const SweepSpec& spec,
                                         std::optional<DecoderShape> shape) {
  auto chain = std::make_unique<DeviceChain>(stream, code, spec, shape);
  // Drivers compile a kernel at its first launch, which must not count as a point's time.
  chain->step(Channel(code, spec, spec.axis() == Axis::probability ? 1e-9 : 50), {.count = 1});
  return chain;
}

}  // namespace clrecur::ldpc
