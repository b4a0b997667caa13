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

/// The binary format that a file's first bytes show. Throws for a known one that is not read, such as ZIP.
std::optional<FileFormat> recognise_format(std::string_view head);

/// Throws unless the file has the `promised` size at least.
void require_bytes(const Input& input, std::uint64_t promised, std::string_view format);

/// Headers come in dozens; the bound keeps a file of tiny chunks from taking minutes.
inline constexpr int most_chunks = 10000;

void check_wav(Input& input);

/// Where the samples of an EDF or BDF file are.
struct EdfLayout {
  struct Signal {
    std::uint64_t offset = 0;  ///< of its first sample in the file
    std::size_t samples = 0;   ///< in each record
    bool annotations = false;
  };
  std::size_t sample_size = 2;
  std::uint64_t record_size = 0;
  std::vector<Signal> signals;
};

EdfLayout check_edf(Input& input);

struct MatLayout {
  struct Stream {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };
  /// Version 7.3, which is left to the HDF5 library.
  bool hdf5 = false;
  /// The zlib streams of the compressed variables.
  std::vector<Stream> compressed;
};

bool is_mat(std::string_view head);
MatLayout check_mat(Input& input);

}  // namespace clrecur::io
