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
  /// Gets a field that turns out to differ, with the value of all earlier results, and its place in the key.
  using NewKey = std::function<void(std::size_t place, const Field& field)>;

  /// Takes the next result in. Returns its key: the fields that differ among the results so far.
  Record add(const Subject& subject, const NewKey& tell = {});

  void write(Output& output) const;

 private:
  Record first_;
  std::vector<bool> varies_;
};

}  // namespace clrecur::cli
