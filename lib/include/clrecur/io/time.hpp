#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/io/read.hpp"
#include "clrecur/message.hpp"

// Durations, dates, and the pairing of series by them. docs/time.md has the rules.
namespace clrecur::io {

/// Whether a count or a range of samples is written in time instead, as "30s" and "1950-01:1979-12" are.
CLRECUR_API bool is_in_time(std::string_view text);

/// The seconds of "30s", "2.5 min" or "1h30min". Throws an OptionError that names `option`.
CLRECUR_API double parse_duration(std::string_view text, const Message& option);

/// Throws OptionError unless Timeline::span() takes the text.
CLRECUR_API void check_time_range(std::string_view text, const Message& option);

/// Sets what the recording does not yet say of its axis' unit and dates, from the axis' name and values.
/// `time_unit` is that of ReadOptions. Reading calls this.
CLRECUR_API void interpret_time_axis(Recording& recording, std::string_view time_unit = {});

/// `count` samples from `first` on, which are `step` apart.
struct SampleSpan {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t step = 1;
};

/// Keeps these samples, with their times.
CLRECUR_API void crop(Recording& recording, const SampleSpan& span);

/// When the samples of a recording were taken. It is a view, which reads no values.
class CLRECUR_API Timeline {
 public:
  explicit Timeline(const Recording& recording) : Timeline(recording, recording.length()) {}
  /// For samples that are held elsewhere.
  Timeline(const Recording& recording, std::size_t length) : recording_(&recording), length_(length) {}

  [[nodiscard]] const Recording& recording() const { return *recording_; }
  [[nodiscard]] std::size_t length() const { return length_; }
  /// Whether there are dates or times of day.
  [[nodiscard]] bool has_clock() const;
  [[nodiscard]] bool has_dates() const {
    return has_clock() && recording_->calendar != Calendar::time_of_day;
  }

  /// As in a table that has its newest row first. It has dates, but no spacing.
  [[nodiscard]] bool runs_backward() const {
    return !recording_->times.empty() && recording_->times.front() > recording_->times.back();
  }

  /// Of sample `i`, on the recording's own clock: from 1970 on, from midnight on, or else from the time 0 of
  /// the axis. An unknown unit counts as a second.
  [[nodiscard]] double seconds(std::size_t i) const;
  /// In ISO 8601, with the digits that the samples need: "1975-01-01", "2024-01-31T12:30:05.250+01:00" or
  /// "12:30:05". Empty if there is no clock.
  [[nodiscard]] std::string date(std::size_t i) const;

  struct Spacing {
    double step = 0;  ///< the usual one, in the unit of seconds()
    bool is_even = false;
    double stray = 0;  ///< of even times: the most steps that rounding or jitter has moved one
  };
  /// Unset if there is no time axis.
  [[nodiscard]] std::optional<Spacing> spacing() const;

  /// The nearest number of samples to a duration. Throws an InputError that names `option` if there is none.
  [[nodiscard]] std::size_t count(double duration, const Message& option) const;

  /// The same as a real number, for a cycle that must not drift: a year is 365.25 days, but 12 months.
  [[nodiscard]] double period(double duration, const Message& option) const;

  /// The samples of "from:to" or "from:to:step", ends included. An end is a time on the axis ("580s"), a date
  /// ("1975-01", "2024-01-31T12:30"), a time of day ("T12:30") or left out. Unless `may_overhang`, an end
  /// outside the recording is an InputError.
  [[nodiscard]] SampleSpan span(std::string_view range, const Message& option,
                                bool may_overhang = false) const;

  /// The first sample whose seconds() are at least these; length() if there is none.
  [[nodiscard]] std::size_t first_from(double time) const;
  /// Such as "from 1948-01-01 to 2019-12-01".
  [[nodiscard]] std::string extent() const;

 private:
  [[nodiscard]] Spacing known_spacing(const Message& option) const;
  [[nodiscard]] std::optional<Spacing> measured_spacing() const;

  const Recording* recording_;
  std::size_t length_;
  mutable std::optional<Spacing> spacing_;
};

/// How the series of a cross or joint plot are paired.
enum class Align { time, position };
CLRECUR_API std::span<const std::string_view> value_names(Align);

struct Alignment {
  /// What each series keeps. Empty if all stay whole.
  std::vector<SampleSpan> spans;
  /// Tells the user of that.
  Message note;
};

/// Finds the dates that the series share, if several have dates. `names` stand for them in messages. Throws
/// InputError if their sampling rates differ, or if their dates cannot be paired.
CLRECUR_API Alignment align(std::span<const Timeline> series, std::span<const std::string> names);

}  // namespace clrecur::io
