#include "primitives/reduce.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/arithmetic.hpp"
#include "primitives/program.hpp"

namespace clrecur::primitives {
namespace {

/// As in cl/primitives/reduce.cl.
struct ReducePass {
  std::uint64_t runs;
  std::uint64_t rows;
  std::uint64_t columns;
  std::uint64_t parts = 1;
  std::uint64_t each = 1;
  std::uint64_t team = 1;
  std::uint64_t plane = 0;
};

bool finds_index(Reduction reduction) {
  return reduction == Reduction::argmin || reduction == Reduction::argmax;
}

std::size_t state_fields(Reduction reduction) {
  return reduction == Reduction::variance ? 4 : reduction == Reduction::logsumexp ? 2 : 1;
}

/// Without code, the kernel merges states.
runtime::Kernel reduce_kernel(Stream& stream, Reduction reduction, const ComputedValues& values,
                              bool across) {
  std::vector<DType> types = values.types;
  if (finds_index(reduction)) types.insert(types.begin(), DType::int64);
  runtime::Source source = numbers_source(stream, "reduce", values.vectors, types);
  constexpr std::array<std::pair<const char*, Reduction>, 8> switches{{{"SUM", Reduction::sum},
                                                                       {"PRODUCT", Reduction::product},
                                                                       {"MIN", Reduction::min},
                                                                       {"MAX", Reduction::max},
                                                                       {"ARGMIN", Reduction::argmin},
                                                                       {"ARGMAX", Reduction::argmax},
                                                                       {"VARIANCE", Reduction::variance},
                                                                       {"LOGSUMEXP", Reduction::logsumexp}}};
  for (const auto& [name, which] : switches) source.define(name, int{which == reduction});
  source.define("FIELDS", state_fields(reduction))
      .define("ACROSS", int{across})
      .define("MERGES", int{values.code.empty()});
  source.add_code(values.code).add("primitives/reduce_states.cl").add("primitives/reduce.cl");
  return stream.kernel(source, "reduce");
}

/// An item takes few values in turn, which bounds the error of a sum.
ReducePass plan_pass(Runs runs, Vectors vectors, std::size_t group) {
  ReducePass pass{runs.count, runs.rows, runs.columns};
  const bool on_cpu = vectors.group == 1;
  const std::size_t in_run = runs.rows * base::divide_up(runs.columns, vectors.lanes);
  // A GPU needs many items, and its last groups should be short.
  const std::size_t gpu_each = std::clamp<std::size_t>((runs.count * in_run) >> 21, 16, 64);
  if (runs.across) {
    pass.each = on_cpu ? 32 : 2 * gpu_each;
    pass.parts = base::divide_up(runs.rows, pass.each);
  } else {
    pass.each = on_cpu ? 256 : gpu_each;
    pass.team = std::min(std::bit_ceil(base::divide_up(in_run, 4)), group);
    pass.parts = base::divide_up(in_run, pass.each * pass.team);
  }
  pass.plane = runs.count * pass.parts * (runs.across ? runs.columns : 1);
  return pass;
}

/// The divisor of a variance as a kernel's argument of the values' type.
struct VarianceDivisor {
  VarianceDivisor(Runs runs, double ddof, DType type) {
    const double wide =
        std::max(static_cast<double>(runs.rows * (runs.across ? 1 : runs.columns)) - ddof, 0.0);
    const auto narrow = static_cast<float>(wide);
    if (type == DType::float32) std::memcpy(bytes.data(), &narrow, sizeof narrow);
    if (type == DType::float64) std::memcpy(bytes.data(), &wide, sizeof wide);
  }

  std::array<std::byte, 16> bytes{};
};

}  // namespace

void reduce(Stream& stream, Reduction reduction, ComputedValues values, Runs runs, const Buffer& results,
            double ddof) {
  if (runs.count * runs.columns == 0) return;
  const DType type = values.types.back();
  const VarianceDivisor divisor(runs, ddof, type);
  const KernelShape shape = values.vectors.group == 1 ? KernelShape::cpu : KernelShape::gpu;
  std::array<Buffer, 2> given;
  while (true) {
    const runtime::Kernel kernel = reduce_kernel(stream, reduction, values, runs.across);
    const std::size_t group = std::min(values.vectors.group, std::bit_floor(kernel.max_group_size));
    const ReducePass pass = plan_pass(runs, values.vectors, group);
    const bool is_last = pass.parts == 1;
    std::array<Buffer, 2> left;
    if (!is_last) left[0] = stream.allocate(pass.plane * state_fields(reduction) * item_size(type));
    if (!is_last && finds_index(reduction)) left[1] = stream.allocate(pass.plane * sizeof(std::int64_t));
    if (is_last) left.at(finds_index(reduction) ? 1 : 0) = results;

    values.arguments.emplace_back(pass);
    values.arguments.emplace_back(divisor).bytes = item_size(type);
    values.arguments.insert(values.arguments.end(), left.begin(), left.end());
    const std::size_t items = runs.count * pass.parts *
                              (runs.across ? base::divide_up(runs.columns, values.vectors.lanes) : pass.team);
    const std::size_t groups = base::divide_up(items, group);
    const double work = values.work_each * base::ratio(runs.count * runs.rows * runs.columns, groups);
    launch_pieces(stream, kernel, {"reduction", groups, work, group}, values.arguments);
    if (is_last) return;

    given = left;
    runs = runs.across ? Runs{runs.count, pass.parts, runs.columns, true} : Runs{runs.count, 1, pass.parts};
    values = {.types = {type}, .arguments = {given[0], given[1]}};
    values.vectors = vectors_for(stream, shape, values.types, runs.count * runs.rows, runs.columns);
    values.vectors.whole = false;  // one program for all lengths
  }
}

}  // namespace clrecur::primitives
