#include "common/tables.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "clrecur/printable.hpp"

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
      output.write(output.is_terminal() ? printable(cell(field)) : cell(field));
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

JsonListWriter::JsonListWriter(Output& output, std::string_view list) : output_(output) {
  output_.write("{\n  " + schema::to_json(list) + ": [");
}

void JsonListWriter::item(const Value& value) {
  output_.write((std::exchange(has_items_, true) ? ",\n" : "\n") + schema::to_json(value));
}

void JsonListWriter::finish(const Record& rest) {
  output_.write("\n  ]," + schema::to_json_lines(rest).substr(1));
}

void write_json(Output& output, std::string_view list, std::size_t count,
                const std::function<Value(std::size_t)>& item, const Record& rest) {
  JsonListWriter writer(output, list);
  for (std::size_t k = 0; k < count; ++k) writer.item(item(k));
  writer.finish(rest);
}

void TextTable::row(const std::vector<Value>& cells) {
  columns_.resize(std::max(columns_.size(), cells.size()));
  std::string texts;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::string text = readable_text(cells[k]);
    columns_[k] = {std::max(columns_[k].width, characters(text)), cells[k].as<std::string>() != nullptr};
    texts.append(text) += '\t';
  }
  rows_.add(texts);
  ++row_count_;
}

void TextTable::record(const Record& record) {
  std::vector<Value> cells;
  if (row_count_ == 0) {
    for (const Field& field : record) cells.emplace_back(field.name);
    row(cells);
    cells.clear();
  }
  for (const Field& field : record) cells.push_back(field.value);
  row(cells);
}

void TextTable::insert(std::size_t place, const Field& field) {
  if (row_count_ == 0) return;
  const Insertion& added = insertions_.emplace_back(
      Insertion{row_count_, place, readable_text(field.name), readable_text(field.value)});
  columns_.insert(
      columns_.begin() + static_cast<std::ptrdiff_t>(place),
      {std::max(characters(added.name), characters(added.text)), field.value.as<std::string>() != nullptr});
}

void TextTable::write(Output& output) const {
  std::size_t row = 0;
  rows_.for_each([&](std::string_view rest) {
    std::vector<std::string_view> texts;
    for (; !rest.empty(); rest.remove_prefix(texts.back().size() + 1))
      texts.push_back(rest.substr(0, rest.find('\t')));
    for (const auto& [rows, place, name, text] : insertions_) {
      if (row < rows)
        texts.insert(texts.begin() + static_cast<std::ptrdiff_t>(place), row == 0 ? name : text);
    }
    std::string line;
    for (std::size_t k = 0; k < texts.size(); ++k) {
      const auto [width, is_left_aligned] = columns_[k];
      const std::size_t padding = width - characters(texts[k]);
      line.append(is_left_aligned ? 0 : padding, ' ').append(texts[k]);
      line.append(is_left_aligned ? padding + 2 : 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    output.write(line + '\n');
    ++row;
  });
}

}  // namespace clrecur::cli
