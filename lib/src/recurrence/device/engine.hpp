#pragma once

#include "recurrence/device/walk.hpp"
#include "recurrence/terms/engine.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence {

/// The engine on an OpenCL device. The file that defines each group of members is named beside it.
class DeviceEngine final : public Engine {
 public:
  DeviceEngine(runtime::Stream& stream, const Job& job, const Tuning& tuning)
      : stream_(stream), resident_(stream, job, tuning) {}

  [[nodiscard]] const Validity& validity() const override { return resident_.validity; }

  // lines.cpp
  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override;

  // select.cpp
  std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override;
  Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                        double cells) override;
  std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                 const Binning& binning, const LineRange& diagonals) override;

  // radii.cpp
  std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band, std::span<const Limit> limits,
                                          const LineRange& diagonals) override;

  // pairs.cpp
  std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                          std::size_t count, const LineRange& rows) override;
  std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                         std::span<const int> unit_exponents, Pixels pixels,
                                         const LineRange& rows) override;
  void distance_rows(const Task& task, const DistanceRowCallback& receive) override;

  // strips.cpp
  Network network(const Plot& plot, std::size_t band, const LineRange& nodes) override;
  std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                   Pixels pixels) override;
  void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                const BitRowCallback& receive) override;

 private:
  /// A walk over the distances of one embedding. Where they are symmetric, it takes only
  /// the upper diagonals; each of its cells then stands for two, and those of the main diagonal are 0.
  [[nodiscard]] WalkShape distance_walk(std::size_t embedding, const Task& task, std::size_t band) const {
    const std::span<const Embedding> own(&resident_.job.embeddings[embedding], 1);
    return !is_symmetric(resident_.job, task)
               ? WalkShape{Lines::diagonals, band, own}
               : WalkShape{Lines::upper_diagonals, std::max<std::size_t>(band, 1), own};
  }

  /// The open cells on the main diagonal that such a walk leaves out.
  [[nodiscard]] std::uint64_t unwalked_zeros(const Task& task, std::size_t band) const {
    return !is_symmetric(resident_.job, task) || band > 0 ? 0
                                                          : validity().rows.count(task.first_row, task.rows);
  }

  runtime::Stream& stream_;
  ResidentJob resident_;
};

}  // namespace clrecur::recurrence
