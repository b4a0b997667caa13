#include "io/text_encoding.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

struct Encoding {
  std::size_t unit_size = 1;
  bool big_endian = false;
};

bool is_text_control(std::uint64_t code) {
  return code == '\t' || code == '\n' || code == '\r' || code == '\f';
}

/// Without a mark, UTF-16 shows only as lines of ASCII; small int16 samples have zero bytes too.
bool is_ascii_in_utf16(std::string_view head, bool big_endian) {
  bool has_line_end = false;
  for (std::size_t k = 0; k + 1 < head.size(); k += 2) {
    const std::uint64_t code = load_unsigned(head.data() + k, 2, big_endian);
    if (code > 0xFF || (code < ' ' && !is_text_control(code))) return false;
    has_line_end = has_line_end || code == '\n' || code == '\r';
  }
  return has_line_end;
}

/// Takes the byte-order mark, if there is one.
Encoding take_encoding(std::string_view& bytes) {
  if (consume(bytes, {"\xFF\xFE\0\0", 4})) return {4, false};
  if (consume(bytes, {"\0\0\xFE\xFF", 4})) return {4, true};
  if (consume(bytes, "\xFF\xFE")) return {2, false};
  if (consume(bytes, "\xFE\xFF")) return {2, true};
  for (const bool big_endian : {false, true}) {
    if (is_ascii_in_utf16(bytes.substr(0, 4096), big_endian)) return {2, big_endian};
  }
  return {};
}

std::string wide_to_utf8(std::string_view bytes, Encoding encoding) {
  const std::size_t size = encoding.unit_size;
  const auto unit = [&](std::size_t k) {
    return static_cast<char32_t>(
        k + size <= bytes.size() ? load_unsigned(&bytes[k], size, encoding.big_endian) : 0);
  };
  std::string text;
  text.reserve(bytes.size() / size);
  for (std::size_t k = 0; k + size <= bytes.size(); k += size) {
    char32_t code = unit(k);
    if (code >> 10U == 0x36 && unit(k + size) >> 10U == 0x37) {
      k += size;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(k) & 0x3FFU));
    }
    append_utf8(text, code > 0x10FFFF || code >> 11U == 0x1B ? 0xFFFD : code);
  }
  return text;
}

}  // namespace

bool looks_like_text(std::string_view head) {
  const Encoding encoding = take_encoding(head);
  const std::string text = encoding.unit_size == 1 ? std::string(head) : wide_to_utf8(head, encoding);
  const auto controls = std::count_if(text.begin(), text.end(), [](char c) {
    return static_cast<unsigned char>(c) < ' ' && !is_text_control(c) && c != '\x1A';
  });
  return static_cast<std::size_t>(controls) * 100 <= text.size();
}

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  const Encoding encoding = take_encoding(bytes);
  if (bytes.size() % encoding.unit_size != 0) {
    throw InputError(
        fmt::format("the UTF-{} text ends in the middle of a character", 8 * encoding.unit_size));
  }
  if (encoding.unit_size > 1) {
    storage = wide_to_utf8(bytes, encoding);
    bytes = storage;
  }
  consume(bytes, "\xEF\xBB\xBF");
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // DOS's end-of-file mark
  if (const std::size_t zero = bytes.find('\0'); zero != std::string_view::npos) {
    throw InputError(fmt::format("line {} holds a zero byte: the file is damaged, or is not text",
                                 1 + std::count(bytes.begin(), bytes.begin() + zero, '\n')));
  }
  return bytes;
}

}  // namespace clrecur::io
