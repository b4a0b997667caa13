#pragma once

#include <string_view>

#include "clrecur/io/read.hpp"

// A reader for each format. Their errors do not name the file: the caller adds that.
namespace clrecur::io {

class Input;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Recording read_text(std::string_view bytes, const ReadOptions& options);
TextColumns read_text_columns(std::string_view bytes, const ReadOptions& options);
Recording read_npy(std::string_view bytes, const ReadOptions& options);
Recording read_raw(std::string_view bytes, RawType type, const ReadOptions& options);

// These exist only in a build with their library.
Recording read_wav(Input& input, const ReadOptions& options);
Recording read_edf(Input& input, const ReadOptions& options);
Recording read_mat(Input& input, const ReadOptions& options);

}  // namespace clrecur::io
