#include "io/date_forms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "io/strings.hpp"

namespace clrecur::io {
namespace {

constexpr int yearless = 2001;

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

/// Spreadsheets put a year after the month. Where the number is a day, any year serves to find gaps.
std::optional<std::string> plainer_month(std::string_view cell, bool has_day) {
  const auto number = cell.size() == 6 && cell[3] == '-' ? parse_count(cell.substr(4)) : std::nullopt;
  if (!number || !is_letter(cell.front())) return {};
  if (has_day) return fmt::format("{} {} {}", cell.substr(0, 3), *number, yearless);
  return fmt::format("{} {}", cell.substr(0, 3), full_year(static_cast<unsigned>(*number)));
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

/// Names that stand for several zones, such as CST and IST, stay as they are and so are no dates.
std::string_view offset_of_zone(std::string_view word) {
  constexpr std::string_view zones =
      "PST-08 PDT-07 MST-07 MDT-06 EST-05 EDT-04 WET+00 WEST+01 BST+01 CET+01 CEST+02 EET+02 EEST+03 JST+09";
  for (const std::string_view zone : base::split_at(zones, ' ')) {
    if (zone.substr(0, zone.size() - 3) == word) return zone.substr(word.size());
  }
  return word;
}

}  // namespace

std::optional<std::string> plainer_date(std::string_view cell, bool has_day) {
  constexpr std::size_t longest = 48;
  if (cell.size() < 6 || cell.size() > longest) return {};
  if (auto plain = plainer_quarter(cell)) return plain;
  if (auto plain = plainer_month(cell, has_day)) return plain;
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
    words.back() = offset_of_zone(words.back());
  }
  if (words == given) return {};
  std::string plain;
  for (const std::string_view word : words) (plain += word) += ' ';
  return std::string(trim(plain));
}

}  // namespace clrecur::io
