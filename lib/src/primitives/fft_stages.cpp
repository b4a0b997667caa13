#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "primitives/fft_parts.hpp"
#include "primitives/program.hpp"

namespace clrecur::primitives {
namespace {

/// Up to these lengths a CPU's core transforms a row by itself: any row, and one of enough for all cores.
constexpr std::size_t lone_fft_length = std::size_t{1} << 15;
constexpr std::size_t cached_fft_length = std::size_t{1} << 18;

/// The steps of a CPU's item where several share a row.
constexpr std::size_t steps_of_part = 2048;

/// As in fft_stages.cl.
struct FftStage {
  std::uint32_t radix, stride, butterflies, steps, table;
};

struct StagePlan {
  std::vector<FftStage> stages;
  Buffer stages_on_device;
  Buffer tables;
};

runtime::Kept make_stage_plan(Stream& stream, const RowTransform& what, std::size_t lanes) {
  const auto plan = std::make_shared<StagePlan>();
  const UnitRoots root(what.length);
  std::vector<Complex> tables;
  std::size_t stride = 1;
  for (const std::size_t radix : fft_radices(what.length)) {
    const std::size_t butterflies = what.length / radix;
    const std::size_t sets = butterflies / stride;
    const bool shares_factors = stride >= lanes;
    const std::size_t steps =
        shares_factors ? sets * base::divide_up(stride, lanes) : base::divide_up(butterflies, lanes);
    plan->stages.push_back({base::uint32(radix), base::uint32(stride), base::uint32(butterflies),
                            base::uint32(steps), base::uint32(tables.size())});

    for (std::size_t k = 0; k < radix; ++k) tables.push_back(unit_root(k, radix));
    const std::size_t count = shares_factors ? sets : butterflies;
    for (std::size_t at = 0; at < count * (radix - 1); ++at) {
      const std::size_t set = shares_factors ? at / (radix - 1) : at % count / stride;
      const std::size_t output = 1 + (shares_factors ? at % (radix - 1) : at / count);
      tables.push_back(root(set * output * stride));
    }
    stride *= radix;
  }
  plan->stages_on_device = stream.upload(plan->stages);
  plan->tables = upload_complex(stream, what.type, tables);
  return {plan, plan->tables.bytes};
}

void run_stages(Stream& stream, const runtime::Kernel& kernel, std::size_t group, const RowTransform& what,
                const Buffer& input, const Buffer& output) {
  const std::size_t lanes = fft_lanes(group);
  const auto plan = std::static_pointer_cast<const StagePlan>(
      stream.kept(fmt::format("fft stages {} {} {}", item_size(what.type), what.length, lanes),
                  [&] { return make_stage_plan(stream, what, lanes); }));
  const std::uint32_t inverse = is_inverse(what.transform) ? 1 : 0;
  const double scale = inverse == 1 ? base::ratio(1, what.length) : 1;
  const auto narrow_scale = static_cast<float>(scale);
  const auto launch = [&](const Pieces& pieces, const Buffer& from, const Buffer& to, const Buffer& scratch,
                          std::uint32_t first, std::uint32_t end, std::size_t parts) {
    launch_pieces(
        stream, kernel, pieces,
        {from, to, scratch, plan->tables, plan->stages_on_device, first, end, std::uint64_t{what.rows},
         static_cast<std::uint32_t>(what.length), static_cast<std::uint32_t>(parts), inverse,
         is_double(what.type) ? runtime::Argument(scale) : runtime::Argument(narrow_scale)});
  };

  const auto count = static_cast<std::uint32_t>(plan->stages.size());
  const std::size_t row_bytes = what.length * item_size(what.type);
  const bool fills_cores = what.rows >= stream.device().compute_units;
  if (group == 1 && what.length <= (fills_cores ? cached_fft_length : lone_fft_length)) {
    const std::size_t groups = std::min(what.rows, plenty_of_groups(stream, group));
    launch({"fft", what.rows, static_cast<double>(what.length * count), 1, groups}, input, output,
           stream.allocate(groups * 2 * row_bytes), 0, count, 1);
    return;
  }

  // The stages alternate between these, and end in the first.
  const std::array buffers{output, stream.allocate(what.rows * row_bytes)};
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::size_t parts = base::divide_up(plan->stages[index].steps, group == 1 ? steps_of_part : 1);
    const std::size_t to = (count - 1 - index) % 2;
    const Stream::Part part(stream, "fft", index, count);
    launch({"fft", base::divide_up(what.rows * parts, group), base::ratio(2 * what.length * group, parts),
            group},
           index == 0 ? input : buffers.at(1 - to), buffers.at(to), {}, index, index + 1, parts);
  }
}

}  // namespace

runtime::Source fft_source(const Stream& stream, Type type, std::size_t group) {
  runtime::Source source = typed_source(stream, "fft", group, type);
  source.define("LANES", fft_lanes(group)).add("primitives/fft_lanes.cl");
  return source;
}

Buffer upload_complex(Stream& stream, Type type, const std::vector<Complex>& values) {
  if (is_double(type)) return stream.upload(values);
  return stream.upload(std::vector<std::complex<float>>(values.begin(), values.end()));
}

void transform_by_stages(Stream& stream, const RowTransform& what, const Buffer& input,
                         const Buffer& output) {
  with_largest_group(group_for(stream, what.shape), [&](std::size_t group) {
    const runtime::Kernel kernel =
        stream.kernel(fft_source(stream, what.type, group).add("primitives/fft_stages.cl"), "fft_stages");
    if (kernel.max_group_size < group) return false;
    run_stages(stream, kernel, group, what, input, output);
    return true;
  });
}

}  // namespace clrecur::primitives
