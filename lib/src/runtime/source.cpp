#include "runtime/source.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "runtime/kernel_files.hpp"

namespace clrecur::runtime {

Source& Source::define(std::string_view macro, std::string_view tokens) {
  definitions_ += fmt::format("#define {} {}\n", macro, tokens);
  return *this;
}

Source& Source::add(std::string_view file) {
  if (kernel_file(file).empty()) throw std::logic_error(fmt::format("no kernel file {}", file));
  files_.emplace_back(file);
  return *this;
}

std::string Source::key() const {
  std::string key = definitions_;
  for (const std::string& file : files_) key.append(file).append("\n");
  return key;
}

std::string Source::text() const {
  std::string text = definitions_;
  for (const std::string& file : files_) text += fmt::format("\n#line 1 \"{}\"\n{}", file, kernel_file(file));
  return text;
}

}  // namespace clrecur::runtime
