#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"

// Which columns and samples the user asked for, in a file of any format.
namespace clrecur::io {

/// An `axis` holds times or row numbers, and a `marker` a device's event codes.
enum class Role { signal, axis, marker, text, empty };

inline constexpr std::size_t most_columns = std::size_t{1} << 20U;

struct Column {
  std::string name;
  std::string unit;
  Role role = Role::signal;
  /// Its cells are dates or times of day.
  bool dated = false;
  /// What the other rows of a header call it.
  std::vector<std::string> other_names;
};

/// The number of a column and its name, if it has one: "column 2 (Fz)".
std::string describe_column(const std::vector<Column>& columns, std::size_t index);

FileColumn file_column(const Column& column, std::size_t place);

/// The items of a list of columns. Throws OptionError if one cannot be a name, number or range.
std::vector<std::string_view> split_column_list(std::string_view list);

/// The indices that `options` select, never none. `no_names` says why the columns have no names, if the
/// file seems to hold some.
std::vector<std::size_t> choose_columns(const std::vector<Column>& columns, const ReadOptions& options,
                                        std::vector<std::string>& notes, std::string_view no_names = {});

/// The samples `first`, `first + step`... below `end`, from 0.
struct SampleRange {
  static constexpr std::size_t open = std::numeric_limits<std::size_t>::max();
  std::size_t first = 0;
  std::size_t end = open;
  std::size_t step = 1;

  /// Throws OptionError.
  static SampleRange parse(std::string_view text);

  [[nodiscard]] bool includes(std::size_t i) const {
    return i >= first && i < end && (step == 1 || (i - first) % step == 0);
  }
  /// Throws InputError if the range reaches past `length` samples.
  void check(std::size_t length) const;
  /// How many of `length` samples are in the range, which is checked.
  [[nodiscard]] std::size_t count_in(std::size_t length) const;
};

}  // namespace clrecur::io
