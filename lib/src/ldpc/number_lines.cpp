#include "ldpc/number_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ldpc/matrix.hpp"

namespace clrecur::ldpc {
namespace {

/// A word of the file, short and harmless enough for a message.
std::string quoted_word(std::string_view word) {
  std::string shown(word.substr(0, 20));
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = '?';
  }
  return fmt::format("'{}{}'", shown, word.size() > shown.size() ? "..." : "");
}

}  // namespace

NumberLines::NumberLines(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    fail_at(1, "the file is UTF-16 text: save it as ASCII or UTF-8");
  }
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  if (rest_.starts_with("sep=")) rest_.remove_prefix(std::min<std::size_t>(rest_.size(), 5));
}

void NumberLines::fail_at(std::size_t line, const std::string& message) {
  throw InputError(fmt::format("line {}: {}", std::max<std::size_t>(line, 1), message));
}

std::vector<std::string_view> NumberLines::next_words() {
  constexpr std::string_view between = " \t\f\v,;\"";
  std::vector<std::string_view> words;
  while (words.empty() && !rest_.empty()) {
    ++line_;
    text_ = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(text_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    text_ = text_.substr(0, text_.find('#'));
    for (std::size_t at = text_.find_first_not_of(between); at != std::string_view::npos;) {
      words.push_back(text_.substr(at, text_.find_first_of(between, at) - at));
      if (words.size() > std::max(max_length, max_checks)) fail("the line holds too many numbers");
      at = text_.find_first_not_of(between, at + words.back().size());
    }
  }
  return words;
}

std::int64_t NumberLines::number(std::string_view word) const {
  if (word.ends_with(".0")) word.remove_suffix(2);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::result_out_of_range) fail(fmt::format("{} is too large", quoted_word(word)));
  if (word.empty() || end != word.data() + word.size())
    fail(fmt::format("{} is not a whole number", quoted_word(word)));
  return value;
}

Numbers NumberLines::next() {
  Numbers numbers;
  for (const std::string_view word : next_words()) numbers.push_back(number(word));
  return numbers;
}

Numbers NumberLines::expect(const std::string& what) {
  Numbers numbers = next();
  if (numbers.empty()) fail(fmt::format("the file ends before {}", what));
  return numbers;
}

Numbers NumberLines::expect(std::size_t count, const std::string& what) {
  Numbers numbers = expect(what);
  require_count(numbers.size(), count, what);
  return numbers;
}

void NumberLines::require_count(std::size_t found, std::size_t count, std::string_view what) const {
  if (found != count) fail(fmt::format("expected {} numbers for {}, found {}", count, what, found));
}

std::uint32_t NumberLines::in_range(std::int64_t value, std::int64_t low, std::size_t high,
                                    std::string_view what) const {
  if (value < low || value > static_cast<std::int64_t>(high)) {
    fail(fmt::format("{} must be from {} to {}, not {}", what, low, high, value));
  }
  return static_cast<std::uint32_t>(value);
}

Code code_at_line(std::size_t line, std::size_t length, const Lists& checks,
                  const std::vector<std::uint32_t>& punctured) {
  try {
    return {length, checks, punctured};
  } catch (const InputError& error) {
    NumberLines::fail_at(line, error.what());
  }
}

}  // namespace clrecur::ldpc
