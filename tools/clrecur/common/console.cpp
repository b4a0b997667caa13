#include "common/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "common/system.hpp"

namespace clrecur::cli {
namespace {

constexpr std::chrono::milliseconds bar_delay{500};
constexpr std::chrono::milliseconds bar_interval{80};
constexpr std::size_t bar_cells = 30;
constexpr const char* erase_line = "\r\033[K";

std::string time_left(double seconds) {
  if (!std::isfinite(seconds)) return "";
  const double whole = std::ceil(seconds);
  if (whole < 100) return fmt::format(", {:.0f} s left", whole);
  if (whole < 6000) return fmt::format(", {:.0f} min left", whole / 60);
  return fmt::format(", {:.1f} h left", whole / 3600);
}

}  // namespace

void Console::say(std::string_view message) {
  if (is_muted) return;
  erase_progress();
  std::string text(message);
  for (const std::string& word : words_with_breaks_) {
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at))
      text.replace(at, word.size(), printable(word));
  }
  // A build log and a list of columns have several lines.
  write_error("clrecur: " + printable(text, "\n") + '\n');
}

void Console::quote_on_one_line(std::span<const std::string> words) {
  for (const std::string& word : words) {
    const std::string value = word.starts_with("--") ? word.substr(word.find('=') + 1) : word;
    if (value.find('\n') != std::string::npos) words_with_breaks_.insert(value);
  }
}

Message::Spelling Console::spelling() const {
  return [this](Mention named) {
    const auto own = spellings.find(named.option);
    named.option =
        own != spellings.end() ? own->second : (named.of_joint ? "--joint-" : "--") + dashed(named.option);
    named.of_joint = false;
    return Message::plain(named);
  };
}

void Console::error(const Message& message) {
  has_told_error_ = true;
  say("error: " + spelled(message));
}

void Console::note(const Message& message) {
  const std::string text = spelled(message);
  const std::scoped_lock lock(notes_mutex_);
  if (verbosity != Verbosity::quiet && notes_.insert(text).second) say(text);
}

void Console::caution(std::span<const Caution> cautions) {
  for (const Caution& each : cautions) {
    if (caution_kinds_.insert(each.kind).second) note("caution: " + each.message);
  }
}

void Console::detail(std::string_view message) {
  if (verbosity == Verbosity::verbose) say(message);
}

void Console::explain(const Placement& placement) {
  if (placement.host_seconds)
    detail(fmt::format("ran on {} because {}", placement.device.name, placement.reason));
}

bool Console::shows_progress() const {
  return !is_muted && verbosity != Verbosity::quiet && terminal_width() > 0;
}

void Console::set_progress_span(double from, double to) {
  span_from_ = from;
  span_to_ = to;
  if (shows_progress() && from > 0) show_progress({"series", 0});
}

void Console::follow(const Progress& progress, Clock::time_point now) {
  const bool whole = span_from_ == 0 && span_to_ == 1;
  const std::string_view stage = whole ? progress.stage : "series";
  const double fraction = span_from_ + (span_to_ - span_from_) * std::clamp(progress.fraction, 0.0, 1.0);
  if (stage != stage_ || (whole && fraction < fraction_)) {
    stage_ = stage;
    first_report_ = now;
    first_fraction_ = fraction_ = fraction;
  }
  fraction_ = std::max(fraction_, fraction);
}

void Console::show_progress(const Progress& progress) {
  // No report comes until the build ends, so this one must not be passed over.
  if (progress.stage == Progress::building) return draw_progress(std::string(progress.stage));
  const Clock::time_point now = Clock::now();
  follow(progress, now);
  if (now - started_ < bar_delay || now - drawn_ < bar_interval) return;
  drawn_ = now;

  const double elapsed = std::chrono::duration<double>(now - first_report_).count();
  const auto filled = static_cast<std::size_t>(fraction_ * bar_cells);
  std::string line = progress_text_;
  if (line.empty()) line = fmt::format("{} [{:<{}}]", stage_, std::string(filled, '#'), bar_cells);
  line += fmt::format(" {:.0f}%{}", std::floor(100 * fraction_),
                      time_left(elapsed * (1 - fraction_) / (fraction_ - first_fraction_)));
  draw_progress(std::move(line));
}

void Console::draw_progress(std::string line) {
  // A line that wraps could not be drawn over.
  line.resize(std::min(line.size(), terminal_width() - 1));
  bar_visible_ = true;
  write_error(erase_line + line);
}

void Console::erase_progress() {
  if (bar_visible_.exchange(false)) write_error(erase_line);
}

std::string dashed(std::string_view name) {
  std::string word(name);
  std::ranges::replace(word, '_', '-');
  return word;
}

}  // namespace clrecur::cli
