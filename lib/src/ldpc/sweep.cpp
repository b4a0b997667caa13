#include <memory>
#include <optional>
#include <tuple>

#include "base/arithmetic.hpp"
#include "clrecur/names.hpp"
#include "dispatch/call.hpp"
#include "ldpc/counts.hpp"
#include "ldpc/layers.hpp"
#include "ldpc/simulator.hpp"
#include "ldpc/symbols.hpp"
#include "ldpc/work.hpp"

namespace clrecur::ldpc {
namespace {

/// The result of a range of frames, as shards exchange it and checkpoints store it.
struct RangeResult {
  Counts counts;
  /// Divided by the number of devices that worked side by side, so that ranges add up to the clock's time.
  double seconds = 0;

  static RangeResult from(std::string_view bytes) {
    shards::Reader in(bytes);
    const RangeResult result{{in.number(), in.number(), in.number(), in.number(), in.number(), in.number()},
                             in.real()};
    shards::check_stored(in.at_end() && result.counts.frame_errors <= result.counts.frames);
    return result;
  }

  [[nodiscard]] shards::Bytes bytes() const {
    shards::Writer out;
    out.number(counts.frames).number(counts.frame_errors).number(counts.bit_errors);
    out.number(counts.squared_bit_errors).number(counts.iterations).number(counts.undetected_errors);
    return out.real(seconds).bytes;
  }
};

void join_ranges(shards::Bytes& bytes, std::string_view next_bytes) {
  RangeResult result = RangeResult::from(bytes);
  const RangeResult next = RangeResult::from(next_bytes);
  result.counts += next.counts;
  result.seconds += next.seconds;
  bytes = result.bytes();
}

/// Layers have the number 1 if they are the matrix's own, or are first fit because those are too many.
void describe_schedule(shards::Fingerprint& fingerprint, const Matrix& matrix, Schedule schedule) {
  fingerprint.number(schedule == Schedule::flooding ? 0 : 1);
  if (schedule == Schedule::flooding) return;
  const Layering usual = check_layers(matrix, Schedule::layered).rule;
  if (schedule == Schedule::first_fit && usual == Layering::matrix) fingerprint.text("first fit");
  if (schedule == Schedule::layered && usual == Layering::circulants) {
    fingerprint.text("circulants");
    fingerprint.advice = ". If an earlier release wrote it, give the order of that time: " +
                         mention("schedule", to_name(Schedule::first_fit));
  }
}

/// All that decides a frame's outcome, the point aside.
void describe_sweep(shards::Fingerprint& fingerprint, const CodeData& code, const SweepSpec& spec) {
  add_matrix(fingerprint.text("ldpc"), code.matrix);
  fingerprint.number(code.punctured.size());
  for (const std::uint32_t bit : code.punctured) fingerprint.number(bit);
  const DecodeSpec& decoding = spec.decoding;
  const Correction correction(decoding);
  fingerprint.number(static_cast<unsigned>(decoding.decoder)).real(correction.factor).real(correction.addend);
  describe_schedule(fingerprint, code.matrix, decoding.schedule);
  fingerprint.number(decoding.iterations);
  fingerprint.number(decoding.early_stop ? 1 : 0).number(spec.seed).number(spec.all_zero ? 1 : 0);
  fingerprint.number(static_cast<unsigned>(spec.counted)).number(static_cast<unsigned>(spec.noise));
  fingerprint.number(spec.noise == Noise::mwc_div ? spec.div : 0);
  if (decoding.message_bits)
    fingerprint.text("narrow").number(*decoding.message_bits).real(units_per_nat(decoding));
  if (is_plain_link(code, spec)) return;
  fingerprint.text("link")
      .number(static_cast<unsigned>(spec.channel))
      .number(static_cast<unsigned>(spec.modulation));
  fingerprint.number(static_cast<unsigned>(spec.demapper))
      .number(spec.channel == ChannelKind::rayleigh ? spec.fading_block : 0);
  const Modem modem(code, spec);
  for (const std::uint32_t bit : modem.order) fingerprint.number(bit);
}

class Sweep {
 public:
  Sweep(dispatch::Call& call, const Code& code, const SweepSpec& spec, const PointCallback& on_point)
      : code_(code),
        spec_(spec),
        on_point_(on_point),
        is_spread_(shards::is_spread(call.context())),
        run_(call.start_run(
            [&](shards::Fingerprint& print) { describe_sweep(print, CodeData::of(code), spec); })),
        simulators_(run_.workers()) {}

  SweepResult measure() {
    SweepResult result;
    for (const double asked : levels_of(spec_)) {
      const std::vector<shards::Piece> pieces = run_.compute(stage_for(asked));
      const Point& point = result.points.emplace_back(
          point_from(asked, pieces.empty() ? RangeResult{} : RangeResult::from(pieces.front().bytes)));
      if (on_point_ && point.complete) on_point_(point);
    }
    return result;
  }

 private:
  [[nodiscard]] Channel channel_at(double level) const { return {CodeData::of(code_), spec_, level}; }

  shards::Stage stage_for(double level) {
    shards::Stage stage{
        .name = channel_at(level).name(), .units = spec_.max_frames, .goal = spec_.frame_errors};
    stage.key.number(static_cast<std::uint32_t>(channel_at(level).key));
    stage.compute = [this, level](const shards::Worker& worker, const shards::Assignment& assignment) {
      return compute(worker, level, assignment).bytes();
    };
    stage.join = join_ranges;
    stage.fill = [this](const DeviceInfo& device) -> std::uint64_t {
      if (device.kind == DeviceKind::host) return 1;
      return device.compute_units * (device.kind == DeviceKind::cpu ? octet : 1 + 65536 / code_.length());
    };
    stage.events = [](std::string_view bytes) { return RangeResult::from(bytes).counts.frame_errors; };
    stage.units_in = [](std::string_view bytes) { return RangeResult::from(bytes).counts.frames; };
    stage.watch = [this, level](std::string_view bytes) { show_running(level, RangeResult::from(bytes)); };
    return stage;
  }

  RangeResult compute(const shards::Worker& worker, double level, const shards::Assignment& assignment) {
    std::unique_ptr<Simulator>& simulator = simulators_[worker.index];
    if (!simulator) simulator = std::make_unique<Simulator>(worker.stream, code_, spec_);
    const double start = worker.stream.timings().compute;
    const auto with_time = [&](const Counts& counts) {
      const double seconds = std::max(worker.stream.timings().compute - start, 0.0);
      return RangeResult{counts, seconds / static_cast<double>(run_.breadth())};
    };
    // A run that is not spread hands over a whole point, on the calling thread.
    const auto watch = [&](const Counts& counts) {
      if (!is_spread_) show_running(level, with_time(counts));
    };
    return with_time(simulator->run(
        level, {assignment.range.first, assignment.range.size(), assignment.event_limit}, watch));
  }

  void show_running(double level, const RangeResult& so_far) const {
    const Point point = point_from(level, so_far);
    if (on_point_ && !point.complete) on_point_(point);
  }

  [[nodiscard]] Point point_from(double level, const RangeResult& result) const {
    Point point =
        rates_of(result.counts, spec_.counted == Counted::code ? code_.length() : code_.dimension());
    const Point place = channel_at(level).point;
    for (double Point::*axis : {&Point::ebn0_db, &Point::esn0_db, &Point::probability})
      point.*axis = place.*axis;
    point.axis = place.axis;
    point.seconds = result.seconds;
    point.bits_per_second = base::ratio(
        static_cast<double>(point.frames) * static_cast<double>(code_.sent().size()), point.seconds);
    point.complete = point.frame_errors >= spec_.frame_errors || point.frames >= spec_.max_frames;
    return point;
  }

  const Code& code_;
  const SweepSpec& spec_;
  const PointCallback& on_point_;
  bool is_spread_;
  shards::Run& run_;
  std::vector<std::unique_ptr<Simulator>> simulators_;
};

}  // namespace

void validate(const Code& code, const SweepSpec& spec) {
  validate(spec);
  if (spec.noise != Noise::philox && !is_plain_link(CodeData::of(code), spec))
    throw OptionError(mention("noise", to_name(spec.noise)) +
                      " serves only BPSK over Gaussian noise, with no bit repeated");
  if (spec.interleave) std::ignore = Modem(CodeData::of(code), spec);
}

SweepResult simulate(const Context& context, const Code& code, const SweepSpec& spec,
                     const PointCallback& on_point) {
  validate(code, spec);
  // Nobody knows how many frames a point will take, so the model assumes the most and learns nothing.
  const double frames = static_cast<double>(spec.max_frames) * static_cast<double>(levels_of(spec).size());
  dispatch::Call call(context, decoding_work("ldpc sweep", CodeData::of(code), spec.decoding, frames));
  SweepResult result = Sweep(call, code, spec, on_point).measure();
  call.stamp(std::span(&result, 1));
  return result;
}

}  // namespace clrecur::ldpc
