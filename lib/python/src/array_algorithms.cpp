#include "clrecur/array_algorithms.hpp"

#include "arrays.hpp"
#include "bindings.hpp"

namespace clrecur::python {
namespace {

Array scan_array(const Array& array, nb::handle word, std::ptrdiff_t axis, bool exclusive) {
  const auto op = word_as<ScanOp>(word, "op");
  return on_arrays([&] { return scan(op, array, {axis, exclusive}); });
}

Array sort_array(const Array& array, std::ptrdiff_t axis, bool indices) {
  return on_arrays([&] { return indices ? argsort(array, axis) : sort(array, axis); });
}

Array count_bins(const Array& array, const nb::list& given, nb::handle along) {
  std::vector<double> edges;
  assign(edges, given, "each edge");
  const auto axis = along.is_none() ? std::nullopt : std::optional(to_signed(along));
  return on_arrays([&] { return histogram(array, edges, axis); });
}

Array transform_array(const Array& array, bool real, bool inverse, std::size_t length, std::ptrdiff_t axis) {
  const auto transform = real ? (inverse ? irfft : rfft) : (inverse ? ifft : fft);
  return on_arrays([&] { return transform(array, {length, axis}); });
}

Array slide_arrays(const Array& a, const Array& v, bool convolves, const nb::dict& given) {
  ConvolveOptions options{.axis = to_signed(given["axis"])};
  const FromDict take{given};
  take("mode", options.mode);
  take("max_lag", options.max_lag);
  take("method", options.method);
  return on_arrays([&] { return convolves ? convolve(a, v, options) : correlate(a, v, options); });
}

Array filter_images(const Array& images, const Array& weights, nb::handle mode, nb::handle boundary) {
  const Convolve2dOptions options{word_as<Overlap>(mode, "mode"), word_as<Boundary>(boundary, "boundary")};
  return on_arrays([&] { return convolve2d(images, weights, options); });
}

}  // namespace

void bind_array_algorithms(nb::module_& module) {
  module.def("scan", scan_array);
  module.def("sort", sort_array);
  module.def("histogram", count_bins, nb::arg(), nb::arg(), nb::arg().none());
  module.def("fft", transform_array);
  module.def("slide", slide_arrays);
  module.def("convolve2d", filter_images);
}

}  // namespace clrecur::python
