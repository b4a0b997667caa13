#include "recurrence/stored_job.hpp"

#include <type_traits>

#include "clrecur/schema/rqa.hpp"
#include "recurrence/prepared.hpp"
#include "recurrence/shapes.hpp"
#include "recurrence/ties.hpp"

namespace clrecur::recurrence {
namespace {

using shards::Fingerprint;
using shards::Reader;
using shards::Writer;

template <class Value>
std::uint64_t hash_of(const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    return Fingerprint().real(value).value();
  } else {
    return Fingerprint().number(static_cast<std::uint64_t>(value)).value();
  }
}

std::uint64_t hash_of(const std::string& text) { return Fingerprint().text(text).value(); }

template <class Value>
std::uint64_t hash_of(const std::optional<Value>& value) {
  return value ? hash_of(*value) : 0;
}

void describe_series(Fingerprint& fingerprint, const Series& series) {
  fingerprint.number(series.channels()).reals(series.values());
}

void write_optional(Writer& writer, const std::optional<double>& value) {
  writer.number(value ? 1 : 0);
  if (value) writer.real(*value);
}

std::optional<double> read_optional(Reader& reader) {
  return reader.number() == 0 ? std::nullopt : std::optional(reader.real());
}

// Conventions have gained these options, which leave their checkpoints valid where they change nothing.
RqaSpec without_idle_options(Fingerprint& fingerprint, RqaSpec spec) {
  const auto keep_if = [&](bool applies, bool& is_on, std::string_view name) {
    is_on = is_on && applies;
    if (is_on) name_old_default(fingerprint, mention(name) + " turned off");
  };
  const ThresholdUnit unit = spec.threshold_unit;
  const bool takes_deviation = spec.normalize == Normalize::zscore || unit == ThresholdUnit::std ||
                               spec.default_neighbourhood == DefaultNeighbourhood::root_dim;
  if (!has_rate(spec) && unit != ThresholdUnit::mean && unit != ThresholdUnit::max)
    spec.threshold_cells = ThresholdCells::counted;
  if (spec.threshold_cells == ThresholdCells::all)
    name_old_default(fingerprint, mention("threshold_cells", "counted"));
  keep_if(has_rate(spec) && spec.ties == Ties::include, spec.strict_rate, "strict_rate");
  keep_if(spec.neighbours.has_value(), spec.euclidean_neighbours, "euclidean_neighbours");
  keep_if(takes_deviation, spec.sample_deviation, "sample_deviation");
  keep_if(spec.normalize == Normalize::minmax, spec.common_range, "common_range");
  return spec;
}

void write_shapes(Writer& writer, const Shapes& shapes) {
  write_histogram(writer, shapes.horizontal);
  write_histogram(writer, shapes.rectangles);
  for (const Triangle& triangle : shapes.triangles) {
    writer.number(triangle.recurrent_cells).number(triangle.counted_cells);
    write_histogram(writer, triangle.diagonal);
    write_histogram(writer, triangle.vertical);
  }
  writer.real(shapes.upper_lag_sum).real(shapes.microstate_entropy);
}

Shapes read_shapes(Reader& reader) {
  Shapes shapes;
  shapes.horizontal = read_histogram(reader);
  shapes.rectangles = read_histogram(reader);
  for (Triangle& triangle : shapes.triangles)
    triangle = {reader.number(), reader.number(), read_histogram(reader), read_histogram(reader)};
  shapes.upper_lag_sum = reader.real();
  shapes.microstate_entropy = reader.real();
  return shapes;
}

// The number that tells whether a result has a threshold has these bits too.
enum StoredFlag : unsigned {
  has_threshold_flag = 1,
  spread_flag = 2,
  equal_values_flag = 4,
  no_plot_flag = 8
};

}  // namespace

void name_old_default(Fingerprint& fingerprint, const Message& option) {
  const std::string named = fingerprint.advice.text();
  if (named.find(option.text()) != std::string::npos) return;
  fingerprint.advice =
      fingerprint.advice +
      (named.empty() ? ". If an earlier release wrote it, give the default of that time: " : ", ") + option;
}

RqaSpec without_rate(RqaSpec spec) {
  spec.ties = Ties::include;
  spec.strict_rate = false;
  if (spec.threshold_unit == ThresholdUnit::absolute) spec.threshold_cells = ThresholdCells::counted;
  return spec;
}

// Options at their defaults are left out, so that a new one leaves old checkpoints valid. So is `ties`: the
// plain hash is that of Ties::include, and spreading is a revision of it.
void describe(Fingerprint& fingerprint, const RqaSpec& given) {
  if (given.ties == Ties::spread && has_rate(given)) {
    fingerprint.revision = "ties";
    name_old_default(fingerprint, mention("ties", "include"));
  }
  RqaSpec spec = without_idle_options(fingerprint, given);
  spec.ties = RqaSpec().ties;
  if (fingerprint.omits_defaults && spec.theiler == 1) spec.theiler.reset();
  std::vector<std::uint64_t> defaults;
  const RqaSpec unset;
  schema::rqa_options(unset, [&](const auto& value, const schema::Option& /*option*/) {
    defaults.push_back(hash_of(value));
  });
  auto usual = defaults.begin();
  schema::rqa_options(spec, [&](const auto& value, const schema::Option& option) {
    if (hash_of(value) != *usual++ && !option.is(schema::of_search))
      fingerprint.text(option.name).number(hash_of(value));
  });
  fingerprint.text("");
}

void describe(Fingerprint& fingerprint, const RqaInput& input) {
  for (const Message& option : input.notes.former_defaults) name_old_default(fingerprint, option);
  for (const Caution& caution : input.notes.cautions) {
    if (caution.kind == "sentinel") name_old_default(fingerprint, mention("missing", "none"));
    if (caution.kind == "absent-rows") name_old_default(fingerprint, mention("gaps", "close"));
    if (caution.kind == "metadata") name_old_default(fingerprint, mention("header", "no"));
  }
  describe_series(fingerprint, input.series);
  if (input.notes.matrix) describe_series(fingerprint.text("matrix"), *input.notes.matrix);
  if (input.cross) describe_series(fingerprint.text("cross"), *input.cross);
  for (const JointSeries& further : input.joint) {
    describe_series(fingerprint.text("joint"), further.series);
    if (!further.spec) continue;
    describe(fingerprint, *further.spec);
    if (further.spec->threshold_unit != ThresholdUnit::absolute)
      name_old_default(fingerprint, mention("threshold_unit", "absolute").of_joint());
  }
}

void describe(Fingerprint& fingerprint, const Sweep& sweep) {
  for (const std::vector<std::size_t>* values : {&sweep.dim, &sweep.delay, &sweep.lmin, &sweep.vmin}) {
    fingerprint.number(values->size());
    for (const std::size_t value : *values) fingerprint.number(value);
  }
  fingerprint.reals(sweep.threshold).reals(sweep.rate);
  if (!sweep.windows) return;
  fingerprint.number(sweep.windows->width).number(sweep.windows->step.value_or(sweep.windows->width));
}

void write_result(Writer& writer, const RqaResult& result) {
  const auto [is_spread, takes_equal_values, has_no_plot] = recorded_ties(result);
  const auto flag_if = [](bool holds, unsigned flag) { return holds ? flag : 0U; };
  writer.number(flag_if(result.threshold.has_value(), has_threshold_flag) | flag_if(is_spread, spread_flag) |
                flag_if(takes_equal_values, equal_values_flag) | flag_if(has_no_plot, no_plot_flag));
  if (result.threshold) writer.real(*result.threshold);
  for (const auto& value : {result.min_threshold, result.trend}) write_optional(writer, value);
  writer.number(result.joint_thresholds.size());
  for (const std::optional<double>& threshold : result.joint_thresholds) write_optional(writer, threshold);
  writer.number(result.samples).number(result.vectors).number(result.column_vectors);
  writer.number(result.invalid_vectors).number(result.recurrent_cells).number(result.counted_cells);
  writer.number(result.longest_diagonal);
  for (const LineHistogram* histogram : {&result.diagonal, &result.vertical, &result.recurrence_times}) {
    write_histogram(writer, *histogram);
  }
  write_profile(writer, result.profile);
  writer.number(result.network ? result.network->degree.size() : 0);
  for (std::size_t node = 0; result.network && node < result.network->degree.size(); ++node) {
    writer.number(result.network->degree[node]).number(result.network->triangles[node]);
  }
  // The spec says whether these follow, so results without them keep their form.
  if (has_shapes(result.spec)) write_shapes(writer, result.shapes);
  if (result.spec.peak)
    write_profile(writer, result.peak ? std::vector{*result.peak} : std::vector<DiagonalCount>());
}

void read_result(Reader& reader, RqaResult& result) {
  const std::uint64_t flags = reader.number();
  if ((flags & has_threshold_flag) != 0) result.threshold = reader.real();
  for (auto* value : {&result.min_threshold, &result.trend}) *value = read_optional(reader);
  result.joint_thresholds.resize(reader.count());
  for (std::optional<double>& threshold : result.joint_thresholds) threshold = read_optional(reader);
  for (std::size_t* size :
       {&result.samples, &result.vectors, &result.column_vectors, &result.invalid_vectors}) {
    *size = reader.number();
  }
  for (std::uint64_t* count : {&result.recurrent_cells, &result.counted_cells, &result.longest_diagonal}) {
    *count = reader.number();
  }
  for (LineHistogram* histogram : {&result.diagonal, &result.vertical, &result.recurrence_times}) {
    *histogram = read_histogram(reader);
  }
  result.profile = read_profile(reader);
  std::size_t nodes = reader.count();
  if (nodes > 0) result.network = Network{result.vectors - result.invalid_vectors};
  for (; nodes > 0; --nodes) {
    result.network->degree.push_back(reader.number());
    result.network->triangles.push_back(reader.number());
  }
  if (has_shapes(result.spec)) result.shapes = read_shapes(reader);
  if (result.spec.peak) {
    for (const DiagonalCount& peak : read_profile(reader)) result.peak = peak;
  }
  result.has_lines = !result.spec.profile_only;
  record_ties({(flags & spread_flag) != 0, (flags & equal_values_flag) != 0, (flags & no_plot_flag) != 0},
              result);
}

}  // namespace clrecur::recurrence
