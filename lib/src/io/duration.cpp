#include "io/duration.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/date_forms.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

constexpr std::string_view short_units = "ns, us, ms, s, min, h, d, w, mo, y, kyr and Myr";

struct Unit {
  double seconds;
  std::string_view symbol;
  std::string_view other_names;
};

constexpr Unit time_units[] = {{1e-9, "ns", "nanosecond"},
                               {1e-6, "us", "\u00B5s \u03BCs usec microsecond"},
                               {1e-3, "ms", "msec milli millisecond"},
                               {1, "s", "sec second"},
                               {60, "min", "minute"},
                               {3600, "h", "hr hour"},
                               {day_seconds, "d", "day"},
                               {7 * day_seconds, "w", "week"},
                               {month_seconds, "mo", "month"},
                               {year_seconds, "y", "yr year jahr"},
                               {1e3 * year_seconds, "kyr", "ka ky"},
                               {1e6 * year_seconds, "Myr", "ma"}};

/// Takes a number and its unit.
std::optional<double> take_term(std::string_view& text) {
  constexpr std::string_view digits = "0123456789.";
  std::size_t end = std::min(text.find_first_not_of(digits), text.size());
  if (end + 1 < text.size() && text[end] == 'e')
    end = std::min(text.find_first_not_of(digits, end + 2), text.size());
  const std::size_t next = std::min(text.find_first_of(digits, end), text.size());
  const auto number = parse_number(text.substr(0, end), '.');
  const auto unit = unit_seconds(trim(text.substr(end, next - end)));
  text.remove_prefix(next);
  return number && unit ? std::optional(number->value * *unit) : std::nullopt;
}

}  // namespace

std::optional<double> unit_seconds(std::string_view word) {
  const bool may_be_plural = word.ends_with('s') || word.ends_with('S');
  for (const auto& [seconds, symbol, other_names] : time_units) {
    const auto is_name = [&](std::string_view name) {
      return same_word(word, name) ||
             (may_be_plural && name.size() > 1 && same_word(word.substr(0, word.size() - 1), name));
    };
    if (is_name(symbol) || std::ranges::any_of(base::split_at(other_names, ' '), is_name)) return seconds;
  }
  return std::nullopt;
}

void check_time_unit(std::string_view text) {
  if (text.empty() || unit_seconds(text)) return;
  throw OptionError(mention("time_unit") + fmt::format(" {} is not among {}", excerpt(text), short_units));
}

bool is_in_time(std::string_view text) {
  const std::size_t digit = text.find_first_of("0123456789");
  return digit != std::string_view::npos &&
         (std::ranges::any_of(text, is_letter) || text.find('-', digit) == digit + 4);
}

double parse_duration(std::string_view text, const Message& option) {
  std::string_view rest = trim(text);
  double seconds = rest.empty() ? base::not_a_number : 0;
  while (!rest.empty() && std::isfinite(seconds)) seconds += take_term(rest).value_or(base::not_a_number);
  if (std::isfinite(seconds)) return seconds;
  throw OptionError(
      option +
      fmt::format(" expects a whole number of samples or a duration such as 30s, not {}; the units are {}",
                  excerpt(text), short_units));
}

std::string rate_text(double step) {
  if (step <= 1) return fmt::format("{:.6g} Hz", 1 / step);
  const Unit* chosen = &time_units[0];
  for (const Unit& unit : time_units) {
    if (step >= 0.97 * unit.seconds) chosen = &unit;
  }
  return fmt::format("one sample in {:.3g} {}", step / chosen->seconds, chosen->symbol);
}

double day_start(double year, double month, double day) {
  const auto is_within = [](double value, double last) {
    return value >= 1 && value <= last && value == std::floor(value);
  };
  if (!is_within(year, 9999) || !is_within(month, 12) || !is_within(day, 31)) return base::not_a_number;
  const auto date =
      std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  return date.ok() ? Seconds(std::chrono::sys_days(date).time_since_epoch()).count() : base::not_a_number;
}

std::chrono::year_month_day day_of(double seconds) {
  return std::chrono::sys_days(std::chrono::floor<std::chrono::days>(Seconds(seconds)));
}

double digits_start(double digits) {
  if (digits < 1e6) digits = 100 * digits + 1;
  return day_start(std::floor(digits / 1e4), std::fmod(std::floor(digits / 100), 100),
                   std::fmod(digits, 100));
}

bool is_time_of_day(std::string_view instant) {
  const std::optional<std::string> plain = plainer_date(instant);
  if (plain) instant = *plain;
  return contains(instant, ':') && instant.find(':') == instant.find_first_not_of("0123456789");
}

std::optional<double> zone_of(std::string_view instant) {
  const std::optional<std::string> plain = plainer_date(instant);
  if (plain) instant = *plain;
  if (!contains(instant, ':')) return std::nullopt;
  const std::string_view clock =
      instant.substr(instant.find_last_not_of("0123456789:", instant.find(':')) + 1);
  const std::size_t zone = clock.find_first_of("+-ZUG");
  if (zone == std::string_view::npos) return std::nullopt;
  const auto local = parse_instant(trim(clock.substr(0, zone)));
  const auto universal = parse_instant(clock);
  return local && universal ? std::optional(std::round((*local - *universal).count())) : std::nullopt;
}

}  // namespace clrecur::io
