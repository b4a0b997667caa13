#include "common/plot_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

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

/// Figures then show what was analysed. The plot has copies of its own.
void take_adjusted(PlotSources& sources, const RqaInput& input) {
  const auto take = [](Source source, const Series& series) {
    source.recording.values.assign(series.values().begin(), series.values().end());
    return source;
  };
  sources.first = take(std::move(sources.first), input.series);
  if (input.cross) sources.cross = std::make_shared<const Source>(take(*sources.cross, *input.cross));
  for (std::size_t k = 0; k < sources.joint.size(); ++k) {
    if (input.joint[k].series.values().data() == sources.joint[k]->recording.values.data()) continue;
    sources.joint[k] = std::make_shared<const Source>(take(*sources.joint[k], input.joint[k].series));
  }
}

/// A matrix has no times, and R and pandas write the numbers of its rows before them.
void make_matrix(io::Recording& recording) {
  const std::size_t rows = recording.length();
  const double first = recording.values.front();
  bool has_numbers = recording.channels == rows + 1 && (first == 0 || first == 1);
  for (std::size_t row = 0; has_numbers && row < rows; ++row)
    has_numbers = recording.values[row * recording.channels] == first + static_cast<double>(row);
  io::Recording matrix{
      .channels = has_numbers ? rows : recording.channels, .names = {"matrix"}, .units = {""}};
  for (std::size_t place = 0; place < recording.values.size(); ++place) {
    if (!has_numbers || place % recording.channels != 0) matrix.values.push_back(recording.values[place]);
  }
  recording = std::move(matrix);
}

/// Keeps the rows and the columns of these vectors.
void crop_matrix(io::Recording& matrix, const io::SampleSpan& span) {
  if (span.first >= matrix.channels)
    throw InputError(mention("samples") +
                     fmt::format(" starts past the matrix's {} columns", matrix.channels));
  const std::size_t columns = std::min(span.count, (matrix.channels - span.first - 1) / span.step + 1);
  std::vector<double> kept;
  for (std::size_t row = 0; row < span.count; ++row) {
    for (std::size_t column = 0; column < columns; ++column)
      kept.push_back(
          matrix.values[(span.first + row * span.step) * matrix.channels + span.first + column * span.step]);
  }
  matrix.values = std::move(kept);
  matrix.channels = columns;
  matrix.first_sample = span.first;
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
  if (plot.input.notes.is_adjusted) take_adjusted(*this, plot.input);
  for (const Message& choice : plot.choices) console.note(first.label() + ": " + choice);
  if (!without_threshold) note_default_rate(plot.spec, console);
  return plot;
}

schema::RqaLabels PlotSources::labels(const Request& request, std::optional<std::size_t> start,
                                      std::size_t samples, const Console& console) const {
  schema::RqaLabels labels{.series = first.record() + columns,
                           .convention = request.convention,
                           .windows = sweep.windows,
                           .spell = console.spelling()};
  if (start) labels.time = first.recording.time(*start);
  if (const io::Timeline time(first.recording); time.has_clock()) {
    const std::size_t from = start.value_or(0);
    labels.series += {{"date", time.date(from)}, {"end_date", time.date(from + samples - 1)}};
  }
  if (cross) labels.cross = cross->record();
  for (std::size_t k = 0; k < joint.size(); ++k)
    labels.joint.push_back({joint[k]->record(), request.joint[k].own});
  return labels;
}

PlotReader::PlotReader(const Request& request, Console& console) : request_(request), reader_(console) {
  read_shared();
}

void PlotReader::read_shared() {
  if (!request_.cross_file.empty()) cross_ = read_cross(request_.cross_file);
  joint_.clear();
  if (request_.joint_files.empty()) return;
  for (std::size_t k = 0; k < request_.joint.size(); ++k) {
    joint_.push_back(read_joint(joint_entry(request_.joint_files, k), k));
  }
}

io::ReadOptions PlotReader::options_for(const RqaSpec& spec, const std::string& column) const {
  io::ReadOptions options = request_.read;
  options.categorical = spec.match == Match::category;
  if (options.categorical) options.categories = pair_labels_;
  if (!column.empty()) options.column = column;
  if (!is_precomputed(spec)) return options;
  if (options.column.empty()) options.column = "1:";
  if (options.layout == io::Layout::automatic) options.layout = io::Layout::columns;
  options.missing.emplace_back("none");
  options.gaps = io::Gaps::close;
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

// With --column, --samples chooses only the rows.
Source PlotReader::read_matrix(const std::string& file, io::ReadOptions options) {
  Source matrix = reader_.read(file, options, false);
  std::optional<io::SampleSpan> span;
  if (!options.samples.empty() && request_.read.column.empty()) {
    span = {matrix.recording.first_sample, matrix.recording.length()};
    const std::vector<Argument> parts = Argument{"--samples", options.samples}.split(':');
    if (parts.size() == 3 && !parts[2].text.empty()) parse(parts[2], span->step);
    options.samples.clear();
    matrix = reader_.read(file, options, false);
  }
  make_matrix(matrix.recording);
  if (span) crop_matrix(matrix.recording, *span);
  return matrix;
}

PlotSources PlotReader::read(const std::string& file, const std::string& column) {
  PlotSources sources{.joint = joint_};
  io::ReadOptions options = options_for(request_.spec, column);
  if (request_.is_cross()) {
    sources.cross = cross_ ? cross_ : read_cross(file);
    // A label must have one code in both series.
    options.categories = sources.cross->recording.categories;
  }
  sources.first = is_precomputed(request_.spec) ? read_matrix(file, options) : reader_.read(file, options);
  for (std::size_t k = joint_.size(); k < request_.joint.size(); ++k)
    sources.joint.push_back(read_joint(file, k));
  return sources;
}

SharedSource PlotReader::read_member(const std::string& file, bool is_second) {
  constexpr std::size_t most_kept_values = std::size_t{1} << 23;
  if (const auto known = members_.find({is_second, file}); known != members_.end()) return known->second;
  SharedSource source;
  if (!is_second) {
    source = std::make_shared<const Source>(reader_.read(file, options_for(request_.spec, {})));
  } else {
    source = request_.is_cross() ? read_cross(file) : read_joint(file, 0);
  }
  if (source->recording.categories.size() > pair_labels_.size()) pair_labels_ = source->recording.categories;
  member_values_ += source->recording.values.size();
  if (member_values_ > most_kept_values) {
    members_.clear();
    member_values_ = 0;
  }
  return members_[{is_second, file}] = source;
}

PlotSources PlotReader::read_pair(const std::string& first, const std::string& second) {
  PlotSources sources{*read_member(first, false)};
  (request_.is_cross() ? sources.cross : sources.joint.emplace_back()) = read_member(second, true);
  return sources;
}

std::vector<PlotSources> PlotReader::read_all(const std::string& file, bool each_column) {
  std::vector<PlotSources> plots;
  if (!each_column) {
    plots.push_back(read(file));
    return plots;
  }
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
