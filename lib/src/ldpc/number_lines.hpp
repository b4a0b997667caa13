#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/ldpc.hpp"

namespace clrecur::ldpc {

using Numbers = std::vector<std::int64_t>;
using Lists = std::vector<std::vector<std::uint32_t>>;

/// The lines of a text that hold more than blanks and a comment. Blanks, commas or semicolons part their
/// words.
class NumberLines {
 public:
  explicit NumberLines(std::string_view text);

  [[nodiscard]] std::size_t line() const { return line_; }
  /// That of the last line, without its comment.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[noreturn]] void fail(const std::string& message) const { fail_at(line_, message); }
  [[noreturn]] static void fail_at(std::size_t line, const std::string& message);

  /// These two are empty at the end.
  std::vector<std::string_view> next_words();
  Numbers next();

  Numbers expect(const std::string& what);
  Numbers expect(std::size_t count, const std::string& what);

  [[nodiscard]] std::int64_t number(std::string_view word) const;
  void require_count(std::size_t found, std::size_t count, std::string_view what) const;
  std::uint32_t in_range(std::int64_t value, std::int64_t low, std::size_t high, std::string_view what) const;

 private:
  std::string_view rest_;
  std::string_view text_;
  std::size_t line_ = 0;
};

/// What is wrong with a matrix as a whole is blamed on its first line.
Code code_at_line(std::size_t line, std::size_t length, const Lists& checks,
                  const std::vector<std::uint32_t>& punctured = {});

// Each reads a file from its start.
Code parse_alist(NumberLines lines);
Code parse_quasi_cyclic(NumberLines lines);
Code parse_bare_shifts(NumberLines lines, const TableSizes& sizes);
Code parse_base_graph(NumberLines lines, const TableSizes& sizes);
Code parse_addresses(NumberLines lines, std::optional<std::size_t> length);

}  // namespace clrecur::ldpc
