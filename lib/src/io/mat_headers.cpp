#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/containers.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

bool is_mat5(std::string_view head) {
  using namespace std::string_view_literals;
  const std::string_view version = head.size() < 128 ? "" : head.substr(124, 4);
  return version == "\0\1IM"sv || version == "\1\0MI"sv || version == "\0\2IM"sv;
}

/// The bytes that a version 4 variable takes, from its header; unset if this is no such header.
std::optional<std::uint64_t> mat4_variable_size(std::string_view header) {
  constexpr std::size_t fixed_size = 20;
  if (header.size() < fixed_size) return std::nullopt;
  const bool big_endian = load_unsigned(header.data(), 4, true) / 1000 == 1;
  const auto field = [&](std::size_t k) { return load_unsigned(header.data() + 4 * k, 4, big_endian); };
  const std::uint64_t type = field(0) - (big_endian ? 1000 : 0);
  const std::uint64_t name_size = field(4);
  if (type > 52 || type % 10 > 2 || field(3) > 1 || name_size < 2 || fixed_size + name_size > header.size() ||
      !is_letter(header[fixed_size]) || header[fixed_size + name_size - 1] != '\0') {
    return std::nullopt;
  }
  constexpr std::uint64_t value_sizes[] = {8, 4, 4, 2, 2, 1};
  const std::uint64_t values = std::min(field(1) * field(2), std::uint64_t{1} << 56U);
  return fixed_size + name_size + values * value_sizes[type / 10] * (1 + field(3));
}

void check_mat4(Input& input) {
  std::uint64_t offset = 0;
  for (int k = 0; k < most_chunks && offset < input.size(); ++k) {
    const auto size = mat4_variable_size(input.read(offset, 128));
    if (!size)
      throw InputError(offset == 0 ? "not a MAT file" : "damaged MAT file: a variable has no header");
    offset += *size;
    require_bytes(input, offset, "MAT");
  }
}

/// Walks the elements of a version 5 file. matio reads as many values as an array's shape asks for, even if
/// they are the bytes of the next array.
class Mat5Checker {
 public:
  Mat5Checker(Input& input, bool big_endian) : input_(input), big_endian_(big_endian) {}

  MatLayout check() {
    MatLayout layout;
    for (std::uint64_t offset = 128; offset < input_.size() && visited_ < most_chunks;) {
      const Element variable = element_at(offset, input_.size());
      if (variable.type != matrix && variable.type != compressed) fail("a variable has no header");
      if (variable.type == matrix) check_matrix(variable, 0);
      if (variable.type == compressed) layout.compressed.push_back({variable.data, variable.size});
      offset = variable.data + variable.size;
    }
    return layout;
  }

 private:
  static constexpr std::uint64_t matrix = 14;
  static constexpr std::uint64_t compressed = 15;

  struct Element {
    std::uint64_t type;
    std::uint64_t data;
    std::uint64_t size;
    std::uint64_t next;
  };

  [[noreturn]] static void fail(std::string_view cause) {
    throw InputError(fmt::format("truncated or damaged MAT file: {}", cause));
  }

  std::uint64_t word_at(std::uint64_t offset) {
    const std::string bytes = input_.read(offset, 4);
    if (bytes.size() < 4) fail("it ends in a variable's header");
    return load_unsigned(bytes.data(), 4, big_endian_);
  }

  Element element_at(std::uint64_t offset, std::uint64_t end) {
    ++visited_;
    const std::uint64_t first = word_at(offset);
    const std::uint64_t size = word_at(offset + 4);
    // Up to four bytes share one word with their type and size.
    const Element element = first > 0xFFFF
                                ? Element{first & 0xFFFFU, offset + 4, first >> 16U, offset + 8}
                                : Element{first, offset + 8, size, offset + 8 + (size + 7) / 8 * 8};
    require_bytes(input_, element.data + element.size, "MAT");
    if (element.data + element.size > end) fail("a part of a variable is larger than the variable");
    return element;
  }

  void check_matrix(const Element& variable, int depth) {
    constexpr int deepest = 32;
    constexpr std::uint64_t largest_shape = 256;
    if (variable.size == 0) return;
    if (depth > deepest) fail("its structs are nested too deeply");
    const std::uint64_t end = variable.data + variable.size;
    const Element flags = element_at(variable.data, end);
    const std::uint64_t matlab_class = word_at(flags.data) & 0xFFU;
    const bool is_container = matlab_class == 1 || matlab_class == 2;
    if (!is_container && (matlab_class < 6 || matlab_class > 15)) return;

    const Element sides = element_at(flags.next, end);
    if (sides.size > largest_shape) fail("an array has too many dimensions");
    std::vector<std::size_t> shape;
    for (std::uint64_t k = 0; k + 4 <= sides.size; k += 4) shape.push_back(word_at(sides.data + k));
    const auto count = element_count(shape);
    std::uint64_t offset = element_at(sides.next, end).next;
    if (!count || *count > variable.size) fail("an array's shape is larger than its data");
    if (!is_container && *count > 0) {
      constexpr std::uint64_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
      const Element values = element_at(offset, end);
      if (values.type >= std::size(sizes) || *count * sizes[values.type] != values.size || values.size == 0) {
        fail("an array's shape does not match its data");
      }
    }
    while (is_container && offset < end && visited_ < most_chunks) {
      const Element part = element_at(offset, end);
      if (part.type == matrix) check_matrix(part, depth + 1);
      offset = part.next;
    }
  }

  Input& input_;
  bool big_endian_;
  int visited_ = 0;
};

}  // namespace

bool is_mat(std::string_view head) { return is_mat5(head) || mat4_variable_size(head); }

MatLayout check_mat(Input& input) {
  const std::string head = input.read(0, 128);
  if (!is_mat5(head)) {
    if (head.starts_with("MATLAB"))
      throw InputError("truncated or damaged MAT file: its header is incomplete");
    check_mat4(input);
    return {};
  }
  if (head[125] == 2) return {.hdf5 = true};
  return Mat5Checker(input, head[126] == 'M').check();
}

}  // namespace clrecur::io
