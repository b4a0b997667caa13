#include <algorithm>
#include <bit>
#include <cstdlib>

#include "array/device_code.hpp"
#include "base/arithmetic.hpp"
#include "primitives/program.hpp"
#include "primitives/reduce.hpp"

namespace clrecur::arrays {
namespace {

constexpr std::size_t few_cpu_columns = 8;
constexpr std::size_t rows_in_band = 32;
constexpr std::uint64_t vectors_in_cpu_item = 1024;

/// In Pacer's units, of ten operations.
double work_for_each_value(const Program& program) { return program.cost() / 10; }

/// A plain copy needs no program.
bool copy_if_plain(runtime::Stream& stream, const Evaluation& evaluation, const Walk& walk,
                   std::span<const runtime::Buffer> inputs, const runtime::Buffer& output) {
  const Program& program = evaluation.program;
  if (evaluation.closing || program.steps.size() != 1 || program.steps[0].kind != Step::Kind::input)
    return false;
  const Place& from = walk.places.front();
  const Place& to = walk.places.back();
  if (from.strides != Strides{1} || to.strides != Strides{1}) return false;
  const std::size_t bytes = item_size(program.type());
  stream.copy(inputs.front(), static_cast<std::size_t>(from.offset) * bytes, output,
              static_cast<std::size_t>(to.offset) * bytes, walk.columns() * bytes);
  return true;
}

/// Whether some values lie next to each other from row to row, and far apart from column to column.
bool is_transposing(const Walk& walk) {
  if (walk.rows < rows_in_band) return false;
  return std::any_of(walk.places.begin(), walk.places.end(), [](const Place& place) {
    return std::abs(place.strides.rbegin()[1]) == 1 && std::abs(place.strides.back()) >= 8;
  });
}

void launch_map(runtime::Stream& stream, const Walk& walk, primitives::ComputedValues values) {
  const primitives::Vectors vectors = values.vectors;
  runtime::Source source = primitives::numbers_source(stream, "map", vectors, values.types);
  const std::size_t band = vectors.group > 1 && is_transposing(walk) ? rows_in_band : 1;
  source.define("BAND", band);
  source.define("ONE_ROW", int{walk.shape.size() == 1}).add_code(std::move(values.code)).add("array/map.cl");
  const runtime::Kernel kernel = stream.kernel(source, "map");
  const std::size_t group = std::min(vectors.group, std::bit_floor(kernel.max_group_size));
  const std::uint64_t rows = walk.rows;
  const std::uint64_t columns = walk.columns();
  const std::uint64_t each = vectors.group == 1 ? vectors_in_cpu_item : 1;
  values.arguments.insert(values.arguments.end(), {rows, columns, each});
  const std::size_t per_row = base::round_up(base::divide_up(columns, vectors.lanes), band > 1 ? 4 : 1);
  const std::size_t groups = base::divide_up(base::round_up(rows, band) * per_row, each * group);
  const double work = values.work_each * base::ratio(rows * columns, groups);
  primitives::launch_pieces(stream, kernel, {"array", groups, work, group}, values.arguments);
}

}  // namespace

void run_on_device(runtime::Stream& stream, const Evaluation& evaluation,
                   std::span<const runtime::Buffer> inputs, const runtime::Buffer& output) {
  const bool on_cpu = primitives::group_for(stream, kernel_shape()) == 1;
  const Walk walk = plan_walk(evaluation, on_cpu ? few_cpu_columns : 1);
  if (copy_if_plain(stream, evaluation, walk, inputs, output)) return;

  primitives::ComputedValues values{.work_each = work_for_each_value(evaluation.program)};
  for (const Step& step : evaluation.program.steps) values.types.push_back(step.type);
  values.vectors = primitives::vectors_for(stream, kernel_shape(), values.types, walk.rows, walk.columns());
  const DeviceCode code(evaluation, walk, values.vectors, inputs, output);
  values.code = code.text();
  values.arguments = code.arguments();
  if (evaluation.closing) {
    const primitives::Runs runs{walk.rows / walk.reduced_rows, walk.reduced_rows, walk.columns(),
                                walk.across};
    primitives::reduce(stream, evaluation.closing->reduction, std::move(values), runs, output,
                       evaluation.closing->ddof);
  } else {
    launch_map(stream, walk, std::move(values));
  }
}

}  // namespace clrecur::arrays
