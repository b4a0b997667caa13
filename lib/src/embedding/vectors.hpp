#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "embedding/samples.hpp"

// The delay vectors that hold no missing sample, in the order of time. Each has one sample more than `dims`,
// by which neighbours in the highest dimension are judged.
namespace clrecur::embedding {

/// Mirrored in vectors.cl.
struct Embedding {
  Embedding(const Samples& samples, std::size_t highest_dim, std::size_t lag);

  std::uint32_t length;
  std::uint32_t channels;
  std::uint32_t dims;
  std::uint32_t delay;

  [[nodiscard]] std::size_t row_length() const { return std::size_t{dims + 1} * channels; }
};

/// Vectors are in one state if their first samples are equal on a coarser grid, which hides the rounding
/// errors of a computed sine. In steps of 2^-40, the grid is this many bits coarser and has this offset. That
/// is odd, to keep round values, which are common, away from the grid's steps.
inline constexpr int state_shift = 16;
inline constexpr int state_offset = 24248;

/// Mirrored in vectors.cl.
struct States {
  std::uint32_t distinct = 0;
  /// Those of more than one vector.
  std::uint32_t repeated = 0;

  bool operator==(const States&) const = default;
};

/// Of samples on the host.
struct Vectors {
  /// The Theiler window is at least 1.
  Vectors(const Samples& samples, const Embedding& shape, std::size_t window);
  static std::size_t count(const Samples& samples, const Embedding& shape);

  Embedding embedding;
  std::size_t theiler;
  std::vector<float> rows;
  /// Of each vector's first sample.
  std::vector<std::uint32_t> times;
  /// The vectors from `window_begin[i]` up to `window_end[i]` are inside the Theiler window of vector i.
  std::vector<std::uint32_t> window_begin;
  std::vector<std::uint32_t> window_end;
  /// Outside the Theiler window, each counted once.
  std::uint64_t pairs = 0;

  [[nodiscard]] std::size_t size() const { return times.size(); }
  [[nodiscard]] const float* row(std::size_t index) const {
    return rows.data() + index * embedding.row_length();
  }
  /// By the first `dims` samples of each.
  [[nodiscard]] States count_states(std::size_t dims) const;
};

/// The same of samples on the device.
struct DeviceVectors {
  DeviceVectors(runtime::Stream& stream, const Samples& samples, const Embedding& shape, std::size_t theiler);
  static std::size_t count(runtime::Stream& stream, const Samples& samples, const Embedding& shape);

  /// The windows are followed by zeros, up to a multiple of this many vectors.
  static constexpr std::size_t window_padding = 8;

  Embedding embedding;
  std::uint32_t size = 0;
  runtime::Buffer rows;
  runtime::Buffer times;
  runtime::Buffer window_begin;
  runtime::Buffer window_end;
  std::uint64_t pairs = 0;

  [[nodiscard]] States count_states(runtime::Stream& stream, std::size_t dims) const;
};

/// A kernel of vectors.cl or gauge.cl.
runtime::Kernel vectors_kernel(runtime::Stream& stream, const char* name);

}  // namespace clrecur::embedding
