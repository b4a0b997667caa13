#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/significance.hpp"
#include "surrogates/generator.hpp"
#include "surrogates/null_part.hpp"

namespace clrecur::surrogate {

/// A significance test whose signal is analysed. It refers to the input's samples.
struct Trial {
  /// Throws for whatever is wrong with the options or the signal's analysis.
  Trial(const Context& context, RqaInput own_input, const RqaSpec& own_plot,
        const std::optional<Windows>& windows, const SignificanceSpec& own_spec);

  /// From the part that holds all surrogates.
  [[nodiscard]] std::vector<SignificanceResult> results(const NullPart& all) const;

  /// The options for the surrogates of the first series (0), or of a cross or joint series.
  [[nodiscard]] SurrogateSpec surrogate_spec(std::size_t place) const;

  /// How many of `count` surrogates a device makes and analyses at a time.
  [[nodiscard]] std::size_t batch(const DeviceInfo& device, std::size_t count) const;

  /// Whether RRpeak is among the measures.
  [[nodiscard]] bool has_peak() const {
    return input.cross && spec.surrogates.method == SurrogateMethod::shift;
  }

  RqaInput input;
  RqaSpec plot;
  SignificanceSpec spec;
  std::vector<RqaResult> observed;  ///< for each window
  std::vector<double> values;       ///< for each window and measure
};

/// Makes and analyses ranges of a trial's surrogates. Equal ranges give equal parts on every stream.
class NullSampler {
 public:
  /// `usual_count` is the size of most ranges. The stream and the trial must outlive the sampler.
  NullSampler(runtime::Stream& stream, const Trial& trial, std::size_t usual_count);

  NullPart run(std::uint64_t first, std::size_t count);

  /// The mean square of the second differences of some surrogates, over that of the first series that they
  /// replace; of the channel where that is largest.
  double roughness();

 private:
  [[nodiscard]] std::vector<RqaInput> inputs_of(std::uint64_t first, std::size_t count);
  void analyse(std::span<const RqaInput> inputs, const std::function<void(const RqaResult&)>& receive);

  runtime::Stream& stream_;
  const Trial& trial_;
  std::size_t batch_;
  std::deque<Original> originals_;
  std::vector<std::unique_ptr<Generator>> generators_;
  runtime::Buffer first_values_;  // of a first series that stays, uploaded once
  RqaInput resident_;
};

}  // namespace clrecur::surrogate
