#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/io/frame.hpp"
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
  put("cautions", from_value(schema::caution_list(recording.cautions, spell)));
  return put.dict;
}

// A DataFrame has no options of reading.
std::string spell_for_frame(const Mention& named) {
  return named.option == "gaps" ? "the DataFrame without its times" : "iloc";
}

// Each column is its name, whether it is dated, and an array of numbers or a list of words.
nb::dict lay_out_frame(const nb::list& given, std::size_t rows) {
  using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  std::vector<io::FrameColumn> columns;
  for (const nb::handle each : given) {
    io::FrameColumn& column = columns.emplace_back();
    assign(column.name, each[0], "a column's name");
    assign(column.dated, each[1], "dated");
    if (Numbers numbers; nb::try_cast(each[2], numbers, false)) {
      column.numbers = {numbers.data(), numbers.size()};
    } else {
      assign(column.words, each[2], "a cell");
    }
  }
  io::FrameLayout layout;
  try {
    layout = io::lay_out_frame(columns, rows);
  } catch (const InputError& error) {
    throw InputError(error.message().text(spell_for_frame));
  }
  ToDict put;
  put("signals", layout.signals);
  put("places", to_array(std::move(layout.places)));
  put("times", to_array(std::move(layout.times)));
  put("time_column", layout.time_column);
  put("dated", layout.dated);
  put("cautions", from_value(schema::caution_list(layout.cautions, spell_for_frame)));
  return put.dict;
}

}  // namespace

void bind_files(nb::module_& module) {
  module.attr("read_options") = describe_table(schema::read_options, io::ReadOptions{});
  module.def("read", read_file);
  module.def("lay_out_frame", lay_out_frame);
}

}  // namespace clrecur::python
