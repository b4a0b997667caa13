#include <algorithm>
#include <cmath>
#include <map>

#include "base/arithmetic.hpp"
#include "embedding/trajectory.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

double squared_distance(const float* a, const float* b, std::size_t count) {
  double sum = 0;
  for (std::size_t c = 0; c < count; ++c) sum += (double{a[c]} - b[c]) * (double{a[c]} - b[c]);
  return sum;
}

double maximum_distance(const float* a, const float* b, std::size_t count) {
  double distance = 0;
  for (std::size_t c = 0; c < count; ++c) distance = std::max(distance, std::abs(double{a[c]} - b[c]));
  return distance;
}

class HostTrajectory final : public Trajectory {
 public:
  HostTrajectory(runtime::Stream& stream, const Samples& samples, const Embedding& embedding,
                 std::size_t theiler)
      : stream_(stream), samples_(samples), vectors_(samples, embedding, theiler) {}

  [[nodiscard]] std::size_t vectors() const override { return vectors_.size(); }
  [[nodiscard]] std::uint64_t pairs() const override { return vectors_.pairs; }
  DistanceCounts count_distances() override { return count_distances_on_host(stream_, samples_, vectors_); }
  States count_states(std::size_t dims) override { return vectors_.count_states(dims); }

  double neighbour_mean(Metric metric, const Gauge& gauge) override {
    Neighbours& neighbours = neighbours_[metric];
    if (neighbours.empty()) neighbours = find_neighbours_on_host(stream_, vectors_, metric);
    std::vector<double> results(vectors_.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::uint32_t j = neighbours[gauge.dim - 1][i];
      results[i] = j == no_neighbour ? base::not_a_number : gauge_pair(gauge, i, j);
    }
    const Series series(results);
    return series::add_up(stream_, series::channels_of(series)).front().mean();
  }

 private:
  [[nodiscard]] double later_distance(const Gauge& gauge, std::size_t i, std::size_t j) const {
    const std::vector<std::uint32_t>& times = vectors_.times;
    const std::size_t ahead = std::size_t{gauge.dim - 1} * vectors_.embedding.delay + gauge.horizon;
    if (std::max(times[i], times[j]) + ahead >= samples_.length) return base::not_a_number;
    return std::sqrt(squared_distance(samples_.sample(times[i] + ahead).data(),
                                      samples_.sample(times[j] + ahead).data(), samples_.channels.size()));
  }

  [[nodiscard]] double gauge_pair(const Gauge& gauge, std::size_t i, std::size_t j) const {
    const float* a = vectors_.row(i);
    const float* b = vectors_.row(j);
    const std::size_t channels = vectors_.embedding.channels;
    const std::size_t known = gauge.dim * channels;
    if (gauge.measure == Measure::later_distance) return later_distance(gauge, i, j);
    if (gauge.measure == Measure::blind_distance)
      return later_distance(gauge, i, (i * scattering_prime >> 8) % vectors_.size());
    if (gauge.measure == Measure::is_false) {
      const double before = squared_distance(a, b, known);
      const double added = squared_distance(a + known, b + known, channels);
      return added > gauge.squared_ratio * before || before + added > gauge.squared_reach ? 1 : 0;
    }
    const double next = maximum_distance(a + known, b + known, channels);
    return gauge.measure == Measure::growth ? std::max(1.0, next / maximum_distance(a, b, known)) : next;
  }

  runtime::Stream& stream_;
  const Samples& samples_;
  Vectors vectors_;
  std::map<Metric, Neighbours> neighbours_;
};

}  // namespace

std::unique_ptr<Trajectory> trajectory_on_host(runtime::Stream& stream, const Samples& samples,
                                               const Embedding& embedding, std::size_t theiler) {
  return std::make_unique<HostTrajectory>(stream, samples, embedding, theiler);
}

}  // namespace clrecur::embedding
