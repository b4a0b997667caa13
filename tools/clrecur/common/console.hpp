#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "clrecur/context.hpp"
#include "clrecur/message.hpp"
#include "clrecur/printable.hpp"

namespace clrecur::cli {

enum class Verbosity { quiet, normal, verbose };

/// Standard error: messages, and on a terminal a progress bar.
class Console {
 public:
  Verbosity verbosity = Verbosity::normal;
  /// Silences everything, errors too.
  bool is_muted = false;

  /// What the running command has in place of some of the library's options.
  std::map<std::string, std::string> spellings;

  /// With options as they are written on the command line.
  [[nodiscard]] Message::Spelling spelling() const;
  [[nodiscard]] std::string spelled(const Message& message) const { return message.text(spelling()); }

  /// The user's words, whose line breaks must not pass for those of a message that quotes them.
  void quote_on_one_line(std::span<const std::string> words);

  void error(const Message& message);
  /// Any thread may ask.
  [[nodiscard]] bool has_told_error() const { return has_told_error_; }
  /// Silent under --quiet. A note is never repeated. Any thread may give one.
  void note(const Message& message);
  /// A note for each kind that has had none.
  void caution(std::span<const Caution> cautions);
  /// Heard under --verbose only.
  void detail(std::string_view message);
  /// Tells as a detail why the side was chosen, if that was done automatically.
  void explain(const Placement& placement);

  [[nodiscard]] bool shows_progress() const;
  void show_progress(const Progress& progress);
  /// Makes one bar of several analyses: the next one fills it between these fractions.
  void set_progress_span(double from, double to);
  /// Shows `text` instead of the stage and the bar, until it is empty again.
  void set_progress_text(std::string text) { progress_text_ = std::move(text); }
  /// Any thread may call this.
  void erase_progress();

 private:
  using Clock = std::chrono::steady_clock;

  void say(std::string_view message);
  void follow(const Progress& progress, Clock::time_point now);
  void draw_progress(std::string line);

  std::set<std::string> words_with_breaks_;
  std::atomic<bool> has_told_error_ = false;
  std::mutex notes_mutex_;
  std::set<std::string> notes_;
  std::set<std::string> caution_kinds_;
  std::atomic<bool> bar_visible_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
  double span_from_ = 0;
  double span_to_ = 1;

  std::string progress_text_;
  std::string stage_;
  double fraction_ = 0;
  // The speed is measured from the first report on, since the time before it may hold a kernel build.
  Clock::time_point first_report_;
  double first_fraction_ = 0;
};

/// The library's name for an option as the command's, such as "max-dim" for "max_dim".
std::string dashed(std::string_view name);

}  // namespace clrecur::cli
