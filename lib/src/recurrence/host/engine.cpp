#include "recurrence/host/engine.hpp"

#include "recurrence/host/distances.hpp"
#include "recurrence/host/lines.hpp"
#include "recurrence/host/matrix.hpp"
#include "recurrence/host/ranks.hpp"
#include "recurrence/host/row_counts.hpp"
#include "recurrence/host/sorted_task.hpp"

namespace clrecur::recurrence {
namespace host {
namespace {

// What a task costs however small it is.
constexpr double operations_for_a_task = 1e4;

const Job* on_host(runtime::Stream& stream, const Job* job) {
  std::vector<double> unused;  // a host's stream refuses a series that it would have to copy
  stream.host_values(job->rows, unused);
  if (job->columns) stream.host_values(*job->columns, unused);
  return job;
}

class HostEngine final : public Engine {
 public:
  HostEngine(runtime::Stream& stream, const Job& job, const Grain& grain)
      : stream_(stream), grain_(grain), samples_(*on_host(stream, &job), best_kernels(), grain.shortcuts) {}

  [[nodiscard]] const Validity& validity() const override { return samples_.validity(); }

  std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override {
    std::vector<Ranked> found(tasks.size());
    for_each_task(stream_, "threshold", grain_, operations_of(tasks, embedding, screening_operations), 3,
                  [&](std::size_t task, Threads& threads) {
                    found[task] = in_any_order(embedding, tasks[task], band, {}, threads,
                                               [&](Ranks own) { return own.ranked_distance(ranks[task]); });
                  });
    return found;
  }

  Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                        double cells) override {
    Threads threads(stream_, "threshold", grain_);
    return Ranks(samples_, embedding, task, band, threads).guess_bracket(share, cells);
  }

  std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                 const Binning& binning, const LineRange& diagonals) override {
    Threads threads(stream_, "threshold", grain_);
    return in_any_order(embedding, task, band, diagonals, threads,
                        [&](Ranks own) { return own.bin_distances(binning, diagonals); });
  }

  std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                          std::size_t count, const LineRange& rows) override {
    std::vector<std::vector<Limit>> limits(tasks.size());
    for_each_task(stream_, "neighbours", grain_, operations_of(tasks, embedding, exact_operations), 1,
                  [&](std::size_t task, Threads& threads) {
                    limits[task] =
                        Ranks(samples_, embedding, tasks[task], band, threads).nearest(count, rows);
                  });
    return limits;
  }

  std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                         std::span<const int> unit_exponents, Pixels pixels,
                                         const LineRange& rows) override {
    std::vector<DistanceSum> sums(tasks.size() * pixels.count());
    for_each_task(stream_, "distances", grain_, operations_of(tasks, embedding, exact_operations), 1,
                  [&](std::size_t task, Threads& threads) {
                    sum_distances(samples_, embedding, tasks[task], band, unit_exponents[task], pixels, rows,
                                  threads, std::span(sums).subspan(task * pixels.count(), pixels.count()));
                  });
    return sums;
  }

  std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band, std::span<const Limit> limits,
                                          const LineRange& diagonals) override {
    Threads threads(stream_, "rates", grain_);
    return in_any_order(0, task, band, diagonals, threads,
                        [&](Ranks own) { return own.cells_inside(limits, diagonals); });
  }

  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override {
    std::vector<LineCounts> counts(plots.size());
    for_each_task(stream_, "lines", grain_, operations_of(plots), passes_for(request),
                  [&](std::size_t plot, Threads& threads) {
                    counts[plot] = count_lines(samples_, plots[plot], request, threads);
                  });
    return counts;
  }

  std::vector<CellsByRow> row_counts(std::span<const Plot> plots) override {
    std::vector<CellsByRow> counts(plots.size());
    for_each_task(stream_, "matches", grain_, operations_of(plots), 1,
                  [&](std::size_t plot, Threads& threads) {
                    counts[plot] = count_rows(samples_, plots[plot], threads);
                  });
    return counts;
  }

  Network network(const Plot& plot, std::size_t band, const LineRange& nodes) override {
    return Matrix(stream_, grain_, samples_, plot, band).network(nodes);
  }

  std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                   Pixels pixels) override {
    return Matrix(stream_, grain_, samples_, plot, band).shade(region, pixels);
  }

  void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                const BitRowCallback& receive) override {
    Matrix(stream_, grain_, samples_, plot, band).send_rows(region, receive);
  }

  void distance_rows(const Task& task, const DistanceRowCallback& receive) override {
    send_distance_rows(stream_, grain_, samples_, task, receive);
  }

 private:
  // For a question whose answer does not depend on where a distance is.
  template <class Ask>
  std::invoke_result_t<Ask, Ranks> in_any_order(std::size_t embedding, const Task& task, std::size_t band,
                                                const LineRange& diagonals, Threads& threads, Ask ask) const {
    if (diagonals != LineRange{} || !SortedTask::pays(samples_, embedding, task, band, grain_)) {
      return ask(Ranks(samples_, embedding, task, band, threads));
    }
    const SortedTask sorted(samples_, embedding, task);
    return ask(Ranks(sorted.samples(), 0, sorted.task(), band, threads));
  }

  [[nodiscard]] std::vector<double> operations_of(Tasks tasks, std::size_t embedding,
                                                  double (*of_cells)(double, std::size_t)) const {
    std::vector<double> operations;
    for (const Task& task : tasks) {
      operations.push_back(operations_for_a_task +
                           of_cells(task.cells(), samples_.job().embeddings[embedding].components()));
    }
    return operations;
  }

  [[nodiscard]] std::vector<double> operations_of(std::span<const Plot> plots) const {
    std::vector<double> operations;
    for (const Plot& plot : plots) {
      operations.push_back(operations_for_a_task +
                           screening_operations(plot.task.cells(), components_of(samples_.job(), plot)));
    }
    return operations;
  }

  runtime::Stream& stream_;
  Grain grain_;
  Samples samples_;
};

}  // namespace
}  // namespace host

EngineMaker host_engine(const host::Grain& grain) { return engine_of<host::HostEngine>(grain); }

}  // namespace clrecur::recurrence
