#pragma once

#include <vector>

#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"

namespace clrecur::recurrence::host {

/// So many sorted vectors in a row lie in one small box, from the first on.
inline constexpr std::size_t box_vectors = 128;

/// A task's valid vectors, sorted in space, as a job of their own with a channel for each component. It has
/// the same distances in other places, and small boxes that let the filter skip most blocks of any signal.
class SortedTask {
 public:
  /// Whether a request that only counts distances can take one, and gains by that.
  static bool pays(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band,
                   const Grain& grain);

  SortedTask(const Samples& samples, std::size_t embedding, const Task& task);
  SortedTask(const SortedTask&) = delete;
  SortedTask& operator=(const SortedTask&) = delete;

  [[nodiscard]] const Samples& samples() const { return samples_; }
  [[nodiscard]] Task task() const {
    return {0, job_.rows.length(), 0, job_.columns.value_or(job_.rows).length()};
  }
  /// For each of its rows, the row of the given task.
  [[nodiscard]] const std::vector<std::uint32_t>& row_places() const { return row_places_; }

 private:
  std::vector<std::uint32_t> row_places_;
  std::vector<double> rows_;
  std::vector<double> columns_;  // empty if the task is symmetric
  Job job_;
  Samples samples_;
};

}  // namespace clrecur::recurrence::host
