#include <fmt/core.h>

#include <utility>

#include "clrecur/error.hpp"
#include "io/axis.hpp"
#include "io/cell.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"
#include "io/text_dialect.hpp"
#include "io/text_encoding.hpp"
#include "io/text_metadata.hpp"
#include "io/text_table.hpp"

namespace clrecur::io {
namespace {

/// The text between the lines that the options leave out.
LineReader wanted_lines(std::string_view text, const ReadOptions& options) {
  LineReader lines(text);
  Line line;
  for (std::size_t k = 0; k < options.skip_lines && lines.next(line);) ++k;
  if (options.skip_footer == 0) return lines;
  std::size_t count = 0;
  for (LineReader ahead = lines; ahead.next(line);) ++count;
  LineReader end = lines;
  for (std::size_t k = options.skip_footer; k < count; ++k) end.next(line);
  return LineReader(lines.rest().substr(0, lines.rest().size() - end.rest().size()), lines.next_number());
}

/// A list as Python or JSON prints it, "[1, 2, 3]", is one long row.
LineReader without_list_brackets(const LineReader& lines) {
  std::string_view text = lines.rest();
  if (!consume(text, "[")) return lines;
  const std::size_t close = text.find_first_of("[]\r\n");
  if (close == std::string_view::npos || text[close] != ']' || text.find_last_not_of(" \t\r\n") != close)
    return lines;
  return LineReader(text.substr(0, close), lines.next_number());
}

/// Takes Excel's "sep=;" line, if there is one.
std::optional<char> take_declared_delimiter(LineReader& lines) {
  LineReader ahead = lines;
  Line line;
  if (!ahead.next(line) || line.text.size() != 5 || !line.text.starts_with("sep=")) return std::nullopt;
  lines = ahead;
  return line.text.back();
}

/// Words that run on from line to line, however many each has.
void read_running_words(LineReader lines, const TableShape& shape, Collector& collector) {
  collector.choose({Column{}});
  std::size_t count = 0;
  Cells cells;
  for (Line line; lines.next(line);) {
    if (trim(line.text).empty() || is_comment(line.text)) continue;
    split_cells(line.text, shape.delimiter, cells);
    if (cells.back().empty()) cells.pop_back();
    for (std::size_t c = 0; c < cells.size(); ++c) {
      if (collector.range().includes(count++)) add_cell(collector, cells[c], shape.overall, line.number, c);
    }
  }
  collector.range().check(count);
}

/// Each row is a channel, which may start with its name.
void read_rows_as_channels(RowReader rows, const TableShape& shape, const ReadOptions& options,
                           Collector& collector) {
  const bool named = !options.categorical && shape.columns.front().kind == CellKind::word;
  const std::size_t first = named ? 1 : 0;
  std::vector<Row> channels;
  std::vector<Column> columns;
  for (Row row; rows.next(row); row = {}) {
    if (row.cut_short) reject_line(row.line, shape);
    if (named && starts_like_number(row.cells.front())) reject_cell(row.cells.front(), row.line.number, 0);
    columns.push_back({named ? cell_text(row.cells.front()) : ""});
    row.cells.resize(shape.width());
    channels.push_back(std::move(row));
  }
  rows.footer().report(collector.recording().notes);
  if (channels.empty()) throw InputError("the file holds no samples");

  const std::vector<std::size_t> chosen = collector.choose(columns);
  const bool trailing_delimiter =
      channels.front().cells.back().empty() && shape.columns.back().kind == CellKind::empty;
  const std::size_t length = shape.width() - first - (trailing_delimiter ? 1 : 0);
  collector.for_each_wanted(chosen, length, [&](std::size_t i, std::size_t c) {
    add_cell(collector, channels[c].cells[first + i], shape.overall, channels[c].line.number, first + i);
  });
  note_style(shape.overall, collector.recording().notes);
}

bool is_one_long_row(RowReader rows, const TableShape& shape, const TableHeader& header,
                     const ReadOptions& options) {
  const std::string_view column = trim(options.column);
  if (shape.width() < 2 || !header.names.empty() ||
      (is_digit(column.empty() ? ' ' : column[0]) && column != "1")) {
    return false;
  }
  Row row;
  return rows.next(row) && !rows.next(row);
}

/// Among labels nothing marks a header, but a first one that never recurs may be a name. It is likely one if
/// the others do recur.
void check_first_label(Recording& recording, const ReadOptions& options) {
  const std::vector<double>& codes = recording.values;
  if (recording.first_sample > 0 || std::isnan(codes.front())) return;
  std::vector<std::size_t> counts(recording.categories.size());
  for (const double code : codes) {
    if (!std::isnan(code)) ++counts[static_cast<std::size_t>(code)];
  }
  const auto first = static_cast<std::size_t>(codes.front());
  const std::string& label = recording.categories[first];
  if (first < options.categories.size()) return;
  if (counts[first] > 1 || is_number(label) || codes.size() < 2 * counts.size() + 2) return;
  const Message doubt = fmt::format("the first label, {}, occurs only once: pass ", excerpt(label)) +
                        mention("header", "yes") + " if it names the column, and " + mention("header", "no") +
                        " if it is a sample";
  const auto other_lone_labels = static_cast<std::size_t>(std::ranges::count(counts, 1U)) - 1;
  if (counts.size() > 2 && other_lone_labels * 10 <= codes.size()) throw InputError(doubt);
  add_caution(recording, "possible-header", doubt);
}

/// A list of numbers is JSON too, and is read.
void refuse_json(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  const std::size_t last = text.find_last_not_of(space);
  if (first == last || !contains("{[", text[first]) || !contains("}]", text[last])) return;
  if (!contains("\"{[", text[text.find_first_not_of(space, first + 1)])) return;
  throw InputError("the file is JSON, not a table: save the samples as CSV or NPY");
}

/// A text's lines, and what a sample of them shows.
struct Survey {
  LineReader lines;
  std::vector<std::string_view> sample;
  TableShape shape;
  bool running_words = false;
};

Survey survey_text(std::string_view text, const ReadOptions& options, const Collector& collector) {
  LineReader lines = without_list_brackets(wanted_lines(text, options));
  refuse_json(lines.rest());
  const std::optional<char> declared = take_declared_delimiter(lines);
  const std::optional<char> given = options.delimiter.empty() ? declared : parse_delimiter(options.delimiter);
  std::vector<std::string_view> sample = sample_lines(lines.rest());
  TableShape shape =
      detect_shape(sample, given ? *given : detect_delimiter(sample, options), options, collector);
  const bool running_words =
      !shape.lead && options.flatten && trim(options.column).empty() && options.header != Header::yes;
  return {lines, std::move(sample), std::move(shape), running_words};
}

Recording read_decoded(std::string_view text, const ReadOptions& options) {
  Collector collector(options);
  auto [lines, sample, shape, running_words] = survey_text(text, options, collector);
  if (running_words) {
    read_running_words(lines, shape, collector);
    return collector.finish();
  }
  const TableHeader header = read_header(lines, shape, sample, options, collector);
  const bool doubts_first_row = header.names.empty() && options.header == Header::automatic;
  const RowReader rows(lines, shape, header.lines, collector);
  if (options.layout == Layout::rows ||
      (options.layout == Layout::automatic && is_one_long_row(rows, shape, header, options))) {
    read_rows_as_channels(rows, shape, options, collector);
  } else {
    const bool may_have_metadata = doubts_first_row && !options.categorical && options.skip_lines == 0;
    const auto metadata = may_have_metadata ? take_metadata(lines, shape, sample, collector) : std::nullopt;
    read_table({lines, shape, header, sample}, options, collector);
    if (metadata && !options.flatten) {
      set_sampling_rate(collector.recording(), metadata->rate, collector.range());
      collector.recording().seconds_per_unit = 1;
      collector.recording().epoch = metadata->start;
      collector.recording().utc_offset = 0;
    }
  }
  Recording recording = collector.finish();
  if (!shape.lead && doubts_first_row) check_first_label(recording, options);
  return recording;
}

}  // namespace

Recording read_text(std::string_view bytes, const ReadOptions& options) {
  const DecodedText decoded(bytes, options.encoding);
  if (decoded.guess().empty()) return read_decoded(decoded.text(), options);
  const Message doubt = "the text is read as Latin-1; if its letters come out wrong, give the option " +
                        mention("encoding") + ", perhaps as " + decoded.guess();
  try {
    Recording recording = read_decoded(decoded.text(), options);
    recording.notes.push_back(doubt.text());
    return recording;
  } catch (const InputError& error) {
    throw InputError(error.message() + " (" + doubt + ")");
  }
}

TextColumns read_text_columns(std::string_view bytes, const ReadOptions& options) {
  const DecodedText decoded(bytes, options.encoding);
  Collector collector(options);
  Survey survey = survey_text(decoded.text(), options, collector);
  if (survey.running_words) return {};
  const char delimiter = survey.shape.delimiter;
  return {read_header(survey.lines, survey.shape, survey.sample, options, collector).names,
          delimiter == no_delimiter ? "none" : std::string{delimiter}};
}

}  // namespace clrecur::io
