#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "base/paths.hpp"
#include "dispatch/several.hpp"

namespace clrecur {
namespace shards {
namespace {

constexpr std::size_t max_shards = 100'000;

Context shard_context(const Context& context, std::size_t number, std::size_t count,
                      const std::filesystem::path& exchange) {
  if (count == 0 || count > max_shards) {
    throw OptionError(fmt::format("a job has from 1 to {} shards, not {}", max_shards, count));
  }
  if (number == 0 || number > count) {
    throw OptionError(fmt::format("the shards count from 1 to {}; there is no shard {}", count, number));
  }
  std::error_code error;
  if (!exchange.empty()) std::filesystem::create_directories(exchange, error);
  if (error)
    throw FileError(fmt::format("cannot make the folder {}: {}", base::utf8(exchange), error.message()));
  Resources resources = dispatch::resources_of(context);
  resources.shard = {number - 1, count, exchange};
  if (!resources.store) resources.store = std::make_shared<Store>();
  return resources.context_like(context);
}

bool have_same_runs(const StoredRuns& first, const StoredRuns& second) {
  return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [](const auto& one, const auto& other) { return one.first == other.first; });
}

// Every shard has the stages that steer in full, and one copy will do.
void add_pieces(StoredRuns& merged, StoredRuns more) {
  for (auto& [job, stages] : more) {
    StoredRun& known = merged[job];
    for (auto& [key, pieces] : stages) {
      std::vector<Piece>& all = known[key];
      if (!all.empty() && !pieces.empty() && all.front().range == pieces.front().range) continue;
      std::move(pieces.begin(), pieces.end(), std::back_inserter(all));
    }
  }
}

void check_none_missing(const std::map<std::uint64_t, std::string>& given, std::uint64_t count) {
  constexpr std::size_t most_named = 20;
  const std::uint64_t missing = count - given.size();
  if (missing == 0) return;
  std::string numbers;
  for (std::uint64_t number = 1, named = 0; number <= count && named < most_named; ++number) {
    if (!given.contains(number)) numbers += fmt::format("{}{}", named++ == 0 ? "" : ", ", number);
  }
  if (missing > most_named) numbers += fmt::format(" and {} more", missing - most_named);
  throw CheckpointError(fmt::format("shard{} {} of {} {} missing", missing == 1 ? "" : "s", numbers, count,
                                    missing == 1 ? "is" : "are"));
}

}  // namespace
}  // namespace shards

Shard::Shard(const Context& context, std::size_t number, std::size_t count,
             const std::filesystem::path& exchange)
    : context_(shards::shard_context(context, number, count, exchange)) {}

void Shard::save(const std::filesystem::path& file, std::string_view note) const {
  const shards::Resources& resources = *shards::Resources::of(context_);
  if (resources.cluster && resources.cluster->place().rank != 0) return;
  resources.store->save_shard(file, {resources.shard->index + 1, resources.shard->count, std::string(note)});
}

MergedShards::MergedShards(std::span<const std::filesystem::path> files) {
  if (files.empty()) throw OptionError("there are no shards to merge");
  shards::StoredRuns merged;
  std::map<std::uint64_t, std::string> given;
  std::uint64_t count = 0;
  std::uint64_t terms = 0;
  for (const std::filesystem::path& file : files) {
    auto [label, runs] = shards::read_stored(file);
    const std::string name = base::utf8(file);
    if (label.count == 0) throw CheckpointError(fmt::format("{} is a checkpoint, not a shard", name));
    if (!given.empty() && label.count != count) {
      throw CheckpointError(fmt::format("the shards do not match: {} is one of {}, but {} is one of {}", name,
                                        label.count, base::utf8(files.front()), count));
    }
    if (!given.empty() && (label.terms != terms || !shards::have_same_runs(merged, runs))) {
      throw CheckpointError(fmt::format("the shards do not match: {} is of other data or parameters than {}",
                                        name, base::utf8(files.front())));
    }
    count = label.count;
    terms = label.terms;
    if (!given.emplace(label.number, name).second) {
      throw CheckpointError(fmt::format("shard {} of {} is repeated: {} and {}", label.number, count,
                                        given[label.number], name));
    }
    if (label.number == 1) note_ = std::move(label.note);
    shards::add_pieces(merged, std::move(runs));
  }
  shards::check_none_missing(given, count);
  store_ = std::make_shared<shards::Store>(std::move(merged));
}

Context MergedShards::context(const Context& context) const {
  shards::Resources resources = dispatch::resources_of(context);
  resources.store = store_;
  resources.shard.reset();
  return resources.context_like(context);
}

}  // namespace clrecur
