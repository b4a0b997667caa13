#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "clrecur/rqa_spec.hpp"

// An exact key is a distance before its square root is taken, if it has one. Several keys can share a root.
namespace clrecur::recurrence::host {

/// The neighbouring number, of one that is not negative.
inline double stepped(double value, int steps) {
  return std::bit_cast<double>(std::bit_cast<std::int64_t>(value) + steps);
}

inline double distance_of_key(Metric metric, double key) {
  return metric == Metric::euclidean ? std::sqrt(key) : key;
}

/// The greatest key whose distance is at most the given one.
inline double last_key_within(Metric metric, double distance) {
  if (metric != Metric::euclidean || distance == base::infinity) return distance;
  double key = distance * distance;
  while (std::sqrt(key) > distance) key = stepped(key, -1);
  while (std::sqrt(stepped(key, 1)) <= distance) key = stepped(key, 1);
  return key;
}

/// The greatest whose distance is less; or a negative number.
inline double last_key_before(Metric metric, double distance) {
  return distance > 0 ? last_key_within(metric, stepped(distance, -1)) : -1;
}

}  // namespace clrecur::recurrence::host
