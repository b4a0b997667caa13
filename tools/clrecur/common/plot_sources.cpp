#include "common/plot_sources.hpp"

#include <fmt/core.h>

namespace clrecur::cli {

namespace {

/// The first series', then those of the others.
std::vector<io::Timeline> timelines_of(const PlotSources& sources) {
  std::vector times{io::Timeline(sources.first.recording)};
  for (const SharedSource& further : sources.joint) times.emplace_back(further->recording);
  if (sources.cross) times.emplace_back(sources.cross->recording);
  return times;
}

/// Cuts the series to the dates that they share, and returns whether that left anything out.
bool align_sources(PlotSources& sources, Console& console) {
  std::vector<SharedSource*> others;
  others.reserve(sources.joint.size() + 1);
  for (SharedSource& further : sources.joint) others.push_back(&further);
  if (sources.cross) others.push_back(&sources.cross);
  if (others.empty()) return false;
  std::vector names{sources.first.label()};
  for (const SharedSource* other : others) names.push_back((*other)->label());
  const auto [spans, note] = io::align(timelines_of(sources), names);
  if (spans.empty()) return false;
  console.note(names.front() + ": " + note);
  io::crop(sources.first.recording, spans.front());
  for (std::size_t k = 0; k < others.size(); ++k) {
    Source part = **others[k];
    io::crop(part.recording, spans[k + 1]);
    *others[k] = std::make_shared<const Source>(std::move(part));
  }
  return true;
}

}  // namespace

SettledPlot PlotSources::settled(const Context& context, const Request& general, Console& console,
                                 bool without_threshold) {
  const bool is_cut = general.align == io::Align::time && align_sources(*this, console);
  const Request request = general.counted(timelines_of(*this), console);
  sweep = request.sweep;
  RqaInput input(first.recording.series());
  if (is_cut) input.notes.former_defaults.push_back(mention("align", "position"));
  if (cross) input.cross = cross->recording.series();
  for (std::size_t k = 0; k < joint.size(); ++k) {
    const auto& [given, own] = request.joint[k];
    input.joint.push_back(
        {joint[k]->recording.series(), own.empty() ? std::nullopt : std::optional(given), own});
  }
  for (const SharedSource& further : joint) further->add_cautions_to(input.notes.cautions);
  if (cross) cross->add_cautions_to(input.notes.cautions);
  first.add_cautions_to(input.notes.cautions);
  SettledPlot plot = settle(context, input, request.spec, request.sweep);
  for (const Message& choice : plot.choices) console.note(first.label() + ": " + choice);
  if (!without_threshold) note_default_rate(plot.spec, console);
  return plot;
}

schema::RqaLabels PlotSources::labels(const Request& request, const RqaResult& result,
                                      const Console& console) const {
  schema::RqaLabels labels{.series = first.record(),
                           .convention = request.convention,
                           .windows = sweep.windows,
                           .spell = console.spelling()};
  if (result.start) labels.time = first.recording.time(*result.start);
  if (const io::Timeline time(first.recording); time.has_clock()) {
    const std::size_t start = result.start.value_or(0);
    labels.series += {{"date", time.date(start)}, {"end_date", time.date(start + result.samples - 1)}};
  }
  if (cross) labels.cross = cross->record();
  for (std::size_t k = 0; k < joint.size(); ++k)
    labels.joint.push_back({joint[k]->record(), request.joint[k].own});
  return labels;
}

PlotReader::PlotReader(const Request& request, Console& console) : request_(request), reader_(console) {
  if (!request.cross_file.empty()) cross_ = read_cross(request.cross_file);
  if (request.joint_files.empty()) return;
  for (std::size_t k = 0; k < request.joint.size(); ++k) {
    joint_.push_back(read_joint(joint_entry(request.joint_files, k), k));
  }
}

io::ReadOptions PlotReader::options_for(const RqaSpec& spec, const std::string& column) const {
  io::ReadOptions options = request_.read;
  options.categorical = spec.match == Match::category;
  if (!column.empty()) options.column = column;
  return options;
}

SharedSource PlotReader::read_further(const std::string& file, const io::ReadOptions& options,
                                      std::string_view column, std::string_view samples) {
  const auto renamed = [&](const Error& error) {
    return error.message().renamed("column", column).renamed("samples", samples);
  };
  try {
    return std::make_shared<const Source>(reader_.read(file, options));
  } catch (const OptionError& error) {
    throw OptionError(renamed(error));
  } catch (const InputError& error) {
    throw InputError(renamed(error));
  }
}

SharedSource PlotReader::read_cross(const std::string& file) {
  io::ReadOptions options = options_for(request_.spec, request_.cross_column);
  if (!request_.cross_samples.empty()) options.samples = request_.cross_samples;
  return read_further(file, options, "cross_column",
                      request_.cross_samples.empty() ? "samples" : "cross_samples");
}

SharedSource PlotReader::read_joint(const std::string& file, std::size_t k) {
  const RqaSpec spec = joint_spec(request_.spec, request_.joint[k].given, request_.joint[k].own);
  return read_further(file, options_for(spec, joint_entry(request_.joint_columns, k)), "joint_column",
                      "samples");
}

PlotSources PlotReader::read(const std::string& file, const std::string& column) {
  PlotSources sources{.joint = joint_};
  io::ReadOptions options = options_for(request_.spec, column);
  if (request_.is_cross()) {
    sources.cross = cross_ ? cross_ : read_cross(file);
    // A label must have one code in both series.
    options.categories = sources.cross->recording.categories;
  }
  sources.first = reader_.read(file, options);
  for (std::size_t k = joint_.size(); k < request_.joint.size(); ++k)
    sources.joint.push_back(read_joint(file, k));
  return sources;
}

std::vector<PlotSources> PlotReader::read_each_column(const std::string& file) {
  std::vector<PlotSources> plots;
  const auto add = [&](const PlotSources& whole) {
    for (Source& channel : split_channels(whole.first)) {
      plots.push_back({std::move(channel), whole.cross, whole.joint});
    }
  };
  try {
    add(read(file));
  } catch (const io::MixedRatesError& mixed) {
    for (const std::string& column : mixed.columns()) add(read(file, column));
  }
  return plots;
}

void note_default_rate(const RqaSpec& spec, Console& console) {
  if (spec.match != Match::distance || spec.threshold || spec.rate || spec.neighbours) return;
  if (spec.default_neighbourhood != DefaultNeighbourhood::rate) return;
  console.note(
      fmt::format("using --rate {}, since no --threshold, --rate or --neighbours is given", default_rate));
}

}  // namespace clrecur::cli
