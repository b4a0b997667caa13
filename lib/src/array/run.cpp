#include "array/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "dispatch/call.hpp"

namespace clrecur::arrays {
namespace {

std::uint64_t structure_hash(const Evaluation& evaluation) {
  std::uint64_t hash = evaluation.closing ? 1 + static_cast<std::uint64_t>(evaluation.closing->reduction) : 0;
  const auto add = [&](auto value) { hash = (hash ^ static_cast<std::uint64_t>(value)) * 0x100000001b3 + 1; };
  add(evaluation.program.shape.size());
  for (const Step& step : evaluation.program.steps) {
    add(step.kind);
    add(step.type);
    add(step.op);
    for (const std::size_t from : step.from) add(from);
  }
  return hash;
}

placement::Work describe(const Evaluation& evaluation, const Storage& output) {
  const Program& program = evaluation.program;
  const auto size = static_cast<double>(View::dense(program.shape).size());
  placement::Work work{.kind = evaluation.closing ? "reduction" : "elementwise",
                       .program = structure_hash(evaluation)};
  work.shares_inputs =
      std::ranges::none_of(program.inputs, [](const auto& input) { return input && input->is_borrowed; });
  work.host_uses_threads = !evaluation.closing;
  work.builds = work.launches = evaluation.closing ? 2 : 1;
  work.operations = size * (program.cost() + (evaluation.closing ? 1 : 0));
  work.bytes = evaluation.closing ? static_cast<double>(output.bytes())
                                  : size * static_cast<double>(item_size(program.type()));
  const auto add_transfers = [&](const Storage& storage) {
    const Transfers transfers = storage.transfers();
    work.upload_bytes += static_cast<double>(transfers.to_device);
    work.download_bytes += static_cast<double>(transfers.to_host);
    work.uses = std::max(work.uses, static_cast<double>(storage.uses));
  };
  add_transfers(output);
  for (const Step& step : program.steps) {
    if (step.kind != Step::Kind::input) continue;
    const auto input = program.inputs.begin() + static_cast<std::ptrdiff_t>(step.from[0]);
    work.bytes +=
        std::min(size * static_cast<double>(item_size(step.type)), static_cast<double>((*input)->bytes()));
    if (std::find(program.inputs.begin(), input, *input) == input) add_transfers(**input);
  }
  return work;
}

bool uses_fp64(const Program& program) {
  return std::any_of(program.steps.begin(), program.steps.end(),
                     [](const Step& step) { return primitives::is_double(step.type); });
}

bool exceeds(const DeviceInfo& device, const Program& program, const Storage& output) {
  return output.bytes() > device.max_allocation_bytes ||
         std::any_of(program.inputs.begin(), program.inputs.end(), [&](const auto& input) {
           return input && input->bytes() > device.max_allocation_bytes;
         });
}

std::string no_fp64_text(const DeviceInfo& device) {
  return fmt::format(
      "{} has no float64, so arrays of it are computed on the host: float32 and float_float stay "
      "on the device",
      device.name);
}

void execute(const Evaluation& evaluation, dispatch::Call& call, bool on_host, Storage& output) {
  const Context& context = call.context();
  runtime::Stream& stream = call.stream();
  if (on_host) {
    std::vector<std::shared_ptr<const void>> inputs;
    inputs.reserve(evaluation.program.inputs.size());
    for (const auto& input : evaluation.program.inputs)
      inputs.push_back(input ? input->on_host(context) : nullptr);
    void* values = output.writable_on_host(context);
    call.inputs_arrived();
    run_on_host(stream, evaluation, inputs, values);
    return;
  }
  std::vector<runtime::Buffer> inputs;
  inputs.reserve(evaluation.program.inputs.size());
  for (const auto& input : evaluation.program.inputs)
    inputs.push_back(input ? input->on_device(stream) : runtime::Buffer{});
  const runtime::Buffer values = output.writable_on_device(stream);
  call.inputs_arrived();
  run_on_device(stream, evaluation, inputs, values);
}

}  // namespace

primitives::KernelShape& kernel_shape() {
  thread_local primitives::KernelShape shape = primitives::KernelShape::automatic;
  return shape;
}

void run(const Evaluation& evaluation, const Context& context, Storage& output) {
  const placement::Work work = describe(evaluation, output);
  dispatch::Call call(context, work);
  const DeviceInfo& device = call.stream().device();
  const bool lacks_fp64 = !device.fp64 && uses_fp64(evaluation.program);
  if (lacks_fp64 && !context.is_automatic()) {
    if (!call.stream().lasting<std::atomic<bool>>("warned of float64 arrays")->exchange(true)) {
      call.stream().log(LogLevel::warning, no_fp64_text(device));
    }
    execute(evaluation, call, true, output);
    output.explain = [text = no_fp64_text(device)] { return text; };
    return;
  }
  if (!call.on_host() && (lacks_fp64 || exceeds(device, evaluation.program, output))) call.keep_off_device();
  execute(evaluation, call, call.on_host(), output);
  call.finish();
  output.explain = call.reason();

  // What has just moved starts to count anew.
  const bool moved = (call.on_host() ? work.download_bytes : work.upload_bytes) > 0;
  output.uses = moved ? 0 : static_cast<std::size_t>(work.uses) + 1;
  for (const auto& input : evaluation.program.inputs) {
    if (input) input->uses = output.uses.load();
  }
}

}  // namespace clrecur::arrays
