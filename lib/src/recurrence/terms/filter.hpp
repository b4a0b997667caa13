#pragma once

#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/terms/job.hpp"
#include "series/statistics.hpp"

namespace clrecur::recurrence {

/// A float32 sample is (x - centre) * scale. Mirrors narrow.cl.
struct ChannelMap {
  double centre;
  double scale;
};

/// The distance between two vectors whose components all differ by 1.
double norm_of_ones(const Embedding& embedding);

/// What the float32 keys of one embedding say about exact distances. docs/architecture.md derives the bound.
class Filter {
 public:
  /// `ranges` has an entry for each of the embedding's channels. Keys tell nothing of distances from
  /// `untrusted` on.
  Filter(const Job& job, const Embedding& embedding, std::span<const series::ValueRange> ranges,
         double untrusted = base::infinity);

  [[nodiscard]] const std::vector<ChannelMap>& maps() const { return maps_; }

  /// A key below `low` is surely of a smaller distance than any in question; one above `high`, of a greater.
  struct Doubt {
    double low;
    double high;
  };
  [[nodiscard]] Doubt doubt(double least_distance, double greatest_distance) const;
  [[nodiscard]] Doubt doubt(const Limit& limit) const;

  /// That of all maps.
  [[nodiscard]] double scale() const { return scale_; }
  /// Whether all keys of unscaled samples are whole numbers, whose ties cost nothing.
  [[nodiscard]] bool has_whole_keys() const { return whole_keys_; }

  /// Of a float32 distance, in the units of the float32 samples.
  [[nodiscard]] double absolute_error() const { return absolute_error_; }
  [[nodiscard]] double relative_error() const { return relative_error_; }
  /// Those bounds hold for the distances below this, which may be 0, and for their keys.
  [[nodiscard]] double untrusted() const { return untrusted_; }
  [[nodiscard]] double untrusted_key() const { return key_of(untrusted_ * scale_); }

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
  double untrusted_;
  double scale_ = 1;
  double beyond_all_;  // a scaled distance that no cell reaches
  double absolute_error_ = 0;
  double relative_error_ = 0;
};

}  // namespace clrecur::recurrence
