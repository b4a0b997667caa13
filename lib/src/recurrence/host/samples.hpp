#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "recurrence/host/kernels.hpp"
#include "recurrence/host/narrow_copy.hpp"
#include "recurrence/host/shortcuts.hpp"
#include "recurrence/terms/filter.hpp"
#include "recurrence/terms/validity.hpp"

namespace clrecur::recurrence::host {

/// A job's samples, one channel after another: as they are, and as the filter takes them.
class Samples {
 public:
  /// The job's series are on the host.
  Samples(const Job& job, const Kernels& kernels, Shortcuts shortcuts);

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] Shortcuts shortcuts() const { return shortcuts_; }
  [[nodiscard]] const Validity& validity() const { return validity_; }

 private:
  friend class Vectors;

  /// What belongs to one embedding.
  struct Copies {
    Copies(const Views& views, std::size_t place, const Embedding& embedding, std::span<const double> values);

    std::span<const double> exact;
    std::vector<std::size_t> offsets;  ///< of its components, in the twin's order
    FilteredCopy plain;
    std::optional<FilteredCopy> without_outliers;
    /// Those that are made on demand.
    mutable std::mutex making;
    mutable std::optional<WholeCopy> whole_plain, whole_without_outliers;
    mutable std::optional<RankedCopy> ranked;
  };

  const Job& job_;
  Kernels kernels_;
  Shortcuts shortcuts_;
  Validity validity_;
  std::size_t column_origin_ = 0;  // where a channel's samples of the cross series begin
  std::vector<double> exact_;
  std::deque<Copies> copies_;
};

/// The vectors of one embedding in one task. The distances of invalid ones mean nothing.
class Vectors {
 public:
  Vectors(const Samples& samples, std::size_t embedding, const Task& task);

  /// The same, with the best filter for limits up to a distance.
  [[nodiscard]] Vectors up_to(double distance) const;

  [[nodiscard]] const Filter& filter() const { return filtered_->filter; }
  [[nodiscard]] Metric metric() const { return embedding_.metric; }
  /// Whether distances come from the samples in float64, so that kernels can find them.
  [[nodiscard]] bool has_plain_arithmetic() const {
    return !samples_.job_.float32_arithmetic && !samples_.job_.matrix;
  }
  /// Whether the screen is faster with `whole_samples`, for rows of so many columns.
  [[nodiscard]] bool gains_by_whole_samples(std::size_t columns) const;
  /// The first call of each of these makes its copy.
  [[nodiscard]] WholeSamples whole_samples() const;
  [[nodiscard]] const RankedCopy& ranked() const;
  [[nodiscard]] std::size_t components() const { return offsets_.size(); }

  /// A vector's components lie at `offsets()` from these.
  [[nodiscard]] const double* row(std::size_t i) const { return copies_.exact.data() + first_row_ + i; }
  [[nodiscard]] const double* column(std::size_t j) const { return copies_.exact.data() + first_column_ + j; }
  [[nodiscard]] std::span<const std::size_t> offsets() const { return offsets_; }

  /// Equal to the twin's.
  [[nodiscard]] double distance(std::size_t i, std::size_t j) const;
  /// Of `count` cells from (i, j) on. `found` has room for `most_lanes` more.
  void distances(std::size_t i, std::size_t j, std::size_t count, double* found) const;

  /// The part of a screening that the vectors decide, for the strip from row i on.
  [[nodiscard]] Screening screening(std::size_t i) const;

 private:
  const Samples& samples_;
  const Samples::Copies& copies_;
  const FilteredCopy* filtered_;
  std::span<const std::size_t> offsets_;
  const Embedding& embedding_;
  std::size_t first_row_;
  std::size_t first_column_;
};

}  // namespace clrecur::recurrence::host
