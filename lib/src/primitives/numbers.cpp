#include "primitives/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "primitives/program.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::primitives {
namespace {

struct NumberFamily {
  const char* suffix;
  const char* scalar;
  const char* mask;
  const char* file;
};

const NumberFamily& family_of(DType type) {
  static constexpr std::array<NumberFamily, 10> families{
      {{"boolean", "uchar", "char", "numbers/whole.cl"},
       {"int32", "int", "int", "numbers/whole.cl"},
       {"int64", "long", "long", "numbers/whole.cl"},
       {"uint32", "uint", "int", "numbers/whole.cl"},
       {"uint64", "ulong", "long", "numbers/whole.cl"},
       {"float32", "float", "int", "numbers/real.cl"},
       {"float64", "double", "long", "numbers/real.cl"},
       {"complex64", "float2", "int", "numbers/complex.cl"},
       {"complex128", "double2", "int", "numbers/complex.cl"},
       {"float_float", "float2", "int", "numbers/float_float.cl"}}};
  return families.at(static_cast<std::size_t>(type));
}

void add_family(runtime::Source& source, DType type) {
  const NumberFamily& family = family_of(type);
  source.add_code(
      fmt::format("#undef F\n#undef SCALAR\n#undef MASK\n#undef PART\n#undef IS_SIGNED\n#undef "
                  "PRECISE\n#define F(name) name##_{}\n"
                  "#define SCALAR {}\n#define MASK {}\n#define PART {}\n#define IS_SIGNED {:d}\n#define "
                  "PRECISE(name) {}\n",
                  family.suffix, family.scalar, family.mask, is_double(type) ? "double" : "float",
                  is_signed(type), is_double(type) ? "name" : "name##_F"));
  source.add("numbers/values.cl").add(family.file).add("numbers/ordering.cl");
  if (is_complex(type)) source.add("numbers/complex_functions.cl");
}

}  // namespace

const char* type_suffix(DType type) { return family_of(type).suffix; }

const char* memory_type(DType type) { return family_of(type).scalar; }

Vectors vectors_for(const Stream& stream, KernelShape shape, std::span<const DType> types, std::size_t rows,
                    std::size_t columns) {
  // The most that an item of a reduction keeps in local memory: the four fields of a variance.
  const std::size_t group = group_for(stream, shape, 4 * sizeof(double), sizeof(std::int64_t));
  const auto is_pair = [](DType type) { return is_complex(type) || type == DType::float_float; };
  if (std::any_of(types.begin(), types.end(), is_pair)) return {group};
  if (group == 1) return {group, 8};
  // A GPU's item needs 16 bytes at once to keep the memory busy, unless most lanes would be empty.
  return rows > 1 && columns < 32 ? Vectors{group} : Vectors{group, 4, columns % 4 == 0};
}

runtime::Source numbers_source(const Stream& stream, std::string name, Vectors vectors,
                               std::span<const DType> types) {
  runtime::Source source = grouped_source(std::move(name), vectors.group);
  source.define("LANES", vectors.lanes).define("WHOLE_LANES", int{vectors.whole}).add("numbers/lanes.cl");
  source.define("MIXES_UP_ANGLES", int{runtime::mixes_up_angles(stream.device())});
  source.define("EMULATES_FMA", int{runtime::emulates_fma(stream.device())});
  source.compile_with(runtime::exact_division_option);
  for (auto type = types.begin(); type != types.end(); ++type) {
    if (std::find(type + 1, types.end(), *type) == types.end()) add_family(source, *type);
  }
  return source;
}

}  // namespace clrecur::primitives
