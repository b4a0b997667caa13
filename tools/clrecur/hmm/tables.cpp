#include "hmm/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <set>
#include <tuple>

#include "clrecur/error.hpp"

namespace clrecur::cli {
namespace {

// The cells of the first line near the top that holds `name`, in lower case and without quotes, since a
// spreadsheet may have saved the table in its own way.
std::vector<std::string> header_with(std::string_view bytes, std::string_view name) {
  const std::string top = "\n" + boost::to_lower_copy(std::string(bytes.substr(0, 4096)));
  const std::size_t found = top.find(name);
  if (found == std::string::npos) return {};
  std::vector<std::string> cells(1);
  for (std::size_t i = top.rfind('\n', found) + 1; i < top.size() && top[i] != '\n' && top[i] != '\r'; ++i) {
    if (top[i] == ',' || top[i] == ';' || top[i] == '\t') {
      cells.emplace_back();
    } else if (top[i] != '"' && top[i] != ' ' && static_cast<unsigned char>(top[i]) < 0x80) {
      cells.back() += top[i];
    }
  }
  return cells;
}

// Another column of the rows that the user has chosen.
std::vector<double> table_column(const HmmTable& table, std::string name, bool has_words = false) {
  io::ReadOptions read = table.read;
  read.column = std::move(name);
  read.categorical = has_words;
  read.missing.clear();
  return io::parse_recording(table.bytes, read, table.label).values;
}

// A number for the word in each row; empty if the column is gone.
std::vector<double> word_codes(const HmmTable& table, std::string name) {
  try {
    std::vector<double> codes = table_column(table, std::move(name), true);
    std::ranges::replace_if(
        codes, [](double code) { return std::isnan(code); }, -1);
    return codes;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

bool HmmTable::has_windows() const {
  return std::ranges::any_of(header_with(bytes, "invalid_vectors"),
                             [](const std::string& cell) { return cell.find("start") != std::string::npos; });
}

// RR is left out where the neighbourhood has fixed it, since its rounding would then pass for regimes.
std::string HmmTable::usual_measures() const {
  for (const char* column : {"rate", "neighbours"}) {
    try {
      if (!std::isnan(io::parse_recording(bytes, {.column = column}, label).values.front()))
        return "DET,L,ENTR,LAM,TT";
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the column holds no number
    }
  }
  return "RR,DET,L,ENTR,LAM,TT";
}

std::vector<double> HmmTable::window_starts() const { return table_column(*this, "start"); }

// A table holds one series after the other, and the windows of each start anew.
std::vector<std::size_t> HmmTable::window_lengths(const std::vector<double>& starts) const {
  const std::vector<double> files = word_codes(*this, "file");
  const std::vector<double> columns = word_codes(*this, "column");
  const bool names_series = files.size() == starts.size() && columns.size() == starts.size();
  std::set<std::tuple<double, double, double>> seen;
  std::vector<std::size_t> lengths;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (std::isnan(starts[i]))
      throw InputError(fmt::format("{}: row {} has no start of a window", label, i + 1));
    if (names_series ? !seen.emplace(files[i], columns[i], starts[i]).second
                     : i > 1 && starts[i] == starts[i - 1] && starts[i] != starts[0]) {
      throw InputError(fmt::format(
          "{} holds several results for the window at {} of one series, the second in row {}: run "
          "rqa with one set of options, or choose the rows of one set with --samples",
          label, starts[i], i + 1));
    }
    if (i == 0 || starts[i] <= starts[i - 1] ||
        (names_series && (files[i] != files[i - 1] || columns[i] != columns[i - 1]))) {
      lengths.push_back(0);
    }
    ++lengths.back();
  }
  return lengths;
}

std::string HmmTable::sampled_columns() const {
  constexpr std::string_view places[] = {"sequence", "step", "state"};
  if (read.header == io::Header::no) return {};
  const std::vector<std::string> cells = header_with(bytes, "sequence");
  const auto found = std::ranges::search(cells, places);
  const auto has = [&](std::string_view name) { return std::ranges::find(cells, name) != cells.end(); };
  const bool is_in_order =
      !found.empty() && (found.end() == cells.end() ? !has("x0") && !has("symbol")
                                                    : *found.end() == "x0" || *found.end() == "symbol");
  if (!is_in_order && read.column.empty() && std::ranges::all_of(places, has)) {
    throw InputError(fmt::format(
        "{} has the columns sequence, step and state, but is not laid out as hmm sample writes it: "
        "choose the observations with --column, and the sequences with --lengths",
        label));
  }
  if (!is_in_order) return {};
  // A model without emissions draws only states.
  if (found.end() == cells.end()) return "state";
  if (*found.end() == "symbol") return "symbol";
  return fmt::format("{}:", found.end() - cells.begin() + 1);
}

std::vector<std::size_t> HmmTable::sampled_lengths() const {
  const std::vector<double> places = table_column(*this, "sequence,step");
  std::vector<std::size_t> lengths;
  for (std::size_t i = 0; i < places.size(); i += 2) {
    if (i == 0 || places[i] != places[i - 2] || places[i + 1] <= places[i - 1]) lengths.push_back(0);
    ++lengths.back();
  }
  return lengths;
}

}  // namespace clrecur::cli
