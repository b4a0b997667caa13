#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "base/arithmetic.hpp"
#include "dispatch/call.hpp"
#include "ldpc/channel.hpp"
#include "ldpc/device_decoder.hpp"
#include "ldpc/scaling.hpp"
#include "ldpc/work.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::ldpc {
namespace {

/// Where the bits of the frames stand among a series' values.
struct FrameLayout {
  std::size_t width = 0;
  std::size_t frames = 0;
  /// A row for each bit.
  Matrix places;

  FrameLayout(const CodeData& code, const Series& llrs) {
    const std::size_t values = llrs.length() * llrs.channels();
    const std::size_t length = code.matrix.columns;
    width = llrs.channels() == 1 ? length : llrs.channels();
    if (width != length && width != code.sent.size()) {
      const std::string other = code.sent.size() == length
                                    ? ""
                                    : fmt::format(", or {} of the bits that are sent", code.sent.size());
      throw InputError(fmt::format("a frame needs {} LLRs{}, not {}", length, other, width));
    }
    if (values % width != 0) {
      throw InputError(fmt::format("{} LLRs do not divide into frames of {}", values, width));
    }
    if (values == 0) throw InputError("there are no LLRs");
    frames = values / width;
    std::vector<std::uint32_t> all(length);
    std::iota(all.begin(), all.end(), 0);
    places = places_of(llrs.channels() == code.sent.size() ? code.sent : all, length);
  }

  [[noreturn]] void refuse_nan(std::size_t index) const {
    throw InputError(
        fmt::format("LLR {} of frame {} is NaN; an erased bit has the LLR 0", index % width, index / width));
  }
};

/// One call's frames, which are decoded on the stream's side. Samples on the device stay there, unless they
/// are doubles that it cannot read.
class Receiver {
 public:
  Receiver(runtime::Stream& stream, const Code& code, const Series& llrs, const DecodeSpec& spec,
           const FrameLayout& layout, DecodeResult& result)
      : stream_(stream),
        code_(code),
        spec_(spec),
        layout_(layout),
        result_(result),
        quantiser_(quantiser_for_receiver(spec)) {
    const std::optional<DeviceSamples>& samples = llrs.device_samples();
    const bool doubles = samples && samples->type == SampleType::float64;
    if (samples && !stream.is_host() && (!doubles || stream.device().fp64)) {
      borrowed_ = stream.borrow(*samples);
      offset_ = samples->offset;
    } else {
      values_ = stream.host_values(llrs, storage_);
    }
    if (stream.is_host()) return;
    decoder_.emplace(stream, CodeData::of(code), spec);
    source_.define("LANES", decoder_->lanes())
        .define("SAMPLE", doubles && borrowed_.memory ? "double" : "float")
        .add("ldpc/load.cl");
  }

  void run() {
    const std::vector<Attempts> plans = borrowed_.memory ? plan_on_device() : plan_on_host();
    std::vector<Attempt> attempts;
    attempts.reserve(plans.size());
    for (const Attempts& plan : plans) attempts.push_back(plan.first);
    decode(attempts);
    attempts.clear();
    for (const Attempts& plan : plans) {
      if (plan.second && result_.converged[plan.first.frame] == 0) attempts.push_back(*plan.second);
    }
    is_second_ = true;
    const runtime::Stream::Part standstill(stream_, "decoding", 1, 1, 0);
    if (!attempts.empty()) decode(attempts);
  }

 private:
  /// The second dimension of a launch counts frames, and some drivers limit it to 16 bits.
  [[nodiscard]] std::size_t most_frames() const {
    return std::clamp<std::size_t>((std::size_t{1} << 27) / layout_.width, octet, 65535);
  }

  [[nodiscard]] std::span<const double> values_of(std::size_t frame) const {
    return values_.subspan(frame * layout_.width, layout_.width);
  }

  [[nodiscard]] std::vector<Attempts> plan_on_host() const {
    std::vector<Attempts> plans;
    for (std::size_t frame = 0; frame < layout_.frames; ++frame) {
      Octaves octaves;
      for (const double& value : values_of(frame)) {
        if (std::isnan(value)) layout_.refuse_nan(static_cast<std::size_t>(&value - values_.data()));
        octaves.add(value);
      }
      plans.push_back(plan_attempts(frame, octaves, spec_, code_.rate()));
    }
    return plans;
  }

  std::vector<Attempts> plan_on_device() {
    constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::vector<Attempts> plans;
    while (plans.size() < layout_.frames) {
      const std::size_t before = plans.size() * layout_.width;
      const std::size_t count = std::min({layout_.frames - plans.size(), most_frames(), std::size_t{8192}});
      const runtime::Buffer counts = stream_.zeros(count * sizeof(Octaves));
      const runtime::Buffer first_nan = stream_.upload(std::vector{none});
      stream_.launch_items(
          stream_.kernel(source_, "count_octaves"), {layout_.width, count, 1},
          {borrowed_, std::uint64_t{offset_ + before}, base::uint32(layout_.width), counts, first_nan});
      if (const std::uint32_t found = stream_.download<std::uint32_t>(first_nan, 1)[0]; found != none)
        layout_.refuse_nan(before + found);
      for (const Octaves& octaves : stream_.download<Octaves>(counts, count))
        plans.push_back(plan_attempts(plans.size(), octaves, spec_, code_.rate()));
    }
    return plans;
  }

  /// `totals` are `spacing` apart.
  void store(const Attempt& attempt, const Outcome& outcome, const Llr* totals, std::size_t spacing) {
    if (is_second_ && outcome.converged == 0) return;
    const std::size_t length = code_.length();
    const float scale = std::ldexp(1.0F, std::clamp(attempt.exponent, -126, 127));
    for (std::size_t bit = 0; bit < length; ++bit) {
      const auto total = static_cast<float>(totals[bit * spacing]);
      result_.bits[attempt.frame * length + bit] = total < 0 ? 1 : 0;
      result_.llrs[attempt.frame * length + bit] =
          std::abs(total) > known_llr / 2 ? total * HUGE_VALF : total / quantiser_.units_per_nat * scale;
    }
    result_.iterations[attempt.frame] = outcome.iterations;
    result_.converged[attempt.frame] = static_cast<std::uint8_t>(outcome.converged);
  }

  void decode(std::span<const Attempt> attempts) {
    if (!decoder_) return decode_on_host(attempts);
    const std::size_t octets = base::divide_up(attempts.size(), octet);
    const double octet_work = decoder_->frame_work() * octet;
    const auto decode_octets = [&](std::size_t first, std::size_t count) {
      decode_batch(attempts.subspan(first * octet, std::min(count * octet, attempts.size() - first * octet)),
                   base::ratio(first, octets));
    };
    runtime::Pacer(stream_, "decoding", octet_work * static_cast<double>(octets))
        .run_pieces(octets, octet_work, decode_octets, std::min(decoder_->capacity(), most_frames()) / octet);
  }

  void decode_on_host(std::span<const Attempt> attempts) {
    HostDecoder decoder(CodeData::of(code_), spec_);
    std::vector<Llr> totals(code_.length());
    for (const Attempt& attempt : attempts) {
      stream_.progress("decoding", base::ratio(&attempt - attempts.data(), attempts.size()));
      for (std::size_t bit = 0; bit < totals.size(); ++bit) {
        float sum = 0;
        for (const std::uint32_t place : layout_.places.row(bit))
          sum += scaled_llr(values_of(attempt.frame)[place], attempt);
        totals[bit] = received_llr(sum, quantiser_);
      }
      store(attempt, decoder.decode(totals, attempt.offset_exponent), totals.data(), 1);
    }
  }

  void decode_batch(std::span<const Attempt> attempts, double done) {
    const std::size_t count = attempts.size();
    const std::size_t stride = padded_length(CodeData::of(code_));
    // Doubles from the host are scaled before they become floats.
    std::vector<Attempt> on_device(attempts.begin(), attempts.end());
    std::vector<float> scaled;
    std::vector<int> offset_exponents(count);
    for (std::size_t index = 0; index < count; ++index) {
      offset_exponents[index] = attempts[index].offset_exponent;
      if (borrowed_.memory) continue;
      for (const double value : values_of(attempts[index].frame))
        scaled.push_back(scaled_llr(value, attempts[index]));
      on_device[index] = {index, 0, attempts[index].limit};
    }
    const runtime::Buffer& frames = decoder_->frames(base::round_up(count, octet));
    stream_.launch_items(
        stream_.kernel(source_, "load"), {code_.length(), base::round_up(count, octet), 1},
        {borrowed_.memory ? borrowed_ : stream_.upload(scaled), std::uint64_t{offset_},
         base::uint32(layout_.width), base::uint32(count), stream_.upload(layout_.places.starts),
         stream_.upload(layout_.places.ones), base::uint32(code_.length()), base::uint32(stride),
         stream_.upload(on_device), quantiser_, frames});
    decoder_->decode(
        base::round_up(count, octet), 0, [&] { stream_.progress("decoding", done); }, offset_exponents);
    const std::size_t lanes = decoder_->lanes();
    const auto totals = stream_.download<Llr>(frames, base::round_up(count, lanes) * stride);
    const auto outcomes = stream_.download<Outcome>(decoder_->outcomes(), count);
    for (std::size_t index = 0; index < count; ++index)
      store(attempts[index], outcomes[index], &totals[index / lanes * lanes * stride + index % lanes], lanes);
  }

  runtime::Stream& stream_;
  const Code& code_;
  const DecodeSpec& spec_;
  const FrameLayout& layout_;
  DecodeResult& result_;
  Quantiser quantiser_;
  bool is_second_ = false;
  std::optional<DeviceDecoder> decoder_;
  runtime::Source source_{"ldpc-load"};
  runtime::Buffer borrowed_;
  std::size_t offset_ = 0;
  std::vector<double> storage_;
  std::span<const double> values_;
};

}  // namespace

DecodeResult decode(const Context& context, const Code& code, const Series& llrs, const DecodeSpec& spec) {
  validate(spec);
  const CodeData& data = CodeData::of(code);
  const FrameLayout layout(data, llrs);
  const std::size_t bits = layout.frames * code.length();
  DecodeResult result{std::vector<std::uint8_t>(bits), std::vector<float>(bits),
                      std::vector<std::uint32_t>(layout.frames), std::vector<std::uint8_t>(layout.frames)};
  placement::Work work = decoding_work("ldpc decoding", data, spec, static_cast<double>(layout.frames));
  work.result_bytes = static_cast<double>(bits * sizeof(Llr));
  if (llrs.device_samples()) {
    work.only = placement::Side::device;
  } else {
    work.upload_bytes = work.result_bytes;
  }
  dispatch::Call call(context, work);
  Receiver(call.stream(), code, llrs, spec, layout, result).run();
  call.finish(result);
  return result;
}

}  // namespace clrecur::ldpc
