#pragma once

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/host/strip.hpp"
#include "recurrence/host/threads.hpp"

namespace clrecur::recurrence::host {

/// The requests of Engine that read the rows of one plot.
class Matrix {
 public:
  Matrix(runtime::Stream& stream, const Grain& grain, const Samples& samples, const Plot& plot,
         std::size_t band)
      : stream_(stream), grain_(grain), samples_(samples), plot_(plot), band_(band) {}

  Network network(const LineRange& nodes);
  std::vector<std::uint64_t> shade(const Region& region, Pixels pixels);
  void send_rows(const Region& region, const BitRowCallback& receive);

 private:
  [[nodiscard]] Area area_of(const Region& region) const;
  [[nodiscard]] double operations_on(const Region& region) const;
  std::vector<std::uint64_t> shade_lags(const Region& region, Pixels pixels, const LineRange& lags,
                                        Threads& threads) const;
  /// Bit 0 of a row is the region's first column.
  BitRows rows_of(const Region& region, Threads& threads) const;
  void add_triangles(const Region& block, Threads& threads, Network& network) const;

  runtime::Stream& stream_;
  const Grain& grain_;
  const Samples& samples_;
  const Plot& plot_;
  std::size_t band_;
};

}  // namespace clrecur::recurrence::host
