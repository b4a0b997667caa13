#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ldpc/code.hpp"
#include "ldpc/counts.hpp"
#include "ldpc/llr.hpp"

namespace clrecur::ldpc {

/// Every min-sum decoder turns the smallest magnitude m into max(0, trunc(min(m, cap) * factor + addend)).
struct Correction {
  float factor = 1;
  float addend = 0.5F;
  Llr cap = largest_message;

  /// With the offset divided by 2^exponent.
  explicit Correction(const DecodeSpec& spec, int exponent = 0);
};

/// The twin of cl/ldpc/decode.cl and rules.cl. An LLR of exactly 0 is undecided and meets no check, so that
/// no codeword is favoured.
class HostDecoder {
 public:
  HostDecoder(const CodeData& code, const DecodeSpec& spec);

  /// Turns the channel's LLRs of one frame into the posterior ones. It counts no errors.
  Outcome decode(std::span<Llr> totals, int exponent = 0);

 private:
  [[nodiscard]] bool meets_checks(std::span<const Llr> totals) const;
  void iterate(std::span<Llr> totals, const Correction& correction);

  const Matrix& matrix_;
  DecodeSpec spec_;
  std::vector<std::uint32_t> order_;
  std::vector<Llr> messages_;
};

}  // namespace clrecur::ldpc
