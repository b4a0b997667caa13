#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"
#include "io/selection.hpp"

// What recorders write: named channels on one clock, each at its own rate, perhaps with pauses.
namespace clrecur::io {

/// Time passes in frames, and a channel has a fixed number of samples in each.
struct Channel {
  Column column;
  std::size_t per_frame = 1;
  /// Samples per second, if the file tells.
  std::optional<double> rate;
  /// For whoever chooses this channel: a caution about its scale, and the reason why it cannot be read.
  std::string doubt;
  std::string fault;
};

/// Frames that were recorded without a pause.
struct Stretch {
  /// In frames from the start of the recording.
  double start = 0;
  std::size_t frames = 0;
};

struct ChannelFile {
  std::vector<Channel> channels;
  /// In order of time. What lies before and between them is missing.
  std::vector<Stretch> stretches;
  /// A sample of a stretch. Within one pass over channels of one rate, samples are asked for in rising order.
  std::function<double(std::size_t stretch, std::size_t sample, std::size_t channel)> value_at;
  /// Whether that can be NaN.
  bool stores_missing = false;
  bool stores_float32 = false;
  /// The size of the files, which bounds what they can hold.
  std::uint64_t bytes = 0;

  std::optional<double> epoch;
  std::vector<std::string> notes;
  std::vector<Caution> cautions;

  void caution(std::string kind, const std::string& text);
  /// Notes the pauses, and closes them up if that is asked for.
  void settle_pauses(Gaps gaps);
  /// Where a stretch starts among the samples of a channel with so many in a frame.
  [[nodiscard]] std::size_t first_of(const Stretch& stretch, std::size_t per_frame) const;
  /// The samples of such a channel, missing ones included.
  [[nodiscard]] std::size_t length(std::size_t per_frame) const;
  /// A recording that has only the time axis of a whole channel.
  [[nodiscard]] Recording axis_of(const Channel& channel, const ReadOptions& options) const;
  /// The most values that are taken from it. Pauses and silence take no room in a file, but do in memory.
  [[nodiscard]] std::uint64_t most_values() const;
};

Recording read_channels(const ChannelFile& file, const ReadOptions& options);

/// Unset unless `rate` can be a sampling rate.
std::optional<double> as_rate(double rate);

/// The seconds from 1970 to a moment; unset if there is no such day.
std::optional<double> epoch_at(std::size_t year, std::size_t month, std::size_t day, double seconds);

/// A name or unit from a header, which may be in Latin-1, as printable UTF-8.
std::string header_text(std::string_view bytes);

/// A finite number from a header, with a decimal point or comma.
std::optional<double> header_number(std::string_view text);

}  // namespace clrecur::io
