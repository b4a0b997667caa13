#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#if defined(_WIN32)
#include <utf8/checked.h>
#endif

// Names of files are UTF-8 text. On Windows, path::string() and fopen() would lose what the code page lacks.
namespace clrecur::base {

inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

inline std::filesystem::path path_of(std::string_view name) {
#if defined(_WIN32)
  // Other bytes name no file there, and must not end the search for one with an exception.
  std::u8string valid;
  ::utf8::replace_invalid(name.begin(), name.end(), std::back_inserter(valid));
  return valid;
#else
  return name;
#endif
}

inline std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// As fopen().
inline File open_file(const std::filesystem::path& path, const char* mode) {
#if defined(_WIN32)
  return {_wfopen(path.c_str(), path_of(mode).c_str()), std::fclose};
#else
  return {std::fopen(path.c_str(), mode), std::fclose};
#endif
}

}  // namespace clrecur::base
