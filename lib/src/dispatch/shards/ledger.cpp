#include "dispatch/shards/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "clrecur/error.hpp"

namespace clrecur::shards {
namespace {

// Nobody knows where the goal is reached, so the shards take turns, in blocks that grow slowly.
std::vector<Range> blocks_in_turn(std::uint64_t units, std::uint64_t index, std::uint64_t count) {
  constexpr std::uint64_t first_block = 64;
  std::vector<Range> blocks;
  for (std::uint64_t first = 0; first < units;) {
    const std::uint64_t left = units - first;
    const std::uint64_t block = std::min(std::max(first_block, first / (8 * count)), (left - 1) / count + 1);
    const auto edge = [&](std::uint64_t turn) { return first + (turn > left / block ? left : turn * block); };
    if (edge(index) < units) blocks.push_back({edge(index), edge(index + 1)});
    first = edge(count);
  }
  return blocks;
}

}  // namespace

Quota whole_quota(const Stage& stage) { return {without({{0, stage.units}}, {}), stage.goal}; }

Quota shard_quota(const Stage& stage, std::uint64_t index, std::uint64_t count) {
  if (stage.goal != no_goal) {
    // A shard that stops before the whole job would leaves work to the merge. Three deviations make that
    // rare.
    const double mean = static_cast<double>(stage.goal) / static_cast<double>(count);
    const double enough = mean + 3 * std::sqrt(mean) + 3;
    return {blocks_in_turn(stage.units, index, count),
            enough < static_cast<double>(stage.goal) ? static_cast<std::uint64_t>(enough) : stage.goal};
  }
  const Range all{0, stage.units};
  const auto edge = [&](std::uint64_t shard) {
    if (shard == 0 || shard == count) return shard == 0 ? 0 : stage.units;
    return start_with_work(stage, all,
                           work_in(stage, all) * static_cast<double>(shard) / static_cast<double>(count))
        .end;
  };
  return {without({{edge(index), edge(index + 1)}}, {})};
}

double work_in(const Stage& stage, Range range) {
  if (!stage.work_before) return static_cast<double>(range.size());
  return stage.work_before(range.end) - stage.work_before(range.first);
}

Range start_with_work(const Stage& stage, Range range, double work) {
  std::uint64_t too_short = range.first;
  while (range.end - too_short > 1) {
    const std::uint64_t middle = too_short + (range.end - too_short) / 2;
    (work_in(stage, {range.first, middle}) >= work ? range.end : too_short) = middle;
  }
  return range;
}

std::vector<Range> without(const std::vector<Range>& ranges, Range removed) {
  std::vector<Range> left;
  for (const Range& range : ranges) {
    const Range before{range.first, std::min(range.end, removed.first)};
    const Range after{std::max(range.first, removed.end), range.end};
    if (before.first < before.end) left.push_back(before);
    if (after.first < after.end) left.push_back(after);
  }
  return left;
}

Ledger::Ledger(const Stage& stage, Quota quota)
    : stage_(stage), quota_(std::move(quota)), missing_(quota_.ranges) {}

void Ledger::add(Piece piece) {
  if (stage_.units_in) piece.range.end = piece.range.first + stage_.units_in(piece.bytes);
  const Range range = piece.range;
  const std::uint64_t events = stage_.goal == no_goal ? 0 : stage_.events(piece.bytes);
  check_stored(range.first < range.end);
  if (range.end > stage_.units ||
      (range.first == 0 && events >= stage_.goal && piece.event_limit != stage_.goal)) {
    throw CheckpointError(
        fmt::format("the stored {} go further than this run asks; they are left as they are", stage_.name));
  }
  const auto next = entries_.lower_bound(range.first);
  if (next != entries_.end() && next->first < range.end) return;
  if (next != entries_.begin() && std::prev(next)->second.piece.range.end > range.first) return;

  const auto entry = entries_.emplace_hint(next, range.first, Entry{std::move(piece), events});
  missing_ = without(missing_, range);
  if (stage_.goal == no_goal) return join_neighbours(entry);
  cut_at_goal();
  grow_prefix();
}

void Ledger::join_next(Entries::iterator entry) {
  Piece& piece = entry->second.piece;
  const auto next = std::next(entry);
  if (stage_.join) {
    stage_.join(piece.bytes, next->second.piece.bytes);
  } else {
    piece.bytes += next->second.piece.bytes;
  }
  piece.range.end = next->second.piece.range.end;
  entry->second.events += next->second.events;
  entries_.erase(next);
}

void Ledger::join_neighbours(Entries::iterator entry) {
  if (entries_.contains(entry->second.piece.range.end)) join_next(entry);
  if (entry != entries_.begin() && std::prev(entry)->second.piece.range.end == entry->first) {
    join_next(std::prev(entry));
  }
}

// With a goal only the prefix is joined, so that the piece that passes the goal stays short. Unless that
// piece knew exactly how many events were lacking, it has gone too far and is computed again.
void Ledger::grow_prefix() {
  if (prefix() == nullptr) return;
  const Entry& head = entries_.begin()->second;
  for (auto next = entries_.find(head.piece.range.end); next != entries_.end();
       next = entries_.find(head.piece.range.end)) {
    const std::uint64_t lacking = stage_.goal - head.events;
    if (next->second.events >= lacking && next->second.piece.event_limit != lacking) {
      missing_ = {next->second.piece.range};
      entries_.erase(next);
      return;
    }
    join_next(entries_.begin());
    entries_.begin()->second.piece.event_limit = stage_.goal;
  }
}

void Ledger::cut_at_goal() {
  std::uint64_t events = 0;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    events += entry->second.events;
    if (events >= quota_.goal) missing_ = without(missing_, {entry->second.piece.range.end, stage_.units});
    if (events < stage_.goal) continue;
    entries_.erase(std::next(entry), entries_.end());
    return;
  }
}

double Ledger::finished_work() const {
  double work = 0;
  for (const auto& [first, entry] : entries_) work += work_in(stage_, entry.piece.range);
  return work;
}

double Ledger::missing_work() const {
  double work = 0;
  for (const Range& range : missing_) work += work_in(stage_, range);
  std::uint64_t events = 0;
  for (const auto& [first, entry] : entries_) events += entry.events;
  if (events == 0 || events >= quota_.goal) return work;
  return std::min(work,
                  finished_work() * static_cast<double>(quota_.goal - events) / static_cast<double>(events));
}

std::uint64_t Ledger::event_limit(std::uint64_t unit) const {
  std::uint64_t limit = stage_.goal;
  for (const auto& [first, entry] : entries_) limit -= first < unit ? entry.events : 0;
  return limit;
}

const Piece* Ledger::prefix() const { return entries_.contains(0) ? &entries_.at(0).piece : nullptr; }

std::vector<Piece> Ledger::pieces() const {
  std::vector<Piece> pieces;
  pieces.reserve(entries_.size());
  for (const auto& [first, entry] : entries_) pieces.push_back(entry.piece);
  return pieces;
}

}  // namespace clrecur::shards
