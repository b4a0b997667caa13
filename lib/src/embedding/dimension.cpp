#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "embedding/methods.hpp"

namespace clrecur::embedding {
namespace {

constexpr std::size_t fewest_vectors = 50;
/// A series shorter than this many correlation times is a few smooth arcs, whatever made it.
constexpr std::size_t fewest_correlation_times = 20;

std::size_t count_vectors(runtime::Stream& stream, const Samples& samples, std::size_t dims,
                          std::size_t delay) {
  const Embedding embedding(samples, dims, delay);
  return samples.on_device() ? DeviceVectors::count(stream, samples, embedding)
                             : Vectors::count(samples, embedding);
}

/// The highest dimension that keeps enough vectors, since all dimensions make do with those of the highest.
std::size_t affordable_dims(runtime::Stream& stream, const Samples& samples, std::size_t max_dim,
                            std::size_t delay) {
  const std::size_t most = count_vectors(stream, samples, 1, delay);
  if (most < fewest_vectors) {
    throw InputError(
        fmt::format("too few samples to choose a dimension: at delay {}, {} samples give {} complete vectors "
                    "and {} are needed",
                    delay, samples.length, most, fewest_vectors));
  }
  std::size_t dims = max_dim;
  while (count_vectors(stream, samples, dims, delay) < std::max(fewest_vectors, most / 4)) --dims;
  return dims;
}

/// Makes the vectors, and notes in `result` what they are.
std::unique_ptr<Trajectory> plan_vectors(runtime::Stream& stream, const Samples& samples,
                                         std::size_t correlation_time, EmbedResult& result) {
  EmbedSpec& spec = result.spec;
  spec.max_delay = result.autocorrelation.size() - 1;
  spec.max_dim = affordable_dims(stream, samples, spec.max_dim, result.delay);
  if (!spec.theiler) {
    spec.theiler = std::min(3 * std::max(correlation_time, result.delay),
                            count_vectors(stream, samples, spec.max_dim, result.delay) / 10);
  }
  const auto make = samples.on_device() ? trajectory_on_device : trajectory_on_host;
  std::unique_ptr<Trajectory> trajectory =
      make(stream, samples, {samples, spec.max_dim, result.delay}, std::max<std::size_t>(*spec.theiler, 1));
  result.samples = samples.length;
  result.vectors = trajectory->vectors();
  result.pairs = trajectory->pairs();
  if (result.pairs == 0) {
    throw InputError(
        fmt::format("a Theiler window of {} leaves no pair among {} vectors", *spec.theiler, result.vectors));
  }
  constexpr double unknown = base::not_a_number;
  for (std::size_t dim = 1; dim <= spec.max_dim; ++dim) {
    result.curves.push_back({.dim = dim, .false_neighbours = unknown, .cao_e1 = unknown, .cao_e2 = unknown});
  }
  return trajectory;
}

Estimate& estimate_of(DimMethod method, EmbedResult& result) {
  if (method == DimMethod::correlation) return result.dim_by_correlation;
  return method == DimMethod::cao ? result.dim_by_cao : result.dim_by_false_neighbours;
}

bool is_wanted(DimMethod method, const EmbedSpec& spec) {
  return spec.all_methods || spec.dim_method == method;
}

void run_dim_methods(Trajectory& trajectory, TimeScales scales, const Samples& samples, EmbedResult& result) {
  if (is_wanted(DimMethod::correlation, result.spec))
    analyse_correlation(trajectory.count_distances(), samples, result);
  if (const std::optional<std::size_t> dim = result.dim_by_correlation.value;
      dim && !neighbours_stay_together(trajectory, scales, Metric::maximum, *dim)) {
    result.dim_by_correlation = like_noise(result.dim_by_correlation.reason, *dim);
  }
  if (is_wanted(DimMethod::cao, result.spec)) result.dim_by_cao = by_cao(trajectory, scales, result.curves);
  if (is_wanted(DimMethod::false_neighbours, result.spec))
    result.dim_by_false_neighbours = by_false_neighbours(trajectory, scales, samples, result.curves);
}

/// If the signal runs through the same few states again and again, the lowest dimension that tells them
/// apart. Such a signal has neither a scaling region nor neighbours that are near without being equal.
std::optional<std::size_t> dim_of_exact_cycle(Trajectory& trajectory, std::size_t dims,
                                              std::size_t channels) {
  const States all = trajectory.count_states(dims + 1);
  if (all.repeated < all.distinct || all.distinct == 1) return std::nullopt;
  // One coordinate may keep the states apart by luck, but it folds their loop.
  for (std::size_t dim = channels == 1 && dims > 1 ? 2 : 1; dim <= dims; ++dim) {
    if (trajectory.count_states(dim).distinct == all.distinct) return dim;
  }
  return std::nullopt;
}

/// Replaces the methods' answers for signals on which their curves mislead.
void review_estimates(Trajectory& trajectory, TimeScales scales, const Samples& samples,
                      EmbedResult& result) {
  const bool is_brief = samples.length < fewest_correlation_times * scales.correlation;
  const std::optional<std::size_t> cycle_dim =
      dim_of_exact_cycle(trajectory, result.spec.max_dim, samples.channels.size());
  if (is_brief || !result.dim_by_correlation.value) result.correlation_dimension.reset();

  for (const DimMethod method : {DimMethod::correlation, DimMethod::false_neighbours, DimMethod::cao}) {
    Estimate& estimate = estimate_of(method, result);
    if (!is_wanted(method, result.spec)) {
      estimate.reason = "not computed";
    } else if (cycle_dim && (is_brief || !estimate.value)) {
      estimate = {cycle_dim, "the signal repeats exactly, and this dimension tells its states apart"};
    } else if (is_brief) {
      estimate = {std::nullopt,
                  fmt::format("nothing saturates reliably: the series spans fewer than {} correlation times, "
                              "so it cannot be told from drift or coloured noise",
                              fewest_correlation_times)};
    }
  }
}

}  // namespace

void search_dim(runtime::Stream& stream, const Samples& samples, TimeScales scales, EmbedResult& result) {
  const std::unique_ptr<Trajectory> trajectory = plan_vectors(stream, samples, scales.correlation, result);
  run_dim_methods(*trajectory, scales, samples, result);
  review_estimates(*trajectory, scales, samples, result);
  result.dim = estimate_of(result.spec.dim_method, result).value;
  result.dim_reason = estimate_of(result.spec.dim_method, result).reason;
  if (!result.dim && !is_wanted(DimMethod::false_neighbours, result.spec))
    measure_false_neighbours(*trajectory, samples, result.curves);
  result.suggested_dim = best_supported_dim(result);
}

}  // namespace clrecur::embedding
