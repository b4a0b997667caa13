#pragma once

#include <span>
#include <vector>

#include "recurrence/host/kernels.hpp"
#include "recurrence/terms/filter.hpp"
#include "recurrence/terms/validity.hpp"

namespace clrecur::recurrence::host {

/// A job's samples, one channel after another: as they are, and as the filter takes them.
class Samples {
 public:
  /// The job's series are on the host.
  Samples(const Job& job, const Kernels& kernels);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const Validity& validity() const { return validity_; }

 private:
  friend class Vectors;

  void find_boxes();

  const Job& job_;
  Kernels kernels_;
  Validity validity_;
  std::size_t column_origin_ = 0;  // where a channel's samples of the cross series begin
  std::vector<double> exact_;
  std::vector<float> narrow_;
  std::vector<float> least_;
  std::vector<float> greatest_;
  std::size_t box_pitch_ = 0;
  std::vector<Filter> filters_;  // for each embedding
  std::vector<std::vector<std::size_t>>
      offsets_;  // for each embedding, of its components in the twin's order
};

/// The vectors of one embedding in one task. The distances of invalid ones mean nothing.
class Vectors {
 public:
  Vectors(const Samples& samples, std::size_t embedding, const Task& task);

  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] std::size_t components() const { return offsets_.size(); }

  /// A vector's components lie at `offsets()` from these.
  [[nodiscard]] const double* row(std::size_t i) const { return &samples_.exact_[first_row_ + i]; }
  [[nodiscard]] const double* column(std::size_t j) const { return &samples_.exact_[first_column_ + j]; }
  [[nodiscard]] std::span<const std::size_t> offsets() const { return offsets_; }

  /// Equal to the twin's.
  [[nodiscard]] double distance(std::size_t i, std::size_t j) const;
  /// Of `count` cells from (i, j) on. `found` has room for `most_lanes` more.
  void distances(std::size_t i, std::size_t j, std::size_t count, double* found) const;

  /// The part of a screening that the vectors decide, for the strip from row i on.
  [[nodiscard]] Screening screening(std::size_t i) const;

 private:
  const Samples& samples_;
  const Filter& filter_;
  std::span<const std::size_t> offsets_;
  Metric metric_;
  std::size_t first_row_;
  std::size_t first_column_;
};

}  // namespace clrecur::recurrence::host
