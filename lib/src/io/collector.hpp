#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "clrecur/io/read.hpp"
#include "clrecur/message.hpp"
#include "io/selection.hpp"

namespace clrecur::io {

/// A pass over fewer takes no longer than a few starts of a thread.
inline constexpr std::size_t values_for_a_thread = std::size_t{1} << 19U;

/// Builds a Recording from the values that a reader finds: applies `missing`, and gives labels their codes.
class Collector {
 public:
  explicit Collector(const ReadOptions& options);

  /// Chooses the columns, and names the channels after them.
  std::vector<std::size_t> choose(const std::vector<Column>& columns, std::string_view no_names = {});

  /// The file holds float32, in which a sentinel such as -99.99 is another number.
  void round_sentinels_to_float();

  /// Makes room for `samples`. Throws InputError past the limit of one recording.
  void reserve(std::size_t samples);

  /// The same for all samples, whose values are then written in place and passed to mark_missing.
  std::span<double> make_room(std::size_t samples);
  /// Treats numbers as `add` does. Threads may call it at once.
  [[nodiscard]] bool mark_missing(std::span<double> values) const;

  /// Makes room for what the options select from `frames` values in each of the `chosen` channels, and calls
  /// `visit(frame, channel)` for each value in turn.
  template <class Visit>
  void for_each_wanted(const std::vector<std::size_t>& chosen, std::size_t frames, const Visit& visit) {
    const std::size_t count = range_.count_in(options_.flatten ? frames * chosen.size() : frames);
    reserve(count);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t i = range_.first + k * range_.step;
      if (options_.flatten) {
        visit(i / chosen.size(), chosen[i % chosen.size()]);
      } else {
        for (const std::size_t channel : chosen) visit(i, channel);
      }
    }
  }

  /// False for an infinity that is not a sentinel.
  [[nodiscard]] bool add(double value) {
    if (!std::isfinite(value) || !sentinels_.empty() || options_.categorical) return add_unusual(value);
    recording_.values.push_back(value);
    return true;
  }
  void add_label(std::string label);
  /// A label that is a whole number, whose `digits` count where float64 would round it to its neighbours.
  void add_whole_label(std::string_view digits, double value);
  void add_missing();

  [[nodiscard]] bool is_missing_word(std::string_view cell) const;
  [[nodiscard]] bool takes_labels() const { return options_.categorical; }
  [[nodiscard]] const SampleRange& range() const { return range_; }
  /// The recording so far, for its notes and its time axis.
  Recording& recording() { return recording_; }

  Recording finish();

 private:
  bool add_unusual(double value);

  const ReadOptions& options_;
  SampleRange range_;
  std::vector<double> sentinels_;
  std::unordered_map<std::string, std::size_t> codes_;
  Recording recording_;
};

/// A note that bears on the result.
void add_caution(Recording& recording, std::string kind, const Message& message);

/// The ends of errors about an infinity, after its place, and about a word that is no number.
Message infinity_advice();
Message missing_advice();

}  // namespace clrecur::io
