#include "ldpc/device_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>

#include "base/arithmetic.hpp"
#include "ldpc/channel.hpp"
#include "ldpc/counts.hpp"
#include "runtime/device_size.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::ldpc {
namespace {

/// Code for each weight of check is worth its time to compile up to this sum of weights.
constexpr std::size_t max_unrolled_edges = 96;
constexpr std::size_t warp = 32;

/// The local memory that a kernel needs besides its totals.
constexpr std::size_t local_reserve = 64;

/// Smaller blocks gain nothing. Large GPUs have 168 registers for each of 384 items, of which 64 are at work.
CirculantRoom room_for_circulants(const DeviceInfo& device) {
  return {.least_size = 64,
          .most_size = std::min<std::size_t>(device.max_work_group_size, 512),
          .local_bytes = device.local_memory_bytes - local_reserve,
          .registers = runtime::unit_share(device) >= 0.5 ? 104U : 0U};
}

/// On a GPU, a frame's totals stay in local memory if they fit, since they are read and added to at random.
/// Large groups leave so few frames in flight that their messages stay in the cache.
DecoderShape choose_shape(const DeviceInfo& device, const Matrix& matrix,
                          std::span<const std::uint32_t> layer_of) {
  if (device.kind == DeviceKind::cpu && !runtime::emulates_fma(device)) return {.lanes = octet};
  std::vector<std::size_t> widths(matrix.rows());
  for (const std::uint32_t layer : layer_of) ++widths[layer];
  const std::size_t width = *std::max_element(widths.begin(), widths.end());
  const bool floods = width == matrix.rows();
  std::size_t largest = floods && width <= 4096 ? 512 : 1024;
  // Heavy checks need many registers, and short layers would leave most of a large group idle.
  if (matrix.largest_weight() > 8 || (!floods && width <= 1024)) largest = 256;
  largest = std::min(largest, device.max_work_group_size);
  const std::size_t rounds = std::max<std::size_t>(base::divide_up(width, largest), floods ? 4 : 1);
  const auto fits = [&](std::size_t copies) {
    return copies * matrix.columns * sizeof(Llr) + local_reserve <= device.local_memory_bytes;
  };
  return {.group = std::min(base::round_up(base::divide_up(width, rounds), warp), largest),
          .local_totals = fits(1),
          .second_totals = fits(2),
          .circulants =
              device.kind == DeviceKind::gpu ? std::optional(room_for_circulants(device)) : std::nullopt};
}

/// As Launch of cl/ldpc/verdicts.cl.
struct DecoderLaunch {
  std::uint32_t layers;
  std::uint32_t first_iteration;
  std::uint32_t end_iteration;
  std::uint32_t is_last;
  std::uint32_t early_stop;
  std::uint32_t keep_totals;
  std::uint32_t own_addends;
  std::uint32_t counted_end;
  Llr cap;
  float factor;
};

/// The tables of cl/ldpc/decode.cl.
struct CheckTables {
  std::size_t kinds = 0;
  std::size_t weight_sum = 0;
  std::string kind_table;
  std::vector<std::uint32_t> bits;
  /// For each layer and kind, and then for their end: the checks of that kind in the layers before.
  std::vector<std::uint32_t> layer_starts;

  CheckTables(const Matrix& matrix, std::span<const std::uint32_t> layer_of, std::size_t layers,
              bool by_check) {
    std::map<std::size_t, std::vector<std::uint32_t>> by_weight;
    for (const std::uint32_t check : order_by(layer_of)) by_weight[matrix.row(check).size()].push_back(check);
    by_weight.erase(0);
    layer_starts.resize((layers + 1) * by_weight.size());
    for (const auto& [weight, checks] : by_weight) {
      const std::size_t first = bits.size();
      kind_table += fmt::format("{{{}, {}, {}}}, ", weight, checks.size(), first);
      bits.resize(first + weight * checks.size());
      for (std::size_t index = 0; index < checks.size(); ++index) {
        ++layer_starts[(layer_of[checks[index]] + 1) * by_weight.size() + kinds];
        for (std::size_t edge = 0; edge < weight; ++edge) {
          bits[first + (by_check ? index * weight + edge : edge * checks.size() + index)] =
              matrix.row(checks[index])[edge];
        }
      }
      ++kinds;
      weight_sum += weight;
    }
    for (std::size_t at = kinds; at < layer_starts.size(); ++at) layer_starts[at] += layer_starts[at - kinds];
  }
};

}  // namespace

DeviceDecoder::DeviceDecoder(runtime::Stream& stream, const CodeData& code, const DecodeSpec& spec,
                             std::optional<DecoderShape> shape)
    : stream_(stream),
      code_(code),
      spec_(spec),
      layers_(check_layers(code.matrix, spec.schedule)),
      layer_count_(std::ranges::max(layers_.of_check) + 1),
      shape_(shape.value_or(choose_shape(stream.device(), code.matrix, layers_.of_check))) {
  const DeviceInfo& device = stream.device();
  shape_.second_totals = shape_.second_totals && spec.schedule == Schedule::flooding;
  shape_.group = std::min(shape_.group, device.max_work_group_size);
  if (!shape_.circulants || !build_for_circulants(*shape_.circulants)) {
    for (build(); !can_launch(shape_.group); build()) shape_.group = kernel_.max_group_size;
  }

  const bool is_cpu = device.kind == DeviceKind::cpu;
  const std::uint64_t units = std::max<std::uint32_t>(device.compute_units, 1);
  // A GPU is through with circulants so soon that the host's turn between smaller batches would show.
  const std::uint64_t on_gpu = units << (plan_ ? 24 : 23);
  const std::uint64_t room =
      std::min({is_cpu ? units << 25 : on_gpu, device.global_memory_bytes / 8, device.max_allocation_bytes});
  const std::size_t frame_bytes = (scratch_vectors() + padded_length(code)) * sizeof(Llr);
  // The second dimension of a launch counts octets, and some drivers limit it to 16 bits.
  capacity_ = std::clamp<std::size_t>(room / frame_bytes / octet, is_cpu ? units : 1, 65535) * octet;
  // A unit holds 1, 2 or 3 groups for the standards' largest circulants, and 6 divides by each.
  const std::size_t items = plan_ ? 6 * 384 : 2048;
  wave_ = std::min(base::round_up(units * (is_cpu ? octet : items / std::max(shape_.group, warp)), octet),
                   capacity_);
  if (shape_.iterations == 0) shape_.iterations = iterations_in_launch();
  addends_ = stream.upload(std::vector(octet, Correction(spec).addend));
  unfinished_ = stream.allocate(sizeof(std::uint32_t));
}

std::size_t DeviceDecoder::scratch_vectors() const {
  if (plan_) return base::round_up(plan_->scratch_words(), warp);
  const std::size_t totals = shape_.second_totals && !shape_.local_totals ? 2 : 1;
  return base::round_up(code_.matrix.ones.size() + totals * code_.matrix.columns, warp);
}

bool DeviceDecoder::can_launch(std::size_t group) const {
  return group <= kernel_.max_group_size || runtime::understates_group_limit(stream_.device());
}

runtime::Source DeviceDecoder::program(const DecoderShape& shape) const {
  runtime::Source source("ldpc-decode");
  source.define("LANES", shape.lanes).define("GROUP", shape.group);
  source.define("LOCAL_TOTALS", int{shape.local_totals});
  source.define("SUM_PRODUCT", int{spec_.decoder == Decoder::sum_product});
  source.define("LENGTH", code_.matrix.columns);
  source.define("STRIDE", padded_length(code_)).define("SCRATCH", scratch_vectors());
  source.add("common/group_counters.cl").add("ldpc/frames.cl").add("ldpc/logs.cl");
  return source.add("ldpc/rules.cl").add("ldpc/verdicts.cl");
}

void DeviceDecoder::build() {
  const Matrix& matrix = code_.matrix;
  const CheckTables tables(matrix, layers_.of_check, layer_count_, shape_.group == 1);
  const bool short_indices = matrix.columns <= 65536;
  runtime::Source source = program(shape_);
  source.define("SECOND_TOTALS", int{shape_.second_totals}).define("EDGES", matrix.ones.size());
  source.define("LAYERED", int{spec_.schedule != Schedule::flooding});
  source.define("BIT_INDEX", short_indices ? "ushort" : "uint").define("MAX_WEIGHT", matrix.largest_weight());
  source.define("KINDS", tables.kinds).define("KIND_TABLE", tables.kind_table);
  source.define("UNROLL_KINDS", int{tables.weight_sum <= max_unrolled_edges});
  kernel_ = stream_.kernel(source.add("ldpc/decode.cl"), "decode");
  tables_ = {short_indices
                 ? stream_.upload(std::vector<std::uint16_t>(tables.bits.begin(), tables.bits.end()))
                 : stream_.upload(tables.bits),
             stream_.upload(tables.layer_starts)};
}

bool DeviceDecoder::build_for_circulants(const CirculantRoom& room) {
  if (spec_.decoder != Decoder::sum_product) plan_ = CirculantPlan::make(code_.matrix, layers_, room);
  if (!plan_) return false;
  const DecoderShape shape{.group = plan_->group(), .iterations = shape_.iterations};
  runtime::Source source = program(shape);
  plan_->define(source);
  source.add("ldpc/circulant_layout.cl").add("ldpc/circulant_messages.cl").add("ldpc/circulant_rows.cl");
  kernel_ = stream_.kernel(source.add("ldpc/circulant_decode.cl"), "decode");
  if (!can_launch(shape.group)) {
    plan_.reset();
    return false;
  }
  shape_ = shape;
  tables_ = {stream_.upload(plan_->turns())};
  return true;
}

// A display driver resets a GPU whose launch takes about two seconds.
std::size_t DeviceDecoder::iterations_in_launch() const {
  const DeviceInfo& device = stream_.device();
  const auto messages_for_a_unit = static_cast<std::size_t>(3e7 * runtime::unit_share(device));
  const Matrix& matrix = code_.matrix;
  const std::size_t frames = base::divide_up(wave_, std::max<std::uint32_t>(device.compute_units, 1));
  const std::size_t in_time = std::max<std::size_t>(messages_for_a_unit / (frames * matrix.ones.size()), 1);
  if (!runtime::ends_long_loops(device)) return in_time;
  const std::size_t per_check = matrix.largest_weight() > 32 ? 8 * matrix.largest_weight() : 4;
  const std::size_t passes = 60'000 / ((matrix.rows() / shape_.group + 4 * layer_count_) * per_check +
                                       matrix.columns / shape_.group + 8);
  if (passes < 3) {
    throw DeviceError(
        fmt::format("{} silently ends loops as long as this decoder's: use PoCL or the host", device.name));
  }
  return std::min(in_time, passes - 2);
}

double DeviceDecoder::frame_work() const {
  return 5 * static_cast<double>(code_.matrix.ones.size() * (spec_.iterations + 1));
}

const runtime::Buffer& DeviceDecoder::frames(std::size_t count) {
  if (count > allocated_) {
    // Few sizes, since drivers take milliseconds for each allocation.
    allocated_ = count > 4 * wave_ ? capacity_ : std::min(std::max(count, 4 * allocated_), capacity_);
    frames_ = scratch_ = outcomes_ = {};
    frames_ = stream_.allocate(allocated_ * padded_length(code_) * sizeof(Llr));
    scratch_ = stream_.allocate(allocated_ * scratch_vectors() * sizeof(Llr));
    outcomes_ = stream_.allocate(allocated_ * sizeof(Outcome));
  }
  return frames_;
}

void DeviceDecoder::decode(std::size_t count, std::size_t counted_end, const std::function<void()>& report,
                           std::span<const int> exponents) {
  std::vector<float> addends(exponents.empty() ? 0 : count);
  for (std::size_t frame = 0; frame < exponents.size(); ++frame)
    addends[frame] = Correction(spec_, exponents[frame]).addend;
  const runtime::Buffer own_addends = addends.empty() ? addends_ : stream_.upload(addends);
  const Correction correction(spec_);
  const std::uint32_t is_users = exponents.empty() ? 0 : 1;
  for (std::size_t first = 0;; report()) {
    const std::size_t end = std::min(first + shape_.iterations, spec_.iterations);
    const DecoderLaunch launch{layer_count_,
                               base::uint32(first),
                               base::uint32(end),
                               std::uint32_t{end == spec_.iterations},
                               std::uint32_t{spec_.early_stop},
                               is_users,
                               is_users,
                               base::uint32(counted_end),
                               correction.cap,
                               correction.factor};
    if (launch.is_last == 0) stream_.clear(unfinished_);
    std::vector<runtime::Argument> arguments{launch, own_addends, frames_, scratch_, outcomes_, unfinished_};
    arguments.insert(arguments.end(), tables_.begin(), tables_.end());
    stream_.launch(kernel_, {{count / shape_.lanes * shape_.group, 1, 1}, shape_.group}, arguments);
    if (launch.is_last != 0) return;
    first = stream_.download<std::uint32_t>(unfinished_, 1)[0] != 0 ? end : spec_.iterations;
  }
}

}  // namespace clrecur::ldpc
