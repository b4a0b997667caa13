#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "embedding/samples.hpp"

namespace clrecur::embedding {

/// The delay vectors that hold no missing sample, in the order of time. Each has one sample more than `dims`,
/// by which neighbours in the highest dimension are judged.
struct Vectors {
  std::size_t dims = 1;
  std::size_t channels = 1;
  std::size_t delay = 1;
  std::vector<float> rows;
  /// Of each vector's first sample.
  std::vector<std::uint32_t> times;
  /// The vectors from `window_begin[i]` up to `window_end[i]` are inside the Theiler window of vector i.
  std::vector<std::uint32_t> window_begin;
  std::vector<std::uint32_t> window_end;

  [[nodiscard]] std::size_t size() const { return times.size(); }
  [[nodiscard]] std::size_t row_length() const { return (dims + 1) * channels; }
  [[nodiscard]] const float* row(std::size_t index) const { return rows.data() + index * row_length(); }
  /// Outside the Theiler window, each counted once.
  [[nodiscard]] std::uint64_t pairs() const;
};

/// How many vectors `delay_vectors` would give.
std::size_t count_vectors(const Samples& samples, std::size_t dims, std::size_t delay);

/// `theiler` is at least 1.
Vectors delay_vectors(const Samples& samples, std::size_t dims, std::size_t delay, std::size_t theiler);

/// If the signal runs through the same few states again and again, the lowest dimension that tells them
/// apart. Such a signal has neither a scaling region nor neighbours that are near without being equal.
std::optional<std::size_t> dim_of_exact_cycle(const Vectors& vectors);

}  // namespace clrecur::embedding
