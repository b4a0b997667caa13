#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "recurrence/analysis.hpp"
#include "recurrence/device/samples.hpp"

// The cells that the plots of two channels have in common.
namespace clrecur::studies {

enum class Overlap {
  joint_rate,   ///< RR of the joint plot, where no vector is invalid
  conditional,  ///< MCR
};

/// For one plot of a pair: the common cells; or their share of each row, summed over so many rows.
struct Tally {
  double sum = 0;
  std::uint64_t rows = 0;
};

/// The numbers of two plots.
using PlotPair = std::array<std::uint32_t, 2>;

/// Makes the plots of an Analysis on its device, and compares them there. The two must share their stream.
class DeviceOverlaps {
 public:
  explicit DeviceOverlaps(runtime::Stream& stream);
  DeviceOverlaps(runtime::Stream& stream, const recurrence::Tuning& tuning)
      : stream_(stream), tuning_(tuning) {}

  /// For the Analysis, whose samples it thus gets to know.
  recurrence::EngineMaker engine_maker();

  /// How many windows to tally together.
  [[nodiscard]] std::size_t windows_at_once(std::size_t channels, std::size_t vectors) const;

  /// Two tallies for each of the `pairs`, whose numbers are those of `places` in `resolved`.
  std::vector<Tally> tally(const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> places,
                           std::span<const PlotPair> pairs, Overlap measure);

 private:
  /// Some rows of each plot.
  struct HeldPlots {
    std::size_t pitch;
    std::size_t height;
    runtime::Buffer words;
  };

  recurrence::ResidentJob& resident(bool is_spread);
  void store(const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> places, bool is_spread,
             const recurrence::LineRange& rows, const HeldPlots& held);
  runtime::Buffer valid_words(const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> places,
                              std::size_t pitch);

  runtime::Stream& stream_;
  recurrence::Tuning tuning_;
  // Of the samples as they are, and of those whose ties are spread.
  std::array<const recurrence::Job*, 2> jobs_{};
  std::array<std::optional<recurrence::ResidentJob>, 2> residents_;
};

}  // namespace clrecur::studies
