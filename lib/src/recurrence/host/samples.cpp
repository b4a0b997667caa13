#include "recurrence/host/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/memory.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence::host {
namespace {

// A square is not rounded by itself, as in the twin.
template <class Round>
double distance_between(const double* row, const double* column, std::span<const std::size_t> offsets,
                        Metric metric, Round round) {
  double total = 0;
  if (metric == Metric::euclidean) {
    for (const std::size_t offset : offsets) {
      const double gap = round(row[offset] - column[offset]);
      total = round(total + gap * gap);
    }
    return std::sqrt(total);
  }
  for (const std::size_t offset : offsets) {
    const double gap = std::abs(round(row[offset] - column[offset]));
    total = metric == Metric::maximum ? std::max(total, gap) : round(total + gap);
  }
  return total;
}

ChannelSurvey survey_of(std::span<const double> values, Shortcuts shortcuts) {
  ChannelSurvey survey{series::range_of({values})};
  if (!takes(shortcuts, values.size() >= 512)) return survey;
  const std::size_t step = values.size() / std::clamp<std::size_t>(values.size() / 16, 32, 256) + 1;
  survey.specimens = series::specimens_of({values}, values.size() / step, step);
  return survey;
}

}  // namespace

Samples::Samples(const Job& job, const Kernels& kernels, Shortcuts shortcuts)
    : job_(job), kernels_(kernels), shortcuts_(shortcuts) {
  const std::span<const double> rows = job.rows.values();
  const std::span<const double> columns = job.columns ? job.columns->values() : rows.first(0);
  const std::size_t channels = job.rows.channels();
  const std::size_t values = rows.size() + columns.size();
  check_memory(static_cast<double>(values * (sizeof(double) + 7 * sizeof(float))),
               fmt::format("the working copies of {} values", values), "keep fewer " + mention("samples"));
  validity_.rows = {rows, channels, job.embeddings};
  validity_.columns = job.columns ? ValidVectors(columns, channels, job.embeddings) : validity_.rows;
  column_origin_ = job.columns ? rows.size() / channels : 0;

  const std::size_t pitch = values / channels;
  exact_.resize(pitch * channels + 2 * most_lanes);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    double* next = &exact_[channel * pitch];
    for (const std::span<const double> side : {rows, columns}) {
      for (std::size_t place = channel; place < side.size(); place += channels) *next++ = side[place];
    }
  }
  const auto channel_at = [&](std::size_t channel) {
    return std::span(exact_).subspan(channel * pitch, pitch);
  };
  std::vector<ChannelSurvey> surveys;
  surveys.reserve(channels);
  for (std::size_t channel = 0; channel < channels; ++channel)
    surveys.push_back(survey_of(channel_at(channel), shortcuts));
  Job exact_job = job;  // the host is exact even where it need not be
  exact_job.exact = true;
  const Views views(exact_job, std::move(surveys), [&](std::size_t channel) {
    return std::vector<series::Channels>{{channel_at(channel)}};
  });
  for (const Embedding& embedding : job.embeddings) {
    copies_.emplace_back(
        views, copies_.size(), embedding,
        std::span(exact_).subspan(embedding.first_channel * pitch, embedding.channels * pitch));
  }
}

Samples::Copies::Copies(const Views& views, std::size_t place, const Embedding& embedding,
                        std::span<const double> values)
    : exact(values), plain(*views.for_distance(place, base::infinity), values) {
  if (views.for_distance(place, 0) != views.for_distance(place, base::infinity))
    without_outliers.emplace(*views.for_distance(place, 0), values);
  const std::size_t pitch = values.size() / embedding.channels;
  for (std::size_t component = 0; component < embedding.components(); ++component)
    offsets.push_back(component % embedding.channels * pitch +
                      component / embedding.channels * embedding.delay);
}

Vectors::Vectors(const Samples& samples, std::size_t embedding, const Task& task)
    : samples_(samples),
      copies_(samples.copies_[embedding]),
      filtered_(&copies_.plain),
      offsets_(copies_.offsets),
      embedding_(samples.job_.embeddings[embedding]),
      first_row_(task.first_row),
      first_column_(samples.column_origin_ + task.first_column) {}

Vectors Vectors::up_to(double distance) const {
  Vectors own = *this;
  const std::optional<FilteredCopy>& better = copies_.without_outliers;
  own.filtered_ =
      better && std::isfinite(better->filter.doubt(distance, distance).high) ? &*better : &copies_.plain;
  return own;
}

bool Vectors::gains_by_whole_samples(std::size_t columns) const {
  return samples_.kernels_.takes_whole_samples && metric() == Metric::euclidean && embedding_.dim > 1 &&
         takes(samples_.shortcuts_, components() >= 3 && columns * components() >= 4000);
}

WholeSamples Vectors::whole_samples() const {
  const std::lock_guard lock(copies_.making);
  std::optional<WholeCopy>& whole =
      filtered_ == &copies_.plain ? copies_.whole_plain : copies_.whole_without_outliers;
  const std::size_t values = copies_.exact.size();
  if (!whole)
    whole.emplace(embedding_, std::span(filtered_->copy.view().values, values), values / embedding_.channels);
  return whole->view();
}

const RankedCopy& Vectors::ranked() const {
  const std::lock_guard lock(copies_.making);
  if (!copies_.ranked) copies_.ranked.emplace(copies_.exact);
  return *copies_.ranked;
}

double Vectors::distance(std::size_t i, std::size_t j) const {
  if (const std::optional<Series>& matrix = samples_.job_.matrix) {
    const double place = *row(i) * static_cast<double>(matrix->channels()) + *column(j);
    return std::isnan(place) ? 0 : matrix->values()[static_cast<std::size_t>(place)];
  }
  if (samples_.job_.float32_arithmetic) {
    return distance_between(row(i), column(j), offsets_, metric(), series::rounded_to_float32);
  }
  return distance_between(row(i), column(j), offsets_, metric(), [](double value) { return value; });
}

void Vectors::distances(std::size_t i, std::size_t j, std::size_t count, double* found) const {
  if (!has_plain_arithmetic()) {
    for (std::size_t place = 0; place < count; ++place) found[place] = distance(i, j + place);
  } else {
    samples_.kernels_.distances(metric(), offsets_, row(i), column(j), count, found);
  }
}

Screening Vectors::screening(std::size_t i) const {
  return {.samples = filtered_->copy.view(),
          .metric = metric(),
          .offsets = offsets_,
          .first_row = first_row_ + i,
          .first_column = first_column_,
          .exact = copies_.exact.data()};
}

}  // namespace clrecur::recurrence::host
