#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "base/text.hpp"
#include "ldpc/code.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{128} << 20;

std::string read_code_text(const std::filesystem::path& path) {
  const auto fail = [&] {
    throw FileError(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.string().c_str(), "rb"),
                                                             std::fclose);
  if (!file) fail();
  std::string text;
  std::vector<char> piece(1 << 16);
  while (const std::size_t bytes = std::fread(piece.data(), 1, piece.size(), file.get())) {
    text.append(piece.data(), bytes);
    if (text.size() > max_file_bytes) {
      throw InputError(fmt::format("a code file may have {} MiB at most", max_file_bytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) fail();
  return text;
}

bool has_zero_blocks_or_sums(NumberLines lines) {
  while (!lines.next_words().empty()) {
    if (lines.text().find_first_of("-+&") != std::string_view::npos) return true;
  }
  return false;
}

Code parse_by_form(const NumberLines& lines, const TableSizes& sizes) {
  NumberLines ahead = lines;
  const std::vector<std::string_view> first = ahead.next_words();
  const NumberLines at_first = ahead;
  if (first.empty()) ahead.fail("the file ends before its header");
  const std::size_t second = ahead.next_words().size();
  if (base::lower_case(first[0]).starts_with("row") ||
      (sizes.dimension && first.size() >= 8 && first[0] == "0"))
    return parse_base_graph(lines, sizes);
  if (first.size() == 2) return parse_alist(lines);
  if (first.size() == 3 && first[0] == std::to_string(second)) return parse_quasi_cyclic(lines);
  if (sizes.lifting || has_zero_blocks_or_sums(lines))
    return first.size() == 3 && second != 3 ? parse_quasi_cyclic(lines) : parse_bare_shifts(lines, sizes);
  const std::size_t implied = length_of_addresses(lines);
  if (implied != 0) return parse_addresses(lines, sizes.length.value_or(implied));
  if (first.size() == 3) return parse_quasi_cyclic(lines);
  throw InputError(fmt::format("line {}: expected 'columns rows' (alist) or 'columns rows Z' (QC), found {} "
                               "number{}. The addresses "
                               "fit no length of DVB-S2, and a bare table of shifts needs ",
                               at_first.line(), first.size(), first.size() == 1 ? "" : "s") +
                   mention("lifting"));
}

}  // namespace

Code parse_code(std::string_view text, const TableSizes& sizes) {
  Code code = parse_by_form(NumberLines(text), sizes);
  const auto check = [](std::string_view name, std::optional<std::size_t> asked, std::size_t found) {
    if (asked.value_or(found) != found)
      throw InputError(mention(name) + fmt::format(" is {}, but the file's code has {}", *asked, found));
  };
  check("length", sizes.length, code.sent().size());
  check("dimension", sizes.dimension, code.dimension());
  return code;
}

Code Code::read(const std::filesystem::path& path, const TableSizes& sizes) {
  try {
    return parse_code(read_code_text(path), sizes);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.message());
  }
}

}  // namespace clrecur::ldpc
