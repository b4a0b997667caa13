#pragma once

#include <memory>
#include <string_view>

#include "clrecur/hmm.hpp"
#include "dispatch/placed.hpp"
#include "hmm/engine.hpp"

namespace clrecur::hmm {

/// What every public function sets up: the side that computes, the checked observations there, and the
/// engine.
class Call {
 public:
  /// `walks` is how often, at a guess, a model is walked along the observations.
  Call(const Context& context, std::string_view kind, const Series& series, const Expectation& expected,
       const Spec& spec, double walks);

  runtime::Stream& stream() { return stream_; }
  [[nodiscard]] const Reals& reals() const { return reals_; }
  [[nodiscard]] const Observations& data() const { return data_; }
  Engine& engine() { return *engine_; }

  /// Ends the call.
  Method finish();

 private:
  std::vector<std::size_t> lengths_;
  placement::Placed placed_;
  runtime::Stream stream_;
  Reals reals_;
  Observations data_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clrecur::hmm
