#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "recurrence/terms/job.hpp"
#include "recurrence/terms/validity.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// The commonest requests on the host, with the twin's answers in a fraction of its time: it takes no square
/// roots, holds a row as bits, and looks only where runs begin and end. What it lacks comes back unset.
class QuickHost {
 public:
  /// All of these must outlive it.
  QuickHost(runtime::Stream& stream, const Job& job, std::span<const double> rows,
            std::span<const double> columns, const Validity& validity)
      : stream_(stream), job_(job), rows_(rows), columns_(columns), validity_(validity) {}

  std::optional<LineCounts> lines(const Plot& plot, const LineRequest& request);
  std::optional<double> ranked_distance(std::size_t embedding, const Task& task, std::size_t band,
                                        std::uint64_t rank);

 private:
  class Totals;

  runtime::Stream& stream_;
  const Job& job_;
  std::span<const double> rows_;
  std::span<const double> columns_;
  const Validity& validity_;
};

}  // namespace clrecur::recurrence
