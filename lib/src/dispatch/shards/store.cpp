#include "dispatch/shards/store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"

namespace clrecur::shards {

Store::Store(std::filesystem::path checkpoint) : checkpoint_(std::move(checkpoint)) {
  if (checkpoint_.empty()) throw OptionError("the checkpoint's path is empty");
  std::error_code ignored;
  if (std::filesystem::exists(checkpoint_, ignored)) {
    StoredFile stored = read_stored(checkpoint_);
    if (stored.label.count > 0) {
      throw CheckpointError(fmt::format("{} is a shard to merge, not a checkpoint", base::utf8(checkpoint_)));
    }
    jobs_ = std::move(stored.runs);
    for (const auto& [fingerprint, job] : jobs_) unclaimed_.insert(fingerprint);
  }
  const OutputFile trial(checkpoint_);
  // The process may change its folder while the context lives.
  checkpoint_ = std::filesystem::absolute(checkpoint_);
}

Store::~Store() {
  try {
    save();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the calls have returned their results
  }
}

std::uint64_t Store::claim(const Fingerprint& fingerprint) {
  const std::lock_guard lock(mutex_);
  std::uint64_t job = fingerprint.value();
  if (!jobs_.contains(job) && fingerprint.alias && jobs_.contains(*fingerprint.alias))
    job = *fingerprint.alias;
  unclaimed_.erase(job);
  if (jobs_.contains(job)) return job;
  if (is_closed_)
    throw CheckpointError("the shards were computed from other data or parameters than these" +
                          fingerprint.advice);
  if (!unclaimed_.empty()) {
    throw CheckpointError(fmt::format("the checkpoint {} is of other data or parameters; it is left as it is",
                                      base::utf8(checkpoint_)) +
                          fingerprint.advice);
  }
  jobs_.try_emplace(job);
  return job;
}

bool Store::holds(std::uint64_t job) const {
  const std::lock_guard lock(mutex_);
  return jobs_.contains(job);
}

std::vector<Piece> Store::pieces(std::uint64_t job, std::uint64_t stage) const {
  const std::lock_guard lock(mutex_);
  const StoredRun& stages = jobs_.at(job);
  return stages.contains(stage) ? stages.at(stage) : std::vector<Piece>();
}

void Store::put(std::uint64_t job, std::uint64_t stage, std::vector<Piece> pieces) {
  const std::lock_guard lock(mutex_);
  if (pieces.empty()) {
    jobs_[job].erase(stage);
    return;
  }
  jobs_[job][stage] = std::move(pieces);
  has_news_ = true;
}

bool Store::is_due(std::chrono::milliseconds interval) const {
  constexpr std::chrono::milliseconds allowance{50};
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  return !checkpoint_.empty() && now - saved_ >= interval && saving_ <= (now - opened_) / 50 + allowance;
}

void Store::save() {
  const std::lock_guard lock(mutex_);
  if (checkpoint_.empty() || !has_news_) return;
  saved_ = Clock::now();
  write_stored(checkpoint_, {}, jobs_);
  saving_ += Clock::now() - saved_;
  has_news_ = false;
}

void Store::add_terms(std::uint64_t terms) {
  const std::lock_guard lock(mutex_);
  terms_.insert(terms);
}

void Store::save_shard(const std::filesystem::path& path, ShardLabel label) const {
  const std::lock_guard lock(mutex_);
  for (const std::uint64_t terms : terms_) label.terms += terms;
  write_stored(path, label, jobs_);
}

}  // namespace clrecur::shards
