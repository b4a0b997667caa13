#include "embedding/vectors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clrecur::embedding {
namespace {

std::vector<std::uint32_t> complete_times(const Samples& samples, std::size_t dims, std::size_t delay) {
  // At each time, how many samples are present in a row at steps of `delay`, up to that time.
  std::vector<std::uint32_t> run(samples.length());
  std::vector<std::uint32_t> times;
  for (std::size_t time = 0; time < run.size(); ++time) {
    if (std::ranges::any_of(samples.sample(time), [](float value) { return std::isnan(value); })) continue;
    run[time] = 1 + (time >= delay ? run[time - delay] : 0);
    if (run[time] > dims) times.push_back(static_cast<std::uint32_t>(time - dims * delay));
  }
  return times;
}

}  // namespace

std::uint64_t Vectors::pairs() const {
  return std::accumulate(window_begin.begin(), window_begin.end(), std::uint64_t{0});
}

std::size_t count_vectors(const Samples& samples, std::size_t dims, std::size_t delay) {
  return complete_times(samples, dims, delay).size();
}

Vectors delay_vectors(const Samples& samples, std::size_t dims, std::size_t delay, std::size_t theiler) {
  Vectors vectors{.dims = dims,
                  .channels = samples.channels,
                  .delay = delay,
                  .times = complete_times(samples, dims, delay)};
  vectors.rows.reserve(vectors.size() * vectors.row_length());
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  for (const std::uint32_t time : vectors.times) {
    for (std::size_t lag = 0; lag <= dims; ++lag) {
      for (const float value : samples.sample(time + lag * delay)) vectors.rows.push_back(value);
    }
    while (time - vectors.times[begin] >= theiler) ++begin;
    while (end < vectors.size() && (vectors.times[end] <= time || vectors.times[end] - time < theiler)) ++end;
    vectors.window_begin.push_back(begin);
    vectors.window_end.push_back(end);
  }
  return vectors;
}

std::optional<std::size_t> dim_of_exact_cycle(const Vectors& vectors) {
  // A coarser grid hides the rounding errors of a computed sine. The odd offset keeps round values, which are
  // common, away from the grid's steps.
  const auto level = [](float value) { return static_cast<std::int32_t>(value * 0x1p24 + (0x1p24 + 0.37)); };
  const std::size_t length = vectors.row_length();
  const auto equal_components = [&](const float* a, const float* b) {
    std::size_t count = 0;
    while (count < length && level(a[count]) == level(b[count])) ++count;
    return count;
  };
  std::vector<const float*> sorted(vectors.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = vectors.row(i);
  std::sort(sorted.begin(), sorted.end(), [&](const float* a, const float* b) {
    const std::size_t equal = equal_components(a, b);
    return equal < length && a[equal] < b[equal];
  });

  std::size_t dim = 0;
  bool has_twin = false;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const std::size_t equal = equal_components(sorted[i - 1], sorted[i]);
    if (equal < length && !has_twin) return std::nullopt;
    has_twin = equal == length;
    if (!has_twin) dim = std::max(dim, equal / vectors.channels + 1);
  }
  if (!has_twin || dim == 0 || dim > vectors.dims) return std::nullopt;
  // One coordinate may keep the states apart by luck, but it folds their loop.
  return vectors.channels == 1 ? std::clamp<std::size_t>(2, dim, vectors.dims) : dim;
}

}  // namespace clrecur::embedding
