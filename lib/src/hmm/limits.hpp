#pragma once

#include <cstddef>

namespace clrecur::hmm {

// Kernels count steps and the entries of a transition matrix in 32 bits, and may hold a symbol or a count in
// a float32.
inline constexpr std::size_t max_steps = (std::size_t{1} << 31) - 1;
inline constexpr std::size_t max_states = 16384;
inline constexpr std::size_t max_symbols = std::size_t{1} << 24;
inline constexpr std::size_t max_features = 16384;
inline constexpr std::size_t max_components = 1024;
/// Of the features of a step and of those before it, in an autoregression.
inline constexpr std::size_t max_window = 1024;

/// Of the numbers in all the models that are trained at once, and in one model's table of densities.
inline constexpr std::size_t max_numbers = std::size_t{1} << 29;
inline constexpr std::size_t max_restarts = 4096;

}  // namespace clrecur::hmm
