#include "hmm/tables.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <set>
#include <utility>

#include "clrecur/error.hpp"

namespace clrecur::cli {
namespace {

using ColumnNames = std::vector<std::string>;

bool has_name(const ColumnNames& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// What tells one row of a table of windows from another.
struct WindowRow {
  double start = 0;
  /// The codes of its cells `file` and `column`.
  std::pair<double, double> series;
  bool has_fixed_rate = false;
};

/// The cells are read as labels, since some are words.
std::vector<WindowRow> window_rows(std::string_view bytes, io::ReadOptions read, const ColumnNames& names,
                                   const std::string& label) {
  ColumnNames keys{"start"};
  read.column = "start";
  for (const char* key : {"file", "column", "rate", "neighbours"}) {
    if (!has_name(names, key)) continue;
    keys.emplace_back(key);
    read.column += "," + keys.back();
  }
  read.categorical = true;
  const io::Recording cells = io::parse_recording(bytes, read, label);
  std::vector<WindowRow> rows(cells.length());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto code = [&](std::string_view key) {
      const auto place = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
      const double value = place < keys.size() ? cells.values[i * keys.size() + place] : -1;
      return std::isnan(value) ? -1 : value;
    };
    const auto number = [&](std::string_view key) {
      double value = std::nan("");
      const std::string text = code(key) < 0 ? "" : cells.categories[static_cast<std::size_t>(code(key))];
      fast_float::from_chars(text.data(), text.data() + text.size(), value);
      return value;
    };
    rows[i] = {number("start"),
               {code("file"), code("column")},
               !std::isnan(number("rate")) || !std::isnan(number("neighbours"))};
  }
  return rows;
}

// A table holds one series after the other, and the windows of each start anew.
HmmTable table_of_windows(const std::vector<WindowRow>& rows, bool names_series, const std::string& label) {
  // RR is left out where the neighbourhood has fixed it, since its rounding would then pass for regimes.
  HmmTable table{true, rows.front().has_fixed_rate ? "DET,L,ENTR,LAM,TT" : "RR,DET,L,ENTR,LAM,TT"};
  std::set<std::pair<std::pair<double, double>, double>> seen;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double start = rows[i].start;
    if (std::isnan(start)) throw InputError(fmt::format("{}: row {} has no start of a window", label, i + 1));
    if (names_series ? !seen.emplace(rows[i].series, start).second
                     : i > 1 && start == rows[i - 1].start && start != rows[0].start) {
      throw InputError(fmt::format(
          "{} holds several results for the window at {} of one series, the second in row {}: run "
          "rqa with one set of options, or choose the rows of one set with --samples",
          label, start, i + 1));
    }
    if (i == 0 || start <= rows[i - 1].start || rows[i].series != rows[i - 1].series)
      table.lengths.push_back(0);
    ++table.lengths.back();
    table.window_starts.push_back(start);
  }
  return table;
}

/// The observations of a table of `hmm sample`; empty unless its columns are in the order that it writes.
std::string sampled_columns(const ColumnNames& names) {
  constexpr std::string_view places[] = {"sequence", "step", "state"};
  const auto found = std::ranges::search(names, places);
  if (found.empty()) return {};
  // A model without emissions draws only states.
  if (found.end() == names.end()) return has_name(names, "x0") || has_name(names, "symbol") ? "" : "state";
  if (*found.end() == "symbol") return "symbol";
  return *found.end() == "x0" ? fmt::format("{}:", found.end() - names.begin() + 1) : "";
}

std::vector<std::size_t> sampled_lengths(std::string_view bytes, io::ReadOptions read,
                                         const std::string& label) {
  read.column = "sequence,step";
  const std::vector<double> places = io::parse_recording(bytes, read, label).values;
  std::vector<std::size_t> lengths;
  for (std::size_t i = 0; i < places.size(); i += 2) {
    if (i == 0 || places[i] != places[i - 2] || places[i + 1] <= places[i - 1]) lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

}  // namespace

HmmTable find_hmm_table(std::string_view bytes, const io::ReadOptions& read, const std::string& label) {
  auto [names, delimiter] = io::parse_columns(bytes, read, label);
  for (std::string& name : names) boost::to_lower(name);
  // The options for the columns that place the rows. Flattened values belong to no row, so one row will do.
  io::ReadOptions keys = read;
  keys.delimiter = delimiter;
  keys.missing = keys.categories = {};
  keys.gaps = io::Gaps::close;
  keys.categorical = keys.flatten = false;
  if (read.flatten) keys.samples = "1:1";

  const auto names_start = [](const std::string& name) { return name.find("start") != std::string::npos; };
  if (has_name(names, "invalid_vectors") && std::ranges::any_of(names, names_start)) {
    return table_of_windows(window_rows(bytes, keys, names, label),
                            has_name(names, "file") && has_name(names, "column"), label);
  }
  if (const std::string column = sampled_columns(names); !column.empty()) {
    return {.column = column, .lengths = sampled_lengths(bytes, keys, label)};
  }
  if (read.column.empty() && has_name(names, "sequence") && has_name(names, "step") &&
      has_name(names, "state")) {
    throw InputError(fmt::format(
        "{} has the columns sequence, step and state, but is not laid out as hmm sample writes it: "
        "choose the observations with --column, and the sequences with --lengths",
        label));
  }
  return {};
}

}  // namespace clrecur::cli
