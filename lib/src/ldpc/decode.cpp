#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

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
  double rate;

  FrameLayout(const CodeData& code, const Series& llrs)
      : rate(base::ratio(code.encoder.information_bits.size(), code.sent.size())) {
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
    places = places_of(width == code.sent.size() ? code.sent : all, length);
  }

  [[noreturn]] void refuse_nan(std::size_t index) const {
    throw InputError(
        fmt::format("LLR {} of frame {} is NaN; an erased bit has the LLR 0", index % width, index / width));
  }

  /// Appends a frame's scaled values.
  Scale scale(std::span<const double> values, std::size_t frame, const DecodeSpec& spec,
              std::vector<float>& scaled) const {
    const std::span<const double> own = values.subspan(frame * width, width);
    Octaves octaves;
    for (std::size_t index = 0; index < width; ++index) {
      if (std::isnan(own[index])) refuse_nan(frame * width + index);
      octaves.add(own[index]);
    }
    const Scale chosen = choose_scale(octaves, spec, rate);
    for (const double value : own) scaled.push_back(scaled_llr(value, chosen.exponent));
    return chosen;
  }
};

/// `totals` are `spacing` apart.
void store_frame(DecodeResult& result, std::size_t frame, const Outcome& outcome, const Llr* totals,
                 std::size_t spacing, const DecodeSpec& spec, int exponent) {
  const std::size_t length = result.bits.size() / result.iterations.size();
  const float units = Quantiser(spec).units_per_nat;
  const float scale = std::ldexp(1.0F, std::clamp(exponent, -126, 127));
  for (std::size_t bit = 0; bit < length; ++bit) {
    result.bits[frame * length + bit] = totals[bit * spacing] < 0 ? 1 : 0;
    result.llrs[frame * length + bit] = static_cast<float>(totals[bit * spacing]) / units * scale;
  }
  result.iterations[frame] = outcome.iterations;
  result.converged[frame] = static_cast<std::uint8_t>(outcome.converged);
}

void decode_on_host(runtime::Stream& stream, const CodeData& code, const Series& llrs, const DecodeSpec& spec,
                    const FrameLayout& layout, DecodeResult& result) {
  std::vector<double> storage;
  const std::span<const double> values = stream.host_values(llrs, storage);
  HostDecoder decoder(code, spec);
  Quantiser quantiser(spec);
  std::vector<Llr> totals(code.matrix.columns);
  for (std::size_t frame = 0; frame < layout.frames; ++frame) {
    stream.progress("decoding", base::ratio(frame, layout.frames));
    std::vector<float> given;
    const auto [exponent, limit] = layout.scale(values, frame, spec, given);
    quantiser.limit = limit;
    for (std::size_t bit = 0; bit < totals.size(); ++bit) {
      float sum = 0;
      for (const std::uint32_t place : layout.places.row(bit)) sum += given[place];
      totals[bit] = received_llr(sum, quantiser);
    }
    store_frame(result, frame, decoder.decode(totals, exponent), totals.data(), 1, spec, exponent);
  }
}

/// Brings batches of a series into the decoder's buffer. Samples on the device stay there, unless they are
/// doubles that it cannot read.
class FrameLoader {
 public:
  FrameLoader(runtime::Stream& stream, const Series& llrs, const FrameLayout& layout, const DecodeSpec& spec,
              std::size_t lanes)
      : stream_(stream),
        layout_(layout),
        spec_(spec),
        starts_(stream.upload(layout.places.starts)),
        places_(stream.upload(layout.places.ones)) {
    const std::optional<DeviceSamples>& samples = llrs.device_samples();
    const bool doubles = samples && samples->type == SampleType::float64;
    if (samples && (!doubles || stream.device().fp64)) {
      borrowed_ = stream.borrow(*samples);
      offset_ = samples->offset;
    } else {
      values_ = stream.host_values(llrs, storage_);
    }
    source_.define("LANES", lanes)
        .define("SAMPLE", doubles && borrowed_.memory ? "double" : "float")
        .add("ldpc/load.cl");
  }

  /// Returns the exponent of each frame.
  std::vector<int> load(std::size_t first, std::size_t count, std::size_t stride,
                        const runtime::Buffer& frames) {
    constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    const runtime::Buffer first_nan = stream_.upload(std::vector{none});
    const std::uint64_t start = borrowed_.memory ? offset_ + first * layout_.width : 0;
    std::vector<int> exponents(count);
    std::vector<Scale> scales = borrowed_.memory ? scales_on_device(start, count) : std::vector<Scale>();
    std::vector<float> scaled;
    for (std::size_t frame = 0; frame < count; ++frame) {
      if (!borrowed_.memory) scales.push_back(layout_.scale(values_, first + frame, spec_, scaled));
      exponents[frame] = scales[frame].exponent;
      if (!borrowed_.memory) scales[frame].exponent = 0;
    }
    const std::size_t length = layout_.places.rows();
    const Quantiser quantiser(spec_);
    stream_.launch_items(
        stream_.kernel(source_, "load"), {length, base::round_up(count, octet), 1},
        {borrowed_.memory ? borrowed_ : stream_.upload(scaled), start, base::uint32(layout_.width),
         base::uint32(count), starts_, places_, base::uint32(length), base::uint32(stride),
         stream_.upload(scales), quantiser.units_per_nat, quantiser.rounding, frames, first_nan});
    const std::uint32_t found = stream_.download<std::uint32_t>(first_nan, 1)[0];
    if (found != none) layout_.refuse_nan(first * layout_.width + found);
    return exponents;
  }

 private:
  std::vector<Scale> scales_on_device(std::uint64_t start, std::size_t count) {
    const runtime::Buffer counts = stream_.zeros(count * sizeof(Octaves));
    stream_.launch_items(stream_.kernel(source_, "count_octaves"), {layout_.width, count, 1},
                         {borrowed_, start, base::uint32(layout_.width), counts});
    std::vector<Scale> scales;
    for (const Octaves& octaves : stream_.download<Octaves>(counts, count))
      scales.push_back(choose_scale(octaves, spec_, layout_.rate));
    return scales;
  }

  runtime::Stream& stream_;
  const FrameLayout& layout_;
  const DecodeSpec& spec_;
  runtime::Buffer starts_;
  runtime::Buffer places_;
  runtime::Source source_{"ldpc-load"};
  runtime::Buffer borrowed_;
  std::size_t offset_ = 0;
  std::vector<double> storage_;
  std::span<const double> values_;
};

void decode_on_device(runtime::Stream& stream, const CodeData& code, const Series& llrs,
                      const DecodeSpec& spec, const FrameLayout& layout, DecodeResult& result) {
  DeviceDecoder decoder(stream, code, spec);
  const std::size_t lanes = decoder.lanes();
  const std::size_t stride = padded_length(code);
  FrameLoader loader(stream, llrs, layout, spec, lanes);
  const auto decode_octets = [&](std::size_t first_octet, std::size_t octets) {
    const std::size_t first = first_octet * octet;
    const std::size_t count = std::min(octets * octet, layout.frames - first);
    const runtime::Buffer& frames = decoder.frames(octets * octet);
    const std::vector<int> exponents = loader.load(first, count, stride, frames);
    decoder.decode(
        octets * octet, [&] { stream.progress("decoding", base::ratio(first, layout.frames)); }, exponents);
    const auto totals = stream.download<Llr>(frames, base::round_up(count, lanes) * stride);
    const auto outcomes = stream.download<Outcome>(decoder.outcomes(), count);
    for (std::size_t frame = 0; frame < count; ++frame) {
      const Llr* own = &totals[frame / lanes * lanes * stride + frame % lanes];
      store_frame(result, first + frame, outcomes[frame], own, lanes, spec, exponents[frame]);
    }
  };
  const std::size_t octets = base::divide_up(layout.frames, octet);
  const double octet_work = decoder.frame_work() * octet;
  // The loader's second dimension counts frames, and some drivers limit it to 16 bits.
  runtime::Pacer(stream, "decoding", octet_work * static_cast<double>(octets))
      .run_pieces(octets, octet_work, decode_octets,
                  std::min<std::size_t>(decoder.capacity(), 65535) / octet);
}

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
  runtime::Stream& stream = call.stream();
  (stream.is_host() ? decode_on_host : decode_on_device)(stream, data, llrs, spec, layout, result);
  call.finish(result);
  return result;
}

}  // namespace clrecur::ldpc
