#pragma once

#include <string>
#include <string_view>

// The one place where a text file's bytes become UTF-8.
namespace clrecur::io {

/// Whether a file's first bytes are text, in any encoding.
bool looks_like_text(std::string_view head);

/// Throws OptionError unless iconv knows the name, or it asks for detection.
void check_encoding(const std::string& encoding);

/// A file as valid UTF-8, without its byte-order mark. A file that is UTF-8 already is not copied, so its
/// bytes must outlive this.
class DecodedText {
 public:
  DecodedText(std::string_view bytes, const std::string& encoding);
  DecodedText(const DecodedText&) = delete;
  DecodedText& operator=(const DecodedText&) = delete;

  [[nodiscard]] std::string_view text() const { return text_; }
  /// For text that is not Unicode, and so is read as Latin-1: what its letters suggest. Otherwise empty.
  [[nodiscard]] const std::string& guess() const { return guess_; }

 private:
  std::string storage_;
  std::string_view text_;
  std::string guess_;
};

}  // namespace clrecur::io
