#include <cstring>

#include "array/host_numbers.hpp"
#include "capi/array_handle.hpp"
#include "capi/handles.hpp"
#include "capi/structs.hpp"

namespace clrecur::capi {
namespace {

static_assert(CLRECUR_DTYPE_FLOAT_FLOAT == static_cast<int>(DType::float_float));
static_assert(CLRECUR_OP_CLIP == static_cast<int>(Op::clip));
static_assert(CLRECUR_REDUCTION_LOGSUMEXP == static_cast<int>(Reduction::logsumexp));

Scalar scalar_at(const void* memory, DType type) {
  if (memory == nullptr) refuse_null("the number");
  return arrays::with_any_type(type, [&]<class Number>(Number number) -> Scalar {
    std::memcpy(&number, memory, sizeof number);
    if constexpr (std::is_same_v<Number, FloatFloat>) {
      return static_cast<double>(number.high) + number.low;
    } else {
      return type == DType::boolean ? Scalar(number != Number{}) : Scalar(number);
    }
  });
}

Operand operand_from_c(const clrecur_operand* theirs) {
  const clrecur_operand operand = read_struct(theirs, "operand");
  if ((operand.array == nullptr) == (operand.number == nullptr))
    throw OptionError("an operand needs either an array or a number");
  if (operand.array != nullptr) return operand.array->array;
  return scalar_at(operand.number, to_enum<DType>(operand.type, "the number's type"));
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_array_create(const clrecur_context* context, const size_t* shape,
                                                size_t ndim, int32_t type, const void* values,
                                                clrecur_array** result) {
  return create(result, [&] {
    return Array(from_c(context), copy_of(shape, ndim, "shape"), to_enum<DType>(type, "type"), values);
  });
}

CLRECUR_API clrecur_status clrecur_array_full(const clrecur_context* context, const size_t* shape,
                                              size_t ndim, int32_t type, const void* value,
                                              clrecur_array** result) {
  return create(result, [&] {
    const auto dtype = to_enum<DType>(type, "type");
    return Array::full(from_c(context), copy_of(shape, ndim, "shape"), scalar_at(value, dtype), dtype);
  });
}

CLRECUR_API clrecur_status clrecur_array_arange(const clrecur_context* context, size_t count, int32_t type,
                                                clrecur_array** result) {
  return create(result, [&] { return Array::arange(from_c(context), count, to_enum<DType>(type, "type")); });
}

CLRECUR_API void clrecur_array_destroy(clrecur_array* array) { delete array; }

CLRECUR_API clrecur_status clrecur_array_get(const clrecur_array* array, clrecur_array_info* info) {
  return translated([&] {
    const Array& values = from_c(array);
    write_struct(info,
                 {.type = static_cast<int32_t>(values.dtype()),
                  .item_size = item_size(values.dtype()),
                  .size = values.size(),
                  .ndim = values.ndim(),
                  .shape = values.shape().data(),
                  .strides = values.strides().data(),
                  .is_evaluated = values.is_evaluated(),
                  .is_on_device = values.is_on_device()},
                 "info");
  });
}

CLRECUR_API clrecur_status clrecur_array_slice(const clrecur_array* array, ptrdiff_t axis, ptrdiff_t start,
                                               ptrdiff_t stop, ptrdiff_t step, clrecur_array** result) {
  return create(result, [&] { return from_c(array).slice(axis, {start, stop, step}); });
}

CLRECUR_API clrecur_status clrecur_array_at(const clrecur_array* array, ptrdiff_t axis, ptrdiff_t index,
                                            clrecur_array** result) {
  return create(result, [&] { return from_c(array).at(axis, index); });
}

CLRECUR_API clrecur_status clrecur_array_reshape(const clrecur_array* array, const ptrdiff_t* shape,
                                                 size_t ndim, clrecur_array** result) {
  return create(result, [&] { return from_c(array).reshape(copy_of(shape, ndim, "shape")); });
}

CLRECUR_API clrecur_status clrecur_array_transpose(const clrecur_array* array, const ptrdiff_t* axes,
                                                   clrecur_array** result) {
  return create(result, [&] {
    const Array& values = from_c(array);
    return axes == nullptr ? values.transpose() : values.transpose(copy_of(axes, values.ndim(), "axes"));
  });
}

CLRECUR_API clrecur_status clrecur_array_broadcast_to(const clrecur_array* array, const size_t* shape,
                                                      size_t ndim, clrecur_array** result) {
  return create(result, [&] { return from_c(array).broadcast_to(copy_of(shape, ndim, "shape")); });
}

CLRECUR_API clrecur_status clrecur_array_as_strided(const clrecur_array* array, const size_t* shape,
                                                    const ptrdiff_t* strides, size_t ndim, ptrdiff_t offset,
                                                    clrecur_array** result) {
  return create(result, [&] {
    return from_c(array).as_strided(copy_of(shape, ndim, "shape"), copy_of(strides, ndim, "strides"), offset);
  });
}

CLRECUR_API clrecur_status clrecur_array_astype(const clrecur_array* array, int32_t type,
                                                clrecur_array** result) {
  return create(result, [&] { return from_c(array).astype(to_enum<DType>(type, "type")); });
}

CLRECUR_API clrecur_status clrecur_array_to(const clrecur_array* array, const clrecur_context* context,
                                            clrecur_array** result) {
  return create(result, [&] { return from_c(array).to(from_c(context)); });
}

CLRECUR_API clrecur_status clrecur_array_elementwise(int32_t op, const clrecur_operand* operands,
                                                     size_t count, clrecur_array** result) {
  return create(result, [&] {
    std::vector<Operand> all;
    for (const clrecur_operand* operand : elements_of(operands, count, "operands"))
      all.push_back(operand_from_c(operand));
    return elementwise(to_enum<Op>(op, "op"), all);
  });
}

CLRECUR_API clrecur_status clrecur_array_reduce(int32_t reduction, const clrecur_array* array,
                                                const clrecur_reduce_options* options,
                                                clrecur_array** result) {
  return create(result, [&] {
    const clrecur_reduce_options given =
        options == nullptr ? clrecur_reduce_options{} : read_struct(options, "options");
    ReduceOptions ours{.keepdims = given.keepdims != 0, .ddof = given.ddof};
    if (given.axes != nullptr || given.axis_count > 0)
      ours.axes = copy_of(given.axes, given.axis_count, "axes");
    return reduce(to_enum<Reduction>(reduction, "reduction"), from_c(array), ours);
  });
}

CLRECUR_API clrecur_status clrecur_array_dot(const clrecur_array* first, const clrecur_array* second,
                                             clrecur_array** result) {
  return create(result, [&] { return dot(from_c(first), from_c(second)); });
}

CLRECUR_API clrecur_status clrecur_array_concatenate(const clrecur_array* const* parts, size_t count,
                                                     ptrdiff_t axis, clrecur_array** result) {
  return create(result, [&] {
    std::vector<Array> all;
    for (const clrecur_array* part : array_of(parts, count, "parts")) all.push_back(from_c(part));
    return concatenate(all, axis);
  });
}

CLRECUR_API clrecur_status clrecur_array_assign(clrecur_array* array, const clrecur_operand* value) {
  return translated([&] { from_c(array).assign(operand_from_c(value)); });
}

CLRECUR_API clrecur_status clrecur_array_evaluate(const clrecur_array* array) {
  return translated([&] { from_c(array).evaluate(); });
}

CLRECUR_API clrecur_status clrecur_array_to_device(const clrecur_array* array) {
  return translated([&] { from_c(array).to_device(); });
}

CLRECUR_API clrecur_status clrecur_array_read(const clrecur_array* array, void* values, size_t bytes) {
  return translated([&] {
    if (values == nullptr && bytes > 0) refuse_null("values");
    from_c(array).read(values, bytes);
  });
}

CLRECUR_API clrecur_status clrecur_array_explain(clrecur_array* array, const char** text) {
  return translated([&] {
    std::string explanation = from_c(array).explain();
    array->explanation = std::move(explanation);
    required(text, "text") = array->explanation.c_str();
  });
}

CLRECUR_API clrecur_status clrecur_array_series(clrecur_array* array, clrecur_series* series) {
  return translated([&] {
    const Series ours = from_c(array);
    clrecur_series theirs{
        .length = ours.length(), .channels = ours.channels(), .values = ours.values().data()};
    if (const std::optional<DeviceSamples>& samples = ours.device_samples()) {
      theirs.buffer = samples->buffer;
      theirs.type = static_cast<int32_t>(samples->type);
    }
    write_struct(series, theirs, "series");
    array->series = ours;
  });
}

}  // extern "C"

}  // namespace clrecur::capi
