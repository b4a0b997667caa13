#include "common/json_writer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace clrecur::cli {
namespace {

void write_json_string(Output& output, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    output.write("\"");
    output.write(text);
    output.write("\"");
  } else {
    // A file name need not be UTF-8, but JSON must be.
    output.write(nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
  }
}

}  // namespace

void JsonWriter::new_line() {
  output_.write("\n");
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) output_.write("  ");
}

void JsonWriter::start_member(std::string_view key) {
  if (levels_.empty()) return;
  Level& level = levels_.back();
  if (!level.empty) output_.write(level.spread == Spread::lines ? "," : ", ");
  if (level.spread == Spread::lines) new_line();
  level.empty = false;
  if (key.empty()) return;
  write_json_string(output_, key);
  output_.write(": ");
}

void JsonWriter::begin_object(std::string_view key, Spread spread) {
  start_member(key);
  output_.write("{");
  levels_.push_back({"}", spread});
}

void JsonWriter::begin_array(std::string_view key, Spread spread) {
  start_member(key);
  output_.write("[");
  levels_.push_back({"]", spread});
}

void JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.spread == Spread::lines && !level.empty) new_line();
  output_.write(level.closer);
  if (levels_.empty()) output_.write("\n");
}

void JsonWriter::member(std::string_view key, const Value& value) {
  start_member(key);
  if (const std::string* text = value.as<std::string>()) {
    write_json_string(output_, *text);
  } else if (value.is_unset() || (value.as<double>() != nullptr && !std::isfinite(*value.as<double>()))) {
    output_.write("null");
  } else {
    output_.write(exact_text(value));
  }
}

void JsonWriter::document(std::string_view key, std::string_view json) {
  start_member(key);
  while (!json.empty()) {
    const std::string_view line = json.substr(0, json.find('\n'));
    output_.write(line);
    json.remove_prefix(std::min(line.size() + 1, json.size()));
    if (!json.empty()) new_line();
  }
}

void JsonWriter::members(const Record& record) {
  for (const Field& field : record) member(field.name, field.value);
}

void JsonWriter::object(std::string_view key, const Record& record, Spread spread) {
  begin_object(key, spread);
  members(record);
  end();
}

}  // namespace clrecur::cli
