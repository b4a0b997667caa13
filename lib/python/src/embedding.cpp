#include "clrecur/schema/embedding.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/signals.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

nb::dict search_embedding(const Context& context, const Series& series, const nb::dict& options,
                          nb::handle progress) {
  const EmbedSpec spec = read(schema::embed_options, options, EmbedSpec{});
  const EmbedResult result = computed(progress, [&] { return embed(context, series, spec); });
  return attributes_of(schema::record_of(result, spell));
}

nb::object generate_roessler(nb::handle given_length, nb::handle given_seed) {
  std::size_t length = 0;
  std::size_t seed = 0;
  assign(length, given_length, "length");
  assign(seed, given_seed, "seed");
  return to_array(computed(nb::none(), [&] { return roessler(length, seed); }));
}

}  // namespace

void bind_embedding(nb::module_& module) {
  module.attr("embed_options") = describe_table(schema::embed_options, EmbedSpec{});
  module.def("embed", search_embedding, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("roessler", generate_roessler);
}

}  // namespace clrecur::python
