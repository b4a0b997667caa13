#include "arrays.hpp"
#include "bindings.hpp"
#include "clrecur/schema/signals.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

Random open_random(const Context& context, const nb::dict& options) {
  RandomSpec spec = read(schema::random_options, options, RandomSpec{});
  FromDict{options}("seed", spec.seed);
  return Random(context, spec);
}

void seek_random(Random& random, nb::handle given) {
  std::size_t position = 0;
  assign(position, given, "position");
  random.seek(position);
}

nb::object draw_random(Random& random, nb::handle given_kind, nb::handle given_shape, int type_code,
                       std::int64_t low, std::int64_t high) {
  std::string kind;
  Shape shape;
  assign(kind, given_kind, "kind");
  assign(shape, given_shape, "size");
  const auto type = static_cast<DType>(type_code);
  std::optional<Array> result;
  without_gil(nb::none(), [&] {
    if (kind == "bits") result = random.bits(shape);
    if (kind == "uniform") result = random.uniform(shape, type);
    if (kind == "normal") result = random.normal(shape, type);
    if (kind == "integers") result = random.integers(shape, low, high, type);
    if (kind == "permutation") result = random.permutation(shape);
  });
  return result ? nb::cast(*result) : nb::none();
}

Array generate_signal(const Context& context, const nb::dict& options, nb::handle progress) {
  SignalSpec spec = read(schema::signal_options, options, SignalSpec{});
  FromDict{options}("kind", spec.kind);
  FromDict{options}("length", spec.length);
  return computed(progress, [&] { return generate(context, spec); });
}

}  // namespace

void bind_random(nb::module_& module) {
  module.attr("random_options") = describe_table(schema::random_options, RandomSpec{});
  module.attr("signal_options") = describe_table(schema::signal_options, SignalSpec{});
  nb::class_<Random>(module, "Random")
      .def_static("open", open_random)
      .def("copy", [](const Random& random) { return random; })
      .def("position", &Random::position)
      .def("seek", seek_random, nb::arg().none())
      .def("draw", draw_random);
  module.def("generate", generate_signal, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace clrecur::python
