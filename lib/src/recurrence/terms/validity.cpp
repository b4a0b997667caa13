#include "recurrence/terms/validity.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::recurrence {

ValidVectors::ValidVectors(std::span<const double> values, std::size_t channels,
                           std::span<const Embedding> embeddings) {
  if (std::none_of(values.begin(), values.end(), [](double value) { return std::isnan(value); })) return;
  *this = ValidVectors(values.size() / channels, embeddings, [&](std::size_t sample, std::size_t channel) {
    return std::isnan(values[sample * channels + channel]);
  });
}

ValidVectors::ValidVectors(std::size_t length, std::span<const Embedding> embeddings,
                           const IsMissing& is_missing) {
  std::vector<bool> valid(length, true);
  for (const Embedding& embedding : embeddings) {
    // Walking backwards, `clear[sample]` counts the lags from that sample on that come before a missing one.
    std::vector<std::uint32_t> clear(length);
    for (std::size_t sample = length; sample-- > 0;) {
      bool whole = true;
      for (std::size_t channel = 0; channel < embedding.channels; ++channel) {
        whole = whole && !is_missing(sample, embedding.first_channel + channel);
      }
      if (whole) {
        clear[sample] = 1 + (embedding.delay < length - sample ? clear[sample + embedding.delay] : 0);
      }
      if (clear[sample] < embedding.dim) valid[sample] = false;
    }
  }
  valid_before_.resize(length + 1);
  for (std::size_t vector = 0; vector < length; ++vector) {
    valid_before_[vector + 1] = valid_before_[vector] + (valid[vector] ? 1 : 0);
  }
}

std::vector<ValidVectors::Run> ValidVectors::runs(std::size_t first, std::size_t length) const {
  if (!has_gaps()) return {{length, true}};
  std::vector<Run> found;
  std::size_t start = 0;
  for (std::size_t end = 0; end <= length; ++end) {
    if (end < length && contains(first + end)) continue;
    if (end > start) found.push_back({end - start, start == 0 || end == length});
    start = end + 1;
  }
  return found;
}

std::uint64_t Validity::open_cells(const Task& task, std::size_t band) const {
  std::uint64_t cells =
      std::uint64_t{rows.count(task.first_row, task.rows)} * columns.count(task.first_column, task.columns);
  for (std::size_t i = 0; band > 0 && i < task.rows; ++i) {
    const std::size_t first = std::min(i + 1 - std::min(i + 1, band), task.columns);
    const std::size_t end = std::min(i + band, task.columns);
    if (rows.contains(task.first_row + i)) cells -= columns.count(task.first_column + first, end - first);
  }
  return cells;
}

}  // namespace clrecur::recurrence
