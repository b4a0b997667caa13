#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Cutting text into lines, and lines into cells.
namespace clrecur::io {

/// As delimiters, a space is any run of blanks, and this one makes each line one cell.
inline constexpr char no_delimiter = '\n';

struct Line {
  std::string_view text;
  std::size_t number = 0;  ///< from 1
};

using Cells = std::vector<std::string_view>;

/// Goes through the lines of a text with any kind of line end. A quoted cell may span a few lines.
/// A copy continues from the same place.
class LineReader {
 public:
  explicit LineReader(std::string_view text, std::size_t first_number = 1)
      : rest_(text), number_(first_number) {}

  bool next(Line& line);
  /// With split_cells(), and quicker than the two.
  bool next(Line& line, char delimiter, Cells& cells);
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] std::size_t next_number() const { return number_; }

 private:
  void take_line(Line& line, std::size_t size);

  std::string_view rest_;
  std::size_t number_;
};

bool is_comment(std::string_view line);

/// Lines from all over a text, in order, in runs of consecutive ones; no blank line or comment.
std::vector<std::string_view> sample_lines(std::string_view text);

/// Cells lose their surrounding blanks and quotes, and a row of numbers its trailing " # comment".
void split_cells(std::string_view line, char delimiter, Cells& cells);
/// The same where the vector need not be reused.
Cells cells_of(std::string_view line, char delimiter);

/// A cell as a name or label, with doubled quotes made single.
std::string cell_text(std::string_view cell);

}  // namespace clrecur::io
