#pragma once

#include <span>
#include <string>
#include <vector>

#include "clrecur/rqa.hpp"
#include "recurrence/job.hpp"
#include "recurrence/statistics.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// The options that govern each series of a joint plot, the first series included.
std::vector<RqaSpec> specs_of(const RqaInput& input, const RqaSpec& spec);

/// Samples from the first of a vector to its last, in the series where that is longest.
std::size_t longest_reach(std::span<const RqaSpec> specs);

/// Throws unless the options are valid and the series suit them and each other. `name` stands for the first
/// series.
void check_input(const RqaInput& input, const RqaSpec& spec, const std::string& name = "the series");

/// Checked inputs of one shape as one job, with a task for each. A single input that needs no transformation
/// is used where it is; otherwise the inputs stand one after another, and the series of a joint plot side by
/// side.
class Prepared {
 public:
  Prepared(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  /// The samples of a task, less its vectors.
  [[nodiscard]] std::size_t reach() const { return reach_; }

  /// The channels of an embedding over a task's samples, of one series or of both in a cross plot.
  std::vector<Channels> samples_of(const Task& task, std::size_t embedding);

 private:
  void append(const RqaInput& input, std::span<const RqaSpec> specs);

  runtime::Stream& stream_;
  std::size_t reach_ = 0;
  std::vector<double> row_values_;
  std::vector<double> column_values_;
  Job job_;
  std::vector<Task> tasks_;
};

}  // namespace clrecur::recurrence
