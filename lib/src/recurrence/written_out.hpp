#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <vector>

#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The cosine distance of two vectors of length 1 that are this far apart.
inline double cosine_of_chord(double chord) { return chord * chord / 2; }

struct Component {
  std::size_t lag;
  std::size_t channel;
  auto operator<=>(const Component&) const = default;
};

/// In the order of an even embedding's.
std::vector<Component> components_in(const Job& job, std::size_t embedding);

/// A vector of zeros has no direction, and becomes invalid.
void give_length_one(std::span<double> vector);

/// Lets a back end serve jobs with uneven lags or the cosine metric: it gets their vectors as the channels of
/// another job. The bins and brackets of a cosine embedding hold chords.
EngineMaker with_vectors_written_out(EngineMaker make);

}  // namespace clrecur::recurrence
