#include "array/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "dispatch/placed.hpp"

namespace clrecur::arrays {
namespace {

using placement::Placed;

std::uint64_t structure_hash(const Task& task) {
  std::uint64_t hash = task.closing ? 1 + static_cast<std::uint64_t>(task.closing->reduction) : 0;
  const auto add = [&](auto value) { hash = (hash ^ static_cast<std::uint64_t>(value)) * 0x100000001b3 + 1; };
  add(task.program.shape.size());
  for (const Step& step : task.program.steps) {
    add(step.kind);
    add(step.type);
    add(step.op);
    for (const std::size_t from : step.from) add(from);
  }
  return hash;
}

placement::Job describe(const Task& task, const Storage& output) {
  const Program& program = task.program;
  const auto size = static_cast<double>(View::dense(program.shape).size());
  placement::Job job{.kind = task.closing ? "reduction" : "elementwise", .program = structure_hash(task)};
  job.shares_inputs = true;
  job.builds = job.launches = task.closing ? 2 : 1;
  job.operations = size * (program.cost() + (task.closing ? 1 : 0));
  job.bytes = task.closing ? static_cast<double>(output.bytes())
                           : size * static_cast<double>(item_size(program.type()));
  const auto add_transfers = [&](const Storage& storage) {
    const Transfers transfers = storage.transfers();
    job.upload_bytes += static_cast<double>(transfers.to_device);
    job.download_bytes += static_cast<double>(transfers.to_host);
    job.uses = std::max(job.uses, static_cast<double>(storage.uses));
  };
  add_transfers(output);
  for (const Step& step : program.steps) {
    if (step.kind != Step::Kind::input) continue;
    const auto input = program.inputs.begin() + static_cast<std::ptrdiff_t>(step.from[0]);
    job.bytes +=
        std::min(size * static_cast<double>(item_size(step.type)), static_cast<double>((*input)->bytes()));
    if (std::find(program.inputs.begin(), input, *input) == input) add_transfers(**input);
  }
  return job;
}

bool uses_fp64(const Program& program) {
  return std::any_of(program.steps.begin(), program.steps.end(),
                     [](const Step& step) { return needs_fp64(step.type); });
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

void execute(const Task& task, const Context& context, bool on_host, Placed& placed, Storage& output) {
  runtime::Stream stream(on_host ? Placed::host_side(context) : Placed::device_side(context));
  if (on_host) {
    std::vector<std::shared_ptr<const void>> inputs;
    inputs.reserve(task.program.inputs.size());
    for (const auto& input : task.program.inputs) inputs.push_back(input ? input->on_host(context) : nullptr);
    void* values = output.writable_on_host(context);
    placed.inputs_arrived();
    run_on_host(stream, task, inputs, values);
    return;
  }
  std::vector<runtime::Buffer> inputs;
  inputs.reserve(task.program.inputs.size());
  for (const auto& input : task.program.inputs)
    inputs.push_back(input ? input->on_device(stream) : runtime::Buffer{});
  const runtime::Buffer values = output.writable_on_device(stream);
  placed.inputs_arrived();
  run_on_device(stream, task, inputs, values);
  stream.finish();
}

}  // namespace

primitives::KernelShape& kernel_shape() {
  thread_local primitives::KernelShape shape = primitives::KernelShape::automatic;
  return shape;
}

void run(const Task& task, const Context& context, Storage& output) {
  placement::Job job = describe(task, output);
  // The result remembers its placement, and must not keep the caller's callback.
  const Context quiet = context.with_progress({});
  Placed placed(quiet, job);
  const DeviceInfo& device = placed.context().device();
  const bool lacks_fp64 = !device.fp64 && uses_fp64(task.program);
  if (lacks_fp64 && !context.is_automatic()) {
    runtime::Stream stream(context);
    if (!stream.lasting<std::atomic<bool>>("warned of float64 arrays")->exchange(true)) {
      stream.log(LogLevel::warning, no_fp64_text(device));
    }
    execute(task, context, true, placed, output);
    output.explain = [text = no_fp64_text(device)] { return text; };
    return;
  }
  if (context.is_automatic() && !placed.on_host() && (lacks_fp64 || exceeds(device, task.program, output))) {
    job.only = placement::Side::host;
    placed = Placed(quiet, job);
  }
  execute(task, context, placed.on_host(), placed, output);
  placed.done();
  output.explain = [placed] { return placed.placement().reason; };

  // What has just moved starts to count anew.
  const bool moved = (placed.on_host() ? job.download_bytes : job.upload_bytes) > 0;
  output.uses = moved ? 0 : static_cast<std::size_t>(job.uses) + 1;
  for (const auto& input : task.program.inputs) {
    if (input) input->uses = output.uses.load();
  }
}

}  // namespace clrecur::arrays
