#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <string>

#include "array/walk.hpp"
#include "primitives/numbers.hpp"

namespace clrecur::arrays {

using primitives::memory_type;
using primitives::type_suffix;

/// An evaluation as OpenCL C: PARAMETERS, ARGUMENTS, `element`, and `store_element` unless it reduces.
/// Lengths, strides, offsets and constants are arguments, so that only the structure decides the text.
class DeviceCode {
 public:
  /// The evaluation and the buffers must outlive this.
  DeviceCode(const Evaluation& evaluation, const Walk& walk, primitives::Vectors vectors,
             std::span<const runtime::Buffer> inputs, const runtime::Buffer& output)
      : program_(evaluation.program), walk_(walk), vectors_(vectors) {
    // A macro cannot be empty before a comma, so there is always one parameter.
    number("length0", static_cast<std::ptrdiff_t>(walk.shape.front()));
    const std::string opening = coordinates();
    std::string functions = "INLINE T element(PARAMETERS, long row, long column, int count) {\n" + opening;
    for (std::size_t index = 0; index < program_.steps.size(); ++index) {
      const Step& step = program_.steps[index];
      functions += fmt::format("  const Value_{} v{} = {};\n", type_suffix(step.type), index,
                               expression(step, inputs));
    }
    functions += fmt::format("  return v{};\n}}\n", program_.steps.size() - 1);
    if (!evaluation.closing) {
      parameter("global SCALAR* restrict", "output", output);
      const Location location = locate(walk.places.size() - 1);
      functions += fmt::format(
          "INLINE void store_element(PARAMETERS, long row, long column, int count) {{\n"
          "  const T value = element(ARGUMENTS, row, column, count);\n"
          "{}  F(store)(value, output + ({}), {}, count, {});\n}}\n",
          opening, location.first, location.step, location.aligned);
    }
    text_ = fmt::format("#define PARAMETERS {}\n#define ARGUMENTS {}\n{}", parameters_, names_, functions);
  }

  DeviceCode(const DeviceCode&) = delete;
  DeviceCode& operator=(const DeviceCode&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }
  /// For PARAMETERS. They refer to this object.
  [[nodiscard]] const std::vector<runtime::Argument>& arguments() const { return arguments_; }

 private:
  /// The code that finds a vector in one of the walk's places.
  struct Location {
    std::string first;
    std::string step;
    bool aligned = false;
  };

  std::string parameter(std::string_view type, std::string name, runtime::Argument argument) {
    const char* comma = arguments_.empty() ? "" : ", ";
    parameters_.append(comma).append(type).append(" ").append(name);
    names_.append(comma).append(name);
    arguments_.push_back(argument);
    return name;
  }

  std::string number(std::string name, std::ptrdiff_t value) {
    return parameter("long", std::move(name), numbers_.emplace_back(value));
  }

  /// Takes `row` apart into i0, i1 and so on.
  std::string coordinates() {
    std::string code;
    for (std::size_t axis = walk_.shape.size() - 1; axis-- > 1;) {
      const std::string length =
          number(fmt::format("length{}", axis), static_cast<std::ptrdiff_t>(walk_.shape[axis]));
      code += fmt::format("  const long i{0} = row % {1};\n  row /= {1};\n", axis, length);
    }
    return walk_.shape.size() > 1 ? code + "  const long i0 = row;\n" : code;
  }

  Location locate(std::size_t index) {
    const Place& place = walk_.places[index];
    const auto is_aligned = [&](std::ptrdiff_t values) {
      return values % static_cast<std::ptrdiff_t>(vectors_.lanes) == 0;
    };
    Location location{number(fmt::format("offset{}", index), place.offset)};
    const std::size_t last = place.strides.size() - 1;
    for (std::size_t axis = 0; axis < last; ++axis) {
      location.first += fmt::format(" + i{} * {}", axis,
                                    number(fmt::format("stride{}_{}", index, axis), place.strides[axis]));
    }
    const std::ptrdiff_t step = place.strides[last];
    location.step =
        step == 0 || step == 1 ? std::to_string(step) : number(fmt::format("step{}", index), step);
    location.first += " + column * " + location.step;
    // A CPU is as fast without, and then needs one program for all offsets.
    location.aligned = vectors_.group > 1 && vectors_.lanes > 1 && step == 1 && is_aligned(place.offset) &&
                       std::all_of(place.strides.begin(), place.strides.end() - 1, is_aligned);
    return location;
  }

  /// For the conversions that Builder leaves in the graph.
  static std::string cast_code(DType from, DType to, const std::string& value) {
    if (to == DType::float_float)
      return fmt::format("{}({})", from == DType::float32 ? "widened" : "split", value);
    if (from == DType::float_float)
      return to == DType::float32 ? value + ".x" : fmt::format("joined({})", value);
    if (is_complex(to) && !is_complex(from)) return fmt::format("({})({}, 0)", memory_type(to), value);
    if (to == DType::boolean) return fmt::format("TO_FLAGS({} != (Value_{})0)", value, type_suffix(from));
    if (!is_whole(to) || is_whole(from)) return fmt::format("CONVERT({})({})", memory_type(to), value);
    // Not every driver turns NaN into 0, as the standard asks.
    return fmt::format("CONVERT_SATURATED({0})({1} == {1} ? {1} : (Value_{2})0)", memory_type(to), value,
                       type_suffix(from));
  }

  std::string expression(const Step& step, std::span<const runtime::Buffer> inputs) {
    const std::size_t first = step.from[0];
    const char* suffix = type_suffix(step.type);
    if (step.kind == Step::Kind::constant) {
      runtime::Argument argument(program_.constants[first]);
      argument.bytes = item_size(step.type);
      return fmt::format("(Value_{})({})", suffix,
                         parameter(memory_type(step.type), fmt::format("constant{}", first), argument));
    }
    if (step.kind == Step::Kind::cast)
      return cast_code(program_.steps[first].type, step.type, fmt::format("v{}", first));
    if (step.kind == Step::Kind::operation) {
      std::string operands;
      for (std::size_t k = 0; k < step.operands(); ++k)
        operands += fmt::format("{}v{}", k == 0 ? "" : ", ", step.from[k]);
      return fmt::format("{}_{}({})", name_of(step.op),
                         type_suffix(program_.steps[step.from[step.operands() - 1]].type), operands);
    }
    const Location location = locate(first);
    if (step.kind == Step::Kind::index)
      return fmt::format("{} + LANE_NUMBERS * {}", location.first, location.step);
    const std::string input = parameter(fmt::format("global const {}* restrict", memory_type(step.type)),
                                        fmt::format("input{}", first), inputs[first]);
    if (location.step == "0") return fmt::format("(Value_{})({}[{}])", suffix, input, location.first);
    return fmt::format("load_{}({} + ({}), {}, count, {})", suffix, input, location.first, location.step,
                       location.aligned);
  }

  const Program& program_;
  const Walk& walk_;
  primitives::Vectors vectors_;
  std::string parameters_;
  std::string names_;
  std::string text_;
  std::deque<std::int64_t> numbers_;
  std::vector<runtime::Argument> arguments_;
};

}  // namespace clrecur::arrays
