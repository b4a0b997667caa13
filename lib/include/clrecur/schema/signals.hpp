#pragma once

#include "clrecur/random.hpp"
#include "clrecur/schema/option.hpp"
#include "clrecur/signals.hpp"

namespace clrecur::schema {

/// Of SignalSpec, but for `kind` and `length`.
inline constexpr auto signal_options = [](auto& spec, auto&& option) {
  option(spec.seed, Option{"seed", "chooses the noise and the starting point"});
  option(spec.count, Option{"count", "members of an ensemble"});
  option(spec.first, Option{"first", "the number of the first member, which changes no other member"});
  option(spec.snr, Option{"snr", "add white noise, this many decibels below each member's own variance"});
  option(spec.beta, Option{"beta", "power-law: the exponent of the spectrum 1/f^beta"});
  option(spec.coefficients, Option{"coefficients", "ar: those of x(t-1), x(t-2), ..."});
  option(spec.periods, Option{"periods", "sine: in samples (default: 50)"});
  option(spec.amplitudes, Option{"amplitudes", "sine: one for each period (default: 1)"});
  option(spec.parameters, Option{"parameters",
                                 "logistic: r (4); henon: a,b (1.4,0.3); lorenz: sigma,rho,beta (10,28,8/3); "
                                 "roessler: a,b,c (0.25,0.25,4)"});
  option(spec.component, Option{"component", "maps and flows: the variable (default: x)"});
  option(spec.transient, Option{"transient", "maps and flows: samples to drop first (default: 1000)"});
  option(spec.interval,
         Option{"interval", "the time between the samples of lorenz (default: 0.01) or roessler (0.05)"});
};

/// Of RandomSpec, but for `seed`.
inline constexpr auto random_options = [](auto& spec, auto&& option) {
  option(spec.generator, Option{"generator", "the generator, of which bashkirov fails statistical tests"});
  option(spec.stream, Option{"stream", "the number of the first of the seed's independent streams"});
  option(spec.streams, Option{"streams", "draw from this many streams side by side"});
  option(spec.partition, Option{"partition", "mwc: how its sequence becomes streams (default: the first)"});
  option(spec.block_length, Option{"block_length", "block-splitting: the words in a stream (default: 2^40)"});
  option(spec.stride, Option{"stride", "leapfrog: the number of all streams (default: those drawn from)"});
  option(spec.div, Option{"div", "bashkirov: the words from each inner stream (default: 2)"});
  option(spec.batch, Option{"batch", "bashkirov: the words between saved states (default: 8000)"});
};

}  // namespace clrecur::schema
