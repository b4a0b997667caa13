#include "values.hpp"

#include <cctype>
#include <unordered_map>

namespace clrecur::python {
namespace {

[[noreturn]] void wrong_type(nb::handle value, const char* option, const char* wanted) {
  PyErr_Clear();
  throw nb::type_error(
      fmt::format("{} must be {}, not {}", option, wanted, nb::inst_name(value).c_str()).c_str());
}

bool is_numpy(nb::handle value, std::string_view type) {
  if (PyLong_CheckExact(value.ptr()) || PyFloat_CheckExact(value.ptr())) return false;
  const nb::handle kind = value.type();
  return kind.attr("__module__").equal(nb::str("numpy")) &&
         std::string_view(nb::str(kind.attr("__name__")).c_str()).starts_with(type);
}

bool is_bool(nb::handle value) { return PyBool_Check(value.ptr()) || is_numpy(value, "bool"); }

}  // namespace

void assign(bool& target, nb::handle value, const char* option) {
  if (!is_bool(value) && !PyLong_Check(value.ptr())) wrong_type(value, option, "True or False");
  target = PyObject_IsTrue(value.ptr()) == 1;
}

void assign(std::size_t& target, nb::handle value, const char* option) {
  const nb::object whole = nb::steal(is_bool(value) ? nullptr : PyNumber_Index(value.ptr()));
  if (!whole.is_valid()) wrong_type(value, option, "an integer");
  target = PyLong_AsSize_t(whole.ptr());
  if (PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    throw OptionError(mention(option) + (whole < nb::int_(0) ? " is negative" : " is too large"));
  }
}

void assign(double& target, nb::handle value, const char* option) {
  if (is_bool(value) || is_numpy(value, "complex")) wrong_type(value, option, "a real number");
  target = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() != nullptr) wrong_type(value, option, "a real number");
}

void assign(std::string& target, nb::handle value, const char* option) {
  if (!PyUnicode_Check(value.ptr())) wrong_type(value, option, "a string");
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  target.assign(text, static_cast<std::size_t>(size));
}

nb::handle interned(const char* name) {
  // The GIL guards it, and the strings live as long as the process.
  static std::unordered_map<const char*, PyObject*> known;
  PyObject*& text = known[name];
  if (text == nullptr) text = PyUnicode_InternFromString(name);
  if (text == nullptr) throw nb::python_error();
  return text;
}

nb::object to_python(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

std::string spell(const Mention& named) {
  if (named.series) return Message::plain(named);
  const bool is_word = !named.value.empty() && std::isalpha(static_cast<unsigned char>(named.value[0])) != 0;
  const std::string value = is_word ? '"' + named.value + '"' : named.value;
  if (named.of_joint) return fmt::format("Joint({}={})", named.option, value.empty() ? "..." : value);
  return value.empty() ? named.option : named.option + '=' + value;
}

nb::object from_value(const schema::Value& value, bool arrays) {
  return std::visit(
      [&]<class Held>(const Held& held) -> nb::object {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return nb::none();
        } else if constexpr (std::is_same_v<Held, schema::Record>) {
          return from_record(held, arrays);
        } else if constexpr (std::is_same_v<Held, schema::List>) {
          nb::list list;
          for (const schema::Value& item : held) list.append(from_value(item, arrays));
          return list;
        } else if constexpr (std::is_same_v<Held, schema::Reals> || std::is_same_v<Held, schema::Wholes>) {
          return arrays ? to_array(held) : to_python(held);
        } else {
          return to_python(held);
        }
      },
      value.held);
}

nb::dict from_record(const schema::Record& record, bool arrays) {
  nb::dict dict;
  for (const auto& [name, value] : record) {
    // Thousands of results then share their keys.
    PyObject* key = to_python(name).release().ptr();
    PyUnicode_InternInPlace(&key);
    dict[nb::steal(key)] = from_value(value, arrays);
  }
  return dict;
}

nb::dict attributes_of(schema::Record record) {
  record.resize(record.size() - schema::version_record().size());
  return from_record(record);
}

nb::object to_python(const DeviceInfo& info) {
  nb::dict fields = from_record(schema::record_of(info));
  fields["unusable_reason"] = to_python(info.unusable_reason);
  return fields;
}

}  // namespace clrecur::python
