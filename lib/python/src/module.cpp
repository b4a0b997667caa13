// clrecur._core, the private half of the Python package. clrecur/_core.pyi declares it.
#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/series.hpp"
#include "clrecur/shards.hpp"
#include "clrecur/version.hpp"
#include "values.hpp"

namespace clrecur::python {
namespace {

nb::list list_devices() {
  const std::vector<PlatformInfo> platforms = computed(nb::none(), [&] { return list_platforms(); });
  nb::list devices;
  for (const PlatformInfo& platform : platforms) {
    for (const DeviceInfo& device : platform.devices) devices.append(to_python(device));
  }
  return devices;
}

template <class Pointer>
Pointer to_handle(nb::handle address, const char* name) {
  std::size_t value = 0;
  assign(value, address, name);
  return reinterpret_cast<Pointer>(value);  // NOLINT(performance-no-int-to-ptr): how PyOpenCL passes handles
}

Context open_context(const nb::dict& given) {
  ContextOptions options{.log = report_log};
  std::string device;
  const FromDict take{given};
  take("device", device);
  take("input_path", options.input_path);
  take("threads", options.threads);
  if (given.contains("cache_dir")) options.cache_dir = to_path(nb::cast<nb::bytes>(given["cache_dir"]));
  if (given.contains("dump_kernels"))
    options.dump_kernels = to_path(nb::cast<nb::bytes>(given["dump_kernels"]));
  const bool adopts = given.contains("queue");
  auto* queue = adopts ? to_handle<_cl_command_queue*>(given["queue"], "queue") : nullptr;

  const Context context = computed(
      nb::none(), [&] { return adopts ? Context::adopt(queue, options) : Context(device, options); });
  return context.with_progress(report_progress);
}

nb::list context_devices(const Context& context) {
  const std::vector<DeviceInfo> found = computed(nb::none(), [&] { return devices_of(context); });
  nb::list devices;
  for (const DeviceInfo& device : found) devices.append(to_python(device));
  return devices;
}

nb::dict last_placement(const Context& context) {
  const Placement placement = context.last_placement();
  nb::dict fields = from_record(schema::Record{{"job", placement.job}} + schema::record_of(placement));
  fields["device"] = to_python(placement.device);
  return fields;
}

Context checkpoint_context(const Context& context, const nb::bytes& file) {
  const std::filesystem::path path = to_path(file);
  return computed(nb::none(), [&] { return with_checkpoint(context, path); });
}

Series host_series(const nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>& values) {
  return {std::span(values.data(), values.size()), values.shape(1)};
}

Series device_series(const nb::dict& given) {
  DeviceSamples samples{.buffer = to_handle<_cl_mem*>(given["buffer"], "buffer"),
                        .type = nb::cast<bool>(given["float64"]) ? SampleType::float64 : SampleType::float32};
  const FromDict take{given};
  take("offset", samples.offset);
  take("length", samples.length);
  take("channels", samples.channels);
  for (const nb::handle event : given["wait_for"]) {
    samples.wait_for.push_back(to_handle<_cl_event*>(event, "wait_for"));
  }
  return samples;
}

void bind_runtime(nb::module_& module) {
  module.attr("versions") = from_record(schema::version_record());
  module.attr("version") = version();
  module.def("list_devices", list_devices);
  nb::class_<Context>(module, "Context")
      .def_static("open", open_context)
      .def("device",
           [](const Context& context) {
             without_gil(nb::none(), [&] { std::ignore = context.device(); });  // which may open the driver
             return to_python(context.device());
           })
      .def("devices", context_devices)
      .def("with_checkpoint", checkpoint_context)
      .def("is_automatic", &Context::is_automatic)
      .def("last_placement", last_placement);
  nb::class_<Series>(module, "Series")
      .def_static("on_host", host_series, nb::arg("values").noconvert(), nb::keep_alive<0, 1>())
      .def_static("on_device", device_series);
}

}  // namespace
}  // namespace clrecur::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  // Objects that a daemon thread still holds at exit are no leak.
  nanobind::set_leak_warnings(false);
  clrecur::python::bind_calls(module);
  clrecur::python::bind_runtime(module);
  clrecur::python::bind_arrays(module);
  clrecur::python::bind_array_algorithms(module);
  clrecur::python::bind_ufunc_loops(module);
  clrecur::python::bind_random(module);
  clrecur::python::bind_analyses(module);
  clrecur::python::bind_results(module);
  clrecur::python::bind_studies(module);
  clrecur::python::bind_matrices(module);
  clrecur::python::bind_embedding(module);
  clrecur::python::bind_ldpc(module);
  clrecur::python::bind_surrogates(module);
  clrecur::python::bind_files(module);
  clrecur::python::bind_time(module);
  clrecur::python::bind_hmm(module);
}
