#include <fmt/core.h>

#include <cmath>

#include "array/access.hpp"
#include "array/eager.hpp"
#include "clrecur/array_algorithms.hpp"
#include "clrecur/error.hpp"
#include "primitives/fft.hpp"

namespace clrecur {
namespace arrays {
namespace {

using primitives::Transform;

Array cut_or_padded(const Array& array, std::size_t axis, std::size_t length) {
  const std::size_t present = array.shape()[axis];
  const auto along = static_cast<std::ptrdiff_t>(axis);
  if (present == length) return array;
  if (present > length) return array.slice(along, {0, static_cast<std::ptrdiff_t>(length)});
  const Shape missing = with_axis_length(array.shape(), axis, length - present);
  return concatenate({array, Array::full(array.context(), missing, false, array.dtype())}, along);
}

Array transformed(std::string_view name, Transform transform, const Array& array, const FftOptions& options) {
  const DType given = plain_type(array, name);
  if (transform == Transform::real_forward && primitives::is_complex(given)) {
    throw OptionError("rfft does not take complex numbers: use fft");
  }
  const std::size_t axis = checked_axis(options.axis, array.ndim());
  const std::size_t present = array.shape()[axis];
  const bool to_real = transform == Transform::real_inverse;
  const std::size_t length = options.length.value_or(to_real && present > 0 ? 2 * (present - 1) : present);
  if (length == 0) {
    throw InputError(fmt::format("{} needs a length of at least 1, and the shape {} gives 0 along axis {}",
                                 name, shape_text(array.shape()), axis));
  }
  primitives::check_fft_length(length);

  const bool is_narrow = given == DType::float32 || given == DType::complex64;
  const DType complex = is_narrow ? DType::complex64 : DType::complex128;
  const DType real = primitives::part_type(complex);
  const primitives::Layout layout = layout_along(array.shape(), axis).with_length(length);
  const std::size_t bins = primitives::spectrum_layout(layout, transform).length;
  const double work = static_cast<double>(layout.size()) * std::log2(static_cast<double>(length) + 1);
  return run_eagerly({
      .kind = "fft",
      .inputs = {in_type(cut_or_padded(array, axis, to_real ? bins : length),
                         transform == Transform::real_forward ? real : complex)},
      .shape = with_axis_length(array.shape(), axis, to_real ? length : bins),
      .type = to_real ? real : complex,
      .operations = 5 * work,
      .launches = 3,
      // VkFFT has programs for each length.
      .variant = length * 4 + static_cast<std::uint64_t>(transform),
      .on_device =
          [&](runtime::Stream& stream, auto inputs, const runtime::Buffer& result) {
            primitives::fft(stream, complex, layout, transform, inputs[0], result);
          },
      .on_host =
          [&](runtime::Stream&, auto inputs, primitives::MutableBytes result) {
            primitives::fft_on_host(complex, layout, transform, inputs[0], result);
          },
  });
}

}  // namespace
}  // namespace arrays

Array fft(const Array& array, const FftOptions& options) {
  return arrays::transformed("fft", primitives::Transform::forward, array, options);
}

Array ifft(const Array& array, const FftOptions& options) {
  return arrays::transformed("ifft", primitives::Transform::inverse, array, options);
}

Array rfft(const Array& array, const FftOptions& options) {
  return arrays::transformed("rfft", primitives::Transform::real_forward, array, options);
}

Array irfft(const Array& array, const FftOptions& options) {
  return arrays::transformed("irfft", primitives::Transform::real_inverse, array, options);
}

}  // namespace clrecur
