#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>

#include "check.hpp"
#include "clrecur/io/info.hpp"

namespace clrecur::fuzz {

/// A byte of options, then the files with a form feed between them. The first file is read and described.
inline void check_files(std::string_view input, std::initializer_list<const char*> names) {
  namespace fs = std::filesystem;
  static const struct Folder {
    fs::path path = fs::temp_directory_path() / ("clrecur-fuzz-" + std::to_string(getpid()));
    Folder() { fs::create_directory(path); }
    ~Folder() { fs::remove_all(path); }
  } folder;
  const io::ReadOptions options = take_options(input);
  for (const char* name : names) {
    const std::string_view part = input.substr(0, names.size() == 1 ? input.size() : input.find('\f'));
    fs::remove(folder.path / name);
    std::ofstream(folder.path / name, std::ios::binary) << part;
    input.remove_prefix(std::min(input.size(), part.size() + 1));
  }
  const fs::path first = folder.path / *names.begin();
  check_outcome(options, [&] { return io::read_recording(first, options); });
  try {
    for (const io::ChannelInfo& channel : io::describe_file(first).channels) {
      require(channel.gap_count <= channel.missing && channel.missing <= channel.samples);
    }
  } catch (const Error& error) {
    require(io::printable(error.what()) == error.what());
  }
}

}  // namespace clrecur::fuzz
