#include "runtime/source.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace clrecur::runtime {

Source::Source(std::string name) : name_(std::move(name)), pieces_{Piece{"common/prelude.cl"}} {}

Source& Source::define(std::string_view macro, std::string_view tokens) {
  definitions_ += fmt::format("#define {} {}\n", macro, tokens);
  return *this;
}

Source& Source::add(std::string_view file) {
  if (kernel_file(file).empty()) throw std::logic_error(fmt::format("no kernel file {}", file));
  pieces_.push_back({std::string(file)});
  return *this;
}

Source& Source::add_code(std::string code) {
  pieces_.push_back({std::move(code), false});
  return *this;
}

Source& Source::compile_with(std::string options) {
  options_ = std::move(options);
  return *this;
}

std::string Source::key() const {
  std::string key = options_ + "\n" + definitions_;
  for (const Piece& piece : pieces_) key.append(piece.name_or_code).append("\n");
  return key;
}

std::string Source::text() const {
  std::string text = definitions_;
  for (const auto& [content, is_file] : pieces_) {
    text += is_file ? fmt::format("\n#line 1 \"{}\"\n{}", content, kernel_file(content))
                    : fmt::format("\n#line 1 \"generated\"\n{}", content);
  }
  return text;
}

}  // namespace clrecur::runtime
