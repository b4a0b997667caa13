#include "arrays.hpp"

#include "bindings.hpp"

namespace clrecur::python {
namespace {

/// The memory of a contiguous Python object.
template <class... Access>
class Memory {
 public:
  explicit Memory(nb::handle object) : view_(nb::cast<View>(object, false)) {}

  [[nodiscard]] auto* data() const { return view_.data(); }
  [[nodiscard]] std::size_t bytes() const { return view_.nbytes(); }

 private:
  using View = nb::ndarray<Access..., nb::c_contig, nb::device::cpu>;
  View view_;
};

using ReadOnlyMemory = Memory<nb::ro>;

Shape to_shape(nb::handle lengths) {
  Shape shape;
  assign(shape, lengths, "a length of the shape");
  return shape;
}

template <class Number>
nb::tuple to_tuple(const std::vector<Number>& numbers) {
  return nb::steal<nb::tuple>(PyList_AsTuple(to_python(numbers).ptr()));
}

Scalar to_scalar(nb::handle number) {
  PyObject* object = number.ptr();
  if (PyBool_Check(object)) return object == Py_True;
  if (PyFloat_Check(object)) return PyFloat_AsDouble(object);
  if (PyComplex_Check(object)) {
    return std::complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object));
  }
  if (std::int64_t value = 0; nb::try_cast(number, value, false)) return value;
  if (std::uint64_t value = 0; nb::try_cast(number, value, false)) return value;
  throw nb::type_error(
      "a number beside an array must be a float, a complex or an integer of at most 64 bits");
}

Operand to_operand(nb::handle value) {
  if (nb::isinstance<Array>(value)) return *nb::inst_ptr<Array>(value);
  return to_scalar(value);
}

template <class Enum>
Enum by_place(std::size_t place) {
  if (place >= value_names(Enum{}).size()) throw nb::index_error();
  return static_cast<Enum>(place);
}

template <class Enum>
nb::list all_names() {
  nb::list names;
  for (const std::string_view name : value_names(Enum{})) names.append(to_python(name));
  return names;
}

Shape shape_filled_by(const ReadOnlyMemory& memory, const Context& context, nb::handle lengths, DType dtype) {
  Shape shape = to_shape(lengths);
  if (Array::full(context, shape, false, dtype).size() * item_size(dtype) != memory.bytes()) {
    throw InputError("the values do not fill the shape");
  }
  return shape;
}

Array from_memory(const Context& context, nb::handle lengths, std::size_t type, nb::handle values) {
  const ReadOnlyMemory memory(values);
  const auto dtype = by_place<DType>(type);
  const Shape shape = shape_filled_by(memory, context, lengths, dtype);
  return on_arrays([&] { return Array(context, shape, dtype, memory.data()); });
}

/// The function that ends the loan keeps the values alive.
nb::tuple borrow(const Context& context, nb::handle lengths, std::size_t type, nb::handle values) {
  const auto memory = std::make_shared<const ReadOnlyMemory>(values);
  const auto dtype = by_place<DType>(type);
  const Shape shape = shape_filled_by(*memory, context, lengths, dtype);
  const auto loan = on_arrays([&] { return Array::borrow(context, shape, dtype, memory->data()); });
  return nb::make_tuple(loan.first, nb::cpp_function([memory, end = loan.second] { on_arrays(end); }));
}

nb::object host_bytes(const Array& array) {
  using Values = std::shared_ptr<const void>;
  auto values = std::make_unique<Values>(on_arrays([&] { return array.host_values(); }));
  const nb::capsule owner(values.get(), [](void* held) noexcept { delete static_cast<Values*>(held); });
  const void* data = values.release()->get();
  return nb::cast(
      nb::ndarray<nb::numpy, const std::uint8_t>(data, {array.size() * item_size(array.dtype())}, owner));
}

Array apply_op(std::size_t op, const nb::list& given) {
  std::vector<Operand> operands;
  for (const nb::handle value : given) operands.push_back(to_operand(value));
  return on_arrays([&] { return elementwise(by_place<Op>(op), operands); });
}

Array reduce_array(const Array& array, nb::handle word, nb::handle axes, bool keepdims, double ddof) {
  const auto reduction = word_as<Reduction>(word, "reduction");
  const ReduceOptions options{to_signed_list(axes), keepdims, ddof};
  return on_arrays([&] { return reduce(reduction, array, options); });
}

Array join_arrays(const nb::list& given, std::ptrdiff_t axis) {
  std::vector<Array> parts;
  for (const nb::handle part : given) parts.push_back(nb::cast<const Array&>(part));
  return on_arrays([&] { return concatenate(parts, axis); });
}

void bind_making(nb::class_<Array>& type) {
  type.def_static("from_memory", from_memory)
      .def_static("borrow", borrow)
      .def_static("full",
                  [](const Context& context, nb::handle shape, nb::handle value, std::size_t dtype) {
                    return on_arrays([&, lengths = to_shape(shape), number = to_scalar(value)] {
                      return Array::full(context, lengths, number, by_place<DType>(dtype));
                    });
                  })
      .def_static("arange",
                  [](const Context& context, std::size_t count) {
                    return on_arrays([&] { return Array::arange(context, count); });
                  })
      .def("as_strided",
           [](const Array& array, nb::handle shape, nb::handle strides, std::ptrdiff_t offset) {
             return on_arrays([&, lengths = to_shape(shape), steps = to_signed_list(strides)] {
               return array.as_strided(lengths, steps, offset);
             });
           })
      .def("reshape",
           [](const Array& array, nb::handle shape) {
             return on_arrays([&, lengths = to_signed_list(shape)] { return array.reshape(lengths); });
           })
      .def("broadcast_to",
           [](const Array& array, nb::handle shape) {
             return on_arrays([&, lengths = to_shape(shape)] { return array.broadcast_to(lengths); });
           })
      .def("copy", [](const Array& array) { return on_arrays([&] { return array.copy(); }); })
      .def("astype",
           [](const Array& array, std::size_t dtype) {
             return on_arrays([&] { return array.astype(by_place<DType>(dtype)); });
           })
      .def("to", [](const Array& array,
                    const Context& context) { return on_arrays([&] { return array.to(context); }); })
      .def("reduce", reduce_array)
      .def("dot", [](const Array& first, const Array& second) {
        return on_arrays([&] { return dot(first, second); });
      });
}

void bind_using(nb::class_<Array>& type) {
  type.def("dtype", [](const Array& array) { return static_cast<int>(array.dtype()); })
      .def("shape", [](const Array& array) { return to_tuple(array.shape()); })
      .def("strides", [](const Array& array) { return to_tuple(array.strides()); })
      .def("size", &Array::size)
      .def("assign",
           [](const Array& array, nb::handle value) {
             on_arrays([&, operand = to_operand(value)] { array.assign(operand); });
           })
      .def("evaluate", [](const Array& array) { on_arrays([&] { array.evaluate(); }); })
      .def("to_device", [](const Array& array) { on_arrays([&] { array.to_device(); }); })
      .def("is_on_device", [](const Array& array) { return on_arrays([&] { return array.is_on_device(); }); })
      .def("explain",
           [](const Array& array) { return to_python(on_arrays([&] { return array.explain(); })); })
      .def("read",
           [](const Array& array, nb::handle values) {
             const Memory<> memory(values);
             on_arrays([&] { array.read(memory.data(), memory.bytes()); });
           })
      .def("compute_into",
           [](const Array& array, nb::handle values) {
             const Memory<> memory(values);
             on_arrays([&] { array.compute_into(memory.data(), memory.bytes()); });
           })
      .def("host_bytes", host_bytes)
      .def("series", [](const Array& array) { return on_arrays([&] { return array.operator Series(); }); });
}

}  // namespace

std::ptrdiff_t to_signed(nb::handle value) {
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), PyExc_ValueError);
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return number;
}

std::vector<std::ptrdiff_t> to_signed_list(nb::handle values) {
  std::vector<std::ptrdiff_t> numbers;
  for (const nb::handle value : values) numbers.push_back(to_signed(value));
  return numbers;
}

void bind_arrays(nb::module_& module) {
  nb::class_<Array> type(module, "Array");
  bind_making(type);
  bind_using(type);
  module.attr("array_types") = all_names<DType>();
  module.attr("array_ops") = all_names<Op>();
  module.attr("max_array_axes") = max_array_axes;
  module.def("elementwise", apply_op);
  module.def("concatenate", join_arrays);
}

}  // namespace clrecur::python
