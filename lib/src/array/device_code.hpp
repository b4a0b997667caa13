#pragma once

#include <deque>
#include <string>

#include "array/walk.hpp"
#include "primitives/numbers.hpp"

namespace clrecur::arrays {

/// A task as OpenCL C: PARAMETERS, ARGUMENTS, `element`, and `store_element` unless the task reduces.
/// Lengths, strides, offsets and constants are arguments, so that only the structure decides the text.
class DeviceCode {
 public:
  /// The task and the buffers must outlive this.
  DeviceCode(const Evaluation& evaluation, const Walk& walk, primitives::Vectors vectors,
             std::span<const runtime::Buffer> inputs, const runtime::Buffer& output);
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

  std::string parameter(std::string_view type, std::string name, runtime::Argument argument);
  std::string number(std::string name, std::ptrdiff_t value);
  std::string coordinates();
  Location locate(std::size_t index);
  std::string expression(const Step& step, std::span<const runtime::Buffer> inputs);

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
