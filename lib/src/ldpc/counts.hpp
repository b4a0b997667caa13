#pragma once

#include <cstddef>
#include <cstdint>

#include "clrecur/ldpc.hpp"

namespace clrecur::ldpc {

/// What became of one frame. cl/ldpc/frames.cl has the same struct.
struct Outcome {
  std::uint32_t bit_errors = 0;
  std::uint16_t iterations = 0;
  std::uint16_t converged = 0;
};

/// Sums over frames.
struct Counts {
  std::uint64_t frames = 0;
  std::uint64_t frame_errors = 0;
  std::uint64_t bit_errors = 0;
  std::uint64_t squared_bit_errors = 0;
  std::uint64_t iterations = 0;
  std::uint64_t undetected_errors = 0;

  bool operator==(const Counts&) const = default;

  Counts& operator+=(const Counts& more) {
    frames += more.frames;
    frame_errors += more.frame_errors;
    bit_errors += more.bit_errors;
    squared_bit_errors += more.squared_bit_errors;
    iterations += more.iterations;
    undetected_errors += more.undetected_errors;
    return *this;
  }

  void add(const Outcome& frame) {
    const std::uint64_t errors = frame.bit_errors;
    const std::uint64_t failed = errors != 0 ? 1 : 0;
    *this += {1, failed, errors, errors * errors, frame.iterations, failed * frame.converged};
  }
};

/// A point with its counts, rates and intervals, where errors were counted among `bits` of each frame.
Point rates_of(const Counts& counts, std::size_t bits);

}  // namespace clrecur::ldpc
