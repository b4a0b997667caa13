#pragma once

#include <string_view>
#include <vector>

#include "common/output.hpp"
#include "common/record.hpp"

namespace clrecur::cli {

/// Whether the members of an object or array share a line, or get one each.
enum class Spread { one_line, lines };

/// Writes JSON as it goes, so that a large table is never held as a document. NaN becomes null.
/// A `key` is left empty at the top and inside an array.
class JsonWriter {
 public:
  explicit JsonWriter(Output& output) : output_(output) {}

  void begin_object(std::string_view key = {}, Spread spread = Spread::one_line);
  void begin_array(std::string_view key, Spread spread = Spread::one_line);
  void end();

  void member(std::string_view key, const Value& value);
  void members(const Record& record);
  void object(std::string_view key, const Record& record, Spread spread = Spread::one_line);
  /// Text that is JSON already.
  void document(std::string_view key, std::string_view json);

  template <class Values>
  void array(std::string_view key, const Values& values) {
    begin_array(key);
    for (const auto& value : values) member({}, value);
    end();
  }

 private:
  struct Level {
    std::string_view closer;
    Spread spread;
    bool empty = true;
  };

  void start_member(std::string_view key);
  void new_line();

  Output& output_;
  std::vector<Level> levels_;
};

}  // namespace clrecur::cli
