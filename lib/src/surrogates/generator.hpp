#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "clrecur/surrogates.hpp"
#include "dispatch/placement/work.hpp"
#include "random/draws.hpp"
#include "runtime/stream.hpp"
#include "series/summaries.hpp"

namespace clrecur::surrogate {

/// The numbers of surrogates lie below this.
inline constexpr std::size_t max_count = 1'000'000'000'000;
inline constexpr std::size_t max_iterations = 1'000'000;
/// The time to fit an autoregression grows with the square of the channels.
inline constexpr std::size_t max_linear_channels = 256;

/// What surrogates are made of. It refers to the series.
struct Original {
  /// Throws InputError if the method cannot take the series. `place` tells apart the series of one plot,
  /// whose surrogates must be independent.
  Original(runtime::Stream& stream, const Series& samples, const SurrogateSpec& options,
           std::string_view name = "the series", std::size_t place = 0);

  const Series& series;
  SurrogateSpec spec;  ///< with its defaults filled in
  std::size_t length;
  std::size_t channels;
  std::vector<series::Summary> summaries;  ///< of each channel
  bool has_gaps = false;
  /// Surrogate k draws from stream k, from this block on: far from the noise of a signal with the same seed.
  std::uint64_t first_block;

  [[nodiscard]] std::size_t values() const { return length * channels; }
  [[nodiscard]] std::size_t bins() const { return length / 2 + 1; }

  /// The block `index` of the surrogate `number`, and a whole number from its word `index`.
  [[nodiscard]] random::Block draw(std::uint64_t number, std::uint64_t index) const {
    return random::random_block(spec.seed, number, first_block + index);
  }
  [[nodiscard]] std::uint32_t below(std::uint64_t number, std::uint64_t index, std::uint32_t bound) const {
    return random::random_below(spec.seed, number, 4 * first_block + index, bound);
  }
};

/// Makes surrogates of one series, where the stream computes. The host twin and a device with float64 differ
/// only in the rounding of their Fourier transforms.
class Generator {
 public:
  virtual ~Generator() = default;

  /// The surrogates one after another, as one series that lasts until the next call. `count` is at most the
  /// generator's batch.
  virtual Series make(std::uint64_t first, std::size_t count) = 0;
};

/// How many of `count` surrogates of `values` values each to make at a time.
std::size_t batch_size(const DeviceInfo& device, SurrogateMethod method, std::size_t values,
                       std::size_t channels, std::size_t count);

/// The stream and the original must outlive the generator.
std::unique_ptr<Generator> make_generator(runtime::Stream& stream, const Original& original,
                                          std::size_t batch);

/// Settles `automatic` for one series.
SurrogateMethod method_for(SurrogateMethod method, Match match);

/// `spec` with the defaults for a series of this length.
SurrogateSpec with_defaults(SurrogateSpec spec, std::size_t length);

/// Throws OptionError unless there is such a range of surrogates.
void check_range(std::size_t first, std::size_t count);

/// The cost of making surrogates, for the choice between host and device.
placement::Work work_for(const Series& series, const SurrogateSpec& spec, std::size_t count);

// What make_generator chooses among.
std::unique_ptr<Generator> make_host_generator(runtime::Stream& stream, const Original& original);
std::unique_ptr<Generator> make_linear_generator(runtime::Stream& stream, const Original& original,
                                                 std::size_t batch);
std::unique_ptr<Generator> make_resampler(runtime::Stream& stream, const Original& original,
                                          std::size_t batch);
std::unique_ptr<Generator> make_spectral_generator(runtime::Stream& stream, const Original& original,
                                                   std::size_t batch);

}  // namespace clrecur::surrogate
