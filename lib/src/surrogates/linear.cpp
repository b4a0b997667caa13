// Surrogates of a fitted autoregression: the steps of cl/surrogates/linear.cl, and their host twin.

#include <algorithm>
#include <cmath>

#include "random/draws.hpp"
#include "runtime/threads.hpp"
#include "surrogates/device_batch.hpp"
#include "surrogates/linear_model.hpp"

namespace clrecur::surrogate {
namespace {

double within_cell(const double* edges, double share) { return edges[0] + share * (edges[1] - edges[0]); }

class HostLinear final : public Generator {
 public:
  HostLinear(runtime::Stream& stream, const Original& original)
      : stream_(stream), original_(original), model_(stream, original) {}

  Series make(std::uint64_t first, std::size_t count) override {
    made_.resize(count * original_.values());
    const std::size_t values = original_.values();
    const auto operations = static_cast<double>(made_.size() * (4 * model_.stages + 60));
    runtime::run_ranges(stream_, "surrogates", count, operations, [&](const runtime::UnitRange& rows) {
      for (std::size_t row = rows.first; row < rows.end; ++row) {
        make_one(first + row, std::span(made_).subspan(row * values, values));
        rows.report(base::ratio(row + 1 - rows.first, rows.end - rows.first));
      }
    });
    return {made_, original_.channels};
  }

 private:
  void make_one(std::uint64_t number, std::span<double> output) const {
    const std::size_t channels = original_.channels;
    const auto innovation = [&](std::size_t index) {
      const random::Block block = original_.draw(number, index);
      const std::size_t cell = random::high_word(std::uint64_t{block[0]} * (model_.quantiles - 1));
      return within_cell(&model_.innovations[index % channels * model_.quantiles + cell], block[1] * 0x1p-32);
    };
    std::vector<double> states(model_.stages + 1);
    for (std::size_t stage = 0; stage < model_.stages; ++stage)
      states[stage] = innovation(output.size() + stage);
    std::vector<double> sums(channels);
    for (std::size_t index = 0; index < output.size(); ++index) {
      const LinearModel::Rotation* rotations = model_.rotations.data() + index % channels * model_.stages;
      double* const state = states.data();
      double value = innovation(index);
      for (std::size_t stage = model_.stages; stage-- > 0;) {
        const auto [sine, cosine] = rotations[stage];
        state[stage + 1] = cosine * state[stage] - sine * value;
        value = cosine * value + sine * state[stage];
      }
      output[index] = state[0] = value;
      sums[index % channels] += value;
    }
    for (std::size_t index = 0; index < output.size(); ++index) {
      const double mean = sums[index % channels] / static_cast<double>(original_.length);
      const bool is_missing = std::isnan(original_.series.values()[index]);
      output[index] = is_missing ? base::not_a_number : warped_back(output[index] - mean, index % channels);
    }
  }

  [[nodiscard]] double warped_back(double latent, std::size_t channel) const {
    constexpr double cells = LinearModel::cells;
    constexpr double whole_numbers_only = 0x3p51;
    const auto [cells_per_unit, origin, step] = model_.outputs[channel];
    const double place = std::clamp(latent * cells_per_unit + cells / 2, 0.0, cells);
    const auto cell = static_cast<std::size_t>(place);
    const double value = within_cell(&model_.values[channel * (LinearModel::cells + 2) + cell],
                                     place - static_cast<double>(cell));
    return step == 0 ? value : origin + step * (value + whole_numbers_only - whole_numbers_only);
  }

  runtime::Stream& stream_;
  const Original& original_;
  LinearModel model_;
  std::vector<double> made_;
};

class DeviceLinear final : public Generator {
 public:
  DeviceLinear(runtime::Stream& stream, const Original& original, std::size_t batch)
      : batch_(stream, original, batch) {
    LinearModel model(stream, original);
    stages_ = base::uint32(model.stages);
    quantiles_ = base::uint32(model.quantiles);
    model.rotations.emplace_back();  // no buffer is empty
    rotations_ = stream.upload(model.rotations);
    innovations_ = stream.upload(model.innovations);
    values_ = stream.upload(model.values);
    outputs_ = stream.upload(model.outputs);
    memory_ = stream.allocate(batch * memory_each() * sizeof(double));
  }

  Series make(std::uint64_t first, std::size_t count) override {
    const std::size_t values = batch_.original.values();
    const std::uint32_t rows = base::uint32(count);
    batch_.start_at(first);
    batch_.launch("draw_innovations", values + memory_each(), count,
                  {rows, stages_, innovations_, quantiles_, memory_, batch_.output});
    batch_.in_steps(values, stages_ + 2, [&](std::uint32_t begin, std::uint32_t end) {
      batch_.launch_each("rotate_innovations", count,
                         {rows, stages_, rotations_, begin, end, memory_, batch_.output});
    });
    batch_.launch("warp_back", values, count,
                  {rows, stages_, memory_, values_, base::uint32(LinearModel::cells), outputs_,
                   batch_.samples, batch_.output});
    return batch_.made(count);
  }

 private:
  [[nodiscard]] std::size_t memory_each() const { return stages_ + 1 + batch_.original.channels; }

  DeviceBatch batch_;
  std::uint32_t stages_ = 0;
  std::uint32_t quantiles_ = 0;
  runtime::Buffer rotations_;
  runtime::Buffer innovations_;
  runtime::Buffer values_;
  runtime::Buffer outputs_;
  runtime::Buffer memory_;
};

}  // namespace

std::unique_ptr<Generator> make_linear_generator(runtime::Stream& stream, const Original& original,
                                                 std::size_t batch) {
  if (stream.is_host()) return std::make_unique<HostLinear>(stream, original);
  return std::make_unique<DeviceLinear>(stream, original, batch);
}

}  // namespace clrecur::surrogate
