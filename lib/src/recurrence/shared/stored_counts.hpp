#pragma once

#include <span>
#include <vector>

#include "clrecur/rqa.hpp"
#include "dispatch/shards/bytes.hpp"
#include "recurrence/terms/job.hpp"
#include "recurrence/terms/rank_search.hpp"

// What shards of an analysis send and store. All of it belongs to the format of checkpoints.
namespace clrecur::recurrence {

/// Adds to the advice what to give, so that a checkpoint from before a default changed is resumed.
void name_old_default(shards::Fingerprint& fingerprint, const Message& option);
/// Throws CheckpointError, for stored results whose ties would now be spread.
[[noreturn]] void refuse_included_ties();

/// For the description of a spec whose thresholds stand in a list.
RqaSpec without_rate(RqaSpec spec);

void describe(shards::Fingerprint& fingerprint, const RqaSpec& given);
/// Its series must be in host memory.
void describe(shards::Fingerprint& fingerprint, const RqaInput& input);
void describe(shards::Fingerprint& fingerprint, const Sweep& sweep);

shards::Bytes bytes_of(const LineCounts& counts);
LineCounts read_line_counts(std::string_view bytes);
/// Adds the histograms, and appends the profile.
void add_counts(LineCounts& counts, const LineCounts& more);

shards::Bytes bytes_of(std::span<const Bin> bins);
void add_bins(std::span<Bin> bins, std::string_view bytes);

/// Without `start`, `seconds` and `placement`. Of `spec` and `cautions`, just what ties have left there.
void write_result(shards::Writer& writer, const RqaResult& result);
void read_result(shards::Reader& reader, RqaResult& result);

}  // namespace clrecur::recurrence
