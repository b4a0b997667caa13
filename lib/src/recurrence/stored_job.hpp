#pragma once

#include "clrecur/rqa.hpp"
#include "recurrence/shared/stored_counts.hpp"

// How checkpoints and shards tell jobs apart, and hold whole results. All of it belongs to their format.
namespace clrecur::recurrence {

/// Adds to the advice what to give, so that a checkpoint from before a default changed is resumed.
void name_old_default(shards::Fingerprint& fingerprint, const Message& option);

/// For the description of a spec whose thresholds stand in a list.
RqaSpec without_rate(RqaSpec spec);

void describe(shards::Fingerprint& fingerprint, const RqaSpec& given);
/// Its series must be in host memory.
void describe(shards::Fingerprint& fingerprint, const RqaInput& input);
void describe(shards::Fingerprint& fingerprint, const Sweep& sweep);

/// Without `start`, `seconds` and `placement`. Of `spec` and `cautions`, just what ties have left there.
void write_result(shards::Writer& writer, const RqaResult& result);
void read_result(shards::Reader& reader, RqaResult& result);

}  // namespace clrecur::recurrence
