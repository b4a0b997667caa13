#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "recurrence/terms/job.hpp"

namespace clrecur::recurrence {

/// Which vectors of one series hold no missing sample.
class ValidVectors {
 public:
  /// All of them.
  ValidVectors() = default;
  ValidVectors(std::span<const double> values, std::size_t channels, std::span<const Embedding> embeddings);
  using IsMissing = std::function<bool(std::size_t sample, std::size_t channel)>;
  ValidVectors(std::size_t length, std::span<const Embedding> embeddings, const IsMissing& is_missing);

  [[nodiscard]] bool has_gaps() const { return !valid_before_.empty(); }
  [[nodiscard]] std::size_t count(std::size_t first, std::size_t length) const {
    return has_gaps() ? valid_before_[first + length] - valid_before_[first] : length;
  }
  [[nodiscard]] bool contains(std::size_t vector) const { return count(vector, 1) == 1; }

  /// The lengths of the unbroken runs of valid vectors in a range, and whether each touches an end of the
  /// range.
  struct Run {
    std::size_t length = 0;
    bool at_border = false;
  };
  [[nodiscard]] std::vector<Run> runs(std::size_t first, std::size_t length) const;

 private:
  std::vector<std::uint32_t> valid_before_;
};

struct Validity {
  ValidVectors rows;
  ValidVectors columns;

  [[nodiscard]] bool has_gaps() const { return rows.has_gaps() || columns.has_gaps(); }
  [[nodiscard]] std::uint64_t open_cells(const Task& task, std::size_t band) const;
};

}  // namespace clrecur::recurrence
