#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/terms/engine.hpp"

// What is done where many cells share the distance at which a rate is reached. docs/recurrence.md has the
// rules.
namespace clrecur::recurrence {

/// The search for a rate in one plot.
struct Quantile {
  Ranked found{base::not_a_number};  ///< NaN without an open cell
  std::uint64_t rank = 0;
  double wanted_cells = 0;
  /// What even samples without ties can give, since a distance belongs to a few cells.
  std::uint64_t resolved_cells = 0;

  /// Whether ties make more than `factor` times the wanted cells recur.
  [[nodiscard]] bool overshoots(double factor) const {
    return found.cells > resolved_cells && static_cast<double>(found.cells) > factor * wanted_cells;
  }
  [[nodiscard]] bool is_tied() const { return overshoots(1.1); }
};

/// What became of the ties of one plot.
struct TieOutcome {
  bool is_spread = false;
  bool takes_equal_values = false;  ///< since no plot has the default rate
  bool has_no_plot = false;         ///< for a rate that was asked for

  [[nodiscard]] bool is_plain() const { return !is_spread && !takes_equal_values && !has_no_plot; }
};

/// Says so in a result whose counts are complete.
void record_ties(const TieOutcome& outcome, RqaResult& result);
TieOutcome recorded_ties(const RqaResult& result);

/// Whether a rate or a number of neighbours has decided RR, in a plot that is not a joint one.
inline bool is_rate_fixed(const RqaResult& result) {
  return result.spec.neighbours || (result.spec.rate && !recorded_ties(result).takes_equal_values);
}

/// The error, or the caution, for `has_no_plot`.
Message no_plot_message();

/// Copies of some plots' samples, to which noise is added. It is added on the host, so all devices get the
/// same bits.
class SpreadJob {
 public:
  /// `reach` is the samples of a task less its vectors.
  SpreadJob(runtime::Stream& stream, const Job& source, Tasks tasks, std::size_t reach, Rounding rounding);
  SpreadJob(const SpreadJob&) = delete;
  SpreadJob& operator=(const SpreadJob&) = delete;

  /// The copy of each task.
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }

  /// Spreads one series of one task, whose ties `quantile` tells of. If that noise would make up the
  /// recurrences, it does nothing and returns false. The step is judged from about `most_judged` samples.
  bool spread(std::size_t task, std::size_t embedding, const Quantile& quantile,
              std::size_t most_judged = SIZE_MAX);

  /// The copies.
  [[nodiscard]] const Job& job() const { return job_; }

  /// Once all is spread.
  void start(const EngineMaker& make) { engine_ = make(stream_, job_); }
  /// Null until then.
  [[nodiscard]] Engine* engine() const { return engine_.get(); }

 private:
  runtime::Stream& stream_;
  std::size_t reach_;
  Rounding rounding_;
  std::vector<double> rows_;
  std::vector<double> columns_;
  Job job_;
  std::vector<Task> tasks_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clrecur::recurrence
