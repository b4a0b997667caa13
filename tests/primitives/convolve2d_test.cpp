#include "primitives/convolve2d.hpp"

#include "clrecur/error.hpp"
#include "support.hpp"

namespace clrecur::test {
namespace {

using primitives::Convolution2d;

Data convolved(Type type, const Convolution2d& what, const Data& images, const Data& weights) {
  Data results(what.planes * primitives::result_extent(what).size() * item_size(type));
  Stream stream(host());
  primitives::convolve2d_on_host(stream, type, what, images, weights, results);
  return results;
}

/// Returns how many paths there were besides the buffer.
int check_paths(Type type, const Convolution2d& what) {
  INFO("type ", static_cast<int>(type), ", image ", what.image.height, " x ", what.image.width, ", weights ",
       what.weights.height, " x ", what.weights.width, ", mode ", static_cast<int>(what.options.mode),
       ", boundary ", static_cast<int>(what.options.boundary));
  const Data images = random_data(type, what.planes * what.image.size(), 1);
  const Data weights = random_data(type, what.weights.size(), 2);
  const Data expected = convolved(type, what, images, weights);
  Stream stream(device());
  Data first;
  int others = 0;
  for (const InputPath path : {InputPath::buffer, InputPath::image, InputPath::local}) {
    CAPTURE(path);
    const Buffer results = spoiled(stream, expected.size());
    const InputPath taken = primitives::convolve2d(stream, type, what, stream.upload(images),
                                                   stream.upload(weights), results, path);
    others += taken == InputPath::buffer ? 0 : 1;
    if (first.empty()) first = fetch(stream, results);
    CHECK((fetch(stream, results) == first));
  }
  check_close(type, first, expected, 40);
  return others;
}

}  // namespace

TEST_CASE("the twin convolves images as SciPy does") {
  const auto result = [](Overlap mode, Boundary boundary) {
    return values_of<int>(convolved(Type::int32, {1, {2, 3}, {2, 2}, {mode, boundary}},
                                    data_of<int>({1, 2, 3, 4, 5, 6}), data_of<int>({1, 10, 100, 1000})));
  };
  CHECK(result(Overlap::full, Boundary::zero) ==
        std::vector{1, 12, 23, 30, 104, 1245, 2356, 3060, 400, 4500, 5600, 6000});
  CHECK(result(Overlap::valid, Boundary::zero) == std::vector{1245, 2356});
  CHECK(result(Overlap::same, Boundary::wrap) == std::vector{6431, 4512, 5623, 3164, 1245, 2356});
  CHECK(result(Overlap::same, Boundary::reflect) == std::vector{1111, 1212, 2323, 1144, 1245, 2356});
  CHECK_THROWS_AS(primitives::result_extent({1, {2, 3}, {3, 1}, {Overlap::valid}}), InputError);
  CHECK_THROWS_AS(primitives::result_extent({1, {2, 0}, {1, 1}}), InputError);
}

TEST_CASE("small: buffers, images and tiles give equal convolutions") {
  const int paths = device().device().images ? 2 : 1;
  CHECK(check_paths(Type::float32, {2, {5, 37}, {3, 2}, {Overlap::full, Boundary::reflect}}) == paths);
  CHECK(check_paths(Type::float32, {2, {6, 4}, {3, 3}, {Overlap::same, Boundary::zero}}) == paths);
}

TEST_CASE("images of awkward sizes are convolved in each mode, with each boundary") {
  for (const Boundary boundary : {Boundary::zero, Boundary::nearest, Boundary::reflect, Boundary::wrap}) {
    for (const Overlap mode : {Overlap::full, Overlap::same, Overlap::valid}) {
      check_paths(Type::float32, {2, {33, 65}, {4, 5}, {mode, boundary}});
    }
    check_paths(Type::float32, {1, {1, 2}, {7, 9}, {Overlap::full, boundary}});
  }
  // Too large for tiles, and too many for one image.
  CHECK(check_paths(Type::float32, {1, {40, 40}, {40, 40}, {Overlap::same}}) <= 1);
  CHECK(check_paths(Type::float32,
                    {device().device().max_image_height + 1, {1, 2}, {1, 2}, {Overlap::valid}}) == 1);
}

TEST_CASE("thorough: images of every type are convolved" * doctest::skip(!thorough())) {
  for (const Type type : all_types)
    check_paths(type, {2, {70, 100}, {3, 3}, {Overlap::same, Boundary::nearest}});
}

}  // namespace clrecur::test
