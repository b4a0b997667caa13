#include "io/text_plain.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>

#include "clrecur/threads.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// Gives the end of the number, or null. A line end stands before `end`.
[[gnu::flatten]] const char* take_number(const char* next, const char* end, char decimal, double& value) {
  // No branch on the sign, which is as good as random.
  constexpr double signs[] = {1, -1};
  const auto negative = static_cast<std::size_t>(*next == '-');
  next += negative;
  if (!is_digit(*next)) return nullptr;
  const auto [stop, error] = fast_float::from_chars_advanced(
      next, end, value, fast_float::parse_options(fast_float::chars_format::general, decimal));
  value *= signs[negative];
  return error == std::errc{} && std::isfinite(value) ? stop : nullptr;
}

const char* skip_cell(const char* next, char delimiter) {
  while (*next != delimiter && (static_cast<unsigned char>(*next) > '#' || *next == ' ')) ++next;
  return next;
}

const char* skip_spaces(const char* next) {
  while (*next == ' ') ++next;
  return next;
}

}  // namespace

PlainRows::PlainRows(std::string_view text, const TableShape& shape, std::span<const std::size_t> wanted)
    : end_(text.data() + (text.rfind('\n') + 1)), delimiter_(shape.delimiter), wanted_(wanted.size()) {
  const auto is_plain = [&](std::size_t c) {
    return shape.columns[c].kind == CellKind::number && shape.columns[c].decimal != delimiter_;
  };
  if (shape.lead != 0 || !contains(",;|\t \n", delimiter_) || !std::ranges::all_of(wanted, is_plain)) return;
  cells_.resize(shape.width());
  for (std::size_t k = 0; k < wanted.size(); ++k) cells_[wanted[k]] = {k, shape.columns[wanted[k]].decimal};
}

const char* PlainRows::take_row(const char* next, double* values) const {
  for (const Cell& cell : cells_) {
    next = skip_spaces(next);
    if (cell.place != unwanted) {
      next = take_number(next, end_, cell.decimal, values[cell.place]);
      if (next == nullptr) return nullptr;
    } else {
      // The first cell tells a row from prose, and between blanks no cell is empty.
      const char* start = next;
      next = skip_cell(next, delimiter_);
      if (&cell == cells_.data() ? !is_digit(*start) : delimiter_ == ' ' && next == start) return nullptr;
    }
    if (&cell == &cells_.back()) break;
    if (delimiter_ != ' ') next = skip_spaces(next);
    if (*next++ != delimiter_) return nullptr;
  }
  next = skip_spaces(next);
  if (*next == '\r') ++next;
  return *next == '\n' ? next + 1 : nullptr;
}

std::size_t PlainRows::take(std::string_view& text, std::span<double> values) const {
  if (cells_.empty()) return 0;
  const char* next = text.data();
  std::size_t rows = 0;
  for (const char* end = std::min(end_, next + text.size());
       next < end && (rows + 1) * wanted_ <= values.size(); ++rows) {
    const char* after = take_row(next, &values[rows * wanted_]);
    if (after == nullptr) break;
    next = after;
  }
  text.remove_prefix(static_cast<std::size_t>(next - text.data()));
  return rows;
}

std::size_t PlainRows::take_all(std::string_view& text, const Receiver& receive) const {
  constexpr std::size_t piece_bytes = std::size_t{1} << 19U;
  constexpr std::size_t most_threads = 8;
  const std::size_t threads = std::min(default_threads(), most_threads);
  if (threads == 1) return 0;
  struct Piece {
    std::string_view rest;
    std::vector<double> values;
    std::size_t rows = 0;
  };
  const auto parse = [this](Piece piece) {
    // A cell takes a digit and a delimiter.
    piece.values.resize(std::max(piece.values.size(), piece.rest.size() / 2));
    piece.rows = take(piece.rest, piece.values);
    return piece;
  };
  std::deque<std::future<Piece>> ahead;
  std::size_t rows = 0;
  Piece done;
  for (std::string_view unread = text; done.rest.empty(); rows += done.rows) {
    while (ahead.size() <= threads && !unread.empty()) {
      const std::string_view part =
          unread.substr(0, std::min(unread.find('\n', piece_bytes), unread.size() - 1) + 1);
      unread.remove_prefix(part.size());
      ahead.push_back(std::async(parse, Piece{part, std::exchange(done.values, {})}));
    }
    if (ahead.empty()) break;
    done = ahead.front().get();
    ahead.pop_front();
    receive(done.values, done.rows);
    text.remove_prefix(static_cast<std::size_t>(done.rest.data() - text.data()));
  }
  return rows;
}

}  // namespace clrecur::io
