#include "signals/writer.hpp"

#include <algorithm>

#include "random/wide.hpp"
#include "runtime/pacer.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::signals {
namespace {

constexpr std::string_view stage_name = "generating";
constexpr std::size_t most_items = std::size_t{1} << 30;

runtime::Kernel signal_kernel(const EnsembleWriter& writer, KernelName name) {
  runtime::Source source("signals");
  random::add_draws(source);
  random::add_wide_draws(source, writer.fp64);
  source.define("SUM_CHUNK", sum_chunk).add("signals/common.cl");
  return writer.stream.kernel(source.add(name.file), name.kernel);
}

void launch_range(runtime::Stream& stream, const runtime::Kernel& kernel, std::size_t group,
                  std::size_t first, std::size_t count, std::vector<runtime::Argument> arguments) {
  const std::array<std::uint64_t, 2> items{first, first + count};
  arguments.emplace_back(items);
  stream.launch(kernel, {{count, 1, 1}, std::min(group, kernel.max_group_size)}, arguments);
}

}  // namespace

void EnsembleWriter::launch(KernelName kernel, std::size_t items, double work_each,
                            std::initializer_list<runtime::Argument> arguments) const {
  const runtime::Kernel built = signal_kernel(*this, kernel);
  const double work = work_each * (fp64 ? 1 : 30);
  runtime::Pacer pacer(stream, stage_name, work * static_cast<double>(items));
  pacer.run_pieces(
      items, work,
      [&](std::size_t first, std::size_t count) {
        launch_range(stream, built, 128, first, count, arguments);
      },
      most_items);
}

void EnsembleWriter::launch_in_time(KernelName kernel, std::size_t times, double work_each,
                                    std::size_t loops_each,
                                    std::initializer_list<runtime::Argument> arguments) const {
  const runtime::Kernel built = signal_kernel(*this, kernel);
  const bool is_cpu = stream.device().kind == DeviceKind::cpu;
  // A launch lasts as long for a few members as for enough to fill the device.
  const std::size_t busy =
      std::max<std::size_t>(ensemble.count, stream.device().compute_units * (is_cpu ? 1 : 1024));
  const double work = work_each * (fp64 ? 1 : 30) * static_cast<double>(busy);
  const std::size_t most_times =
      runtime::ends_long_loops(stream.device()) ? 60'000 / (loops_each + 2) : times;
  runtime::Pacer pacer(stream, stage_name, work * static_cast<double>(times));
  pacer.run_pieces(
      times, work,
      [&](std::uint64_t begin, std::size_t count) {
        const std::uint64_t end = begin + count;
        std::vector<runtime::Argument> all = arguments;
        all.insert(all.end(), {begin, end});
        launch_range(stream, built, is_cpu ? 1 : 32, 0, ensemble.count, std::move(all));
      },
      most_times);
}

void EnsembleWriter::for_each_run(
    std::size_t times, const std::function<void(std::size_t, std::size_t, std::size_t)>& visit) const {
  constexpr std::size_t run = 4 * sum_chunk;
  for (std::size_t member = 0; member < ensemble.count; ++member) {
    for (std::size_t begin = 0; begin < times; begin += run) {
      const double part = static_cast<double>(begin) / static_cast<double>(times);
      stream.progress(stage_name, (static_cast<double>(member) + part) / static_cast<double>(ensemble.count));
      visit(member, begin, std::min(begin + run, times));
    }
  }
}

}  // namespace clrecur::signals
