#include "recurrence/host/threads.hpp"

#include <numeric>

namespace clrecur::recurrence::host {

void for_each_task(runtime::Stream& stream, std::string_view stage, const Grain& grain,
                   std::span<const double> operations, std::size_t runs,
                   const std::function<void(std::size_t task, Threads& threads)>& work) {
  const double total = std::accumulate(operations.begin(), operations.end(), 0.0);
  const std::size_t threads = runtime::threads_for(stream, SIZE_MAX, total * grain.weight);
  std::vector<std::size_t> small;
  std::vector<std::size_t> large;
  double small_operations = 0;
  for (std::size_t task = 0; task < operations.size(); ++task) {
    // A task that cannot keep all threads busy for long is small too, as long as each thread has one.
    const bool is_short =
        runtime::threads_for(stream, SIZE_MAX, operations[task] * grain.weight / 8) < threads;
    const bool is_small = operations[task] * static_cast<double>(is_short ? threads : 4 * threads) < total;
    (is_small ? small : large).push_back(task);
    if (is_small) small_operations += operations[task] * grain.weight;
  }
  if (!small.empty()) {
    const runtime::Stream::Part part(stream, stage, 0, operations.size(), small.size());
    const Grain shared{grain.weight, grain.held_bytes / std::min<std::size_t>(threads, 8), grain.shortcuts};
    runtime::run_ranges(stream, stage, small.size(), small_operations, [&](const runtime::UnitRange& range) {
      for (std::size_t place = range.first; place < range.end; ++place) {
        const double done = base::ratio(place - range.first, range.end - range.first);
        Threads alone([&range, done](double) { range.report(done); }, shared);
        work(small[place], alone);
      }
    });
  }
  for (std::size_t place = 0; place < large.size(); ++place) {
    const runtime::Stream::Part part(stream, stage, small.size() + place, operations.size());
    Threads all(stream, stage, grain, runs);
    work(large[place], all);
  }
}

}  // namespace clrecur::recurrence::host
