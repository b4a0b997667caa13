#pragma once

#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The cosine distance of two vectors of length 1 that are this far apart.
inline double cosine_of_chord(double chord) { return chord * chord / 2; }

/// Lets a back end serve jobs with uneven lags or the cosine metric: it gets their vectors as the channels of
/// another job. The bins and brackets of a cosine embedding hold chords.
EngineMaker with_vectors_written_out(EngineMaker make);

}  // namespace clrecur::recurrence
