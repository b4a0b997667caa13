#include <fmt/core.h>

#include "array/access.hpp"
#include "array/eager.hpp"
#include "clrecur/array_algorithms.hpp"
#include "clrecur/error.hpp"
#include "primitives/convolve2d.hpp"
#include "primitives/correlate.hpp"

namespace clrecur {
namespace arrays {
namespace {

constexpr std::size_t greatest_max_lag = std::size_t{1} << 40;

primitives::Lags wanted_lags(const ConvolveOptions& options, bool convolves, std::size_t a_length,
                             std::size_t v_length) {
  if (!options.max_lag) {
    return convolves
               ? primitives::convolution_lags(options.mode.value_or(Overlap::full), a_length, v_length)
               : primitives::correlation_lags(options.mode.value_or(Overlap::valid), a_length, v_length);
  }
  const std::size_t lag = *options.max_lag;
  if (options.mode) throw OptionError("mode and max_lag both say which lags are wanted: give only one");
  if (lag > greatest_max_lag)
    throw InputError(fmt::format("max_lag is {}, but at most {}", lag, greatest_max_lag));
  return convolves ? primitives::Lags{0, lag + 1}
                   : primitives::Lags{-static_cast<std::ptrdiff_t>(lag), 2 * lag + 1};
}

Array correlated(const Array& a, const Array& v, const ConvolveOptions& options, bool convolves) {
  const char* name = convolves ? "convolve" : "correlate";
  const DType type = promote_types(plain_type(a, name), plain_type(v, name));
  const std::size_t axis = checked_axis(options.axis, a.ndim());
  const auto refuse = [&](std::string_view reason) {
    throw InputError(fmt::format("cannot {} the shapes {} and {} along axis {}: {}", name,
                                 shape_text(a.shape()), shape_text(v.shape()), axis, reason));
  };
  const bool one_v = v.ndim() == 1;
  if (!one_v && (v.ndim() != a.ndim() || with_axis_length(v.shape(), axis, a.shape()[axis]) != a.shape())) {
    refuse("the second must have one axis, or else the first's other axes");
  }
  primitives::Correlation what{layout_along(a.shape(), axis), v.shape()[one_v ? 0 : axis], one_v, convolves};
  if (what.layout.length == 0 || what.v_length == 0) refuse("neither may be empty");
  what.lags = wanted_lags(options, convolves, what.layout.length, what.v_length);
  what.method = options.method;

  const primitives::CorrelationWork work = primitives::correlation_work(DeviceKind::cpu, type, what);
  return run_eagerly({
      .kind = "correlate",
      .inputs = {in_type(a, type), in_type(v, type)},
      .shape = with_axis_length(a.shape(), axis, what.lags.count),
      .type = type,
      .operations = 2 * work.products,
      .host_operations = primitives::correlation_work(DeviceKind::host, type, what).products,
      .launches = work.uses_fft ? 10.0 : 2.0,
      .variant = work.uses_fft ? 1U : 0U,
      .on_device =
          [&](runtime::Stream& stream, auto inputs, const runtime::Buffer& result) {
            primitives::correlate(stream, type, what, inputs[0], inputs[1], result);
          },
      .on_host =
          [&](runtime::Stream& stream, auto inputs, primitives::MutableBytes result) {
            primitives::correlate_on_host(stream, type, what, inputs[0], inputs[1], result);
          },
  });
}

}  // namespace
}  // namespace arrays

Array correlate(const Array& a, const Array& v, const ConvolveOptions& options) {
  return arrays::correlated(a, v, options, false);
}

Array convolve(const Array& a, const Array& v, const ConvolveOptions& options) {
  return arrays::correlated(a, v, options, true);
}

Array convolve2d(const Array& images, const Array& weights, const Convolve2dOptions& options) {
  const DType type =
      promote_types(arrays::plain_type(images, "convolve2d"), arrays::plain_type(weights, "convolve2d"));
  if (images.ndim() < 2 || weights.ndim() != 2) {
    throw InputError(fmt::format(
        "convolve2d needs images of two axes or more and weights of two, not the shapes {} and {}",
        arrays::shape_text(images.shape()), arrays::shape_text(weights.shape())));
  }
  Shape shape = images.shape();
  const std::size_t rows = shape.size() - 2;
  const primitives::Convolution2d what{arrays::layout_along(shape, rows).outer,
                                       {shape[rows], shape[rows + 1]},
                                       {weights.shape()[0], weights.shape()[1]},
                                       options};
  const primitives::Extent extent = primitives::result_extent(what);
  shape[rows] = extent.height;
  shape[rows + 1] = extent.width;
  return arrays::run_eagerly({
      .kind = "convolve2d",
      .inputs = {arrays::in_type(images, type), arrays::in_type(weights, type)},
      .shape = shape,
      .type = type,
      .operations =
          2 * static_cast<double>(arrays::checked_size(shape)) * static_cast<double>(weights.size()),
      .on_device =
          [&](runtime::Stream& stream, auto inputs, const runtime::Buffer& result) {
            primitives::convolve2d(stream, type, what, inputs[0], inputs[1], result, stream.input_path());
          },
      .on_host =
          [&](runtime::Stream& stream, auto inputs, primitives::MutableBytes result) {
            primitives::convolve2d_on_host(stream, type, what, inputs[0], inputs[1], result);
          },
  });
}

}  // namespace clrecur
