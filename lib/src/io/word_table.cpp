#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "clrecur/io/read.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
#include "io/text_encoding.hpp"
#include "io/text_lines.hpp"

namespace clrecur::io {
namespace {

std::vector<std::string> words_of(std::string_view line, char delimiter) {
  std::vector<std::string> words;
  for (const std::string_view cell : cells_of(line, delimiter)) words.push_back(cell_text(cell));
  return words;
}

// Returns the delimiter. The names that are needed get that spelling.
char read_word_header(LineReader& lines, std::span<const std::string> needed,
                      std::vector<std::string>& names) {
  // Titles, comments and Excel's "sep=" may stand above it.
  for (Line line; lines.next(line) && line.number <= 20;) {
    for (const char delimiter : {',', ';', '\t'}) {
      names = words_of(line.text, delimiter);
      for (std::string& name : names) {
        if (std::ranges::count(needed, base::lower_case(name)) > 0) name = base::lower_case(name);
      }
      if (std::ranges::all_of(needed,
                              [&](const std::string& name) { return std::ranges::count(names, name) == 1; }))
        return delimiter;
    }
  }
  throw InputError(fmt::format("no header names the columns {} once each", fmt::join(needed, " and ")));
}

}  // namespace

WordTable read_word_table(const std::filesystem::path& path, std::span<const std::string> needed,
                          const std::string& encoding) {
  return read_naming(Input(path), [&](Input& input) {
    const DecodedText decoded(input.bytes(), encoding);
    LineReader lines(decoded.text());
    WordTable table;
    const char delimiter = read_word_header(lines, needed, table.names);
    const auto is_empty = [](const std::string& word) { return word.empty(); };
    while (table.names.back().empty()) table.names.pop_back();
    for (Line line; lines.next(line);) {
      std::vector<std::string> row = words_of(line.text, delimiter);
      if (std::ranges::all_of(row, is_empty)) continue;
      while (row.size() > table.names.size() && row.back().empty()) row.pop_back();
      if (row.size() == 1 && is_comment(line.text)) continue;
      if (row.size() != table.names.size()) {
        throw InputError(fmt::format("line {} has {} cells, but the header has {}", line.number, row.size(),
                                     table.names.size()));
      }
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (row[column].empty() && std::ranges::count(needed, table.names[column]) > 0)
          throw InputError(
              fmt::format("line {} has nothing in the column {}", line.number, table.names[column]));
      }
      table.rows.push_back(std::move(row));
    }
    return table;
  });
}

}  // namespace clrecur::io
