#include "common/tables.hpp"

#include <algorithm>
#include <string_view>

namespace clrecur::cli {
namespace {

std::string csv_cell(const Value& value) {
  const std::string* text = value.as<std::string>();
  if (text == nullptr || text->empty()) return exact_text(value);
  // The apostrophe stops a spreadsheet from running the text as a formula.
  const bool is_formula = std::string_view("=+-@\t\r").find(text->front()) != std::string_view::npos;
  if (!is_formula && text->find_first_of(",;#\"\t\r\n") == std::string::npos) return *text;
  std::string quoted = is_formula ? "\"'" : "\"";
  for (const char c : *text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

template <class Cell>
void write_csv_line(Output& output, std::initializer_list<const Record*> parts, Cell cell) {
  std::string_view separator;
  for (const Record* record : parts) {
    for (const Field& field : *record) {
      output.write(separator);
      output.write(cell(field));
      separator = ",";
    }
  }
  output.write("\n");
}

std::size_t characters(std::string_view utf8) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(utf8, starts_character));
}

}  // namespace

void CsvWriter::row(std::initializer_list<const Record*> parts) {
  if (!has_header_) write_csv_line(output_, parts, [](const Field& f) { return csv_cell(f.name); });
  has_header_ = true;
  write_csv_line(output_, parts, [](const Field& f) { return csv_cell(f.value); });
}

void write_csv(Output& output, const List& rows) {
  CsvWriter csv(output);
  for (const Value& row : rows) csv.row(*row.as<Record>());
}

void write_json(Output& output, std::string_view list, std::size_t count,
                const std::function<Value(std::size_t)>& item, const Record& rest) {
  output.write("{\n  " + schema::to_json(list) + ": [");
  for (std::size_t k = 0; k < count; ++k) output.write((k == 0 ? "\n" : ",\n") + schema::to_json(item(k)));
  output.write("\n  ]," + schema::to_json_lines(rest).substr(1));
}

void TextTable::row(const std::vector<Value>& cells) {
  widths_.resize(std::max(widths_.size(), cells.size()));
  left_aligned_.resize(widths_.size());
  std::vector<std::string>& texts = rows_.emplace_back();
  for (std::size_t k = 0; k < cells.size(); ++k) {
    texts.push_back(readable_text(cells[k]));
    widths_[k] = std::max(widths_[k], characters(texts.back()));
    left_aligned_[k] = cells[k].as<std::string>() != nullptr;
  }
}

void TextTable::record(const Record& record) {
  std::vector<Value> cells;
  if (rows_.empty()) {
    for (const Field& field : record) cells.emplace_back(field.name);
    row(cells);
    cells.clear();
  }
  for (const Field& field : record) cells.push_back(field.value);
  row(cells);
}

void TextTable::write(Output& output) const {
  for (const std::vector<std::string>& texts : rows_) {
    std::string line;
    for (std::size_t k = 0; k < texts.size(); ++k) {
      const std::size_t padding = widths_[k] - characters(texts[k]);
      line.append(left_aligned_[k] ? 0 : padding, ' ').append(texts[k]);
      line.append(left_aligned_[k] ? padding + 2 : 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    output.write(line + '\n');
  }
}

}  // namespace clrecur::cli
