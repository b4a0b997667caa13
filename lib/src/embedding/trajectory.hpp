#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "embedding/pairs.hpp"

namespace clrecur::embedding {

/// What is asked of a vector and its nearest neighbour. Mirrored in gauge.cl, as is Gauge.
enum class Measure : std::uint32_t {
  /// 1 if the next sample shows the neighbour to be false, and else 0.
  is_false,
  /// By what factor they part in one more dimension, in the maximum metric.
  growth,
  /// How far apart that dimension's samples are.
  next_distance,
  /// The Euclidean distance of their samples at the horizon.
  later_distance,
  /// The same with, in place of the neighbour, the vector (index * scattering_prime >> 8) % vectors.
  blind_distance,
};

inline constexpr std::uint64_t scattering_prime = 2654435761;

struct Gauge {
  Measure measure = Measure::is_false;
  std::uint32_t dim = 1;
  /// In samples after the vectors' last.
  std::uint64_t horizon = 0;
  /// A neighbour is false if the next sample is more than a ratio as far, or takes it beyond a reach.
  double squared_ratio = 0;
  double squared_reach = 0;
};

/// The delay vectors, on the side where their samples are, and all that the methods ask of them. Both sides
/// give equal bits. The stream and the samples must outlive it.
class Trajectory {
 public:
  virtual ~Trajectory() = default;

  [[nodiscard]] virtual std::size_t vectors() const = 0;
  /// Outside the Theiler window, each counted once.
  [[nodiscard]] virtual std::uint64_t pairs() const = 0;
  virtual DistanceCounts count_distances() = 0;
  /// By the first `dims` samples of each vector.
  virtual States count_states(std::size_t dims) = 0;
  /// Over the vectors for which the measure is defined. A metric's neighbours are found when first needed.
  virtual double neighbour_mean(Metric metric, const Gauge& gauge) = 0;
};

/// `theiler` is at least 1.
std::unique_ptr<Trajectory> trajectory_on_host(runtime::Stream& stream, const Samples& samples,
                                               const Embedding& embedding, std::size_t theiler);
std::unique_ptr<Trajectory> trajectory_on_device(runtime::Stream& stream, const Samples& samples,
                                                 const Embedding& embedding, std::size_t theiler);

}  // namespace clrecur::embedding
