#include "dispatch/shards/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dispatch/shards/coordinator.hpp"

namespace clrecur::shards {

constexpr std::chrono::milliseconds save_interval{200};

// A run on a context with a team.
class TeamRun {
 public:
  TeamRun(Team team, runtime::Stream& stream, const std::function<void(Fingerprint&)>& describe)
      : team_(std::move(team)),
        crew_(team_.devices),
        place_{team_, crew_, stream},
        is_lead_(!team_.cluster || team_.cluster->place().rank == 0) {
    if (team_.cluster || team_.store) describe(job_);
  }
  TeamRun(const TeamRun&) = delete;
  TeamRun& operator=(const TeamRun&) = delete;

  ~TeamRun() {
    try {
      if (team_.store && (is_interrupted_ || team_.store->is_due({}))) save();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the store tries again as it ends
    }
  }

  [[nodiscard]] const Crew& crew() const { return crew_; }

  [[nodiscard]] std::size_t breadth() const {
    const bool shares_searches = team_.shard && !team_.shard->exchange.empty();
    return crew_.size() * (team_.cluster ? team_.cluster->place().ranks : 1) *
           (shares_searches ? team_.shard->count : 1);
  }

  std::vector<Piece> compute(const Stage& stage) {
    place_.stream.finish();  // its time is added to the workers', and so must not overlap theirs
    const Fingerprint key = Fingerprint(stage.key).text(stage.name);
    if (team_.shard && stage.events) {
      team_.store->add_terms(Fingerprint(key).number(stage.units).number(stage.goal).value());
    }
    const bool steers = stage.steers || (team_.shard && team_.shard->needs_all);
    if (!team_.shard || (steers && team_.shard->exchange.empty())) {
      return compute(stage, key, whole_quota(stage));
    }
    if (steers) return compute_by_exchange(stage, key);
    return compute(stage, key, shard_quota(stage, team_.shard->index, team_.shard->count));
  }

 private:
  // A full disk is no reason to give up hours of work.
  void save() {
    try {
      team_.store->save();
    } catch (const FileError& error) {
      place_.stream.log(LogLevel::warning, fmt::format("the checkpoint is not up to date: {}", error.what()));
    }
  }

  // `more` may add pieces from elsewhere.
  std::vector<Piece> compute(const Stage& stage, const Fingerprint& key, Quota quota,
                             const std::function<void(Ledger&)>& more = {}) {
    const std::uint64_t name =
        Fingerprint(job_).number(key.value()).number(stage.units).number(stage.goal).value();
    if (!is_lead_) return follow_stage(place_, stage, name);
    Store* store = team_.store.get();
    const auto open = [&](Ledger& ledger) {
      if (store == nullptr) return;
      store->claim(job_.value());
      for (Piece& piece : store->pieces(job_.value(), key.value())) ledger.add(std::move(piece));
      if (more) more(ledger);
      if (ledger.finished_work() == 0) return;
      place_.stream.log(LogLevel::info, fmt::format("{}: {:.1f}% is stored already", stage.name,
                                                    100 * ledger.finished_work() /
                                                        (ledger.finished_work() + ledger.missing_work())));
    };
    const auto keep = [&](const Ledger& ledger, bool is_last) {
      if (store == nullptr) return true;
      if (!is_last && !store->is_due(save_interval)) return false;
      store->put(job_.value(), key.value(), ledger.pieces());
      if (!is_last) save();
      return true;
    };
    is_interrupted_ = true;
    std::vector<Piece> pieces = lead_stage(place_, stage, name, std::move(quota), {open, keep});
    is_interrupted_ = false;
    return pieces;
  }

  // Each shard starts with its own part, and goes on with those that no other has left in the folder yet. So
  // none ever waits, and it does not matter how many run at once.
  std::vector<Piece> compute_by_exchange(const Stage& stage, const Fingerprint& key) {
    const auto& [index, count, folder, needs_all] = *team_.shard;
    Ledger whole(stage, whole_quota(stage));
    for (Piece& piece : compute(stage, key, {})) whole.add(std::move(piece));
    for (std::uint64_t turn = 0; turn < count && !whole.is_complete(); ++turn) {
      const std::uint64_t part = (index + turn) % count;
      Quota quota = shard_quota(stage, part, count);
      if (quota.ranges.empty()) continue;
      const Fingerprint part_key = Fingerprint(key).number(part).number(count);
      const std::filesystem::path file =
          folder / fmt::format("{:016x}-{:016x}.part", job_.value(), part_key.value());
      bool is_new = true;
      std::vector<Piece> pieces = compute(stage, part_key, std::move(quota), [&](Ledger& ledger) {
        is_new = !std::filesystem::exists(file);
        if (is_new) return;
        StoredFile stored = read_stored(file);
        for (Piece& piece : stored.jobs[job_.value()][part_key.value()]) ledger.add(std::move(piece));
      });
      if (is_lead_ && is_new) write_stored(file, {}, {{job_.value(), {{part_key.value(), pieces}}}});
      if (is_lead_) team_.store->put(job_.value(), part_key.value(), {});
      for (Piece& piece : pieces) whole.add(std::move(piece));
    }
    if (is_lead_) team_.store->put(job_.value(), key.value(), whole.pieces());
    return whole.pieces();
  }

  Team team_;
  Crew crew_;
  Workplace place_;
  bool is_lead_;
  Fingerprint job_;
  bool is_interrupted_ = false;
};

bool is_spread(const Context& context) { return Team::of(context) != nullptr; }

bool is_partial(const Context& context) {
  return is_spread(context) && Team::of(context)->shard && !Team::of(context)->shard->needs_all;
}

class Run::State {
 public:
  Context context;
  runtime::Stream& stream;
  std::optional<TeamRun> team;
};

Run::Run(const Context& context, runtime::Stream& stream, const std::function<void(Fingerprint&)>& describe)
    : state_(new State{context, stream}) {
  if (is_spread(context)) state_->team.emplace(*Team::of(context), stream, describe);
}

Run::~Run() = default;

std::size_t Run::workers() const { return state_->team ? state_->team->crew().size() : 1; }

std::size_t Run::breadth() const { return state_->team ? state_->team->breadth() : 1; }

std::vector<Piece> Run::compute(const Stage& stage) {
  if (stage.units == 0) return {};
  if (state_->team) return state_->team->compute(stage);
  const Assignment all{{0, stage.units}, stage.goal};
  std::vector<Piece> pieces{{all, stage.compute({0, state_->context, state_->stream}, all)}};
  if (stage.watch) stage.watch(pieces.front().bytes);
  return pieces;
}

Timings Run::timings() {
  Timings total = state_->stream.timings();
  if (!state_->team) return total;
  const Timings workers = state_->team->crew().timings();
  return {total.compile + workers.compile, total.transfer + workers.transfer, total.kernel + workers.kernel,
          std::max(total.compute - workers.compile, 0.0)};
}

}  // namespace clrecur::shards
