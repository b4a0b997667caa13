#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/array.hpp"

// Files of several named arrays: MAT and NPZ.
namespace clrecur::io {

/// A real array in the file; a field of a struct has a name such as "eeg.data".
struct ArrayEntry {
  std::string name;
  std::vector<std::size_t> shape;
  std::size_t count = 0;
};

class ArrayFile {
 public:
  ArrayFile() = default;
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;
  virtual ~ArrayFile() = default;

  /// The array is valid until the next call.
  virtual Array load(const std::string& name) = 0;

  /// None is empty.
  std::vector<ArrayEntry> entries;
};

/// Reads the array that the options name, or the only one, with the sampling rate that lies beside it.
Recording read_variable(ArrayFile& file, const ReadOptions& options);

}  // namespace clrecur::io
