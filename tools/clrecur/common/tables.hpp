#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "clrecur/spool.hpp"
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

/// An object that starts with a long list, whose items are written as they come.
class JsonListWriter {
 public:
  JsonListWriter(Output& output, std::string_view list);

  void item(const Value& value);
  /// `rest` has the fields after the list.
  void finish(const Record& rest);

 private:
  Output& output_;
  bool has_items_ = false;
};

/// The same for `count` items, which are made one at a time.
void write_json(Output& output, std::string_view list, std::size_t count,
                const std::function<Value(std::size_t)>& item, const Record& rest);

/// Columns that are aligned for the eye. The rows of a long table wait on the disk.
class TextTable {
 public:
  /// Numbers go to the right of their column, and words to the left. The last row decides for the column.
  void row(const std::vector<Value>& cells);
  /// The first record also gives the header.
  void record(const Record& record);
  /// Gives all records so far one more field, before the one at `place`.
  void insert(std::size_t place, const Field& field);
  void write(Output& output) const;

 private:
  struct Column {
    std::size_t width = 0;
    bool is_left_aligned = false;
  };
  struct Insertion {
    std::size_t rows;
    std::size_t place;
    std::string name;
    std::string text;
  };

  Spool rows_;  // a tab ends each cell
  std::size_t row_count_ = 0;
  std::vector<Column> columns_;
  std::vector<Insertion> insertions_;
};

}  // namespace clrecur::cli
