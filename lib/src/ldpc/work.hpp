#pragma once

#include "dispatch/placement/work.hpp"
#include "dispatch/shards/bytes.hpp"
#include "ldpc/code.hpp"

namespace clrecur::ldpc {

inline void add_matrix(shards::Fingerprint& fingerprint, const Matrix& matrix) {
  fingerprint.number(matrix.columns).number(matrix.rows());
  for (const std::uint32_t start : matrix.starts) fingerprint.number(start);
  for (const std::uint32_t bit : matrix.ones) fingerprint.number(bit);
}

/// The cost of decoding `frames` through all iterations, for the choice between host and device.
inline placement::Work decoding_work(std::string_view kind, const CodeData& code, const DecodeSpec& spec,
                                     double frames) {
  shards::Fingerprint program;
  add_matrix(program, code.matrix);
  program.number(spec.decoder == Decoder::sum_product ? 1 : 0).number(static_cast<unsigned>(spec.schedule));
  const double messages = frames * static_cast<double>(code.matrix.ones.size() * spec.iterations);
  return {.kind = kind,
          .program = program.value(),
          .builds = 4,
          .launches = 3,
          .operations = 50 * messages,
          .host_operations = 400 * messages,  // the twin is not vectorised
          .bytes = 12 * messages};
}

}  // namespace clrecur::ldpc
