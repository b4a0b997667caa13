#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "dispatch/call.hpp"
#include "recurrence/plot_lists.hpp"

namespace clrecur::recurrence {

/// Where one public call runs: on the faster side of an automatic context, or spread over all that the
/// context has.
class Call {
 public:
  /// `describe` is for the fingerprint of the job, and gets the inputs as inputs() has them.
  using Describe = std::function<void(shards::Fingerprint&, std::span<const RqaInput>)>;
  Call(const Context& context, const placement::Work& work, std::vector<RqaInput> inputs,
       const Describe& describe);

  /// Those that were given; where the call is spread, with all samples in host memory.
  [[nodiscard]] const std::vector<RqaInput>& inputs() const { return inputs_; }
  runtime::Stream& stream() { return stream_; }
  dispatch::Call& placed() { return placed_; }
  Sharing sharing() { return {run_}; }

  /// Small plots go to the devices whole, and large ones are split one after another. In a shard of a job
  /// array, the results are incomplete.
  Results analyse(const PlotList& plots);

  /// Sets `seconds` and `placement`.
  void stamp(std::span<RqaResult> results);

 private:
  void analyse_whole(const PlotList& plots, std::span<const std::size_t> places, Results& results);

  dispatch::Call placed_;
  runtime::Stream& stream_;
  std::vector<RqaInput> inputs_;
  std::deque<std::vector<double>> downloads_;
  shards::Run* run_ = nullptr;
};

/// The description of rqa_sweep(), which rqa() and RecurrencePlot share.
Call::Describe describe_sweep(const RqaSpec& spec, const Sweep& sweep);

}  // namespace clrecur::recurrence
