// Checkpoints and the files of shards.

#include "shards/support.hpp"

namespace clrecur::test {
namespace {

namespace fs = std::filesystem;

// The stored samples are of these calls, which must never change.
std::vector<RqaResult> sample_calls(const Context& context) {
  Signal signal;
  for (int sample = 0; sample < 60; ++sample) signal.push_back(sample * sample % 17 / 4.0);
  std::vector<RqaResult> results = rqa_windows(
      context, signal, {.dim = 2, .trend = true, .network = true, .ties = Ties::include}, {20, 10});
  for (const RqaSpec& spec :
       {RqaSpec{.dim = 2,
       .border_lines = BorderLines::extend,
       .recurrence_times = true,
       .profile = true,
       .ties = Ties::include},
        RqaSpec{.neighbours = 3},
        RqaSpec{.threshold = 0.5, .threshold_unit = ThresholdUnit::mean, .network = true}}) {
    results.push_back(rqa(context, signal, spec));
  }
  results.push_back(rqa_batch(context, std::vector<Series>{signal, signal}, {.threshold = 1}).back());
  results.push_back({.threshold = recurrence_rates(context, signal, {}, std::vector{1.0}).front()});
  return results;
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const CheckpointError& error) {
    return error.what();
  }
  return "no refusal";
}

bool tells(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE(
    "a run that is stopped after any shard resumes on other devices, and a finished one computes nothing") {
  const std::vector<RqaResult> expected = sample_calls(host());
  const ScratchFolder folder;
  Random random(1);
  std::size_t attempts = 0;
  for (bool is_done = false; !is_done && attempts < 200; ++attempts) {
    std::size_t allowed = 1 + below(random, 12);
    const Context stopping(attempts % 2 == 0 ? "host" : "host,host",
                           {.log = [&](LogLevel, std::string_view line) {
                             if (line.starts_with("shard of") && allowed-- == 0) throw Cancelled();
                           }});
    try {
      check_same_results(sample_calls(with_checkpoint(in_small_shards(stopping, 7), folder / "saved")),
                         expected);
      is_done = true;
    } catch (const Cancelled&) {
      REQUIRE(fs::exists(folder / "saved"));
    }
  }
  CHECK_GT(attempts, 5);
  CountingHost again;
  check_same_results(sample_calls(with_checkpoint(again.context, folder / "saved")), expected);
  CHECK_EQ(again.shards, 0);
}

TEST_CASE("a checkpoint of other data or parameters is refused and left as it is") {
  const ScratchFolder folder;
  Signal signal{1, 2, 3, 1, 2, 3, 1, 2};
  rqa(with_checkpoint(host(), folder / "saved"), signal, {.threshold = 1});
  const std::string saved = contents_of(folder / "saved");
  const auto check_refused = [&](const RqaInput& input, const RqaSpec& spec) {
    CHECK(tells(refusal_of([&] { rqa(with_checkpoint(host(), folder / "saved"), input, spec); }),
                "saved is of other data or parameters"));
    CHECK(contents_of(folder / "saved") == saved);
  };
  check_refused(signal, {.threshold = 1.5});
  check_refused(signal, {.threshold = 1, .theiler = 0});
  check_refused(Series(signal, 2), {.threshold = 1});
  check_refused(cross(signal, signal), {.threshold = 1});
  signal.back() = std::nextafter(2, 3);
  check_refused(signal, {.threshold = 1});
}

TEST_CASE("a checkpoint with any byte changed or cut off is refused and left as it is") {
  const ScratchFolder folder;
  rqa(with_checkpoint(host(), folder / "saved"), Signal{1, 2, 3, 1, 2}, {.threshold = 1});
  const std::string saved = contents_of(folder / "saved");
  const auto refusal_for = [&](const std::string& bytes) {
    std::ofstream(folder / "bad", std::ios::binary) << bytes;
    std::string refusal = refusal_of([&] { with_checkpoint(host(), folder / "bad"); });
    CHECK(contents_of(folder / "bad") == bytes);
    return refusal;
  };
  for (std::size_t place = 0; place < saved.size(); ++place) {
    std::string changed = saved;
    changed[place] ^= 4;
    CHECK(tells(refusal_for(changed), "bad "));
    CHECK(tells(refusal_for(saved.substr(0, place)), place == 0 ? "bad is empty" : "bad is damaged"));
  }
  std::string newer = saved;
  newer[saved.find('\n') + 1] = 2;
  CHECK(tells(refusal_for(newer), "has format version 2, but this clrecur reads only up to version 1"));
  CHECK_THROWS_AS(with_checkpoint(host(), folder / "no folder" / "saved"), FileError);
}

TEST_CASE("a merge refuses shards that are missing, repeated or mismatched") {
  const ScratchFolder folder;
  const auto save = [&](const char* name, std::size_t number, std::size_t count, double threshold) {
    const Shard shard(host(), number, count);
    rqa(shard.context(), Signal{1, 2, 3, 1, 2}, {.threshold = threshold});
    shard.save(folder / name);
    return folder / name;
  };
  const fs::path first = save("a", 1, 3, 1);
  const fs::path second = save("b", 2, 3, 1);
  const auto refusal = [](const std::vector<fs::path>& files) {
    return refusal_of([&] { MergedShards{files}; });
  };
  CHECK_EQ(refusal({second}), "shards 1, 3 of 3 are missing");
  CHECK(tells(refusal({first, second, save("c", 2, 3, 1)}), "shard 2 of 3 is repeated"));
  CHECK(tells(refusal({first, second, save("c", 3, 4, 1)}), "c is one of 4"));
  CHECK(tells(refusal({first, second, save("c", 3, 3, 2)}), "c is of other data or parameters"));
  CHECK(tells(refusal_of([&] { with_checkpoint(host(), first); }), "is a shard to merge"));
  const MergedShards merged(std::vector{first, second, save("c", 3, 3, 1)});
  CHECK_THROWS_AS(rqa(merged.context(host()), Signal{1, 2, 3, 1, 1}, {.threshold = 1}), CheckpointError);
  CHECK_THROWS_AS(Shard(host(), 0, 3), OptionError);
  CHECK_THROWS_AS(Shard(host(), 4, 3), OptionError);
}

TEST_CASE("shards that exchange their searches make each part of them once") {
  const auto shards_computed = [](bool exchanges) {
    const ScratchFolder folder;
    CountingHost counting;
    shard_files(folder, in_small_shards(counting.context, 1), 4, sample_calls,
                exchanges ? folder / "parts" : "");
    return counting.shards;
  };
  CountingHost whole;
  sample_calls(in_small_shards(whole.context, 1));
  CHECK_EQ(shards_computed(true), whole.shards);
  CHECK_GT(shards_computed(false), whole.shards + 3 * 60);
}

TEST_CASE("shards, ranks and checkpoints treat ties as one device does") {
  Random random(2);
  // Its windows are fine, coarse and constant.
  Signal signal = make_signal(random, Texture::noise, 240);
  for (double& value : std::span(signal).subspan(60)) value = std::round(4 * value);
  std::fill(signal.begin() + 180, signal.end(), 1);
  const auto calls = [&](const Context& context) {
    std::vector<RqaResult> results = rqa_windows(context, signal, {}, {60, 60});
    for (const RqaResult& window : rqa_windows(context, signal, {.rate = 0.05, .trend = true}, {60, 60}))
      results.push_back(window);
    results.push_back(rqa(context, std::span<const double>(signal).subspan(60, 120), {.rate = 0.08}));
    return results;
  };
  const std::vector<RqaResult> expected = calls(host());
  REQUIRE((expected[3].threshold == 0 && !expected[7].has_plot && expected[8].spec.ties == Ties::spread));
  const ScratchFolder folder;
  const MergedShards merged(shard_files(folder, hosts(9), 3, calls, folder / "parts"));
  check_same_results(calls(with_checkpoint(hosts(9), folder / "saved")), expected);
  CountingHost counting;
  check_same_results(calls(merged.context(counting.context)), expected);
  check_same_results(calls(with_checkpoint(counting.context, folder / "saved")), expected);
  CHECK_EQ(counting.shards, 0);
  std::vector<RqaResult> of_ranks[2];
  on_ranks(2, "host", [&](const Context& context, std::size_t rank) { of_ranks[rank] = calls(context); });
  for (const std::vector<RqaResult>& results : of_ranks) check_same_results(results, expected);
}

TEST_CASE("a checkpoint with all ties is resumed by default only where they do not matter") {
  Random random(3);
  const Signal fine = make_signal(random, Texture::noise, 120);
  Signal coarse = fine;
  for (double& value : coarse) value = std::round(4 * value);
  for (const Sweep& sweep : {Sweep{}, Sweep{.windows = Windows{60}}}) {
    for (const TheilerScope scope : {TheilerScope::diagonals, TheilerScope::lines}) {
      const ScratchFolder folder;
      CountingHost counting;
      const auto analyse = [&](const Signal& signal, Ties ties, const char* file) {
        counting.shards = 0;
        return rqa_sweep(with_checkpoint(counting.context, folder / file), signal,
                         {.theiler_scope = scope, .ties = ties}, sweep);
      };
      const std::vector<RqaResult> stored = analyse(fine, Ties::include, "fine");
      check_same_results(analyse(fine, Ties::spread, "fine"), stored);
      CHECK_EQ(counting.shards, 0);

      const std::vector<RqaResult> included = analyse(coarse, Ties::include, "coarse");
      CHECK(tells(refusal_of([&] { analyse(coarse, Ties::spread, "coarse"); }), "give ties include"));
      const auto errors_of_ranks = [&](const Signal& signal, const char* file) {
        return on_ranks(2, "host", [&](const Context& context, std::size_t) {
          rqa_sweep(with_checkpoint(context, folder / file), signal, {.theiler_scope = scope}, sweep);
        });
      };
      CHECK(errors_of_ranks(fine, "fine") == std::vector<std::string>(2));
      for (const std::string& error : errors_of_ranks(coarse, "coarse"))
        CHECK(tells(error, "give ties include"));
      check_same_results(analyse(coarse, Ties::include, "coarse"), included);
      CHECK_EQ(counting.shards, 0);

      analyse(coarse, Ties::spread, "spread");
      CHECK(tells(refusal_of([&] { analyse(coarse, Ties::include, "spread"); }), "other data or parameters"));
    }
  }
}

TEST_CASE("files of format 1 give their results with nothing computed") {
  const fs::path samples = CLRECUR_SAMPLE_FOLDER;
  const ScratchFolder folder;
  fs::copy_file(samples / "format_1.checkpoint", folder / "saved");
  const MergedShards merged(std::vector{samples / "format_1_a.shard", samples / "format_1_b.shard"});
  CountingHost counting;
  for (const Context& context :
       {with_checkpoint(counting.context, folder / "saved"), merged.context(counting.context)}) {
    check_same_results(sample_calls(context), sample_calls(host()));
  }
  CHECK_EQ(counting.shards, 0);
}

}  // namespace clrecur::test
