#include "io/date_forms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// "1950Q1", "1950-Q1" and "Q1 1950".
std::optional<std::string> plainer_quarter(std::string_view cell) {
  if (cell.size() != 6 && (cell.size() != 7 || !contains(" -/", cell[cell.front() == 'Q' ? 2 : 4])))
    return {};
  const bool leads = cell.front() == 'Q';
  const std::string_view quarter = cell.substr(leads ? 0 : cell.size() - 2, 2);
  const std::string_view year = cell.substr(leads ? cell.size() - 4 : 0, 4);
  if (quarter < "Q1" || quarter > "Q4" || !parse_count(year)) return {};
  return fmt::format("{}-{:02}", year, 3 * (quarter[1] - '1') + 1);
}

/// Spreadsheets put a day before its month, and a year after it.
std::optional<std::string> plainer_month(std::string_view cell) {
  const auto year = cell.size() == 6 && cell[3] == '-' ? parse_count(cell.substr(4)) : std::nullopt;
  if (!year || !is_letter(cell.front())) return {};
  return fmt::format("{} {}", cell.substr(0, 3), full_year(static_cast<unsigned>(*year)));
}

/// As hours that run on past a day's.
std::optional<std::string> plainer_duration(const std::vector<std::string_view>& words) {
  if (words.size() != 3 || !is_one_of(words[1], {"days", "day", "days,", "day,"})) return {};
  const std::size_t colon = words[2].find(':');
  const auto days = parse_count(words[0]);
  const auto hours = parse_count(words[2].substr(0, colon));
  if (!days || !hours || colon == std::string_view::npos) return {};
  return fmt::format("{}{}", 24 * *days + *hours, words[2].substr(colon));
}

bool is_weekday(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  return is_one_of(word.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"}) &&
         (word.size() == 3 || word.ends_with("day"));
}

bool is_zone_name(std::string_view word) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  return (word.size() == 3 || word.size() == 4) && word.ends_with('T') && word != "GMT" &&
         std::ranges::all_of(word, is_capital);
}

/// The name of a zone does not tell its offset, but summer time is an hour ahead of the standard time.
bool is_summer_time(std::string_view zone) {
  return zone.ends_with("DT") || is_one_of(zone, {"bst", "west", "cest", "eest"});
}

}  // namespace

std::optional<std::string> plainer_date(std::string_view cell) {
  constexpr std::size_t longest = 48;
  if (cell.size() < 6 || cell.size() > longest) return {};
  if (auto plain = plainer_quarter(cell)) return plain;
  if (auto plain = plainer_month(cell)) return plain;
  std::vector<std::string_view> words = base::split_at(cell, ' ');
  std::erase(words, "");
  if (words.size() < 2) return {};
  if (auto plain = plainer_duration(words)) return plain;

  const std::vector<std::string_view> given = words;
  if (is_weekday(words.front())) words.erase(words.begin());
  const auto clock = std::ranges::find_if(words, [](std::string_view word) { return contains(word, ':'); });
  if (clock != words.end()) {
    if (words.back().size() == 4 && parse_count(words.back()))
      std::rotate(clock, words.end() - 1, words.end());
    if (is_zone_name(words.back())) words.back() = is_summer_time(words.back()) ? "+01" : "";
  }
  if (words == given) return {};
  std::string plain;
  for (const std::string_view word : words) (plain += word) += ' ';
  return std::string(trim(plain));
}

}  // namespace clrecur::io
