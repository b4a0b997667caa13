#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/rqa.hpp"
#include "recurrence/terms/job.hpp"
#include "runtime/stream.hpp"
#include "series/transform.hpp"

namespace clrecur::recurrence {

/// Whether a series with these options is to meet a rate, which may be the default one.
bool has_rate(const RqaSpec& spec);

/// The options that govern each series of a joint plot, the first series included. What
/// `euclidean_neighbours` and DefaultNeighbourhood::root_dim stand for is filled in.
std::vector<RqaSpec> specs_of(const RqaInput& input, const RqaSpec& spec);

/// Samples from the first of a vector to its last.
std::size_t vector_reach(const RqaSpec& spec);

/// The same in the series where that is longest.
std::size_t longest_reach(std::span<const RqaSpec> specs);

/// Throws unless the options are valid and the series suit them and each other. `name` stands for the first
/// series.
void check_plot(const RqaInput& input, const RqaSpec& spec, const Message& name = "the series");
/// The same for work that has no estimates.
void check_input(const RqaInput& input, const RqaSpec& spec, const Message& name = "the series");

/// Throws InputError at the first infinity of a series in device memory, which check_input cannot see.
void check_device_samples(runtime::Stream& stream, const RqaInput& input, const Message& name = "the series");

/// The samples from `first` on of each series, where they are.
RqaInput window_of(RqaInput input, std::size_t first, std::size_t width);

/// An engine has waited for a series' events as it was made, and the application may have released them
/// since.
Series without_events(const Series& series);

/// Checked inputs of one shape as one job, with a task for each. A single input that needs no transformation
/// is used where it is; otherwise the inputs stand one after another, and the series of a joint plot side by
/// side. Samples in device memory stay there.
class Prepared {
 public:
  Prepared(runtime::Stream& stream, std::span<const RqaInput> inputs, const RqaSpec& spec);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  /// The samples of a task, less its vectors.
  [[nodiscard]] std::size_t reach() const { return reach_; }

  /// For each task, the standard deviation of an embedding's channels over the samples of its rows and
  /// columns.
  std::vector<double> deviations(Tasks tasks, std::size_t embedding, bool of_sample);
  /// For each task, a distance that no cell exceeds in any metric.
  std::vector<double> distance_bounds(Tasks tasks, std::size_t embedding);

 private:
  struct Storage {
    std::vector<double> values;
    runtime::Buffer buffer;
  };

  Series join(std::span<const series::Piece> pieces, std::size_t channels, Rounding rounding,
              Storage& storage);
  std::vector<series::Summary> summaries(Tasks tasks, std::size_t embedding, series::Depth depth,
                                         bool pool_channels);

  runtime::Stream& stream_;
  std::size_t reach_ = 0;
  Storage rows_;
  Storage columns_;
  Job job_;
  std::vector<Task> tasks_;
};

}  // namespace clrecur::recurrence
