#pragma once

#include <memory>
#include <string_view>

#include "clrecur/hmm.hpp"
#include "dispatch/call.hpp"
#include "hmm/engine.hpp"

namespace clrecur::hmm {

/// What every public function sets up: the call, the checked observations on its side, and the
/// engine.
class Setup {
 public:
  /// `walks` is how often, at a guess, each of `models` is walked along the observations.
  Setup(const Context& context, std::string_view kind, const Series& series, const Expectation& expected,
        const Spec& spec, double walks, std::size_t models = 1);

  runtime::Stream& stream() { return call_.stream(); }
  [[nodiscard]] const Reals& reals() const { return reals_; }
  [[nodiscard]] const Observations& data() const { return data_; }
  Engine& engine() { return *engine_; }

  /// Ends the call.
  Method finish();

 private:
  std::vector<std::size_t> lengths_;
  dispatch::Call call_;
  Reals reals_;
  Observations data_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clrecur::hmm
