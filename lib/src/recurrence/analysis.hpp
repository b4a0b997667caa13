#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "recurrence/prepared.hpp"
#include "recurrence/shared/engine.hpp"
#include "recurrence/terms/engine.hpp"
#include "recurrence/ties.hpp"

namespace clrecur::recurrence {

/// Plots whose neighbourhoods are found.
struct ResolvedPlots {
  RqaSpec spec;  ///< with its defaults filled in
  bool symmetric = false;
  std::size_t counted_band = 0;    ///< the cells within it are not counted in RR
  std::size_t recurrent_band = 0;  ///< the cells within it do not recur
  std::vector<Plot> plots;

  /// The distances that decided.
  struct Thresholds {
    std::vector<std::optional<double>> outer;  ///< for each series
    std::optional<double> inner;               ///< of the first series
  };
  std::vector<Thresholds> thresholds;  ///< for each plot

  std::vector<TieOutcome> ties;       ///< for each plot
  std::shared_ptr<SpreadJob> spread;  ///< what the tasks of the plots that are spread refer to
};

/// With the defaults of `theiler` and `rate` filled in.
RqaSpec with_defaults(const RqaInput& input, const RqaSpec& given);

/// Checked inputs on an engine, and the only way to one. It turns options into requests, and counts into
/// results.
class Analysis {
 public:
  Analysis(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec,
           const EngineMaker& make = make_engine);

  /// One for each input.
  [[nodiscard]] const std::vector<Task>& tasks() const { return prepared_.tasks(); }
  [[nodiscard]] std::size_t reach() const { return prepared_.reach(); }
  /// On the samples as they are.
  Engine& engine() { return *engine_; }
  /// For the plot at `place`.
  Engine& engine(const ResolvedPlots& resolved, std::size_t place = 0) {
    return resolved.ties[place].is_spread ? *resolved.spread->engine() : *engine_;
  }

  /// Throws InputError if every vector of one of the task's series is invalid.
  void check_not_empty(const Task& task, const Message& name = "the series") const;

  /// Throws InputError if a task is too large for a network, or too small for its neighbours.
  void check_sizes(Tasks tasks, const RqaSpec& spec) const;

  /// `spec` may differ from the constructor's in the values of `threshold` and `rate`.
  ResolvedPlots resolve(Tasks tasks, const RqaSpec& spec);

  std::vector<RqaResult> results(const ResolvedPlots& resolved);
  /// Resolves and counts each input.
  std::vector<RqaResult> results(const RqaSpec& spec) { return results(resolve(tasks(), spec)); }

  /// A result without lines for each of `thresholds`, which stand in for the spec's.
  std::vector<RqaResult> rates(const RqaSpec& spec, std::span<const double> thresholds);

  /// For each task and pixel; NaN without an open cell.
  std::vector<double> mean_distances(std::size_t embedding, Tasks tasks, std::size_t band, Pixels pixels);

 private:
  [[nodiscard]] ResolvedPlots bands_of(const RqaSpec& spec) const;
  /// Returns the searches for a rate, if the series has one.
  std::vector<Quantile> add_rules(ResolvedPlots& resolved, Tasks tasks, std::size_t embedding,
                                  const RqaSpec& own);
  /// `searches` are those of each series whose ties may be spread.
  void spread_ties(ResolvedPlots& resolved, std::span<const RqaSpec> specs,
                   std::span<const std::vector<Quantile>> searches);
  std::vector<Quantile> rate_quantiles(Engine& engine, const ResolvedPlots& resolved, std::size_t embedding,
                                       Tasks tasks, const RqaSpec& own) const;
  /// Among the open cells; with `near`, only among those up to its `max_lag`.
  std::vector<Quantile> quantiles(Engine& engine, std::size_t embedding, Tasks tasks, std::size_t band,
                                  double share, const RqaSpec* near = nullptr) const;
  std::vector<LineCounts> line_counts(const ResolvedPlots& resolved);
  std::vector<double> threshold_units(std::size_t embedding, Tasks tasks, const RqaSpec& own,
                                      std::size_t band);
  [[nodiscard]] Limit radius_limit(std::size_t embedding, double threshold, bool inclusive) const;

  runtime::Stream& stream_;
  EngineMaker make_;
  RqaInput shape_;
  Prepared prepared_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clrecur::recurrence
