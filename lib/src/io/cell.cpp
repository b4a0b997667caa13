#include "io/cell.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <string>

#include "base/arithmetic.hpp"
#include "io/calendar.hpp"
#include "io/date_forms.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && is_digit(text[size])) ++size;
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

/// Returns whether the sign is a minus: ASCII's, Unicode's or an en dash.
bool take_sign(std::string_view& text) {
  if (text.empty() || is_digit(text.front())) return false;
  if (consume(text, "-") || consume(text, "\u2212") || consume(text, "\u2013")) return true;
  consume(text, "+");
  return false;
}

bool take_group_separator(std::string_view& text, char decimal) {
  return consume(text, decimal == '.' ? "," : ".") || consume(text, "'") || consume(text, " ") ||
         consume(text, "\u00A0") || consume(text, "\u202F") || consume(text, "\u2009") ||
         consume(text, "\u2019");
}

/// The quick way, for nearly all cells.
std::optional<Number> parse_plain_number(std::string_view text, char decimal) {
  char respelled[32];
  if (!is_digit(text.front())) return std::nullopt;
  if (decimal == ',') {
    if (text.size() > sizeof respelled) return std::nullopt;
    std::transform(text.begin(), text.end(), respelled, [](char c) {
      return c == ',' ? '.' : c == '.' ? ',' : c;
    });
    text = {respelled, text.size()};
  }
  Number number;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, number.value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

/// With ASCII for the full-width forms that East Asian keyboards type.
std::string narrowed(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    const bool wide = text.size() >= 3 && text.starts_with("\xEF\xBC");
    narrow += wide ? static_cast<char>(static_cast<unsigned char>(text[2]) - 0x80 + ' ') : text.front();
    text.remove_prefix(wide ? 3 : 1);
  }
  return narrow;
}

/// Respells an unsigned number as from_chars wants it.
std::optional<Number> parse_spelled_number(std::string_view text, char decimal) {
  if (is_one_of(text, {"inf", "infinity", "\u221E", "1.#INF"})) return Number{base::infinity};
  Number number;
  std::string plain(take_digits(text));
  if (!plain.empty() && plain.size() <= 3 && plain.front() != '0') {
    while (take_group_separator(text, decimal)) {
      const std::string_view group = take_digits(text);
      if (group.size() != 3) return std::nullopt;
      plain += group;
      number.grouped = true;
    }
  }
  plain += '.';
  if (consume(text, {&decimal, 1})) plain += take_digits(text);
  if (plain.size() == 1) return std::nullopt;
  if (!text.empty() && !number.grouped && contains("eEdD", text.front())) {
    text.remove_prefix(1);
    plain += take_sign(text) ? "e-" : "e";
    const std::string_view exponent = take_digits(text);
    if (exponent.empty()) return std::nullopt;
    plain += exponent;
  }
  if (!text.empty()) return std::nullopt;
  // Past the range of a double, this gives 0 or infinity.
  fast_float::from_chars(plain.data(), plain.data() + plain.size(), number.value);
  return number;
}

/// From 1; 0 if the word is no month's name.
unsigned month_number(std::string_view word) {
  constexpr std::string_view names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
  for (unsigned k = 0; k < 12 && word.size() >= 3; ++k) {
    if (same_word(word, names[k].substr(0, word.size()))) return k + 1;
  }
  return 0;
}

bool is_month_name(std::string_view word) { return month_number(word) > 0; }

/// Takes a number of exactly `size` digits.
std::optional<unsigned> take_field(std::string_view& text, std::size_t size) {
  const std::string_view digits = take_digits(text);
  if (digits.size() != size) return std::nullopt;
  return static_cast<unsigned>(*parse_count(digits));
}

struct DateField {
  unsigned value = 0;
  std::size_t digits = 0;  ///< none in a month's name
};

/// Leaves the text as it is if a time of day or nothing follows.
std::optional<DateField> take_date_field(std::string_view& text) {
  std::string_view rest = text;
  while (!rest.empty() && !is_digit(rest.front()) && contains("-/., ", rest.front())) rest.remove_prefix(1);
  DateField field;
  for (const char digit : take_digits(rest)) {
    field = {field.value * 10 + static_cast<unsigned>(digit - '0'), field.digits + 1};
  }
  if (field.digits == 0) {
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_letter) - rest.begin());
    field.value = month_number(rest.substr(0, letters));
    rest.remove_prefix(letters);
  }
  if (field.value + field.digits == 0 || field.digits > 4 || rest.starts_with(':')) return std::nullopt;
  text = rest;
  return field;
}

std::optional<std::chrono::sys_days> take_day(std::string_view& text, DateOrder order) {
  const auto first = take_date_field(text);
  const auto second = take_date_field(text);
  if (!first || !second) return std::nullopt;
  const auto third = take_date_field(text);
  DateField year = *first;
  DateField month = *second;
  DateField day = third.value_or(DateField{1, 1});
  if (first->digits == 0) order = DateOrder::month_first;
  if (second->digits == 0 && order == DateOrder::month_first) order = DateOrder::day_first;
  if (first->digits != 4 && !(third && third->digits <= 2 && order == DateOrder::year_first)) {
    std::swap(year, third ? day : month);
    if (third && order == DateOrder::month_first) std::swap(month, day);
  }
  if (year.digits == 2 && third) year = {full_year(year.value), 4};
  if (year.digits != 4 || month.value > 12 || day.value > 31) return std::nullopt;
  const auto date = std::chrono::year(static_cast<int>(year.value)) / std::chrono::month(month.value) /
                    std::chrono::day(day.value);
  if (!date.ok()) return std::nullopt;
  return date;
}

std::optional<Seconds> take_clock(std::string_view& text) {
  const auto hours = parse_count(take_digits(text));
  if (!hours || !consume(text, ":")) return std::nullopt;
  const auto minutes = take_field(text, 2);
  const bool has_seconds = consume(text, ":");
  const auto seconds = has_seconds ? take_field(text, 2) : 0U;
  if (!minutes || !seconds) return std::nullopt;
  // Hours may exceed a day's, since loggers write the time elapsed in this way.
  Seconds time = std::chrono::duration<double, std::chrono::hours::period>(*hours) +
                 std::chrono::minutes(*minutes) + std::chrono::seconds(*seconds);
  if (consume(text, ".") || consume(text, ",")) {
    // Only seconds have a fraction, so "1:30.5" is minutes and seconds.
    if (!has_seconds) time /= 60;
    const std::string_view fraction = take_digits(text).substr(0, 9);
    time += Seconds(parse_count(fraction).value_or(0)) / std::pow(10.0, fraction.size());
  }
  return time;
}

/// "+01:00", "+0100" or "+01".
std::optional<Seconds> parse_zone(std::string_view text) {
  const bool behind = take_sign(text);
  std::optional<Seconds> zone;
  if (const auto digits = parse_count(text); digits && (text.size() == 2 || text.size() == 4)) {
    zone = std::chrono::minutes(text.size() == 2 ? *digits * 60 : *digits / 100 * 60 + *digits % 100);
  } else if (zone = take_clock(text); !text.empty()) {
    return std::nullopt;
  }
  return zone && behind ? -*zone : zone;
}

bool is_plain_date(std::string_view cell) {
  if (is_number(cell)) return false;
  std::size_t numbers = 0;
  bool month = false;
  bool clock = false;
  const bool year_and_month = cell.size() == 7 && (cell[4] == '-' || cell[4] == '/' || cell[2] == '/');
  const bool joined = cell.find_first_of("-/") != std::string_view::npos ||
                      (std::count(cell.begin(), cell.end(), '.') == 2 && !contains(cell, ' '));
  if (cell.empty() || !(is_digit(cell.front()) || is_letter(cell.front()))) return false;
  while (!cell.empty()) {
    std::size_t letters = 0;
    while (letters < cell.size() && is_letter(cell[letters])) ++letters;
    if (letters > 0) {
      const std::string_view word = cell.substr(0, letters);
      month = month || is_month_name(word);
      if (!is_month_name(word) && !is_one_of(word, {"t", "z", "am", "pm", "utc", "gmt"})) return false;
      cell.remove_prefix(letters);
    } else if (!take_digits(cell).empty()) {
      ++numbers;
    } else if (contains("-/.:,+ ", cell.front())) {
      clock = clock || cell.front() == ':';
      cell.remove_prefix(1);
    } else {
      return false;
    }
  }
  return month ? numbers >= 1 : (clock || year_and_month) ? numbers >= 2 : joined && numbers == 3;
}

std::optional<Seconds> parse_plain_instant(std::string_view cell, DateOrder order) {
  using std::chrono::hours;
  Seconds time{};
  if (std::string_view rest = cell; take_digits(rest).empty() || !rest.starts_with(':')) {
    const auto day = take_day(cell, order);
    if (!day) return std::nullopt;
    time = day->time_since_epoch();
    if (cell.empty()) return time;
    if (!consume(cell, "T") && !consume(cell, " ") && !consume(cell, ", ")) return std::nullopt;
    cell = trim(cell);
  }
  const auto clock = take_clock(cell);
  if (!clock) return std::nullopt;
  time += *clock;
  cell = trim(cell);
  if (cell.empty() || is_one_of(cell, {"z", "utc", "gmt"})) return time;
  if (is_one_of(cell, {"am", "pm"})) {
    return time - hours(*clock >= hours(12) ? 12 : 0) + hours(same_word(cell, "pm") ? 12 : 0);
  }
  const auto zone = parse_zone(cell);
  if (!zone) return std::nullopt;
  return time - *zone;
}

}  // namespace

std::optional<Number> parse_number(std::string_view cell, char decimal) {
  std::string narrow;
  if (contains(cell, '\xEF')) cell = narrow = narrowed(cell);
  const bool negative = take_sign(cell);
  if (cell.empty()) return std::nullopt;
  auto number = parse_plain_number(cell, decimal);
  if (!number) number = parse_spelled_number(cell, decimal);
  if (number && negative) number->value = -number->value;
  return number;
}

bool is_number(std::string_view cell) { return parse_number(cell, '.') || parse_number(cell, ','); }

bool starts_like_number(std::string_view cell) {
  take_sign(cell);
  if (cell.starts_with('.')) cell.remove_prefix(1);
  const auto is_full_width_digit = [&] { return cell >= "\uFF10" && cell < "\uFF20"; };
  return !cell.empty() && (is_digit(cell.front()) || is_full_width_digit());
}

bool is_spreadsheet_error(std::string_view cell) {
  if (cell.starts_with("Err:")) return parse_count(cell.substr(4)).has_value();
  if (cell.size() < 3 || !consume(cell, "#")) return false;
  if (cell.find_first_not_of('#') == std::string_view::npos) return true;
  const auto is_prose = [](char c) { return (c >= 'a' && c <= 'z') || contains(" \t#-=*", c); };
  return !is_digit(cell.front()) && std::ranges::none_of(cell, is_prose);
}

bool is_missing_mark(std::string_view cell, bool among_labels) {
  if (cell.empty() || cell == "NA" || cell == "NaN" || is_one_of(cell, {"n/a", "#n/a", "<na>"})) return true;
  if (among_labels) return false;
  return cell == "na" || is_spreadsheet_error(cell) ||
         is_one_of(cell, {"nan", "-nan", "+nan", "-nan(ind)", "n.a.", "null", "none", "missing", "?", ".",
                          "-", "--"});
}

bool is_date(std::string_view cell) {
  if (is_plain_date(cell)) return true;
  const std::optional<std::string> plain = plainer_date(cell);
  return plain && is_plain_date(*plain);
}

std::optional<Seconds> parse_instant(std::string_view cell, DateOrder order) {
  if (const auto instant = parse_plain_instant(cell, order)) return instant;
  const std::optional<std::string> plain = plainer_date(cell, order == DateOrder::month_first);
  return plain ? parse_plain_instant(*plain, order) : std::nullopt;
}

DateStyle::DateStyle(std::span<const std::string_view> cells) {
  std::vector<double> best;
  for (const DateOrder candidate : {DateOrder::day_first, DateOrder::month_first, DateOrder::year_first}) {
    std::vector<double> times;
    for (const std::string_view cell : cells) {
      if (const auto time = parse_instant(cell, candidate)) times.push_back(time->count());
    }
    if (times.size() < std::max<std::size_t>(best.size(), 1) || times == best) continue;
    const auto span = [](const std::vector<double>& all) { return std::abs(all.back() - all.front()); };
    const std::size_t changes = count_changes_of_step(times);
    const bool ties = times.size() == best.size() && changes == count_changes_of_step(best);
    if (ties) certain = false;
    if (ties ? span(times) < span(best)
             : times.size() > best.size() || changes < count_changes_of_step(best)) {
      // "Jan-31" tells no year.
      certain = !ties && !(candidate == DateOrder::month_first && cells.back().size() == 6 &&
                           is_letter(cells.back().front()));
      order = candidate;
      best = std::move(times);
    }
    // Points are written only where the day comes first.
    if (std::ranges::count(cells.back().substr(0, 6), '.') == 2) return;
  }
}

double DateStyle::parse(std::string_view cell) const {
  return parse_instant(cell, order).value_or(Seconds(base::not_a_number)).count();
}

}  // namespace clrecur::io
