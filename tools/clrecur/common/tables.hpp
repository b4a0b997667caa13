#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "common/output.hpp"
#include "common/record.hpp"

namespace clrecur::cli {

/// Writes records of equal fields as CSV, under a header of the first one's names.
class CsvWriter {
 public:
  explicit CsvWriter(Output& output) : output_(output) {}

  /// One row: the fields of all `parts`.
  void row(std::initializer_list<const Record*> parts);
  void row(const Record& record) { row({&record}); }

 private:
  Output& output_;
  bool has_header_ = false;
};

/// Each of `rows` is a record.
void write_csv(Output& output, const List& rows);

inline void write_json(Output& output, const Record& record) { output.write(schema::to_json_lines(record)); }
/// An object of a long list, whose items are made and written one at a time, and then the fields of `rest`.
void write_json(Output& output, std::string_view list, std::size_t count,
                const std::function<Value(std::size_t)>& item, const Record& rest);

/// Columns that are aligned for the eye.
class TextTable {
 public:
  /// Numbers go to the right of their column, and words to the left. The last row decides for the column.
  void row(const std::vector<Value>& cells);
  /// The first record also gives the header.
  void record(const Record& record);
  void write(Output& output) const;

 private:
  std::vector<std::vector<std::string>> rows_;
  std::vector<std::size_t> widths_;
  std::vector<bool> left_aligned_;
};

}  // namespace clrecur::cli
