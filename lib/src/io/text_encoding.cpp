#include "io/text_encoding.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <uchardet.h>
#include <utf8/core.h>

#include <cerrno>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>

#include "clrecur/error.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

bool is_binary_byte(char c) { return static_cast<unsigned char>(c) < ' ' && !contains("\t\n\r\f\x1A", c); }

/// How many bytes at the start are UTF-8. Passing over ASCII is several times as fast as validating it.
std::size_t utf8_prefix(std::string_view bytes) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  auto next = bytes.begin();
  for (auto run_end = next; next == run_end && next != bytes.end();) {
    constexpr std::ptrdiff_t block = 64;
    while (bytes.end() - next >= block &&
           is_ascii(std::accumulate(next, next + block, char{}, std::bit_or<char>())))
      next += block;
    next = std::find_if_not(next, bytes.end(), is_ascii);
    run_end = std::find_if(next, bytes.end(), is_ascii);
    next = utf8::find_invalid(next, run_end);
  }
  return static_cast<std::size_t>(next - bytes.begin());
}

/// Unset for UTF-8, which needs no decoding, and empty where uchardet has no answer.
std::optional<std::string> detect_encoding(std::string_view bytes) {
  constexpr std::size_t head_size = 4096;
  constexpr std::size_t judged_size = std::size_t{1} << 16U;
  const std::size_t valid = utf8_prefix(bytes);
  if (valid == bytes.size()) return {};

  const std::string_view judged = bytes.substr(valid - std::min(valid, head_size), judged_size);
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), judged.data(), judged.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

bool is_wide(std::string_view encoding) {
  return encoding.starts_with("UTF-16") || encoding.starts_with("UTF-32");
}

using Converter = std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)>;

/// Null if iconv does not know the encoding.
Converter converter_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  return {reinterpret_cast<std::intptr_t>(opened) == -1 ? nullptr : opened, iconv_close};
}

std::size_t last_line_number(std::string_view text) {
  return 1 + static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  const Message cure = ": the file is damaged, or needs another " + mention("encoding");
  const Converter converter = converter_from(encoding);
  if (!converter) throw InputError(fmt::format("iconv cannot decode {}", encoding) + cure);
  std::string text;
  text.reserve(bytes.size() + bytes.size() / 64);
  char* in = const_cast<char*>(bytes.data());  // iconv does not write to it
  for (std::size_t left = bytes.size(); left > 0;) {
    char piece[1U << 14U];
    char* out = piece;
    std::size_t room = sizeof piece;
    const int cause = iconv(converter.get(), &in, &left, &out, &room) == SIZE_MAX ? errno : 0;
    text.append(piece, out);
    if (cause == EINVAL)
      throw InputError(fmt::format("the {} text ends in the middle of a character", encoding) + cure);
    if (cause == EILSEQ)
      throw InputError(fmt::format("line {} is not {} text", last_line_number(text), encoding) + cure);
  }
  return text;
}

}  // namespace

bool looks_like_text(std::string_view head) {
  const auto binary = static_cast<std::size_t>(std::count_if(head.begin(), head.end(), is_binary_byte));
  if (binary * 100 <= head.size()) return true;
  return is_wide(detect_encoding(head).value_or(""));
}

void check_encoding(const std::string& encoding) {
  if (asks_for_detection(encoding) || converter_from(encoding)) return;
  throw OptionError("unknown " + mention("encoding") + " " + excerpt(encoding) +
                    ": give a name that iconv knows, such as utf-8, utf-16le, windows-1252 or latin1");
}

DecodedText::DecodedText(std::string_view bytes, const std::string& encoding) : text_(bytes) {
  consume(text_, "\uFEFF");
  if (!asks_for_detection(encoding)) {
    text_ = storage_ = to_utf8(text_, encoding);
  } else if (const std::optional<std::string> found = detect_encoding(text_)) {
    // A table has too few letters to tell code pages apart, and equal bytes in two files must be equal
    // labels.
    const bool is_taken = is_wide(*found) || *found == "WINDOWS-1252";
    text_ = storage_ = to_utf8(text_, is_taken ? *found : "ISO-8859-1");
    if (!is_wide(*found)) guess_ = is_taken || found->empty() ? "latin1" : *found;
  }
  consume(text_, "\uFEFF");
  if (text_.ends_with('\x1A')) text_.remove_suffix(1);  // DOS's end-of-file mark
  if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
    throw InputError(
        fmt::format("line {} holds a zero byte: the file is damaged, is not text, or needs another ",
                    last_line_number(text_.substr(0, zero))) +
        mention("encoding"));
  }
}

}  // namespace clrecur::io
