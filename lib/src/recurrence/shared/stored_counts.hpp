#pragma once

#include <span>
#include <vector>

#include "clrecur/error.hpp"
#include "dispatch/shards/bytes.hpp"
#include "recurrence/terms/job.hpp"
#include "recurrence/terms/rank_search.hpp"

// What shards of an analysis send and store. All of it belongs to the format of checkpoints.
namespace clrecur::recurrence {

/// Throws CheckpointError, for stored results whose ties would now be spread.
[[noreturn]] void refuse_included_ties();

void write_histogram(shards::Writer& writer, const LineHistogram& histogram);
LineHistogram read_histogram(shards::Reader& reader);
void write_profile(shards::Writer& writer, const std::vector<DiagonalCount>& profile);
std::vector<DiagonalCount> read_profile(shards::Reader& reader);

shards::Bytes bytes_of(const LineCounts& counts);
LineCounts read_line_counts(std::string_view bytes);
/// Adds the histograms, and appends the profile.
void add_counts(LineCounts& counts, const LineCounts& more);

shards::Bytes bytes_of(std::span<const Bin> bins);
void add_bins(std::span<Bin> bins, std::string_view bytes);

}  // namespace clrecur::recurrence
