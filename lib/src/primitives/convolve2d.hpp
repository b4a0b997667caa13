#pragma once

#include <cstddef>

#include "clrecur/array_options.hpp"
#include "primitives/values.hpp"

// Convolution of images with one matrix of weights, for any type.
namespace clrecur::primitives {

struct Extent {
  std::size_t height = 0;
  std::size_t width = 0;

  [[nodiscard]] std::size_t size() const { return height * width; }
};

struct Convolution2d {
  std::size_t planes = 1;
  Extent image;
  Extent weights;
  Convolve2dOptions options;
};

/// Of each plane of the results. Throws InputError for a side that is empty or too long, and if there is no
/// result.
Extent result_extent(const Convolution2d& what);

/// All paths give equal results. One that cannot hold the input gives way to `buffer`; the one taken is
/// returned.
InputPath convolve2d(Stream& stream, Type type, const Convolution2d& what, const Buffer& images,
                     const Buffer& weights, const Buffer& results, InputPath path,
                     KernelShape shape = KernelShape::automatic);

void convolve2d_on_host(Stream& stream, Type type, const Convolution2d& what, Bytes images, Bytes weights,
                        MutableBytes results);

}  // namespace clrecur::primitives
