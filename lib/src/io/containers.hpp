#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "clrecur/io/read.hpp"
#include "io/input.hpp"

// A look at a binary file's headers before a library opens it. The libraries trust the sizes that they find
// there, or read a truncated file as if it were whole. The checks throw InputError.
namespace clrecur::io {

/// The binary format that a file's first bytes show. Throws for a known one that is not read, such as ZIP.
std::optional<FileFormat> recognise_format(std::string_view head);

void check_wav(Input& input);
void check_edf(Input& input);
/// Returns the most values that one variable of this file can hold.
std::uint64_t check_mat(Input& input);

}  // namespace clrecur::io
