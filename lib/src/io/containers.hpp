#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"
#include "io/input.hpp"

// A look at a binary file's headers before a library opens it. The libraries trust the sizes that they find
// there, or read a truncated file as if it were whole. The checks throw InputError.
namespace clrecur::io {

/// The binary format that a file's first bytes show. Throws for a known one that is not read, such as
/// Parquet.
std::optional<FileFormat> recognise_format(std::string_view head);

/// Throws unless the file has the `promised` size at least.
void require_bytes(const Input& input, std::uint64_t promised, std::string_view format);

/// Headers come in dozens; the bound keeps a file of tiny chunks from taking minutes.
inline constexpr int most_chunks = 10000;

struct ByteRange {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// The sound itself, without the tags of music players around it.
ByteRange check_wav(Input& input);

struct MatLayout {
  /// Version 7.3, which is left to the HDF5 library.
  bool hdf5 = false;
  /// The zlib streams of the compressed variables.
  std::vector<ByteRange> compressed;
};

bool is_mat(std::string_view head);
MatLayout check_mat(Input& input);

}  // namespace clrecur::io
