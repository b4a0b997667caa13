#pragma once

#include "clrecur/rqa.hpp"

// Whether the results of a call fit into memory.
namespace clrecur::recurrence {

/// The number of analyses of each window.
double combinations_of(const Sweep& sweep);
/// 1 without windows. The options need not be valid.
double windows_of(const RqaInput& input, const Sweep& sweep);

/// The bytes that a result has.
double bytes_of(const RqaResult& result);
/// The least that a result for so many samples is likely to have. Its histograms depend on the signal.
double likely_bytes(const RqaSpec& spec, std::size_t samples);

/// Throws OptionError past the limit for one call.
void check_result_count(double results, const Message& advice);

/// Which options give fewer results.
Message advice_on_size(const RqaSpec& spec, const Sweep& sweep);

/// Throws MemoryError if a run with a checkpoint, shards or several devices could not keep the stored
/// results.
void check_stored_results_fit(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep);

}  // namespace clrecur::recurrence
