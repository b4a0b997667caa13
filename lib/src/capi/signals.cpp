#include "clrecur/c/signals.h"

#include "capi/array_handle.hpp"
#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "clrecur/schema/signals.hpp"

namespace clrecur::capi {
namespace {

clrecur_signal_spec default_signal_spec() {
  auto spec =
      converted<clrecur_signal_spec>(schema::signal_options, SignalSpec{.component = SignalComponent::x});
  spec.length = SignalSpec{}.length;
  return spec;
}

SignalSpec signal_spec_from_c(const clrecur_signal_spec* theirs) {
  if (theirs == nullptr) return {};
  const clrecur_signal_spec given = read_struct(theirs, "spec", default_signal_spec());
  auto spec = converted<SignalSpec>(schema::signal_options, given);
  spec.kind = to_enum<SignalKind>(given.kind, "kind");
  spec.length = given.length;
  spec.coefficients = copy_of(given.coefficients, given.coefficient_count, "coefficients");
  spec.periods = copy_of(given.periods, given.period_count, "periods");
  spec.amplitudes = copy_of(given.amplitudes, given.amplitude_count, "amplitudes");
  spec.parameters = copy_of(given.parameters, given.parameter_count, "parameters");
  if (spec.component == SignalComponent::x) spec.component.reset();
  return spec;
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_signal_spec_init(clrecur_signal_spec* spec, size_t struct_size) {
  return translated([&] { init_struct(spec, struct_size, default_signal_spec()); });
}

CLRECUR_API clrecur_status clrecur_generate(const clrecur_context* context, const clrecur_signal_spec* spec,
                                            clrecur_array** result) {
  return create(result, [&] { return generate(from_c(context), signal_spec_from_c(spec)); });
}

}  // extern "C"
}  // namespace clrecur::capi
