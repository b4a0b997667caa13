// Failures, stopping rules and errors, on stages that only count.

#include <atomic>

#include "shards/support.hpp"

namespace clrecur::test {
namespace {

using shards::Assignment;
using shards::Bytes;
using shards::Piece;
using shards::Stage;
using shards::Worker;

char letter_of(std::uint64_t unit) {
  return static_cast<char>('a' + shards::Fingerprint().number(unit).value() % 26);
}

// Each unit gives a letter, and each 'e' is an event.
Stage letters(std::uint64_t units, std::uint64_t goal = shards::no_goal) {
  Stage stage{.name = "letters", .units = units, .goal = goal};
  stage.compute = [](const Worker&, const Assignment& shard) {
    Bytes text;
    for (std::uint64_t unit = shard.range.first, events = 0;
         unit < shard.range.end && events < shard.event_limit; ++unit) {
      text += letter_of(unit);
      events += text.back() == 'e' ? 1 : 0;
    }
    return text;
  };
  stage.events = [](std::string_view text) { return std::count(text.begin(), text.end(), 'e'); };
  stage.units_in = [](std::string_view text) { return text.size(); };
  return stage;
}

Bytes text_on(const Context& context, const Stage& stage, std::uint64_t job = 0) {
  runtime::Stream stream(context);
  const std::vector<Piece> pieces =
      shards::Run(context, stream, [&](shards::Fingerprint& print) { print.number(job); }).compute(stage);
  return pieces.empty() ? "" : pieces.front().bytes;
}

// The workers that `fails` names throw at their third shard.
Stage failing(const std::function<bool(const Worker&)>& fails, std::atomic<int>& shards) {
  Stage stage = letters(3000);
  stage.compute = [&shards, fails, compute = stage.compute](const Worker& worker, const Assignment& shard) {
    if (fails(worker) && ++shards >= 3) throw DeviceError("it fell off the bus");
    return compute(worker, shard);
  };
  return stage;
}

}  // namespace

TEST_CASE("a stopping rule ends at the same unit however the work is cut") {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const Stage stage = letters(1 + below(random, round % 4 == 0 ? 300 : 1ULL << 62), 1 + below(random, 40));
    const Bytes expected = text_on(host(), stage);
    CHECK_EQ(text_on(hosts(1 + below(random, 200)), stage), expected);
    const ScratchFolder folder;
    const MergedShards merged(shard_files(folder, host(), 1 + below(random, 4),
                                          [&](const Context& shard) { text_on(shard, stage); }));
    CHECK_EQ(text_on(merged.context(hosts(50)), stage), expected);
  }
}

TEST_CASE("a checkpoint goes on to a later goal, and refuses an earlier one") {
  const ScratchFolder folder;
  const auto resumed = [&](const Stage& stage) {
    return text_on(with_checkpoint(hosts(40), folder / "saved"), stage);
  };
  for (const Stage& stage : {letters(100, 50), letters(9000, 10), letters(9000, 10), letters(9000, 30)}) {
    CHECK_EQ(resumed(stage), text_on(host(), stage));
  }
  const std::string saved = contents_of(folder / "saved");
  CHECK_THROWS_AS(resumed(letters(9000, 29)), CheckpointError);
  CHECK_THROWS_AS(resumed(letters(100, 30)), CheckpointError);
  CHECK(contents_of(folder / "saved") == saved);
}

TEST_CASE("shards with different stopping rules do not merge") {
  const ScratchFolder folder;
  std::uint64_t goal = 5;
  const auto files =
      shard_files(folder, host(), 2, [&](const Context& shard) { text_on(shard, letters(999, ++goal)); });
  CHECK_THROWS_AS(MergedShards{files}, CheckpointError);
}

TEST_CASE("the other devices take the shards of one that fails, with one warning") {
  std::vector<std::string> warnings;
  const std::thread::id caller = std::this_thread::get_id();
  const Context context("host,host", {.log = [&](LogLevel level, std::string_view line) {
                          CHECK(std::this_thread::get_id() == caller);
                          if (level == LogLevel::warning) warnings.emplace_back(line);
                        }});
  std::atomic<int> shards = 0;
  const auto first = [](const Worker& worker) {
    worker.stream.log(LogLevel::debug, "at work");
    return worker.index == 0;
  };
  shards = 2;
  CHECK_EQ(text_on(in_small_shards(context, 100), failing(first, shards)), text_on(host(), letters(3000)));
  REQUIRE_EQ(warnings.size(), 1);
  CHECK(warnings.front().ends_with("failed: it fell off the bus; the other devices take its shards"));
  CHECK_THROWS_AS(text_on(hosts(100), failing([](const Worker&) { return true; }, shards)), DeviceError);
}

TEST_CASE("an error on one rank is thrown on all, which stay in step") {
  std::atomic<int> shards = 2;
  std::vector<Bytes> after(3);
  const auto errors = on_ranks(3, "host", [&](const Context& context, std::size_t rank) {
    Stage stage = failing([rank](const Worker&) { return rank == 2; }, shards);
    // The others must leave that rank something to fail at.
    stage.compute = [&, compute = stage.compute](const Worker& worker, const Assignment& shard) {
      while (rank != 2 && shards == 2) std::this_thread::yield();
      return compute(worker, shard);
    };
    try {
      text_on(context, stage);
    } catch (const DeviceError&) {
      after[rank] = text_on(context, letters(500));
      throw;
    }
  });
  for (const std::string& error : errors)
    CHECK((error.starts_with("rank 2: ") && error.ends_with("off the bus")));
  CHECK(after == std::vector(3, text_on(host(), letters(500))));
}

TEST_CASE("ranks with different data are refused") {
  const auto errors = on_ranks(
      2, "host", [](const Context& context, std::size_t rank) { text_on(context, letters(50), rank); });
  CHECK(errors == std::vector<std::string>(2, "rank 1 has other data or parameters than rank 0"));
}

TEST_CASE("cancelling stops the devices in mid-shard") {
  Stage endless = letters(10);
  endless.compute = [](const Worker& worker, const Assignment&) -> Bytes {
    while (true) worker.stream.progress("endless", 0);
  };
  CHECK_THROWS_AS(text_on(hosts(1).with_progress([](const Progress&) { return false; }), endless), Cancelled);
}

}  // namespace clrecur::test
