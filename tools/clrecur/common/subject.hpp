#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "common/output.hpp"
#include "common/record.hpp"

// What was analysed, as the text and CSV of `rqa` and `significance` tell it.
namespace clrecur::cli {

/// The start of an analysis' record, in plain fields.
struct Subject {
  explicit Subject(const Record& record);

  Record series;
  /// Of its first and last sample. They are unset if it has none, so that all rows have the same columns.
  Record dates{{"date", {}}, {"end_date", {}}};
  Record parameters;
  /// The second series, with names such as "cross_file" and "joint2_dim".
  Record others;

  /// The columns of CSV that follow the values.
  [[nodiscard]] Record last_columns() const;
};

/// Tells once what the subjects of several results share, and for each the rest.
class Heading {
 public:
  Heading(std::size_t count, const std::function<Subject(std::size_t)>& subject_of);

  void write(Output& output) const;
  /// The fields that differ among the results.
  [[nodiscard]] Record key(const Subject& subject) const;

 private:
  Record first_;
  std::vector<bool> varies_;
};

}  // namespace clrecur::cli
