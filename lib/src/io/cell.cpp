#include "io/cell.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "base/arithmetic.hpp"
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

/// from_chars gives no value where it overflows or underflows.
double out_of_range_value(std::string_view plain) {
  const std::size_t e = std::min(plain.find('e'), plain.size());
  double exponent = 0;
  if (e < plain.size()) {
    const auto result = std::from_chars(plain.data() + e + 1, plain.data() + plain.size(), exponent);
    if (result.ec != std::errc{}) return plain[e + 1] == '-' ? 0 : base::infinity;
  }
  const auto point = static_cast<double>(plain.find('.'));
  const auto first_digit = static_cast<double>(plain.find_first_not_of("0."));
  return exponent + point - first_digit > 0 ? base::infinity : 0;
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
  const auto [stop, error] = std::from_chars(text.data(), end, number.value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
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
  if (std::from_chars(plain.data(), plain.data() + plain.size(), number.value).ec != std::errc{}) {
    number.value = out_of_range_value(plain);
  }
  return number;
}

bool is_month_name(std::string_view word) {
  return is_one_of(word, {"jan",   "feb",  "mar",  "apr",    "may",       "jun",     "jul",      "aug",
                          "sep",   "sept", "oct",  "nov",    "dec",       "january", "february", "march",
                          "april", "june", "july", "august", "september", "october", "november", "december"});
}

/// Takes a number of exactly `size` digits.
std::optional<unsigned> take_field(std::string_view& text, std::size_t size) {
  const std::string_view digits = take_digits(text);
  if (digits.size() != size) return std::nullopt;
  return static_cast<unsigned>(*parse_count(digits));
}

std::optional<std::chrono::sys_days> take_day(std::string_view& text) {
  const auto year = take_field(text, 4);
  if (!year || !(consume(text, "-") || consume(text, "/"))) return std::nullopt;
  const auto month = take_field(text, 2);
  const auto day = consume(text, "-") || consume(text, "/") ? take_field(text, 2) : 1U;
  if (!month || !day) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(*year)),
                                         std::chrono::month(*month), std::chrono::day(*day)};
  if (!date.ok()) return std::nullopt;
  return date;
}

std::optional<Seconds> take_clock(std::string_view& text) {
  const auto hours = parse_count(take_digits(text));
  if (!hours || !consume(text, ":")) return std::nullopt;
  const auto minutes = take_field(text, 2);
  const auto seconds = consume(text, ":") ? take_field(text, 2) : 0U;
  if (!minutes || !seconds) return std::nullopt;
  // Hours may exceed a day's, since loggers write the time elapsed in this way.
  Seconds time = std::chrono::duration<double, std::chrono::hours::period>(*hours) +
                 std::chrono::minutes(*minutes) + std::chrono::seconds(*seconds);
  if (consume(text, ".") || consume(text, ",")) {
    const std::string_view fraction = take_digits(text).substr(0, 9);
    time += Seconds(parse_count(fraction).value_or(0)) / std::pow(10.0, fraction.size());
  }
  return time;
}

}  // namespace

std::optional<Number> parse_number(std::string_view cell, char decimal) {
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

bool is_missing_mark(std::string_view cell, bool among_labels) {
  if (cell.empty() || cell == "NA" || cell == "NaN" || is_one_of(cell, {"n/a", "#n/a", "<na>"})) return true;
  if (among_labels) return false;
  return cell == "na" ||
         is_one_of(cell, {"nan", "-nan", "+nan", "-nan(ind)", "n.a.", "null", "none", "missing", "?", ".",
                          "-", "--", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"});
}

bool is_date(std::string_view cell) {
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

std::optional<Seconds> parse_instant(std::string_view cell) {
  Seconds time{};
  if (cell.size() > 4 && (cell[4] == '-' || cell[4] == '/')) {
    const auto day = take_day(cell);
    if (!day) return std::nullopt;
    time = day->time_since_epoch();
    if (cell.empty()) return time;
    if (!consume(cell, "T") && !consume(cell, " ")) return std::nullopt;
  }
  const auto clock = take_clock(cell);
  if (!clock) return std::nullopt;
  time += *clock;
  if (cell.empty() || cell == "Z") return time;
  const bool behind = take_sign(cell);
  const auto zone = take_clock(cell);
  if (!zone || !cell.empty()) return std::nullopt;
  return behind ? time + *zone : time - *zone;
}

}  // namespace clrecur::io
