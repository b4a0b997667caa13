#pragma once

#include <string>
#include <string_view>

namespace clrecur::io {

/// Whether a file's first bytes are text, in UTF-8, UTF-16, UTF-32 or an 8-bit encoding.
bool looks_like_text(std::string_view head);

/// The text without its byte-order mark: a view of `bytes`, or of `storage` if it had to be made UTF-8.
std::string_view decode_text(std::string_view bytes, std::string& storage);

}  // namespace clrecur::io
