#include <fmt/core.h>

#include <bit>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

[[noreturn]] void npy_damaged(std::string_view cause) {
  throw InputError(fmt::format("damaged NPY file: {}", cause));
}

/// What follows a key of the header, which is a Python dictionary.
std::string_view npy_entry(std::string_view header, std::string_view key) {
  for (const char quote : {'\'', '"'}) {
    const std::size_t place = header.find(fmt::format("{0}{1}{0}", quote, key));
    if (place == std::string_view::npos) continue;
    std::string_view rest = trim(header.substr(place + key.size() + 2));
    if (consume(rest, ":")) return trim(rest);
  }
  npy_damaged(fmt::format("its header has no '{}'", key));
}

void parse_npy_type(std::string_view entry, Array& array) {
  if (entry.starts_with('[')) {
    throw InputError("the NPY file holds a structured array: save one field, or a plain 2-D array");
  }
  if (!consume(entry, "'") && !consume(entry, "\"")) npy_damaged("its type is not a string");
  const std::string_view descr = entry.substr(0, entry.find_first_of("'\""));
  std::string_view code = descr;
  array.big_endian =
      code.starts_with('>') || (!code.starts_with('<') && std::endian::native == std::endian::big);
  if (!code.empty() && contains("<>|=", code.front())) code.remove_prefix(1);
  if (code == "b1") code = "u1";
  constexpr std::string_view codes[] = {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"};
  const auto* found = std::find(std::begin(codes), std::end(codes), code);
  if (found == std::end(codes)) {
    // A long double's bytes mean different things on different machines, and the file does not say which.
    throw InputError(fmt::format(
        "the NPY type {} is not a boolean, an integer or a float of up to 64 bits: save x.astype(float)",
        excerpt(descr)));
  }
  array.type = static_cast<RawType>(found - std::begin(codes));
}

std::vector<std::size_t> parse_npy_shape(std::string_view entry) {
  if (!consume(entry, "(") || !contains(entry, ')')) npy_damaged("its shape is not a tuple");
  std::vector<std::string_view> sides = base::split_at(entry.substr(0, entry.find(')')), ',');
  if (sides.back().empty()) sides.pop_back();
  std::vector<std::size_t> shape;
  for (std::string_view side : sides) {
    if (side.ends_with('L')) side.remove_suffix(1);  // Python 2 wrote long integers so.
    const auto length = parse_count(side);
    if (!length) npy_damaged(fmt::format("{} in its shape is not a length", excerpt(side)));
    shape.push_back(*length);
  }
  return shape;
}

/// Takes the magic string, the version and the header from the front of the file.
std::string_view take_npy_header(std::string_view& bytes) {
  if (!consume(bytes, npy_magic)) throw InputError("not an NPY file: it does not start as one");
  if (bytes.size() < 6) npy_damaged("it ends in its header");
  const int version = static_cast<unsigned char>(bytes[0]);
  if (version < 1 || version > 3)
    throw InputError(fmt::format("NPY version {} is not one of 1 to 3", version));
  const std::size_t length_size = version == 1 ? 2 : 4;
  const std::size_t length = load_unsigned(bytes.data() + 2, length_size, false);
  bytes.remove_prefix(2 + length_size);
  if (length > bytes.size()) npy_damaged("it ends in its header");
  const std::string_view header = bytes.substr(0, length);
  bytes.remove_prefix(length);
  return header;
}

/// At least as much as take_npy_header looks at.
std::string read_npy_head(Input& input) {
  constexpr std::size_t before_header = 12;
  std::string start = input.read(0, before_header);
  if (start.size() < before_header || !start.starts_with(npy_magic)) return start;
  return input.read(0, before_header + load_unsigned(&start[8], start[6] == 1 ? 2 : 4, false));
}

void check_npy_size(const Array& array, std::size_t bytes) {
  const auto count = element_count(array.shape);
  const std::size_t held = bytes / size_of(array.type);
  if (!count) npy_damaged("its shape is impossibly large");
  if (*count > held) {
    throw InputError(
        fmt::format("truncated NPY file: its header promises {} values, and it holds {}", *count, held));
  }
}

}  // namespace

Array parse_npy_header(std::string_view bytes) {
  const std::string_view header = take_npy_header(bytes);
  Array array{.bytes = bytes};
  parse_npy_type(npy_entry(header, "descr"), array);
  array.shape = parse_npy_shape(npy_entry(header, "shape"));
  const std::string_view order = npy_entry(header, "fortran_order");
  array.column_major = order.starts_with("True");
  if (!array.column_major && !order.starts_with("False")) npy_damaged("its order is neither True nor False");
  return array;
}

Array parse_npy(std::string_view bytes) {
  Array array = parse_npy_header(bytes);
  check_npy_size(array, array.bytes.size());
  return array;
}

Recording read_npy(Input& input, const ReadOptions& options) {
  input.check_size();
  const std::string head = read_npy_head(input);
  const Array array = parse_npy_header(head);
  const std::size_t offset = head.size() - array.bytes.size();
  check_npy_size(array, input.size() - offset);
  const std::size_t rest = input.size() - offset - *element_count(array.shape) * size_of(array.type);
  Recording recording = read_array(array, input, offset, options.layout, options);
  if (rest >= size_of(array.type)) {
    recording.notes.push_back(fmt::format("skipped {} after the array", counted(rest, "byte")));
  }
  return recording;
}

}  // namespace clrecur::io
