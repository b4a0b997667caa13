#pragma once

#include <deque>
#include <functional>

#include "dispatch/call.hpp"
#include "recurrence/plot_lists.hpp"

namespace clrecur::recurrence {

/// A call that analyses plots. It is spread over all that its context has.
class RqaCall : public dispatch::Call {
 public:
  /// Adds to the fingerprint of the job. It gets the inputs as inputs() has them.
  using Describe = std::function<void(shards::Fingerprint&, std::span<const RqaInput>)>;
  RqaCall(const Context& context, const placement::Work& work, std::vector<RqaInput> inputs,
          const Describe& describe);

  /// Those that were given; where the call is spread, with all samples in host memory.
  [[nodiscard]] const std::vector<RqaInput>& inputs() const { return inputs_; }

  /// Runs `job`, which takes the results of all plots from its analyser, in order. It is run again if the
  /// device hands the work back, and may then go on where it was. Small plots go to the devices whole, and
  /// large ones are split one after another. In a shard of a job array, the results are incomplete.
  void analyse(const PlotList& plots, const std::function<void(PlotList::Analyser&)>& job);

  /// Sets `seconds`, `placement` and `joint_specs`.
  void complete(std::span<RqaResult> results);
  /// Finishes the call, and completes the results.
  Results finished(Results results);

 private:
  std::vector<RqaInput> inputs_;
  std::deque<std::vector<double>> downloads_;
};

/// The description of rqa_sweep(), which rqa() and RecurrencePlot share.
RqaCall::Describe describe_sweep(const RqaSpec& spec, const Sweep& sweep);

}  // namespace clrecur::recurrence
