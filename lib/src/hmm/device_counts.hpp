#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "hmm/emissions.hpp"
#include "hmm/engine.hpp"
#include "hmm/lattice.hpp"

namespace clrecur::hmm {

/// Adds up the expected counts of one pass of a lattice, tile by tile, on the device.
class DeviceCounts {
 public:
  DeviceCounts(const Reals& reals, const Observations& data, const Lattice& lattice,
               std::span<const Model> models)
      : reals_(reals),
        data_(data),
        lattice_(lattice),
        models_(models),
        stride_(lattice.plan().shape.stride),
        layout_(moments_of(models.front(), data)),
        starts_(make_totals(1)),
        transitions_(make_totals(stride_)),
        moments_(make_totals(layout_.kinds * layout_.terms.size())),
        terms_(reals.stream().upload(layout_.terms)),
        count_transitions_(reals.row_kernel("count_transitions")),
        count_moments_(reals.row_kernel("count_moments")),
        fold_(reals.row_kernel("fold")) {
    const auto partial_rows = [&](const Totals& totals) {
      return base::divide_up(lattice.plan().most_rows, totals.run) * totals.rows;
    };
    partials_ = reals.allocate(models.size() * std::max(partial_rows(transitions_), partial_rows(moments_)) *
                               stride_);
  }

  void add(const Tile& tile) {
    const Lattice::Memory& memory = lattice_.memory();
    const std::size_t blocks = stride_ / 8;
    fold(memory.starts, tile.count, starts_);

    std::size_t slices = base::divide_up(tile.rows, transitions_.run);
    reals_.launch(count_transitions_, {slices * 2 * blocks * blocks, models_.size(), 1},
                  {lattice_.arguments(tile), uint32(blocks), uint32(transitions_.run),
                   uint32(lattice_.algebra() == Algebra::logs ? 1 : 0), memory.models, memory.departures,
                   memory.emissions, partials_});
    fold(partials_, slices, transitions_);

    slices = base::divide_up(tile.rows, moments_.run);
    reals_.launch(count_moments_, {slices * layout_.terms.size() * blocks, models_.size(), 1},
                  {lattice_.arguments(tile), uint32(moments_.run), data_.buffer, data_.arguments,
                   data_.pattern_buffer, memory.tables, memory.table, terms_, uint32(layout_.terms.size()),
                   uint32(layout_.kinds), memory.steps, memory.alphas, memory.shares, partials_});
    fold(partials_, slices, moments_);
  }

  [[nodiscard]] std::vector<Counts> download() const {
    auto scores = lattice_.scores();
    auto starts = sums(starts_, 1);
    auto transitions = sums(transitions_, models_.front().states());
    auto moments = sums(moments_, moments_.rows);
    std::vector<Counts> all;
    for (std::size_t model = 0; model < models_.size(); ++model) {
      for (std::size_t i = 0; i < transitions[model].size() && lattice_.algebra() == Algebra::scaled; ++i) {
        transitions[model][i] *= models_[model].transmat[i];
      }
      all.push_back({std::move(scores[model]), std::move(starts[model]), std::move(transitions[model]),
                     std::move(moments[model]), reals_.is_float64() ? Precision{} : Precision{1e-12, 1e-6}});
    }
    return all;
  }

 private:
  /// Rows of the lattice's stride, which the kernel `fold` sums in several piles for each model.
  struct Totals {
    std::size_t rows = 0;
    std::size_t run = 0;  ///< the rows of a tile that give one partial sum
    std::size_t piles = 0;
    runtime::Buffer buffer;
  };

  // Short runs keep float32 sums accurate, and long ones keep the partial sums smaller than the rows.
  [[nodiscard]] Totals make_totals(std::size_t rows) const {
    Totals totals{rows, std::max<std::size_t>(256, 4 * rows), 1};
    if (reals_.stream().device().kind != DeviceKind::cpu) {
      const std::size_t numbers = std::max<std::size_t>(models_.size() * rows * stride_, 1);
      const std::size_t slices =
          std::max(lattice_.plan().most_rows / totals.run, lattice_.plan().most_segments);
      totals.piles = std::clamp<std::size_t>(std::min(65536 / numbers, slices / 16), 1, 256);
    }
    totals.buffer = reals_.zeros(models_.size() * totals.piles * rows * stride_ * 2);
    return totals;
  }

  void fold(const runtime::Buffer& partials, std::size_t slices, const Totals& totals) const {
    const std::size_t width = totals.rows * stride_ / 8;
    reals_.launch(fold_, {totals.piles * width, models_.size(), 1},
                  {partials, uint32(slices), uint32(width), uint32(totals.piles), totals.buffer});
  }

  /// The first `rows` rows of each model, without padding.
  [[nodiscard]] std::vector<std::vector<double>> sums(const Totals& totals, std::size_t rows) const {
    const std::size_t states = models_.front().states();
    const std::size_t pile_size = totals.rows * stride_ * 2;
    const std::vector<double> piles =
        reals_.download(totals.buffer, models_.size() * totals.piles * pile_size);
    std::vector<std::vector<double>> all(models_.size(), std::vector<double>(rows * states));
    for (std::size_t pile = 0; pile < models_.size() * totals.piles; ++pile) {
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t state = 0; state < states; ++state) {
          const std::size_t rounded = pile * pile_size + 2 * row * stride_ + state / 8 * 16 + state % 8;
          all[pile / totals.piles][row * states + state] += piles[rounded] + piles[rounded + 8];
        }
      }
    }
    return all;
  }

  const Reals& reals_;
  const Observations& data_;
  const Lattice& lattice_;
  std::span<const Model> models_;
  std::size_t stride_;
  Moments layout_;
  Totals starts_;
  Totals transitions_;
  Totals moments_;
  runtime::Buffer terms_;
  runtime::Buffer partials_;
  runtime::Kernel count_transitions_;
  runtime::Kernel count_moments_;
  runtime::Kernel fold_;
};

}  // namespace clrecur::hmm
