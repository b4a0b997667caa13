#include "clrecur/schema/studies.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/images.hpp"
#include "request.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

nb::object adjusted_values(const Context& context, const Series& series, const Request& request) {
  const Series left = computed(
      nb::none(), [&] { return adjusted(context, series, request.spec.detrend, request.spec.deseason); });
  return to_array(std::vector(left.values().begin(), left.values().end()));
}

nb::list find_entropies(const Context& context, const RqaInput& input, const Request& request,
                        const nb::dict& options, nb::handle progress) {
  const EntropySpec spec = read(schema::entropy_options, options, EntropySpec{});
  const std::optional<Windows>& windows = request.sweep.windows;
  const std::vector<EntropyResult> results = computed(progress, [&] {
    return windows ? entropy_windows(context, input, spec, *windows)
                   : std::vector{entropy(context, input, spec)};
  });
  schema::RqaLabels labels{.windows = windows, .spell = spell};
  if (input.cross) labels.cross.emplace();
  nb::list records;
  for (const EntropyResult& result : results)
    records.append(attributes_of(schema::record_of(result, labels)));
  return records;
}

nb::dict couple_channels(const Context& context, const RqaInput& input, const Request& request,
                         const nb::dict& options, nb::handle progress) {
  const CoupleSpec spec = read(schema::couple_options, options, CoupleSpec{});
  CoupleResult result =
      computed(progress, [&] { return couple(context, input, request.spec, spec, request.sweep.windows); });
  nb::dict attributes = from_record(schema::subject_record(result, {.convention = request.convention}));
  attributes.update(call_attributes(result.cautions, *result.placement, result.seconds));
  attributes["values"] = to_array(std::move(result.values));
  attributes["channels"] = result.channels;
  return attributes;
}

// The two results, and their differences.
nb::tuple compare_plots(const Context& context, const RqaInput& first, const RqaInput& second,
                        const Request& request, nb::handle progress) {
  Comparison found = computed(progress, [&] { return compare(context, first, second, request.spec); });
  return nb::make_tuple(describe_results({std::move(found.first), std::move(found.second)}, request, first),
                        from_record(schema::record_of(found.differences)));
}

std::vector<Series> series_list(const nb::list& given) {
  std::vector<Series> batch;
  for (const nb::handle each : given) batch.push_back(nb::cast<const Series&>(each));
  return batch;
}

// Returns the cautions.
nb::object draw_images(const Context& context, const nb::list& series, const nb::list& names,
                       const Request& request, bool distances,
                       const nb::ndarray<double, nb::c_contig, nb::device::cpu>& images,
                       nb::handle progress) {
  const std::vector<Series> batch = series_list(series);
  std::vector<Caution> cautions;
  naming_series(names, progress, [&] {
    cautions = recurrence_images(context, batch, request.spec,
                                 distances ? ImageKind::distances : ImageKind::recurrences,
                                 {images.data(), images.size()});
  });
  return from_value(schema::caution_list(cautions, with_names(names)));
}

}  // namespace

void bind_studies(nb::module_& module) {
  const auto any = nb::arg();
  const auto progress = nb::arg().none();
  module.attr("entropy_options") = describe_table(schema::entropy_options, EntropySpec{});
  module.attr("couple_options") = describe_table(schema::couple_options, CoupleSpec{});
  module.def("adjusted", adjusted_values);
  module.def("entropy", find_entropies, any, any, any, any, progress);
  module.def("couple", couple_channels, any, any, any, any, progress);
  module.def("compare", compare_plots, any, any, any, any, progress);
  module.def("image_side", [](const nb::list& series, const Request& request) {
    return image_side(series_list(series), request.spec);
  });
  module.def("draw_images", draw_images, any, any, any, any, any, nb::arg().noconvert(), progress);
}

}  // namespace clrecur::python
