#pragma once

#include <span>
#include <vector>

#include "recurrence/terms/job.hpp"
#include "series/statistics.hpp"

namespace clrecur::recurrence {

/// A float32 sample is (x - centre) * scale. Mirrors narrow.cl.
struct ChannelMap {
  double centre;
  double scale;
};

/// What the float32 keys of one embedding say about exact distances. docs/architecture.md derives the bound.
class Filter {
 public:
  /// `ranges` has an entry for each of the embedding's channels.
  Filter(const Job& job, const Embedding& embedding, std::span<const series::ValueRange> ranges);

  [[nodiscard]] const std::vector<ChannelMap>& maps() const { return maps_; }

  /// A key below `low` is surely of a smaller distance than any in question; one above `high`, of a greater.
  struct Doubt {
    double low;
    double high;
  };
  [[nodiscard]] Doubt doubt(double least_distance, double greatest_distance) const;
  [[nodiscard]] Doubt doubt(const Limit& limit) const;

  /// Whether a key is the square of a distance.
  [[nodiscard]] bool squares() const { return squares_; }
  [[nodiscard]] double key_of(double distance) const { return squares_ ? distance * distance : distance; }
  /// The key that parts the cells inside a limit from the others, but for rounding.
  [[nodiscard]] double edge_key(const Limit& limit) const { return key_of(scaled(edge_of(limit))); }

 private:
  [[nodiscard]] double scaled(double distance) const;
  [[nodiscard]] double edge_of(const Limit& limit) const;

  std::vector<ChannelMap> maps_;
  bool squares_;
  bool whole_keys_ = true;
  bool may_overflow_ = false;
  double scale_ = 1;
  double beyond_all_;  // a scaled distance that no cell reaches
  double absolute_error_ = 0;
  double relative_error_ = 0;
};

}  // namespace clrecur::recurrence
