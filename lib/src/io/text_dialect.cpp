#include "io/text_dialect.hpp"

#include "clrecur/error.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"
#include "io/text_lines.hpp"

namespace clrecur::io {
namespace {

using Sample = std::vector<std::string_view>;

/// Values with blanks between them, such as the "5 2" that commas leave of "1,5 2,5".
bool holds_several_values(std::string_view cell) {
  if (!contains(cell, ' ')) return false;
  const Cells parts = cells_of(cell, ' ');
  return std::all_of(parts.begin(), parts.end(), is_value) &&
         std::any_of(parts.begin(), parts.end(), is_number);
}

/// The lines that `delimiter` cuts into a plausible row.
std::size_t count_votes(const Sample& sample, char delimiter, const ReadOptions& options) {
  const bool decimal_comma = parse_decimal(options.decimal) == ',';
  Cells cells;
  return static_cast<std::size_t>(std::count_if(sample.begin(), sample.end(), [&](std::string_view line) {
    line = line.substr(0, 2000);
    split_cells(line, delimiter, cells);
    if (cells.size() < 2 && delimiter != no_delimiter) return false;
    if (options.categorical) return true;
    if (delimiter == ',' && decimal_comma && !contains(line, '"')) return false;
    if (delimiter == '\t' && line.find(",\t") != std::string_view::npos) return false;
    const auto cut_wrongly = [&](std::string_view cell) {
      return holds_several_values(cell) && (delimiter == ',' || (delimiter == '\t' && !is_number(cell)));
    };
    const auto is_sample = [](std::string_view cell) {
      return is_value(cell) || cell == "NA" || cell == "NaN";
    };
    return std::any_of(cells.begin(), cells.end(), is_sample) &&
           std::none_of(cells.begin(), cells.end(), cut_wrongly);
  }));
}

/// What lines such as "1,5" show about their comma.
struct CommaEvidence {
  std::string_view example;     ///< empty if many lines cannot be one number
  std::string_view header;      ///< the line before the first number
  std::size_t whole = 0;        ///< lines with no comma, but the last, which may be cut short
  bool several_commas = false;  ///< in one line
  bool leading_zero = false;    ///< "1,05" or "-0,5"
  bool trailing_zero = false;   ///< "1,50", which programs that write "2" for 2,00 do not write
  bool counts_rows = false;     ///< the part before the comma rises by 1
};

CommaEvidence weigh_commas(const Sample& sample) {
  CommaEvidence evidence;
  std::size_t rows = 0;
  std::size_t numbers = 0;
  std::size_t steps = 0;
  std::optional<std::size_t> previous;
  for (const std::string_view& raw : sample) {
    const std::string_view line = trim(raw);
    const std::size_t comma = line.find(',');
    if (!starts_like_number(line)) {
      if (rows + evidence.whole == 0) evidence.header = line;
    } else if (comma == std::string_view::npos) {
      evidence.whole += &raw != &sample.back() ? 1 : 0;
    } else {
      const auto whole = parse_count(line.substr(0, comma));
      steps += previous && whole == *previous + 1 ? 1 : 0;
      previous = whole;
      ++rows;
      if (!is_number(line) || line.back() == ',') continue;
      const std::string_view tail = line.substr(comma + 1);
      if (numbers++ == 0) evidence.example = line;
      evidence.several_commas |= contains(tail, ',');
      evidence.leading_zero |=
          (tail.size() > 1 && tail[0] == '0' && is_digit(tail[1])) || line.starts_with("-0,");
      evidence.trailing_zero |= tail.back() == '0' && tail.size() < 3;
    }
  }
  // One damaged line must not turn every decimal comma into a delimiter.
  if (numbers * 4 < rows * 3) return {};
  evidence.counts_rows = rows >= 3 && steps * 10 >= (rows - 1) * 9;
  return evidence;
}

/// Settles whether "1,5" is two cells or one number.
char comma_or_none(const Sample& sample, const ReadOptions& options) {
  const CommaEvidence evidence = weigh_commas(sample);
  if (evidence.example.empty() || contains(evidence.header, ',')) return ',';
  const std::string_view column = trim(options.column);
  if (column != "1" && (starts_like_number(column) || options.flatten)) return ',';
  if (evidence.leading_zero && !evidence.several_commas) return no_delimiter;
  if (evidence.counts_rows) return ',';
  if (evidence.whole > 0 && !evidence.trailing_zero) return no_delimiter;
  if (evidence.several_commas || parse_decimal(options.decimal) == '.') return ',';
  if (!evidence.header.empty() && !contains(evidence.header, ' ')) return no_delimiter;
  throw InputError(
      excerpt(evidence.example) + " is either two columns or one number: pass " +
      mention("delimiter", "comma") + " or " +
      (contains(evidence.example, '.') ? mention("delimiter", "none") : mention("decimal", "comma")));
}

/// Labels such as "deep sleep" hold spaces, so spaces delimit only where every line has as many.
bool has_even_words(const Sample& sample) {
  const std::size_t width = cells_of(sample.back(), ' ').size();
  // R's write.table gives no name to the row numbers.
  const bool numbered = sample.size() > 1 && cells_of(sample[1], ' ').front() == "1";
  return std::ranges::all_of(sample, [&](const std::string_view& line) {
    const std::size_t words = cells_of(line, ' ').size();
    return words == width || (numbered && &line == sample.data() && words + 1 == width);
  });
}

}  // namespace

std::optional<char> parse_delimiter(std::string_view word) {
  if (asks_for_detection(word)) return std::nullopt;
  if (word == "comma") return ',';
  if (word == "semicolon") return ';';
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return ' ';
  if (word == "none") return no_delimiter;
  if (word.size() == 1 && !is_digit(word[0]) && !contains("\"\r\n", word[0])) return word[0];
  throw OptionError("unknown " + mention("delimiter") + " " + excerpt(word) +
                    ": give comma, semicolon, tab, space, none or one character");
}

std::optional<char> parse_decimal(std::string_view word) {
  if (asks_for_detection(word)) return std::nullopt;
  if (word == "." || word == "point") return '.';
  if (word == "," || word == "comma") return ',';
  throw OptionError("unknown " + mention("decimal") + " " + excerpt(word) + ": give point or comma");
}

char detect_delimiter(const Sample& sample, const ReadOptions& options) {
  // In this order, since a cell is likelier to hold a later one.
  constexpr char candidates[] = {'\t', ';', '|', ',', ' ', no_delimiter};
  std::vector<std::size_t> votes;
  for (const char candidate : candidates) votes.push_back(count_votes(sample, candidate, options));
  const std::size_t most = *std::max_element(votes.begin(), votes.end());
  for (std::size_t k = 0; k < votes.size(); ++k) {
    if (votes[k] * 2 <= most) continue;
    if (!options.categorical) return candidates[k] == ',' ? comma_or_none(sample, options) : candidates[k];
    if (candidates[k] != ' ' || options.flatten || has_even_words(sample)) return candidates[k];
  }
  return options.categorical && options.flatten ? ' ' : no_delimiter;
}

}  // namespace clrecur::io
