#include "dispatch/shards/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dispatch/shards/coordinator.hpp"

namespace clrecur::shards {

constexpr std::chrono::milliseconds save_interval{200};

// A run on a context that is spread.
class SpreadRun {
 public:
  SpreadRun(Resources resources, runtime::Stream& stream, const std::function<void(Fingerprint&)>& describe)
      : resources_(std::move(resources)),
        threads_(resources_.devices),
        place_{resources_, threads_, stream},
        is_lead_(!resources_.cluster || resources_.cluster->place().rank == 0) {
    if (resources_.cluster || resources_.store) describe(job_);
    if (job_.revision.empty()) return;
    const Fingerprint revised = Fingerprint(job_).text(job_.revision);
    const Store* store = resources_.store.get();
    is_earlier_ = told_by_lead(store != nullptr && !store->holds(revised.value()) &&
                               (store->holds(job_.value()) || (job_.alias && store->holds(*job_.alias))));
    if (is_earlier_) return;
    job_ = revised;
    job_.alias.reset();
  }
  SpreadRun(const SpreadRun&) = delete;
  SpreadRun& operator=(const SpreadRun&) = delete;

  ~SpreadRun() {
    try {
      if (resources_.store && (is_interrupted_ || resources_.store->is_due({}))) save();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the store tries again as it ends
    }
  }

  [[nodiscard]] const WorkerThreads& threads() const { return threads_; }
  [[nodiscard]] bool is_earlier() const { return is_earlier_; }

  [[nodiscard]] std::size_t breadth() const {
    const bool shares_searches = resources_.shard && !resources_.shard->exchange.empty();
    return threads_.size() * (resources_.cluster ? resources_.cluster->place().ranks : 1) *
           (shares_searches ? resources_.shard->count : 1);
  }

  std::vector<Piece> compute(const Stage& stage) {
    place_.stream.finish();  // its time is added to the workers', and so must not overlap theirs
    const Fingerprint key = Fingerprint(stage.key).text(stage.name);
    if (resources_.shard && stage.events) {
      resources_.store->add_terms(Fingerprint(key).number(stage.units).number(stage.goal).value());
    }
    const bool steers = stage.steers || (resources_.shard && resources_.shard->needs_all);
    if (!resources_.shard || (steers && resources_.shard->exchange.empty())) {
      return compute(stage, key, whole_quota(stage));
    }
    if (steers) return compute_by_exchange(stage, key);
    return compute(stage, key, shard_quota(stage, resources_.shard->index, resources_.shard->count));
  }

 private:
  // Only the lead has the checkpoint. It tells the other ranks through a stage that is finished as it opens.
  bool told_by_lead(bool answer) {
    if (!resources_.cluster) return answer;
    const Stage stage{.name = "checkpoint"};
    const std::uint64_t name = Fingerprint(job_).text(job_.revision).value();
    if (!is_lead_) return Reader(follow_stage(place_, stage, name).at(0).bytes).number() != 0;
    const auto open = [&](Ledger& ledger) { ledger.add({{{0, 1}}, Writer().number(answer ? 1 : 0).bytes}); };
    lead_stage(place_, stage, name, whole_quota(stage), {open, [](const Ledger&, bool) { return true; }});
    return answer;
  }

  // A full disk is no reason to give up hours of work.
  void save() {
    try {
      resources_.store->save();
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
    Store* store = resources_.store.get();
    std::uint64_t job = 0;
    const auto open = [&](Ledger& ledger) {
      if (store == nullptr) return;
      job = store->claim(job_);
      for (Piece& piece : store->pieces(job, key.value())) ledger.add(std::move(piece));
      if (more) more(ledger);
      if (ledger.finished_work() == 0) return;
      place_.stream.log(LogLevel::info, fmt::format("{}: {:.1f}% is stored already", stage.name,
                                                    100 * ledger.finished_work() /
                                                        (ledger.finished_work() + ledger.missing_work())));
    };
    const auto keep = [&](const Ledger& ledger, bool is_last) {
      if (store == nullptr) return true;
      if (!is_last && !store->is_due(save_interval)) return false;
      store->put(job, key.value(), ledger.pieces());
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
    const auto& [index, count, folder, needs_all] = *resources_.shard;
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
        for (Piece& piece : stored.runs[job_.value()][part_key.value()]) ledger.add(std::move(piece));
      });
      if (is_lead_ && is_new) write_stored(file, {}, {{job_.value(), {{part_key.value(), pieces}}}});
      if (is_lead_) resources_.store->put(job_.value(), part_key.value(), {});
      for (Piece& piece : pieces) whole.add(std::move(piece));
    }
    if (is_lead_) resources_.store->put(job_.value(), key.value(), whole.pieces());
    return whole.pieces();
  }

  Resources resources_;
  WorkerThreads threads_;
  Workplace place_;
  bool is_lead_;
  Fingerprint job_;
  bool is_earlier_ = false;
  bool is_interrupted_ = false;
};

bool is_spread(const Context& context) { return Resources::of(context) != nullptr; }

Context whole(const Context& context) {
  if (!is_spread(context) || !Resources::of(context)->shard) return context;
  Resources resources = *Resources::of(context);
  resources.shard->needs_all = true;
  return resources.context_like(context);
}

Run::Run(const Context& context, runtime::Stream& stream, const std::function<void(Fingerprint&)>& describe)
    : stream_(stream) {
  if (is_spread(context)) spread_ = std::make_unique<SpreadRun>(*Resources::of(context), stream, describe);
}

Run::~Run() = default;

std::size_t Run::workers() const { return spread_ ? spread_->threads().size() : 1; }

std::size_t Run::breadth() const { return spread_ ? spread_->breadth() : 1; }

bool Run::is_earlier() const { return spread_ && spread_->is_earlier(); }

std::vector<Piece> Run::compute(const Stage& stage) {
  if (stage.units == 0) return {};
  if (spread_) return spread_->compute(stage);
  const Assignment all{{0, stage.units}, stage.goal};
  std::vector<Piece> pieces{{all, stage.compute({0, stream_}, all)}};
  if (stage.watch) stage.watch(pieces.front().bytes);
  return pieces;
}

Timings Run::timings() {
  Timings total = stream_.timings();
  if (!spread_) return total;
  const Timings workers = spread_->threads().timings();
  return {total.compile + workers.compile, total.transfer + workers.transfer, total.kernel + workers.kernel,
          std::max(total.compute - workers.compile, 0.0)};
}

}  // namespace clrecur::shards
