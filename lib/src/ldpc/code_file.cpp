#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <tuple>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "ldpc/code.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{128} << 20;

std::string read_code_text(const std::filesystem::path& path) {
  const auto fail = [&] {
    throw FileError(
        fmt::format("cannot read {}: {}", base::utf8(path), std::generic_category().message(errno)));
  };
  const base::File file =
      path == "-" ? base::File(stdin, [](std::FILE*) { return 0; }) : base::open_file(path, "rb");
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

struct TableSigns {
  bool of_shifts = false;
  bool of_addresses = false;
};

// Only shifts are -1 or sums, and only addresses run into the thousands without those.
TableSigns signs_in(NumberLines lines) {
  TableSigns signs;
  for (std::vector<std::string_view> words; !(words = lines.next_words()).empty();) {
    for (const std::string_view word : words) {
      signs.of_shifts |=
          word == "-" || word.starts_with("-1") || word.find_first_of("+&") != std::string_view::npos;
      signs.of_addresses |= word.size() >= 4 && word.find_first_not_of("0123456789") >= 4;
    }
  }
  return signs;
}

Code parse_by_form(const NumberLines& lines, const TableSizes& sizes) {
  NumberLines ahead = lines;
  const std::vector<std::string_view> first = ahead.next_words();
  const NumberLines at_first = ahead;
  if (first.empty()) ahead.fail("the file ends before its header");
  if (base::lower_case(first[0]).starts_with("row")) return parse_base_graph(lines, sizes);
  if (first.size() == 2 || first.size() == 3) {
    const bool is_header = first.size() == 2 || first[0] == std::to_string(ahead.next_words().size());
    const TableSigns signs = is_header ? TableSigns{} : signs_in(lines);
    if (signs.of_addresses && !signs.of_shifts) return parse_addresses(lines, sizes.length);
    if (sizes.lifting && (first.size() == 2 || first[2] != std::to_string(*sizes.lifting)))
      throw InputError(mention("lifting") + " does not fit the file's header");
    return first.size() == 2 ? parse_alist(lines) : parse_quasi_cyclic(lines);
  }
  const TableSigns signs = signs_in(lines);
  if (signs.of_shifts) return parse_bare_shifts(lines, sizes);
  if (signs.of_addresses && !sizes.lifting) return parse_addresses(lines, sizes.length);
  if (sizes.dimension && (first.size() == 8 || first.size() == 10) && first[0] == "0" && !sizes.lifting)
    return parse_base_graph(lines, sizes);
  if (sizes.lifting || sizes.length) return parse_bare_shifts(lines, sizes);
  for (const std::string_view word : first) std::ignore = at_first.number(word);
  throw InputError(fmt::format("line {}: expected 'columns rows' (alist) or 'columns rows Z' (QC), found {} "
                               "number{}. A bare table of shifts needs ",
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
    throw InputError(base::utf8(path) + ": " + error.message());
  }
}

}  // namespace clrecur::ldpc
