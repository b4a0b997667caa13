#include <algorithm>
#include <cmath>

#include "embedding/vectors.hpp"

namespace clrecur::embedding {
namespace {

std::vector<std::uint32_t> complete_times(const Samples& samples, const Embedding& shape) {
  // At each time, how many samples are present in a row at steps of the delay, up to that time.
  std::vector<std::uint32_t> run(shape.length);
  std::vector<std::uint32_t> times;
  for (std::uint32_t time = 0; time < shape.length; ++time) {
    if (std::ranges::any_of(samples.sample(time), [](float value) { return std::isnan(value); })) continue;
    run[time] = 1 + (time >= shape.delay ? run[time - shape.delay] : 0);
    if (run[time] > shape.dims) times.push_back(time - shape.dims * shape.delay);
  }
  return times;
}

std::int64_t state_level(float value) {
  return (static_cast<std::int64_t>(value * 0x1p40F) + state_offset) >> state_shift;
}

}  // namespace

Embedding::Embedding(const Samples& samples, std::size_t highest_dim, std::size_t lag)
    : length(static_cast<std::uint32_t>(samples.length)),
      channels(static_cast<std::uint32_t>(samples.channels.size())),
      dims(static_cast<std::uint32_t>(highest_dim)),
      delay(static_cast<std::uint32_t>(lag)) {}

std::size_t Vectors::count(const Samples& samples, const Embedding& shape) {
  return complete_times(samples, shape).size();
}

Vectors::Vectors(const Samples& samples, const Embedding& shape, std::size_t window)
    : embedding(shape), theiler(window), times(complete_times(samples, shape)) {
  rows.reserve(size() * shape.row_length());
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  for (const std::uint32_t time : times) {
    for (std::size_t lag = 0; lag <= shape.dims; ++lag) {
      for (const float value : samples.sample(time + lag * shape.delay)) rows.push_back(value);
    }
    while (time - times[begin] >= theiler) ++begin;
    while (end < size() && (times[end] <= time || times[end] - time < theiler)) ++end;
    window_begin.push_back(begin);
    window_end.push_back(end);
    pairs += begin;
  }
}

States Vectors::count_states(std::size_t dims) const {
  const std::size_t components = dims * embedding.channels;
  const auto precedes = [&](const float* a, const float* b) {
    return std::lexicographical_compare(a, a + components, b, b + components,
                                        [](float x, float y) { return state_level(x) < state_level(y); });
  };
  std::vector<const float*> sorted(size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = row(i);
  std::sort(sorted.begin(), sorted.end(), precedes);

  States states;
  for (std::size_t i = 0, members = 0; i < sorted.size(); ++i) {
    members = i == 0 || precedes(sorted[i - 1], sorted[i]) ? 1 : members + 1;
    states.distinct += members == 1 ? 1 : 0;
    states.repeated += members == 2 ? 1 : 0;
  }
  return states;
}

}  // namespace clrecur::embedding
