#include "array/host_blocks.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/arithmetic.hpp"
#include "runtime/threads.hpp"

namespace clrecur::arrays {
namespace {

constexpr std::size_t widest_block = 512;
constexpr std::size_t few_host_columns = 24;
constexpr std::size_t values_between_reports = std::size_t{1} << 18;

template <std::size_t bytes>
void copy_spaced(const std::byte* from, std::ptrdiff_t from_step, std::byte* to, std::ptrdiff_t to_step,
                 std::ptrdiff_t count) {
  constexpr std::ptrdiff_t size = bytes;
  for (std::ptrdiff_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_step * size, from + i * from_step * size, bytes);
}

/// Steps are in values.
void copy_values(DType type, const void* from, std::ptrdiff_t from_step, void* to, std::ptrdiff_t to_step,
                 std::size_t count) {
  const std::size_t bytes = item_size(type);
  if (from_step == 1 && to_step == 1) {
    std::memcpy(to, from, count * bytes);
    return;
  }
  const auto copy = bytes == 1   ? copy_spaced<1>
                    : bytes == 4 ? copy_spaced<4>
                    : bytes == 8 ? copy_spaced<8>
                                 : copy_spaced<16>;
  copy(static_cast<const std::byte*>(from), from_step, static_cast<std::byte*>(to), to_step,
       static_cast<std::ptrdiff_t>(count));
}

/// The blocks are numbered row by row.
void store_blocks(HostBlocks& blocks, std::size_t first, std::size_t end, DType type, void* output) {
  const Walk& walk = blocks.walk();
  const std::ptrdiff_t step = walk.places.back().strides.back();
  const auto bytes = static_cast<std::ptrdiff_t>(item_size(type));
  const std::size_t in_row = base::divide_up(walk.columns(), blocks.width());
  for (std::size_t block = first; block < end; ++block) {
    const std::size_t row = block / in_row;
    const std::size_t column = block % in_row * blocks.width();
    const std::size_t count = std::min(blocks.width(), walk.columns() - column);
    const std::ptrdiff_t start = walk.row_offset(walk.places.size() - 1, row);
    void* target =
        static_cast<std::byte*>(output) + (start + static_cast<std::ptrdiff_t>(column) * step) * bytes;
    const void* values = blocks.compute(row, column, count, step == 1 ? target : nullptr);
    if (values != target) copy_values(type, values, 1, target, step, count);
  }
}

}  // namespace

HostBlocks::HostBlocks(runtime::Stream* stream, const Evaluation& evaluation,
                       std::span<const std::shared_ptr<const void>> inputs)
    : stream_(stream),
      program_(evaluation.program),
      inputs_(inputs),
      walk_(plan_walk(evaluation, few_host_columns)),
      width_(std::min(walk_.columns(), widest_block)) {
  const auto block_bytes = [&](const Step& step) {
    return base::round_up(width_ * item_size(step.type), 64);
  };
  std::size_t bytes = 0;
  for (const Step& step : program_.steps) bytes += block_bytes(step);
  memory_ = allocate_host(bytes);
  auto* block = static_cast<std::byte*>(memory_.get());
  for (const Step& step : program_.steps) {
    Slot slot{nullptr, block, block};
    if (step.kind == Step::Kind::constant) {
      copy_values(step.type, program_.constants[step.from[0]].bytes.data(), 0, block, 1, width_);
    } else if (step.operands() > 0) {
      const DType from = program_.steps[step.from[step.operands() - 1]].type;
      slot.loop = step.kind == Step::Kind::cast ? find_cast(from, step.type) : find_loop(step.op, from);
    }
    slots_.push_back(slot);
    block += block_bytes(step);
  }
}

const void* HostBlocks::load(const Step& step, std::byte* block, std::size_t row, std::size_t column,
                             std::size_t count) const {
  const std::size_t input = step.from[0];
  const std::ptrdiff_t stride = walk_.places[input].strides.back();
  const std::ptrdiff_t first = walk_.row_offset(input, row) + static_cast<std::ptrdiff_t>(column) * stride;
  if (step.kind == Step::Kind::index) {
    auto* indices = reinterpret_cast<std::int64_t*>(block);
    for (std::size_t i = 0; i < count; ++i) indices[i] = first + static_cast<std::ptrdiff_t>(i) * stride;
    return block;
  }
  const std::byte* values = static_cast<const std::byte*>(inputs_[input].get()) +
                            static_cast<std::size_t>(first) * item_size(step.type);
  if (stride == 1) return values;
  copy_values(step.type, values, stride, block, 1, count);
  return block;
}

const void* HostBlocks::compute(std::size_t row, std::size_t column, std::size_t count, void* wish) {
  done_ += count;
  if (stream_ != nullptr && done_ - reported_ >= values_between_reports) {
    reported_ = done_;
    stream_->progress("array", base::ratio(done_, walk_.rows * walk_.columns()));
  }
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Step& step = program_.steps[index];
    Slot& slot = slots_[index];
    if (slot.loop != nullptr) {
      void* output = index + 1 == slots_.size() && wish != nullptr ? wish : slot.block;
      slot.loop({slots_[step.from[0]].values, slots_[step.from[1]].values, slots_[step.from[2]].values},
                output, count);
      slot.values = output;
    } else if (step.kind != Step::Kind::constant) {
      slot.values = load(step, slot.block, row, column, count);
    }
  }
  return slots_.back().values;
}

void run_on_host(runtime::Stream& stream, const Evaluation& evaluation,
                 std::span<const std::shared_ptr<const void>> inputs, void* output) {
  const DType type = evaluation.program.type();
  HostBlocks blocks(&stream, evaluation, inputs);
  if (evaluation.closing) return reduce_on_host(blocks, *evaluation.closing, type, output);
  const Walk& walk = blocks.walk();
  const std::size_t units = walk.rows * base::divide_up(walk.columns(), blocks.width());
  const double operations = static_cast<double>(walk.rows * walk.columns()) * evaluation.program.cost();
  const std::size_t threads = runtime::threads_for(stream, units, operations);
  if (threads == 1) return store_blocks(blocks, 0, units, type, output);
  std::vector<std::optional<HostBlocks>> own(threads);
  runtime::run_ranges(stream, "array", units, operations, [&](const runtime::UnitRange& range) {
    if (!own[range.thread]) own[range.thread].emplace(nullptr, evaluation, inputs);
    store_blocks(*own[range.thread], range.first, range.end, type, output);
  });
}

}  // namespace clrecur::arrays
