#include "recurrence/host/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

}  // namespace

Samples::Samples(const Job& job, const Kernels& kernels) : job_(job), kernels_(kernels) {
  const std::span<const double> rows = job.rows.values();
  const std::span<const double> columns = job.columns ? job.columns->values() : rows.first(0);
  const std::size_t channels = job.rows.channels();
  const std::size_t values = rows.size() + columns.size();
  check_memory(static_cast<double>(values * (sizeof(double) + 3 * sizeof(float))),
               fmt::format("the working copies of {} values", values), "keep fewer " + mention("samples"));
  validity_.rows = {rows, channels, job.embeddings};
  validity_.columns = job.columns ? ValidVectors(columns, channels, job.embeddings) : validity_.rows;
  column_origin_ = job.columns ? rows.size() / channels : 0;

  const std::size_t pitch = values / channels;
  exact_.resize(pitch * channels + 2 * most_lanes);
  std::vector<series::ValueRange> ranges;
  for (std::size_t channel = 0; channel < channels; ++channel) {
    double* next = &exact_[channel * pitch];
    for (const std::span<const double> side : {rows, columns}) {
      for (std::size_t place = channel; place < side.size(); place += channels) *next++ = side[place];
    }
    ranges.push_back(series::range_of({std::span(exact_).subspan(channel * pitch, pitch)}));
  }

  narrow_.resize(exact_.size());
  for (const Embedding& embedding : job.embeddings) {
    const Filter& filter = filters_.emplace_back(
        job, embedding, std::span(ranges).subspan(embedding.first_channel, embedding.channels));
    std::size_t place = embedding.first_channel * pitch;
    for (const auto& [centre, scale] : filter.maps()) {
      for (const std::size_t end = place + pitch; place < end; ++place) {
        if (!std::isnan(exact_[place])) narrow_[place] = static_cast<float>((exact_[place] - centre) * scale);
      }
    }
    std::vector<std::size_t>& offsets = offsets_.emplace_back();
    for (std::size_t component = 0; component < embedding.components(); ++component) {
      offsets.push_back((embedding.first_channel + component % embedding.channels) * pitch +
                        component / embedding.channels * embedding.delay);
    }
  }
  find_boxes();
}

void Samples::find_boxes() {
  const std::size_t lanes = kernels_.lanes;
  box_pitch_ = narrow_.size() / lanes + most_lanes;
  least_.resize(lanes * box_pitch_);
  greatest_.resize(least_.size());
  for (std::size_t first = 0, block = 0; first + 2 * lanes <= narrow_.size() + 1; first += lanes, ++block) {
    // A box that begins within this block is the rest of the block and the start of the next.
    const float* values = &narrow_[first];
    float least = values[lanes - 1];
    float greatest = least;
    for (std::size_t phase = lanes; phase-- > 0;) {
      least_[phase * box_pitch_ + block] = least = std::min(least, values[phase]);
      greatest_[phase * box_pitch_ + block] = greatest = std::max(greatest, values[phase]);
    }
    least = greatest = values[lanes - 1];
    for (std::size_t phase = 1; phase < lanes; ++phase) {
      least = std::min(least, values[lanes + phase - 1]);
      greatest = std::max(greatest, values[lanes + phase - 1]);
      const std::size_t place = phase * box_pitch_ + block;
      least_[place] = std::min(least_[place], least);
      greatest_[place] = std::max(greatest_[place], greatest);
    }
  }
}

Vectors::Vectors(const Samples& samples, std::size_t embedding, const Task& task)
    : samples_(samples),
      filter_(samples.filters_[embedding]),
      offsets_(samples.offsets_[embedding]),
      metric_(samples.job_.embeddings[embedding].metric),
      first_row_(task.first_row),
      first_column_(samples.column_origin_ + task.first_column) {}

double Vectors::distance(std::size_t i, std::size_t j) const {
  if (const std::optional<Series>& matrix = samples_.job_.matrix) {
    const double place = *row(i) * static_cast<double>(matrix->channels()) + *column(j);
    return std::isnan(place) ? 0 : matrix->values()[static_cast<std::size_t>(place)];
  }
  if (samples_.job_.float32_arithmetic) {
    return distance_between(row(i), column(j), offsets_, metric_, series::rounded_to_float32);
  }
  return distance_between(row(i), column(j), offsets_, metric_, [](double value) { return value; });
}

void Vectors::distances(std::size_t i, std::size_t j, std::size_t count, double* found) const {
  if (samples_.job_.float32_arithmetic || samples_.job_.matrix) {
    for (std::size_t place = 0; place < count; ++place) found[place] = distance(i, j + place);
  } else {
    samples_.kernels_.distances(metric_, offsets_, row(i), column(j), count, found);
  }
}

Screening Vectors::screening(std::size_t i) const {
  return {.samples = {samples_.narrow_.data(), samples_.least_.data(), samples_.greatest_.data(),
                      samples_.box_pitch_},
          .metric = metric_,
          .offsets = offsets_,
          .first_row = first_row_ + i,
          .first_column = first_column_};
}

}  // namespace clrecur::recurrence::host
