#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/io/read.hpp"
#include "values.hpp"

namespace clrecur::python {
namespace {

io::ReadOptions read_options(const nb::dict& given) {
  io::ReadOptions options;
  const FromDict take{given};
  take("column", options.column);
  take("samples", options.samples);
  take("flatten", options.flatten);
  take("missing", options.missing);
  take("categorical", options.categorical);
  take("sampling_rate", options.sampling_rate);
  take("format", options.format);
  take("delimiter", options.delimiter);
  take("decimal", options.decimal);
  take("header", options.header);
  take("skip_lines", options.skip_lines);
  take("skip_footer", options.skip_footer);
  take("variable", options.variable);
  take("layout", options.layout);
  take("raw_type", options.raw_type);
  take("raw_channels", options.raw_channels);
  take("raw_offset", options.raw_offset);
  take("big_endian", options.big_endian);
  return options;
}

nb::dict read_file(const nb::bytes& file, const nb::dict& given) {
  const std::filesystem::path path = to_path(file);
  const io::ReadOptions options = read_options(given);
  io::Recording recording;
  without_gil(nb::none(), [&] { recording = io::read_recording(path, options); });

  ToDict put;
  put("values", to_array(std::move(recording.values)));
  put("names", recording.names);
  put("units", recording.units);
  put("first_sample", recording.first_sample);
  put("sampling_rate", recording.sampling_rate);
  put("start_time", recording.start_time);
  put("times", to_array(std::move(recording.times)));
  put("time_name", recording.time_name);
  put("categories", recording.categories);
  put("notes", recording.notes);
  return put.dict;
}

}  // namespace

void bind_files(nb::module_& module) { module.def("read", read_file); }

}  // namespace clrecur::python
