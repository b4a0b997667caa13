#include "view/answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "clrecur/error.hpp"
#include "view/preview.hpp"

namespace clrecur::cli::view {
namespace {

constexpr std::size_t most_tile_pixels = 1024;
constexpr std::size_t most_signal_pixels = 8192;
constexpr std::size_t most_lanes = 8;
constexpr std::size_t most_strip_windows = 20'000;

struct Reply {
  Record record;
  std::string bytes;
};

struct Asked {
  Scenes& scenes;
  Scene& scene;
  const Query& query;

  [[nodiscard]] std::size_t count(std::string_view name, std::size_t least, std::size_t most) const {
    const auto found = query.find(name);
    const Argument argument{name, found == query.end() ? std::string_view() : found->second};
    const std::size_t value = parse_count(argument, most);
    if (value < least) argument.refuse(fmt::format("at least {}", least));
    return value;
  }

  /// Within so many rows and columns.
  [[nodiscard]] Region region(std::size_t rows, std::size_t columns) const {
    const std::size_t i = count("i", 0, rows - 1);
    const std::size_t j = count("j", 0, columns - 1);
    return {i, count("rows", 1, rows - i), j, count("columns", 1, columns - j)};
  }
  [[nodiscard]] Region region() const { return region(scene.rows, scene.columns); }
};

Message::Spelling option_spelling() {
  static const Console console;
  return console.spelling();
}

Record region_record(const Region& region) {
  return {{"i", region.first_row},
          {"rows", region.rows},
          {"j", region.first_column},
          {"columns", region.columns}};
}

std::string time_text(const io::Recording& recording, std::size_t sample) {
  if (const io::Timeline time(recording); time.has_clock()) return time.date(sample);
  const std::string& name = recording.time_name;
  const std::size_t bracket = name.rfind('(');
  if (bracket != std::string::npos && name.ends_with(')'))
    return fmt::format("{:.10g} {}", recording.time(sample),
                       name.substr(bracket + 1, name.size() - bracket - 2));
  return fmt::format("{} {:.10g}", name.empty() ? "sample" : name, recording.time(sample));
}

std::string short_label(const Source& source) {
  return std::filesystem::path(source.file_label()).filename().string() + ", " + source.column();
}

// Empty unless the series is one channel of words.
std::string category_at(const io::Recording& recording, std::size_t sample) {
  if (recording.categories.empty() || recording.channels > 1 || std::isnan(recording.values[sample]))
    return "";
  return recording.categories.at(static_cast<std::size_t>(recording.values[sample]));
}

Reply about_plot(const Asked& asked) {
  const Scene& scene = asked.scene;
  const auto& [input, spec, choices] = scene.plot;
  const bool has_neighbours =
      spec.neighbours || std::ranges::any_of(input.joint, [](const JointSeries& further) {
        return further.spec && further.spec->neighbours;
      });
  Record controls{{"column", scene.options->request.read.column},
                  {"dim", spec.dim},
                  {"delay", spec.delay},
                  {"metric", spec.metric},
                  {"theiler", spec.theiler.value_or(input.cross ? 0 : 1)}};
  if (spec.threshold) {
    controls.push_back({"threshold", spec.threshold});
  } else if (spec.neighbours) {
    controls.push_back({"neighbours", spec.neighbours});
  } else if (spec.match == Match::distance) {
    controls.push_back({"rate", spec.rate.value_or(default_rate)});
  }
  std::vector<std::string> automatic;
  const RqaSpec& given = scene.options->request.spec;
  if (given.dim == auto_value) automatic.emplace_back("dim");
  if (given.delay == auto_value) automatic.emplace_back("delay");
  if (given.theiler == auto_value || (!given.theiler && !automatic.empty() && !input.cross))
    automatic.emplace_back("theiler");
  std::vector<std::string> notes;
  notes.reserve(choices.size() + scene.cautions.size());
  for (const Message& choice : choices) notes.push_back(choice.text(option_spelling()));
  for (const Caution& caution : scene.cautions) notes.push_back(caution.message.text(option_spelling()));
  return {{{"first", short_label(scene.sources.first)},
           {"second", &scene.second() == &scene.sources.first ? Value() : short_label(scene.second())},
           {"channel", scene.sources.first.column()},
           {"rows", scene.rows},
           {"columns", scene.columns},
           {"reach", scene.reach()},
           {"is_cross", input.cross.has_value()},
           {"is_symmetric", !input.cross && !has_neighbours},
           {"controls", controls},
           {"automatic", automatic},
           {"threshold_unit", asked.scenes.options().request.spec.threshold_unit},
           {"zoom", scene.zoom ? Value(region_record(*scene.zoom)) : Value()},
           {"scale_max", scene.options->matrix.scale_max()},
           {"notes", notes}}};
}

Reply about_threshold(const Asked& asked) {
  return asked.scene.with_matrix([](RecurrencePlot& matrix) {
    return Reply{{{"threshold", matrix.threshold()}, {"has_spread_ties", matrix.has_spread_ties()}}};
  });
}

Reply about_channels(const Asked& asked) {
  schema::List channels;
  for (const io::FileColumn& column : channels_of(asked.scenes.options()))
    channels.emplace_back(Record{{"column", column.place + 1}, {"name", column.name}});
  return {{{"channels", channels}}};
}

// Its values follow as float64.
Reply picture_reply(const Picture& picture) {
  const std::span bytes = std::as_bytes(std::span(picture.values));
  return {region_record(picture.region) + Record{{"width", picture.rows},
                                                 {"height", picture.columns},
                                                 {"valid_rows", picture.valid_rows},
                                                 {"valid_columns", picture.valid_columns}},
          {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

Reply about_preview(const Asked& asked) { return picture_reply(preview(asked.scene).value_or(Picture{})); }

Reply about_tile(const Asked& asked) {
  const Region region = asked.region();
  const std::size_t width = asked.count("width", 1, most_tile_pixels);
  const std::size_t height = asked.count("height", 1, most_tile_pixels);
  return picture_reply(
      asked.scene.with_matrix([&](RecurrencePlot& matrix) { return matrix.picture(width, height, region); }));
}

// For each channel, the lowest and the highest sample in each of so many equal parts of a stretch.
Record envelope(const plot::Signal& signal, std::size_t first, std::size_t count, std::size_t parts) {
  parts = std::min(parts, count);
  schema::List lanes;
  for (std::size_t channel = 0; !signal.values.empty() && channel < std::min(signal.channels, most_lanes);
       ++channel) {
    schema::Reals low(parts, std::numeric_limits<double>::quiet_NaN());
    schema::Reals high = low;
    for (std::size_t part = 0; part < parts; ++part) {
      for (std::size_t sample = part * count / parts; sample < (part + 1) * count / parts; ++sample) {
        const double value = signal.values[(first + sample) * signal.channels + channel];
        low[part] = std::fmin(low[part], value);
        high[part] = std::fmax(high[part], value);
      }
    }
    lanes.emplace_back(Record{{"low", std::move(low)}, {"high", std::move(high)}});
  }
  return {{"first", first}, {"count", count}, {"lanes", std::move(lanes)}};
}

Reply about_signals(const Asked& asked) {
  const Region region = asked.region();
  const auto along = [](const Source& source, std::size_t first, std::size_t count, std::size_t pixels) {
    const plot::Signal signal = signal_of(source);
    const plot::TimeTicks ticks =
        plot::time_ticks(signal.time, first, count, std::max<std::size_t>(pixels / 80, 2));
    return envelope(signal, first, count, pixels) +
           Record{{"ticks", ticks.samples}, {"labels", ticks.labels}, {"title", ticks.title}};
  };
  const Scene& scene = asked.scene;
  return {{{"i", along(scene.sources.first, region.first_row, region.rows,
                       asked.count("width", 1, most_signal_pixels))},
           {"j", along(scene.second(), region.first_column, region.columns,
                       asked.count("height", 1, most_signal_pixels))}}};
}

Reply about_cell(const Asked& asked) {
  Scene& scene = asked.scene;
  const Region cell{asked.count("i", 0, scene.rows - 1), 1, asked.count("j", 0, scene.columns - 1), 1};
  const auto at = [&](const Source& source, std::size_t sample) {
    const std::size_t count =
        std::min(std::max<std::size_t>(2 * (scene.reach() + 1), 100),
                 source.recording.length() - std::min(sample, source.recording.length()));
    return envelope(signal_of(source), sample, count, 400) +
           Record{{"time", is_precomputed(scene.plot.spec) ? fmt::format("vector {}", sample)
                                                           : time_text(source.recording, sample)},
                  {"category", category_at(source.recording, sample)}};
  };
  Value seconds;
  if (const io::Recording& recording = scene.sources.first.recording;
      recording.seconds_per_unit && !scene.sources.cross) {
    const io::Timeline time(recording);
    seconds = time.seconds(cell.first_column) - time.seconds(cell.first_row);
  }
  Value distance;
  const Match match = scene.plot.spec.match;
  if (scene.plot.input.joint.empty() && match == Match::distance) {
    scene.with_matrix([&](RecurrencePlot& matrix) {
      matrix.for_each_distance_row([&](std::size_t, std::span<const double> row) { distance = row[0]; },
                                   cell);
    });
  }
  // A joint plot compares each series with itself.
  return {{{"i", at(scene.sources.first, cell.first_row)},
           {"j", at(scene.sources.cross ? *scene.sources.cross : scene.sources.first, cell.first_column)},
           {"seconds", seconds},
           {"distance", distance}}};
}

// The samples of the region's vectors, analysed alone. Only a cross plot has other ones along j.
Reply about_selection(const Asked& asked) {
  const Scene& scene = asked.scene;
  const Region region = asked.region();
  const auto cut = [&](Series& series, std::size_t first, std::size_t vectors) {
    const std::size_t channels = series.channels();
    series =
        Series(series.values().subspan(first * channels, (vectors + scene.reach()) * channels), channels);
  };
  RqaInput input = scene.plot.input;
  cut(input.series, region.first_row, region.rows);
  for (JointSeries& further : input.joint) cut(further.series, region.first_row, region.rows);
  if (input.cross) cut(*input.cross, region.first_column, region.columns);
  RqaSpec spec = scene.plot.spec;
  spec.deseason.reset();  // the whole series has lost it
  const RqaResult result = rqa(asked.scenes.context(), input, spec);
  Record descriptions;
  for (const Measure& measure : result.measures()) {
    descriptions.push_back({std::string(measure.name), measure.undefined_reason.empty()
                                                           ? measure.description
                                                           : measure.undefined_reason});
  }
  const auto stretch = [&](const Source& source, std::size_t first, std::size_t vectors) {
    if (is_precomputed(scene.plot.spec)) return fmt::format("vectors {} to {}", first, first + vectors - 1);
    return fmt::format("{} to {}", time_text(source.recording, first),
                       time_text(source.recording, first + vectors + scene.reach() - 1));
  };
  std::string text = stretch(scene.sources.first, region.first_row, region.rows);
  text += input.cross ? ", against " + stretch(scene.second(), region.first_column, region.columns)
                      : fmt::format(" ({} samples)", result.samples);
  return {schema::record_of(result, {.spell = option_spelling()}, {.histograms = true}) +
          Record{{"descriptions", descriptions}, {"stretch", text}}};
}

Reply about_windows(const Asked& asked) {
  const Scene& scene = asked.scene;
  const std::size_t vectors = std::min(scene.rows, scene.columns);
  const std::size_t usual = std::min(std::clamp<std::size_t>(vectors / 50, 200, 5000), vectors);
  Windows windows = scene.sources.sweep.windows.value_or(Windows{usual + scene.reach(), (usual + 1) / 2});
  windows.step = windows.step.value_or(windows.width);
  if (vectors / *windows.step > most_strip_windows)
    throw OptionError(fmt::format("the strip takes up to {} windows: give a longer ", most_strip_windows) +
                      mention("step"));
  RqaSpec spec = scene.plot.spec;
  spec.confidence.reset();
  std::vector<std::string> names{"threshold"};
  for (const Measure& measure : measures_of(spec)) names.emplace_back(measure.name);
  std::vector<schema::Reals> values(names.size());
  for (const RqaResult& result : rqa_windows(asked.scenes.context(), scene.plot.input, spec, windows)) {
    auto column = values.begin();
    column++->push_back(result.threshold.value_or(std::numeric_limits<double>::quiet_NaN()));
    for (const Measure& measure : result.measures()) column++->push_back(measure.value);
  }
  Record measures;
  for (std::size_t k = 0; k < names.size(); ++k) measures.push_back({names[k], std::move(values[k])});
  return {{{"vectors", windows.width - scene.reach()}, {"step", windows.step}, {"measures", measures}}};
}

Reply about_command(const Asked& asked) { return {{{"command", asked.scene.command(asked.region())}}}; }

/// A folder that only this user can read.
class PrivateFolder {
 public:
  PrivateFolder() {
    std::filesystem::create_directory(path_);
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
  }
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() / ("clrecur-" + random_word());
};

Reply about_figure(const Asked& asked) {
  const auto format = asked.query.find("format");
  if (format == asked.query.end() ||
      (format->second != "png" && format->second != "svg" && format->second != "pdf"))
    throw OptionError("a figure is png, svg or pdf");
  Scene& scene = asked.scene;
  MatrixView view = scene.options->matrix;
  view.zoom_to(asked.region());
  const PrivateFolder folder;
  const plot::Figure figure = scene.options->look.at((folder.path() / ("plot." + format->second)).string());
  scene.with_matrix([&](RecurrencePlot& matrix) { view.draw(figure, matrix, scene.sources); });
  return {{}, io::read_bytes(figure.path)};
}

constexpr std::pair<std::string_view, Reply (*)(const Asked&)> questions[] = {
    {"plot", about_plot},       {"threshold", about_threshold}, {"channels", about_channels},
    {"preview", about_preview}, {"tile", about_tile},           {"signals", about_signals},
    {"cell", about_cell},       {"selection", about_selection}, {"windows", about_windows},
    {"command", about_command}, {"figure", about_figure}};

Reply reply_to(Scenes& scenes, const std::string& name, const Query& query) {
  try {
    for (const auto& [known, about] : questions) {
      if (known == name) return about({scenes, *scenes.get(query), query});
    }
    return {{{"error", "there is no such question"}}};
  } catch (const Error& error) {
    return {{{"error", error.message().text(option_spelling())}}};
  } catch (const std::bad_alloc&) {
    return {{{"error", "out of memory"}}};
  } catch (const std::exception& error) {
    return {{{"error", error.what()}}};
  }
}

}  // namespace

std::string answer(Scenes& scenes, const std::string& name, const Query& query) {
  const Reply reply = reply_to(scenes, name, query);
  return schema::to_json(reply.record) + "\n" + reply.bytes;
}

}  // namespace clrecur::cli::view
