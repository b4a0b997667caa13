#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "clrecur/ldpc.hpp"
#include "ldpc/encoder.hpp"
#include "ldpc/matrix.hpp"

namespace clrecur::ldpc {

struct CodeData {
  Matrix matrix;
  std::vector<std::uint32_t> punctured;
  std::vector<std::uint32_t> sent;
  Encoder encoder;

  static const CodeData& of(const Code& code) { return *code.data_; }
  [[nodiscard]] bool has_repeats() const { return sent.size() + punctured.size() > matrix.columns; }
};

/// The code in the text of a file.
Code parse_code(std::string_view text, const TableSizes& sizes = {});

}  // namespace clrecur::ldpc
