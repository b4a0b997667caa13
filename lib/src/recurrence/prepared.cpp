#include "recurrence/prepared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "recurrence/limits.hpp"

namespace clrecur::recurrence {
namespace {

const Series& series_of(const RqaInput& input, std::size_t place) {
  return place == 0 ? input.series : input.joint[place - 1].series;
}

constexpr std::string_view cross_name = "the cross series";

std::string_view name_of_place(std::size_t place) { return place == 0 ? "the series" : "the joint series"; }

Series part_of(const Series& series, std::size_t first, std::size_t length) {
  const std::size_t channels = series.channels();
  if (!series.device_samples())
    return {series.values().subspan(first * channels, length * channels), channels};
  DeviceSamples samples = *series.device_samples();
  samples.offset += first * channels;
  samples.length = length;
  return samples;
}

Lags listed_lags(const RqaSpec& spec) { return spec.lags ? parse_lags(*spec.lags) : Lags(); }

// Of the channel with the most lags.
std::size_t dim_of(const RqaSpec& spec) {
  std::size_t dim = spec.dim;
  for (const std::vector<std::size_t>& own : listed_lags(spec)) dim = std::max(dim, own.size());
  return dim;
}

void check_series(const Series& series, const RqaSpec& spec, const Message& name) {
  const std::size_t needed = vector_reach(spec) + 1;
  if (series.length() < needed) {
    const std::string needs =
        spec.lags ? "the lags need" : fmt::format("dim {} with delay {} needs", spec.dim, spec.delay);
    throw InputError("too few samples: " + name +
                     fmt::format(" has {}, but {} at least {}", series.length(), needs, needed));
  }
  const std::size_t dim = dim_of(spec);
  if (series.channels() > max_components / dim) {
    throw InputError(name +
                     fmt::format(" has {} channels: with dim {}, that is past the limit of {} components",
                                 series.channels(), dim, max_components));
  }
  if (const std::size_t lists = listed_lags(spec).size(); lists > 1 && lists != series.channels()) {
    throw InputError(mention("lags") + fmt::format(" has lists for {} channels, but ", lists) + name +
                     fmt::format(" has {}", series.channels()));
  }
  if (spec.metric == Metric::cosine && spec.match == Match::distance && dim * series.channels() == 1) {
    throw InputError(mention("metric", "cosine") + " needs vectors with an angle between them: raise " +
                     mention("dim") + ", or take several channels");
  }
  series::check_finite(series.values(), series.channels(), name);
}

void check_size(const RqaInput& input, std::size_t limit) {
  double channels = 0;
  for (std::size_t place = 0; place <= input.joint.size(); ++place) {
    channels += static_cast<double>(series_of(input, place).channels());
  }
  const double values = channels * (static_cast<double>(input.series.length()) +
                                    static_cast<double>(input.cross ? input.cross->length() : 0));
  if (values > static_cast<double>(limit)) {
    throw InputError(fmt::format("{:.0f} values are past the limit of {} for one analysis", values, limit));
  }
}

// Symbols recur when their distance is 0, and an order pattern is one symbol.
Embedding embedding_of(const RqaSpec& spec, std::size_t first_channel, std::size_t channels) {
  const std::size_t dim = spec.match == Match::order_pattern ? 1 : dim_of(spec);
  return {first_channel, channels, dim, dim == 1 ? 1 : spec.delay,
          spec.match == Match::distance && !is_precomputed(spec) ? spec.metric : Metric::maximum};
}

}  // namespace

bool has_rate(const RqaSpec& spec) {
  return spec.match == Match::distance && !spec.threshold && !spec.neighbours &&
         (spec.rate || spec.default_neighbourhood == DefaultNeighbourhood::rate);
}

std::vector<RqaSpec> specs_of(const RqaInput& input, const RqaSpec& spec) {
  std::vector<RqaSpec> specs{spec};
  for (const JointSeries& other : input.joint) specs.push_back(other.spec.value_or(spec));
  for (RqaSpec& own : specs) {
    if (is_precomputed(own)) own.ties = Ties::include;
    if (own.neighbours && own.euclidean_neighbours && !is_precomputed(own)) own.metric = Metric::euclidean;
    if (own.match != Match::distance || own.threshold || own.neighbours || has_rate(own)) continue;
    own.threshold = std::sqrt(static_cast<double>(own.dim));
    own.threshold_unit = ThresholdUnit::std;
  }
  return specs;
}

std::size_t vector_reach(const RqaSpec& spec) {
  std::size_t reach = (spec.dim - 1) * spec.delay;
  for (const std::vector<std::size_t>& own : listed_lags(spec)) reach = std::max(reach, own.back());
  return reach;
}

std::size_t longest_reach(std::span<const RqaSpec> specs) {
  std::size_t reach = 0;
  for (const RqaSpec& spec : specs) reach = std::max(reach, vector_reach(spec));
  return reach;
}

void check_plot(const RqaInput& input, const RqaSpec& spec, const Message& name) {
  const std::vector<RqaSpec> specs = specs_of(input, spec);
  for (const RqaSpec& own : specs) validate(own);
  if (input.cross && !input.joint.empty())
    throw OptionError(mention("cross") + " and " + mention("joint") + " exclude each other");
  if (specs.size() > max_joint_series) {
    throw OptionError(
        fmt::format("a joint plot takes at most {} series, not {}", max_joint_series, specs.size()));
  }
  if (spec.network && (input.cross || std::any_of(specs.begin(), specs.end(), [](const RqaSpec& own) {
                         return own.neighbours.has_value();
                       }))) {
    throw OptionError(mention("network") + " needs a symmetric plot: neither a cross plot nor neighbours");
  }
  if (std::ranges::any_of(specs, is_precomputed) && !input.notes.matrix)
    throw OptionError("a precomputed matrix can neither be part of a joint plot nor have surrogates");
  if (spec.rectangles && std::ranges::count(specs, Match::distance, &RqaSpec::match) > 0)
    throw OptionError(mention("rectangles") + " needs " + mention("match", "category") + " for each series");
  if (spec.estimate && !input.joint.empty())
    throw OptionError(mention("joint") + " and " + mention("estimate") + " exclude each other");
  check_size(input, spec.estimate ? max_estimated_values : max_values);
  check_series(input.series, spec, name);
  if (input.cross) {
    check_series(*input.cross, spec, "the cross series");
    if (input.cross->channels() != input.series.channels()) {
      throw InputError(fmt::format("the cross series has {} channels, but ", input.cross->channels()) + name +
                       fmt::format(" has {}", input.series.channels()));
    }
  }
  for (std::size_t place = 1; place < specs.size(); ++place) {
    const std::string other = specs.size() == 2 ? "the joint series" : fmt::format("joint series {}", place);
    if (series_of(input, place).length() != input.series.length()) {
      throw InputError(fmt::format("{} has {} samples, but ", other, series_of(input, place).length()) +
                       name +
                       fmt::format(" has {}: a joint plot needs equal lengths", input.series.length()));
    }
    check_series(series_of(input, place), specs[place], other);
  }
}

void check_input(const RqaInput& input, const RqaSpec& spec, const Message& name) {
  if (spec.estimate)
    throw OptionError(mention("estimate") +
                      " gives only the measures of a plot, and this needs all its cells");
  check_plot(input, spec, name);
}

void check_device_samples(runtime::Stream& stream, const RqaInput& input, const Message& name) {
  const auto check = [&](const Series& series, const Message& own_name) {
    if (!series.device_samples()) return;
    for (const series::Summary& summary :
         series::summarise(stream, series::channels_of(series), series::Depth::range))
      series::refuse_infinity(stream, series, summary, own_name);
  };
  for (std::size_t place = 0; place <= input.joint.size(); ++place)
    check(series_of(input, place), place == 0 ? name : name_of_place(place));
  if (input.cross) check(*input.cross, cross_name);
}

RqaInput window_of(RqaInput input, std::size_t first, std::size_t width) {
  input.series = part_of(input.series, first, width);
  if (input.cross) input.cross = part_of(*input.cross, first, width);
  for (JointSeries& other : input.joint) other.series = part_of(other.series, first, width);
  return input;
}

Series without_events(const Series& series) {
  if (!series.device_samples()) return series;
  DeviceSamples samples = *series.device_samples();
  samples.wait_for.clear();
  return samples;
}

Prepared::Prepared(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec)
    : stream_(stream), job_{inputs.front().series, inputs.front().cross} {
  const RqaInput& first = inputs.front();
  const std::vector<RqaSpec> specs = specs_of(first, spec);
  reach_ = longest_reach(specs);

  std::size_t channels = 0;
  for (std::size_t place = 0; place < specs.size(); ++place) {
    job_.embeddings.push_back(embedding_of(specs[place], channels, series_of(first, place).channels()));
    channels += job_.embeddings.back().channels;
    job_.lags.push_back(listed_lags(specs[place]));
  }
  job_.matrix = first.notes.matrix;
  job_.float32_arithmetic = spec.rounding == Rounding::all;
  // float32 cannot tell symbols or ranks apart, nor centre each series of a batch.
  job_.exact = spec.precision == Precision::exact || inputs.size() > 1 ||
               std::any_of(specs.begin(), specs.end(),
                           [](const RqaSpec& own) { return own.neighbours || own.match != Match::distance; });

  std::size_t first_row = 0;
  std::size_t first_column = 0;
  for (const RqaInput& input : inputs) {
    const std::size_t rows = input.series.length();
    const std::size_t columns = input.cross ? input.cross->length() : rows;
    tasks_.push_back({first_row, rows - reach_, first_column, columns - reach_});
    first_row += rows;
    first_column += columns;
  }
  if (inputs.size() == 1 && first.joint.empty() && !series::needs_transform(spec, spec.rounding)) return;

  std::vector<series::Piece> rows;
  std::vector<series::Piece> columns;
  for (std::size_t task = 0; task < inputs.size(); ++task) {
    for (std::size_t place = 0; place < specs.size(); ++place) {
      rows.push_back({&series_of(inputs[task], place), &specs[place], name_of_place(place),
                      tasks_[task].first_row, job_.embeddings[place].first_channel});
    }
    if (first.cross) columns.push_back({&*inputs[task].cross, &spec, cross_name, tasks_[task].first_column});
  }
  job_.rows = join(rows, channels, spec.rounding, rows_);
  if (first.cross) job_.columns = join(columns, channels, spec.rounding, columns_);
}

Series Prepared::join(std::span<const series::Piece> pieces, std::size_t channels, Rounding rounding,
                      Storage& storage) {
  if (std::none_of(pieces.begin(), pieces.end(),
                   [](const series::Piece& piece) { return piece.series->device_samples().has_value(); })) {
    storage.values = series::joined_on_host(stream_, pieces, channels, rounding);
    return {storage.values, channels};
  }
  storage.buffer = series::joined_on_device(stream_, pieces, channels, rounding);
  return series::series_in(storage.buffer, pieces.back().end_sample(), channels);
}

std::vector<series::Summary> Prepared::summaries(Tasks tasks, std::size_t embedding, series::Depth depth,
                                                 bool pool_channels) {
  const Series rows = without_events(job_.rows);
  const Series cross = without_events(job_.columns.value_or(job_.rows));
  const bool two_sides = job_.columns || std::any_of(tasks.begin(), tasks.end(), [](const Task& task) {
                           return task.first_column != task.first_row || task.columns != task.rows;
                         });
  const Embedding& own = job_.embeddings[embedding];
  std::vector<series::Stretch> stretches;
  for (const Task& task : tasks) {
    for (std::size_t channel = own.first_channel; channel < own.first_channel + own.channels; ++channel) {
      stretches.push_back({&rows, channel, task.first_row, task.rows + reach_});
      if (two_sides) stretches.push_back({&cross, channel, task.first_column, task.columns + reach_});
    }
  }
  return series::summarise(stream_, stretches, depth,
                           (two_sides ? 2 : 1) * (pool_channels ? own.channels : 1));
}

std::vector<double> Prepared::deviations(Tasks tasks, std::size_t embedding, bool of_sample) {
  std::vector<double> found;
  for (const series::Summary& summary : summaries(tasks, embedding, series::Depth::moments, true))
    found.push_back(of_sample ? summary.sample_deviation() : summary.deviation);
  return found;
}

std::vector<double> Prepared::distance_bounds(Tasks tasks, std::size_t embedding) {
  const Embedding& own = job_.embeddings[embedding];
  std::vector<double> bounds(tasks.size());
  if (job_.matrix || own.metric == Metric::cosine) {
    std::ranges::fill(bounds, job_.matrix ? series::range_of({job_.matrix->values()}).greatest : 3);
    return bounds;
  }
  const std::vector<series::Summary> channels = summaries(tasks, embedding, series::Depth::range, false);
  for (std::size_t place = 0; place < channels.size(); ++place)
    bounds[place / own.channels] += 2 * channels[place].range.half_width() * static_cast<double>(own.dim);
  return bounds;
}

}  // namespace clrecur::recurrence
