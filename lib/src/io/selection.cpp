#include "io/selection.hpp"

#include <fmt/core.h>

#include <optional>

#include "clrecur/error.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

using Indices = std::vector<std::size_t>;

/// Such as "column '2:1'".
Message with_text(std::string_view option, std::string_view text) {
  return mention(option) + " " + excerpt(text);
}

/// Unset unless `text` is "from:to" or "from:to:step" in digits.
std::optional<SampleRange> parse_range(std::string_view text, std::string_view option) {
  const auto parts = base::split_at(text, ':');
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  const auto from = parts[0].empty() ? 1 : parse_count(parts[0]);
  const auto to = parts[1].empty() ? SampleRange::open : parse_count(parts[1]);
  const auto step = parts.size() == 2 ? 1 : parse_count(parts[2]);
  if (!from || !to || !step) return std::nullopt;
  if (*from == 0) throw OptionError(with_text(option, text) + ": counting starts at 1");
  if (*to < *from) throw OptionError(with_text(option, text) + " ends before it starts");
  if (*step == 0) throw OptionError(with_text(option, text) + ": the step must be at least 1");
  return SampleRange{*from - 1, *to, *step};
}

std::string list_columns(const std::vector<Column>& columns) {
  constexpr std::size_t most_listed = 160;
  constexpr std::size_t most_unnamed = 8;
  constexpr std::string_view roles[] = {"", " (time or index)", " (event codes)", " (text)", " (empty)"};
  std::string list;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (c + 1 < columns.size() && c >= (columns[c].name.empty() ? most_unnamed : most_listed)) {
      if (!list.ends_with("...")) list += ", ...";
      continue;
    }
    list += fmt::format("{}{}{}{}", c == 0 ? "" : ", ", c + 1,
                        columns[c].name.empty() ? "" : ' ' + excerpt(columns[c].name),
                        roles[static_cast<std::size_t>(columns[c].role)]);
  }
  return "The columns are: " + list;
}

/// Exact names come first, then those in another case, then those followed by a unit, as in "ECG (mV)", and
/// then those in other rows of the header.
bool is_named(const Column& column, std::string_view name, int leniency) {
  const std::string_view own = column.name;
  if (leniency == 0) return own == name;
  if (leniency < 3)
    return same_word(leniency == 1 ? own : trim(own.substr(0, own.find_first_of("(["))), name);
  return std::ranges::any_of(column.other_names,
                             [&](std::string_view other) { return same_word(other, name); });
}

std::optional<std::size_t> find_column(const std::vector<Column>& columns, std::string_view name) {
  for (int leniency = 0; leniency < 4 && !name.empty(); ++leniency) {
    Indices found;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (is_named(columns[c], name, leniency)) found.push_back(c);
    }
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
      throw InputError(fmt::format("columns {} and {} are both named {}: choose by number", found[0] + 1,
                                   found[1] + 1, excerpt(name)));
    }
  }
  return std::nullopt;
}

SampleRange find_item(const std::vector<Column>& columns, std::string_view item, std::string_view no_names) {
  const auto number = parse_count(item);
  if (number && *number <= columns.size()) return {*number - 1, *number};
  auto range = parse_range(item, "column");
  if (range && range->end == SampleRange::open) range->end = columns.size();
  if (range && range->first < range->end && range->end <= columns.size()) return *range;
  if (const auto named = find_column(columns, item)) return {*named, *named + 1};
  if (const auto ends = base::split_at(item, ':'); ends.size() == 2) {
    const auto from = find_column(columns, ends[0]);
    const auto to = find_column(columns, ends[1]);
    if (from && to && *from <= *to) return {*from, *to + 1};
  }
  if (number || range) {
    throw InputError(with_text("column", item) + " is out of range: the file has " +
                     counted(columns.size(), "column"));
  }
  if (!no_names.empty()) {
    throw InputError(fmt::format("cannot choose {} by name, because {}: choose by number, from 1 to {}",
                                 excerpt(item), no_names, columns.size()));
  }
  throw InputError(fmt::format("no column is named {}. {}", excerpt(item), list_columns(columns)));
}

Indices listed_columns(const std::vector<Column>& columns, std::string_view list, std::string_view no_names) {
  if (contains(list, ',')) {
    if (const auto named = find_column(columns, list)) return {*named};
  }
  Indices chosen;
  std::vector<bool> taken(columns.size());
  for (const std::string_view item : split_column_list(list)) {
    const SampleRange range = find_item(columns, item, no_names);
    for (std::size_t k = 0, count = range.count_in(columns.size()); k < count; ++k) {
      const std::size_t c = range.first + k * range.step;
      if (taken[c]) throw InputError(mention("column") + " names " + describe_column(columns, c) + " twice");
      taken[c] = true;
      chosen.push_back(c);
    }
  }
  return chosen;
}

Indices signal_columns(const std::vector<Column>& columns, const ReadOptions& options,
                       std::vector<std::string>& notes) {
  Indices chosen;
  std::string others;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const Role role = columns[c].role;
    if (role == Role::signal) {
      chosen.push_back(c);
    } else if ((role != Role::empty || !columns[c].name.empty()) && c - chosen.size() < 8) {
      constexpr std::string_view contents[] = {"", "a time or an index", "event codes", "text", "nothing"};
      others +=
          fmt::format("; {} holds {}", describe_column(columns, c), contents[static_cast<std::size_t>(role)]);
    }
  }
  if (chosen.empty()) {
    const bool has_words = std::ranges::count(columns, Role::text, &Column::role) > 0;
    throw InputError("no column looks like a signal: choose one with " + mention("column") +
                     (has_words ? ", or read words with " + mention("categorical") : "") + ". " +
                     list_columns(columns));
  }
  if (chosen.size() > 1 && trim(options.column).empty() && !options.flatten) {
    throw InputError(fmt::format("{} columns could be the signal: choose with ", chosen.size()) +
                     mention("column") +
                     " (a name, a number, a list or 'all'), or read them as one series with " +
                     mention("flatten") + ". " + list_columns(columns));
  }
  if (!others.empty()) {
    notes.push_back(fmt::format(
        "using {}{}",
        chosen.size() == 1 ? describe_column(columns, chosen[0]) : counted(chosen.size(), "column"), others));
  }
  return chosen;
}

}  // namespace

std::string describe_column(const std::vector<Column>& columns, std::size_t index) {
  const std::string& name = columns[index].name;
  return fmt::format("column {}{}", index + 1, name.empty() ? "" : ' ' + excerpt(name));
}

FileColumn file_column(const Column& column, std::size_t place) {
  constexpr std::string_view kinds[] = {"signal", "time", "events", "text", "empty"};
  return {place, column.name, column.unit, kinds[static_cast<std::size_t>(column.role)]};
}

std::vector<std::string_view> split_column_list(std::string_view list) {
  auto items = base::split_at(list, ',');
  for (const std::string_view item : items) {
    if (item.empty()) throw OptionError(with_text("column", list) + " has an empty item");
    if (parse_count(item) == std::size_t{0})
      throw OptionError(mention("column") + " 0: counting starts at 1");
    parse_range(item, "column");
  }
  return items;
}

Indices choose_columns(const std::vector<Column>& columns, const ReadOptions& options,
                       std::vector<std::string>& notes, std::string_view no_names) {
  const std::string_view list = trim(options.column);
  const bool unspecified = list.empty() || (list == "all" && !find_column(columns, list));
  if (unspecified && columns.size() > 1) return signal_columns(columns, options, notes);
  return unspecified ? Indices{0} : listed_columns(columns, list, no_names);
}

SampleRange SampleRange::parse(std::string_view text) {
  if (trim(text).empty()) return {};
  if (const auto range = parse_range(text, "samples")) return *range;
  throw OptionError(with_text("samples", text) + " is not a range such as 1:5000");
}

void SampleRange::check(std::size_t length) const {
  if (length == 0) throw InputError("the file holds no samples");
  if (first >= length || (end != open && end > length)) {
    throw InputError(mention("samples") + fmt::format(" reaches sample {}, but the file has {}",
                                                      end != open ? end : first + 1,
                                                      counted(length, "sample")));
  }
}

std::size_t SampleRange::count_in(std::size_t length) const {
  check(length);
  return (std::min(end, length) - first - 1) / step + 1;
}

}  // namespace clrecur::io
