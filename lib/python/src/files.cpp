#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/schema/read.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

nb::dict read_file(const nb::bytes& file, const nb::dict& given) {
  const std::filesystem::path path = to_path(file);
  io::ReadOptions options = read(schema::read_options, given, io::ReadOptions{});
  FromDict{given}("categorical", options.categorical);
  io::Recording recording = computed(nb::none(), [&] { return io::read_recording(path, options); });

  ToDict put;
  put("values", to_array(std::move(recording.values)));
  put("names", recording.names);
  put("units", recording.units);
  put("first_sample", recording.first_sample);
  put("sampling_rate", recording.sampling_rate);
  put("start_time", recording.start_time);
  put("times", to_array(std::move(recording.times)));
  put("time_name", recording.time_name);
  put("seconds_per_unit", recording.seconds_per_unit);
  put("epoch", recording.epoch);
  put("utc_offset", recording.utc_offset);
  put("calendar", to_name(recording.calendar));
  put("categories", recording.categories);
  put("notes", recording.notes);
  return put.dict;
}

}  // namespace

void bind_files(nb::module_& module) {
  module.attr("read_options") = describe_table(schema::read_options, io::ReadOptions{});
  module.def("read", read_file);
}

}  // namespace clrecur::python
