#include "common/plot_sources.hpp"

#include <fmt/core.h>

namespace clrecur::cli {

SettledPlot PlotSources::settled(const Context& context, const Request& request, Console& console,
                                 bool without_threshold) const {
  RqaInput input(first.recording.series());
  if (cross) input.cross = cross->recording.series();
  for (std::size_t k = 0; k < joint.size(); ++k) {
    const auto& [given, own] = request.joint[k];
    input.joint.push_back(
        {joint[k]->recording.series(), own.empty() ? std::nullopt : std::optional(given), own});
  }
  SettledPlot plot = settle(context, input, request.spec, request.sweep);
  for (const Message& choice : plot.choices) console.note(first.label() + ": " + choice);
  if (!without_threshold) note_default_rate(plot.spec, console);
  return plot;
}

schema::RqaLabels PlotSources::labels(const Request& request, const RqaResult& result,
                                      const Console& console) const {
  schema::RqaLabels labels{.series = first.record(),
                           .convention = request.convention,
                           .windows = request.sweep.windows,
                           .spell = console.spelling()};
  if (result.start) labels.time = first.recording.time(*result.start);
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

PlotSources PlotReader::read(const std::string& file) {
  PlotSources sources{.joint = joint_};
  io::ReadOptions options = options_for(request_.spec, "");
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

void note_default_rate(const RqaSpec& spec, Console& console) {
  if (spec.match != Match::distance || spec.threshold || spec.rate || spec.neighbours) return;
  if (spec.default_neighbourhood != DefaultNeighbourhood::rate) return;
  console.note(
      fmt::format("using --rate {}, since no --threshold, --rate or --neighbours is given", default_rate));
}

}  // namespace clrecur::cli
