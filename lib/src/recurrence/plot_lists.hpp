#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/rqa.hpp"
#include "recurrence/shared/engine.hpp"

namespace clrecur::recurrence {

using Results = std::vector<RqaResult>;

/// The most that is analysed together. Its histograms bound the memory of a call with many plots.
inline constexpr std::size_t chunk_vectors = std::size_t{1} << 21;
inline constexpr std::size_t chunk_plots = std::size_t{1} << 14;

/// The plots of one call in the order of their results, of which any range can be analysed alone.
class PlotList {
 public:
  /// Analyses ranges on one stream, and keeps the samples there from one to the next.
  class Analyser {
   public:
    virtual ~Analyser() = default;
    virtual Results analyse(std::size_t first, std::size_t end) = 0;
  };

  virtual ~PlotList() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  /// About the cells of a plot.
  [[nodiscard]] virtual double cells(std::size_t place) const = 0;
  /// A result with just its `spec` and `start`.
  [[nodiscard]] virtual RqaResult blank(std::size_t place) const = 0;

  /// With a `run`, it splits each plot over the run's devices.
  [[nodiscard]] virtual std::unique_ptr<Analyser> analyser(runtime::Stream& stream,
                                                           shards::Run* run) const = 0;

  /// Throws the errors that only some ranges would, so that every shard of a job array sees them.
  virtual void check_each(runtime::Stream& /*stream*/, shards::Run& /*run*/) const {}
};

struct WindowLayout {
  std::size_t width = 0;
  std::size_t step = 0;
  std::size_t count = 0;
};

WindowLayout lay_out(const RqaInput& input, const RqaSpec& spec, const Windows& windows);

/// Each of `specs` on the whole input or on each window. Neighbours with one embedding share an upload. The
/// arguments of these two are checked, and their samples outlive the list.
std::unique_ptr<PlotList> sweep_list(const RqaInput& input, std::vector<RqaSpec> specs,
                                     const std::optional<WindowLayout>& windows);

std::unique_ptr<PlotList> batch_list(std::vector<RqaInput> batch, const RqaSpec& spec);

}  // namespace clrecur::recurrence
