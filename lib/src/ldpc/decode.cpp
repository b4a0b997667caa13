#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/arithmetic.hpp"
#include "dispatch/call.hpp"
#include "ldpc/channel.hpp"
#include "ldpc/device_decoder.hpp"
#include "ldpc/work.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::ldpc {
namespace {

constexpr auto float_units_per_nat = static_cast<float>(llr_units_per_nat);

/// Where the bits of the frames stand among a series' values.
struct FrameLayout {
  std::size_t width = 0;
  std::size_t frames = 0;
  /// For each bit; negative if the series leaves it out.
  std::vector<std::int32_t> places;

  FrameLayout(const CodeData& code, const Series& llrs) : places(code.matrix.columns) {
    const std::size_t values = llrs.length() * llrs.channels();
    width = llrs.channels() == 1 ? places.size() : llrs.channels();
    if (width != places.size() && width != code.sent_bits()) {
      const std::string shorter =
          code.punctured.empty() ? "" : fmt::format(", or {} without the punctured bits", code.sent_bits());
      throw InputError(fmt::format("a frame needs {} LLRs{}, not {}", places.size(), shorter, width));
    }
    if (values % width != 0) {
      throw InputError(fmt::format("{} LLRs do not divide into frames of {}", values, width));
    }
    if (values == 0) throw InputError("there are no LLRs");
    frames = values / width;
    if (width != places.size()) {
      for (const std::uint32_t bit : code.punctured) places[bit] = -1;
    }
    std::int32_t next = 0;
    for (std::int32_t& place : places) place = place < 0 ? -1 : next++;
  }

  [[noreturn]] void refuse_nan(std::size_t index) const {
    throw InputError(
        fmt::format("LLR {} of frame {} is NaN; an erased bit has the LLR 0", index % width, index / width));
  }

  [[nodiscard]] std::vector<float> narrowed(std::span<const double> values, std::size_t first,
                                            std::size_t count) const {
    std::vector<float> floats(count * width);
    for (std::size_t index = 0; index < floats.size(); ++index) {
      const double value = values[first * width + index];
      if (std::isnan(value)) refuse_nan(first * width + index);
      floats[index] = static_cast<float>(std::clamp(value, -1e30, 1e30));
    }
    return floats;
  }
};

/// `totals` are `spacing` apart.
void store_frame(DecodeResult& result, std::size_t frame, const Outcome& outcome, const Llr* totals,
                 std::size_t spacing) {
  const std::size_t length = result.bits.size() / result.iterations.size();
  for (std::size_t bit = 0; bit < length; ++bit) {
    result.bits[frame * length + bit] = totals[bit * spacing] < 0 ? 1 : 0;
    result.llrs[frame * length + bit] = static_cast<float>(totals[bit * spacing]) / float_units_per_nat;
  }
  result.iterations[frame] = outcome.iterations;
  result.converged[frame] = static_cast<std::uint8_t>(outcome.converged);
}

void decode_on_host(runtime::Stream& stream, const CodeData& code, const Series& llrs, const DecodeSpec& spec,
                    const FrameLayout& layout, DecodeResult& result) {
  std::vector<double> storage;
  const std::span<const double> values = stream.host_values(llrs, storage);
  HostDecoder decoder(code, spec);
  std::vector<Llr> totals(layout.places.size());
  for (std::size_t frame = 0; frame < layout.frames; ++frame) {
    stream.progress("decoding", base::ratio(frame, layout.frames));
    const std::vector<float> given = layout.narrowed(values, frame, 1);
    std::transform(layout.places.begin(), layout.places.end(), totals.begin(), [&](std::int32_t place) {
      return place < 0 ? 0 : to_llr(given[place] * float_units_per_nat);
    });
    const Outcome outcome = decoder.decode(totals);
    store_frame(result, frame, outcome, totals.data(), 1);
  }
}

/// Brings batches of a series into the decoder's buffer. Samples on the device stay there, unless they are
/// doubles that it cannot read.
class FrameLoader {
 public:
  FrameLoader(runtime::Stream& stream, const Series& llrs, const FrameLayout& layout, std::size_t lanes)
      : stream_(stream), layout_(layout), places_(stream.upload(layout.places)) {
    const std::optional<DeviceSamples>& samples = llrs.device_samples();
    const bool doubles = samples && samples->type == SampleType::float64;
    if (samples && (!doubles || stream.device().fp64)) {
      borrowed_ = stream.borrow(*samples);
      offset_ = samples->offset;
    } else {
      values_ = stream.host_values(llrs, storage_);
    }
    runtime::Source source("ldpc-load");
    source.define("LANES", lanes).define("SAMPLE", doubles && borrowed_.memory ? "double" : "float");
    kernel_ = stream.kernel(source.add("ldpc/load.cl"), "load");
  }

  void load(std::size_t first, std::size_t count, std::size_t stride, const runtime::Buffer& frames) {
    constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    const runtime::Buffer first_nan = stream_.upload(std::vector{none});
    const runtime::Buffer values =
        borrowed_.memory ? borrowed_ : stream_.upload(layout_.narrowed(values_, first, count));
    const std::uint64_t start = borrowed_.memory ? offset_ + first * layout_.width : 0;
    stream_.launch_items(
        kernel_, {layout_.places.size(), base::round_up(count, octet), 1},
        {values, start, base::uint32(layout_.width), base::uint32(count), places_,
         base::uint32(layout_.places.size()), base::uint32(stride), float_units_per_nat, frames, first_nan});
    const std::uint32_t found = stream_.download<std::uint32_t>(first_nan, 1)[0];
    if (found != none) layout_.refuse_nan(first * layout_.width + found);
  }

 private:
  runtime::Stream& stream_;
  const FrameLayout& layout_;
  runtime::Buffer places_;
  runtime::Kernel kernel_;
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
  FrameLoader loader(stream, llrs, layout, lanes);
  const auto decode_octets = [&](std::size_t first_octet, std::size_t octets) {
    const std::size_t first = first_octet * octet;
    const std::size_t count = std::min(octets * octet, layout.frames - first);
    const runtime::Buffer& frames = decoder.frames(octets * octet);
    loader.load(first, count, stride, frames);
    decoder.decode(octets * octet, true);
    const auto totals = stream.download<Llr>(frames, base::round_up(count, lanes) * stride);
    const auto outcomes = stream.download<Outcome>(decoder.outcomes(), count);
    for (std::size_t frame = 0; frame < count; ++frame) {
      const Llr* own = &totals[frame / lanes * lanes * stride + frame % lanes];
      store_frame(result, first + frame, outcomes[frame], own, lanes);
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
