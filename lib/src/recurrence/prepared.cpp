#include "recurrence/prepared.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "recurrence/limits.hpp"
#include "recurrence/transform.hpp"

namespace clrecur::recurrence {
namespace {

const Series& series_of(const RqaInput& input, std::size_t place) {
  return place == 0 ? input.series : input.joint[place - 1].series;
}

void check_series(const Series& series, const RqaSpec& spec, const std::string& name) {
  const std::size_t needed = (spec.dim - 1) * spec.delay + 1;
  if (series.length() < needed) {
    throw InputError(fmt::format("too few samples: {} has {}, but dim {} with delay {} needs at least {}",
                                 name, series.length(), spec.dim, spec.delay, needed));
  }
  if (series.channels() > max_components / spec.dim) {
    throw InputError(fmt::format("{} has {} channels: with dim {}, that is past the limit of {} components",
                                 name, series.channels(), spec.dim, max_components));
  }
  check_finite(series.values(), series.channels(), name);
}

void check_size(const RqaInput& input) {
  double channels = 0;
  for (std::size_t place = 0; place <= input.joint.size(); ++place) {
    channels += static_cast<double>(series_of(input, place).channels());
  }
  const double values = channels * (static_cast<double>(input.series.length()) +
                                    static_cast<double>(input.cross ? input.cross->length() : 0));
  if (values > max_values) {
    throw InputError(
        fmt::format("{:.0f} values are past the limit of {} for one analysis", values, max_values));
  }
}

// An engine has waited for a series' events as it was made, and the application may have released them since.
Series without_events(const Series& series) {
  if (!series.device_samples()) return series;
  DeviceSamples samples = *series.device_samples();
  samples.wait_for.clear();
  return samples;
}

// Symbols recur when their distance is 0, and an order pattern is one symbol.
Embedding embedding_of(const RqaSpec& spec, std::size_t first_channel, std::size_t channels) {
  const std::size_t dim = spec.match == Match::order_pattern ? 1 : spec.dim;
  return {first_channel, channels, dim, dim == 1 ? 1 : spec.delay,
          spec.match == Match::distance ? spec.metric : Metric::maximum};
}

}  // namespace

std::vector<RqaSpec> specs_of(const RqaInput& input, const RqaSpec& spec) {
  std::vector<RqaSpec> specs{spec};
  for (const JointSeries& other : input.joint) specs.push_back(other.spec.value_or(spec));
  return specs;
}

std::size_t longest_reach(std::span<const RqaSpec> specs) {
  std::size_t reach = 0;
  for (const RqaSpec& spec : specs) reach = std::max(reach, (spec.dim - 1) * spec.delay);
  return reach;
}

void check_input(const RqaInput& input, const RqaSpec& spec, const std::string& name) {
  const std::vector<RqaSpec> specs = specs_of(input, spec);
  for (const RqaSpec& own : specs) validate(own);
  if (input.cross && !input.joint.empty()) throw OptionError("a plot cannot be both cross and joint");
  if (specs.size() > max_joint_series) {
    throw OptionError(
        fmt::format("a joint plot takes at most {} series, not {}", max_joint_series, specs.size()));
  }
  if (spec.network && (input.cross || std::any_of(specs.begin(), specs.end(), [](const RqaSpec& own) {
                         return own.neighbours.has_value();
                       }))) {
    throw OptionError("a recurrence network needs a symmetric plot: neither a cross plot nor neighbours");
  }
  check_size(input);
  check_series(input.series, spec, name);
  if (input.cross) {
    check_series(*input.cross, spec, "the cross series");
    if (input.cross->channels() != input.series.channels()) {
      throw InputError(fmt::format("the cross series has {} channels, but {} has {}", input.cross->channels(),
                                   name, input.series.channels()));
    }
  }
  for (std::size_t place = 1; place < specs.size(); ++place) {
    const std::string other = specs.size() == 2 ? "the joint series" : fmt::format("joint series {}", place);
    if (series_of(input, place).length() != input.series.length()) {
      throw InputError(fmt::format("{} has {} samples, but {} has {}: a joint plot needs equal lengths",
                                   other, series_of(input, place).length(), name, input.series.length()));
    }
    check_series(series_of(input, place), specs[place], other);
  }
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
  }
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
  if (inputs.size() == 1 && first.joint.empty() && !needs_transform(spec, spec.rounding)) return;

  for (const RqaInput& input : inputs) append(input, specs);
  job_.rows = Series(row_values_, channels);
  if (job_.columns) job_.columns = Series(column_values_, channels);
}

void Prepared::append(const RqaInput& input, std::span<const RqaSpec> specs) {
  const auto values_of = [&](const Series& series, const RqaSpec& spec, std::string_view name) {
    std::vector<double> storage;
    const std::span<const double> values = stream_.host_values(series, storage);
    if (series.device_samples()) check_finite(values, series.channels(), name);
    return transformed(values, series.channels(), spec, specs.front().rounding, name);
  };
  const std::size_t channels = job_.embeddings.back().first_channel + job_.embeddings.back().channels;
  const std::size_t start = row_values_.size();
  row_values_.resize(start + input.series.length() * channels);
  for (std::size_t place = 0; place < specs.size(); ++place) {
    const Embedding& embedding = job_.embeddings[place];
    const std::vector<double> values =
        values_of(series_of(input, place), specs[place], place == 0 ? "the series" : "the joint series");
    for (std::size_t sample = 0; sample < input.series.length(); ++sample) {
      std::copy_n(&values[sample * embedding.channels], embedding.channels,
                  &row_values_[start + sample * channels + embedding.first_channel]);
    }
  }
  if (input.cross) {
    const std::vector<double> values = values_of(*input.cross, specs.front(), "the cross series");
    column_values_.insert(column_values_.end(), values.begin(), values.end());
  }
}

std::vector<Channels> Prepared::samples_of(const Task& task, std::size_t embedding) {
  const std::size_t stride = job_.rows.channels();
  const Embedding& own = job_.embeddings[embedding];
  const auto part = [&](const Series& series, std::vector<double>& storage, std::size_t first,
                        std::size_t vectors) {
    const std::span<const double> values =
        storage.empty() ? stream_.host_values(without_events(series), storage) : storage;
    return Channels{values.subspan(first * stride, (vectors + reach_) * stride), stride, own.first_channel,
                    own.channels};
  };
  std::vector<Channels> parts{part(job_.rows, row_values_, task.first_row, task.rows)};
  if (job_.columns) {
    parts.push_back(part(*job_.columns, column_values_, task.first_column, task.columns));
  } else if (task.first_column != task.first_row || task.columns != task.rows) {
    parts.push_back(part(job_.rows, row_values_, task.first_column, task.columns));
  }
  return parts;
}

}  // namespace clrecur::recurrence
