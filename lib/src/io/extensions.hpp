#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "clrecur/error.hpp"

namespace clrecur::io {

/// Throws OptionError if the extension promises a format that is not among those `written`. Any other name,
/// such as x.dat, promises nothing. `advice` names the extensions that work.
inline void check_extension(const std::filesystem::path& path,
                            std::initializer_list<std::string_view> written, std::string_view advice) {
  constexpr std::string_view formats[] = {".csv", ".json", ".npy",  ".npz",     ".wav",  ".flac", ".mp3",
                                          ".edf", ".bdf",  ".mat",  ".f32",     ".f64",  ".pbm",  ".mtx",
                                          ".png", ".svg",  ".pdf",  ".jpg",     ".jpeg", ".h5",   ".hdf5",
                                          ".nc",  ".xls",  ".xlsx", ".parquet", ".pkl",  ".gz",   ".zip"};
  const std::string extension = base::lower_case(path.extension().string());
  if (std::ranges::find(formats, extension) == std::end(formats)) return;
  if (std::ranges::find(written, extension) != written.end()) return;
  throw OptionError(fmt::format("cannot write {} in the format {}: {}", path.string(), extension, advice));
}

}  // namespace clrecur::io
