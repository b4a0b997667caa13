#include "clrecur/io/time.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/schema/read.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

using Times = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A Timeline with the axis that it views.
struct OwnTimeline {
  std::shared_ptr<const io::Recording> axis;
  io::Timeline line;
};

std::string text_of(nb::handle value, const char* name) {
  std::string text;
  assign(text, value, name);
  return text;
}

// `fields` are named as in io::Recording.
OwnTimeline make_timeline(const Times& times, const nb::dict& fields) {
  auto axis = std::make_shared<io::Recording>();
  axis->times.assign(times.data(), times.data() + times.size());
  std::string unit;
  const FromDict take{fields};
  take("time_name", axis->time_name);
  take("time_unit", unit);
  take("sampling_rate", axis->sampling_rate);
  take("first_sample", axis->first_sample);
  take("seconds_per_unit", axis->seconds_per_unit);
  take("epoch", axis->epoch);
  take("utc_offset", axis->utc_offset);
  take("calendar", axis->calendar);
  io::interpret_time_axis(*axis, unit);
  return {axis, io::Timeline(*axis, times.size())};
}

nb::object seconds_of(const OwnTimeline& own) {
  std::vector<double> seconds(own.line.length());
  for (std::size_t i = 0; i < seconds.size(); ++i) seconds[i] = own.line.seconds(i);
  return to_array(std::move(seconds));
}

// Without a timeline, the error names the cure.
const io::Timeline& line_of(const OwnTimeline* own) {
  static const io::Recording no_axis;
  static const io::Timeline no_line(no_axis);
  return own != nullptr ? own->line : no_line;
}

std::size_t count_samples(const OwnTimeline* own, const char* option, nb::handle duration) {
  const std::string text = text_of(duration, option);
  return line_of(own).count(io::parse_duration(text, mention(option)), mention(option) + "=\"" + text + "\"");
}

double period_in_samples(const OwnTimeline* own, const char* option, nb::handle duration) {
  const std::string text = text_of(duration, option);
  return line_of(own).period(io::parse_duration(text, mention(option)),
                             mention(option) + "=\"" + text + "\"");
}

nb::tuple find_span(const OwnTimeline* own, const char* option, nb::handle range) {
  const io::SampleSpan span = line_of(own).span(text_of(range, option), mention(option), true);
  return nb::make_tuple(span.first, span.first + span.count);
}

// The first sample and the end that each series keeps, or none if all stay whole; and the note on that.
nb::tuple align_series(const nb::list& given, const nb::list& lengths, const nb::list& given_names,
                       const nb::dict& options) {
  io::Align how = io::Align::time;
  FromDict{options}("align", how);
  std::vector<io::Timeline> lines;
  lines.reserve(given.size());
  for (std::size_t k = 0; k < given.size(); ++k)
    lines.emplace_back(line_of(nb::cast<const OwnTimeline*>(given[k])).recording(),
                       nb::cast<std::size_t>(lengths[k]));
  std::vector<std::string> names;
  assign(names, given_names, "names");
  const io::Alignment found = how == io::Align::time ? io::align(lines, names) : io::Alignment{};
  nb::list spans;
  for (const io::SampleSpan& span : found.spans)
    spans.append(nb::make_tuple(span.first, span.first + span.count));
  return nb::make_tuple(spans, to_python(found.note.text(spell)));
}

}  // namespace

void bind_time(nb::module_& module) {
  module.attr("align_option") = describe(io::Align::time, schema::align_option);
  nb::class_<OwnTimeline>(module, "Timeline")
      .def_static("of", make_timeline)
      .def("has_clock", [](const OwnTimeline& own) { return own.line.has_clock(); })
      .def("has_dates", [](const OwnTimeline& own) { return own.line.has_dates(); })
      .def("date",
           [](const OwnTimeline& own, std::size_t sample) {
             return to_python(sample < own.line.length() ? own.line.date(sample) : "");
           })
      .def("seconds", seconds_of);
  module.def("is_in_time", [](nb::handle text) { return io::is_in_time(text_of(text, "a duration")); });
  module.def("count_samples", count_samples, nb::arg().none(), nb::arg(), nb::arg());
  module.def("period_in_samples", period_in_samples, nb::arg().none(), nb::arg(), nb::arg());
  module.def("find_span", find_span, nb::arg().none(), nb::arg(), nb::arg());
  module.def("align", align_series);
}

}  // namespace clrecur::python
