#include <map>

#include "embedding/trajectory.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

class DeviceTrajectory final : public Trajectory {
 public:
  DeviceTrajectory(runtime::Stream& stream, const Samples& samples, const Embedding& embedding,
                   std::size_t theiler)
      : stream_(stream),
        samples_(samples),
        vectors_(stream, samples, embedding, theiler),
        pairs_(stream, vectors_) {}

  [[nodiscard]] std::size_t vectors() const override { return vectors_.size; }
  [[nodiscard]] std::uint64_t pairs() const override { return vectors_.pairs; }
  DistanceCounts count_distances() override { return pairs_.count_distances(); }
  States count_states(std::size_t dims) override { return vectors_.count_states(stream_, dims); }

  double neighbour_mean(Metric metric, const Gauge& gauge) override {
    runtime::Buffer& neighbours = neighbours_[metric];
    if (!neighbours.memory) neighbours = pairs_.find_neighbours(metric);
    const runtime::Buffer buffer = stream_.allocate(vectors_.size * sizeof(double));
    stream_.launch_items(
        vectors_kernel(stream_, "gauge_neighbours"), {vectors_.size, 1, 1},
        {samples_.device_values, vectors_.rows, vectors_.times, vectors_.embedding, vectors_.size, neighbours,
         std::uint64_t{(gauge.dim - 1) * pairs_.stride()}, gauge, buffer});
    const Series results = series::series_in(buffer, vectors_.size, 1);
    return series::add_up(stream_, series::channels_of(results)).front().mean();
  }

 private:
  runtime::Stream& stream_;
  const Samples& samples_;
  DeviceVectors vectors_;
  DevicePairs pairs_;
  std::map<Metric, runtime::Buffer> neighbours_;
};

}  // namespace

std::unique_ptr<Trajectory> trajectory_on_device(runtime::Stream& stream, const Samples& samples,
                                                 const Embedding& embedding, std::size_t theiler) {
  return std::make_unique<DeviceTrajectory>(stream, samples, embedding, theiler);
}

}  // namespace clrecur::embedding
