#include "recurrence/device/samples.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence {
namespace {

using layout::int32;
using layout::uint32;

// A short series takes no time even if all its cells are in doubt.
constexpr std::size_t specimens = 256;
constexpr std::size_t samples_for_specimens = 1024;

struct SurveyPart {
  double least;
  double greatest;
  double last;
  std::uint32_t infinite;
  std::uint32_t fractional;
  std::uint32_t missing;
  std::uint32_t unused;
};

}  // namespace

ResidentJob::ResidentJob(runtime::Stream& own_stream, const Job& own_job, const Tuning& own_tuning)
    : stream(own_stream),
      job(own_job),
      tuning(own_tuning),
      rows(place(job.rows)),
      columns(job.columns ? place(*job.columns) : rows) {
  std::vector<ChannelSurvey> channels(job.rows.channels());
  validity.rows = survey(job.rows, rows, channels, "the series");
  validity.columns =
      job.columns ? survey(*job.columns, columns, channels, "the cross series") : validity.rows;
  views_.emplace(job, std::move(channels), [this](std::size_t channel) { return values_of(channel); });
  make_planes();
  if (validity.has_gaps()) make_valid_bits();
  if (tuning.input == InputPath::image && planes.bytes / sizeof(float) <= tuning.max_image_texels) {
    image = stream.float_image(planes);
  }
}

runtime::Source ResidentJob::sample_source(std::string name) const {
  runtime::Source source(std::move(name));
  source.define("NATIVE_FLOAT64", int{tuning.native_float64}).define("CHANNELS", job.rows.channels());
  return source.add("common/float64.cl").add("recurrence/samples.cl");
}

ResidentJob::Raw ResidentJob::place(const Series& series) {
  const std::optional<DeviceSamples>& samples = series.device_samples();
  if (!samples) return {stream.upload(series.values()), {0, uint32(series.length())}};
  return {stream.borrow(*samples),
          {samples->offset, uint32(series.length())},
          samples->type == SampleType::float32};
}

ValidVectors ResidentJob::survey(const Series& series, const Raw& raw, std::vector<ChannelSurvey>& channels,
                                 std::string_view name) {
  constexpr std::size_t long_series = 1 << 18;
  if (series.device_samples() || series.length() > long_series)
    return survey_on_device(series, raw, channels, name);
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    const series::Channels own{series.values(), channels.size(), channel};
    channels[channel].range.include(series::range_of(own));
    if (series.length() < samples_for_specimens) continue;
    for (const double specimen : series::specimens_of(own, specimens, series.length() / specimens))
      channels[channel].specimens.push_back(specimen);
  }
  return {series.values(), series.channels(), job.embeddings};
}

ValidVectors ResidentJob::survey_on_device(const Series& series, const Raw& raw,
                                           std::vector<ChannelSurvey>& channels, std::string_view name) {
  const std::size_t chunk = base::round_up(base::divide_up(raw.layout.length, 16384), 256);
  const std::size_t chunks = base::divide_up(raw.layout.length, chunk);
  const std::size_t words = channels.size() * chunks * chunk / 32;
  const runtime::Kernel kernel = stream.kernel(
      sample_source("survey").define("FLOAT32", int{raw.is_float32}).add("recurrence/survey.cl"), "survey");
  const runtime::Buffer output = stream.allocate(chunks * channels.size() * sizeof(SurveyPart));
  const runtime::Buffer missing_bits = stream.allocate(words * sizeof(std::uint32_t));
  stream.launch_items(kernel, {chunks, channels.size(), 1},
                      {raw.values, raw.layout, uint32(chunk), uint32(chunks), output, missing_bits});
  const std::vector<SurveyPart> parts = stream.download<SurveyPart>(output, chunks * channels.size());
  bool has_gaps = false;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    std::vector<double> storage;
    // The samples come to the host only to name the place of the error.
    if (parts[part].infinite != 0)
      series::check_finite(stream.host_values(series, storage), series.channels(), name);
    channels[part / chunks].range.include(
        {parts[part].least, parts[part].greatest, parts[part].fractional == 0});
    if (part % chunks % base::divide_up(chunks, specimens) == 0 && series.length() >= samples_for_specimens)
      channels[part / chunks].specimens.push_back(parts[part].last);
    has_gaps = has_gaps || parts[part].missing != 0;
  }
  if (!has_gaps) return {};
  const std::vector<std::uint32_t> missing = stream.download<std::uint32_t>(missing_bits, words);
  return {series.length(), job.embeddings, [&](std::size_t sample, std::size_t channel) {
            return (missing[(channel * chunks * chunk + sample) / 32] >> sample % 32 & 1) != 0;
          }};
}

void ResidentJob::make_planes() {
  // Walks read past the ends of a series by up to a group's lines, a tile and two words.
  const std::size_t margin = tuning.group_lines() + tuning.tile + 96;
  const std::size_t column_start = job.columns ? rows.layout.length + 2 * margin : 0;
  const std::size_t plane = column_start + columns.layout.length + 2 * margin;
  scene = {rows.layout, columns.layout, int32(plane), int32(margin), int32(column_start + margin)};
  for (std::size_t place = 0; place < job.embeddings.size(); ++place) {
    scene.dims.at(place) = int32(job.embeddings[place].dim);
    scene.delays.at(place) = int32(job.embeddings[place].delay);
  }
  const std::size_t floats = plane * job.rows.channels();
  planes = stream.allocate((tuning.culls() ? 3 : 1) * floats * sizeof(float));
}

std::vector<series::Channels> ResidentJob::values_of(std::size_t channel) {
  std::vector<series::Channels> values;
  const auto add = [&](const Series& series, std::vector<double>& storage) {
    values.push_back(
        {storage.empty() ? stream.host_values(series, storage) : storage, series.channels(), channel});
  };
  add(job.rows, fetched_[0]);
  if (job.columns) add(*job.columns, fetched_[1]);
  return values;
}

void ResidentJob::suit(std::size_t embedding, double distance) {
  std::vector<std::shared_ptr<const View>> views(job.embeddings.size());
  for (std::size_t own = 0; own < job.embeddings.size(); ++own)
    views[own] = views_->for_distance(own, own == embedding ? distance : 0);
  show(std::move(views));
}

void ResidentJob::suit(std::span<const Plot> plots) {
  std::vector<std::shared_ptr<const View>> views(job.embeddings.size());
  for (std::size_t own = 0; own < job.embeddings.size(); ++own) views[own] = views_->for_plots(own, plots);
  show(std::move(views));
}

float ResidentJob::zoom(const Embedding& embedding) const {
  const auto own = std::ranges::find(job.embeddings, embedding.first_channel, &Embedding::first_channel);
  return shown_[static_cast<std::size_t>(own - job.embeddings.begin())]->zoom;
}

void ResidentJob::show(std::vector<std::shared_ptr<const View>> views) {
  if (views == shown_) return;
  shown_.clear();
  std::vector<ChannelMap> maps;
  std::vector<Shift> shifts;
  std::vector<std::uint32_t> first_shifts{0};
  for (const std::shared_ptr<const View>& view : views) {
    maps.insert(maps.end(), view->filter.maps().begin(), view->filter.maps().end());
    for (const std::vector<Shift>& own : view->shifts) {
      shifts.insert(shifts.end(), own.begin(), own.end());
      first_shifts.push_back(uint32(shifts.size()));
    }
  }
  const runtime::Buffer device_maps = stream.upload(maps);
  const runtime::Buffer device_shifts = shifts.empty() ? runtime::Buffer{} : stream.upload(shifts);
  const runtime::Buffer device_firsts = shifts.empty() ? runtime::Buffer{} : stream.upload(first_shifts);
  const auto margin = static_cast<std::size_t>(scene.row_origin);
  const auto plane = static_cast<std::size_t>(scene.plane);
  const auto narrow = [&](const Raw& raw, std::size_t start) {
    const runtime::Kernel kernel = stream.kernel(
        sample_source("narrow").define("FLOAT32", int{raw.is_float32}).add("recurrence/narrow.cl"), "narrow");
    stream.launch_items(kernel, {raw.layout.length + 2 * margin, maps.size(), 1},
                        {raw.values, raw.layout, device_maps, device_shifts, device_firsts, uint32(start),
                         uint32(margin), uint32(plane), planes});
  };
  narrow(rows, 0);
  if (job.columns) narrow(columns, static_cast<std::size_t>(scene.column_origin) - margin);
  if (tuning.culls()) {
    const std::size_t floats = plane * maps.size();
    const runtime::Source boxes =
        runtime::Source("boxes").define("BLOCK", tuning.cull_block).add("recurrence/boxes.cl");
    stream.launch_items(stream.kernel(boxes, "find_boxes"), {floats, 1, 1}, {planes, uint32(floats)});
  }
  shown_ = std::move(views);
}

void ResidentJob::make_valid_bits() {
  std::vector<std::uint32_t> words(static_cast<std::size_t>(scene.plane) / 32 + 2);
  const auto mark = [&](const ValidVectors& valid, std::size_t origin, std::size_t length) {
    for (std::size_t vector = 0; vector < length; ++vector) {
      if (valid.contains(vector)) words[(origin + vector) / 32] |= 0x80000000U >> (origin + vector) % 32;
    }
  };
  mark(validity.rows, static_cast<std::size_t>(scene.row_origin), rows.layout.length);
  if (job.columns)
    mark(validity.columns, static_cast<std::size_t>(scene.column_origin), columns.layout.length);
  valid_bits = stream.upload(words);
}

}  // namespace clrecur::recurrence
