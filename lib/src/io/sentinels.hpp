#pragma once

#include "clrecur/io/read.hpp"

// Sentinels: numbers such as -9999 that stand for a missing sample.
namespace clrecur::io {

/// Whether the number is written in nines alone, in float64 or float32.
bool is_all_nines(double value);

/// Makes the plain sentinels of each channel missing samples, with a caution.
void remove_sentinels(Recording& recording);

}  // namespace clrecur::io
