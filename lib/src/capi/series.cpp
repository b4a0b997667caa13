#include <algorithm>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"
#include "clrecur/signals.hpp"

namespace clrecur::capi {

Series from_c(const clrecur_series* theirs) {
  const clrecur_series series = read_struct(theirs, "series");
  const std::size_t channels = std::max<std::size_t>(series.channels, 1);
  if (series.length > PTRDIFF_MAX / sizeof(double) / channels) {
    throw InputError("the series' length and channels exceed any memory");
  }
  if (series.buffer == nullptr) {
    if (series.offset != 0 || series.wait_for_count != 0) {
      throw OptionError("a series without a buffer takes no offset and no events");
    }
    return {array_of(series.values, series.length * channels, "the series' values"), channels};
  }
  if (series.values != nullptr) throw OptionError("the series has both values and a buffer: set one");
  check_enum_value(series.type, CLRECUR_FLOAT64 + 1, "the series' type");
  return DeviceSamples{series.buffer, static_cast<SampleType>(series.type),
                       series.offset, series.length,
                       channels,      copy_of(series.wait_for, series.wait_for_count, "wait_for")};
}

RqaInput from_c(const clrecur_rqa_input* theirs) {
  const clrecur_rqa_input given = read_struct(theirs, "input");
  RqaInput input(from_c(given.series));
  if (given.cross != nullptr) input.cross = from_c(given.cross);
  for (const clrecur_joint_series* element : elements_of(given.joint, given.joint_count, "joint")) {
    const clrecur_joint_series further = read_struct(element, "joint");
    input.joint.push_back({from_c(further.series), std::nullopt});
    if (further.spec != nullptr) input.joint.back().spec = from_c(further.spec);
    for (const char* name : array_of(further.own, further.own_count, "own"))
      input.joint.back().own.emplace_back(&required(name, "a name in own"));
  }
  return input;
}

extern "C" CLRECUR_API clrecur_status clrecur_roessler(size_t length, uint64_t seed, double* values) {
  return translated([&] {
    const std::span output = array_of(values, length, "values");
    const std::vector<double> signal = roessler(length, seed);
    std::copy(signal.begin(), signal.end(), output.begin());
  });
}

}  // namespace clrecur::capi
