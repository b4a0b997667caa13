// Every kind of analysis, cut in every way, against the same on one device.

#include "clrecur/recurrence_plot.hpp"
#include "shards/support.hpp"

namespace clrecur::test {
namespace {

using Results = std::vector<RqaResult>;
using Analyse = std::function<Results(const Context&)>;

// A periodic and a constant signal have lines that cross every edge.
Signal signal_for_shards(Random& random, std::size_t samples) {
  const Signal signal = below(random, 6) == 0 ? Signal(samples, 1.5) : any_signal(random, samples);
  return below(random, 4) == 0 ? with_gaps(random, signal, samples / 2) : signal;
}

RqaSpec any_spec(Random& random, bool is_cross) {
  RqaSpec spec{.dim = 1 + below(random, 3), .delay = 1 + below(random, 3)};
  spec.metric = static_cast<Metric>(below(random, 3));
  switch (below(random, 5)) {
    case 0: spec.neighbours = 1 + below(random, 4); break;
    case 1: spec.rate = 0.01 + 0.9 * uniform(random); break;
    default:
      spec.threshold = 0.5;
      spec.threshold_unit = static_cast<ThresholdUnit>(below(random, 4));
      if (below(random, 4) == 0) spec.min_threshold = 0.1;
  }
  spec.theiler = below(random, 4);
  spec.theiler_scope = static_cast<TheilerScope>(below(random, 3));
  spec.border_lines = static_cast<BorderLines>(below(random, 4));
  spec.recurrence_times = below(random, 2) == 0;
  spec.profile = spec.trend = below(random, 2) == 0;
  spec.network = !is_cross && !spec.neighbours && below(random, 3) == 0;
  return spec;
}

// One plot, a cross or a joint plot, windows, a sweep, a batch or rates. The function owns its samples.
Analyse any_analysis(Random& random, int kind) {
  const Signal first = signal_for_shards(random, 40 + below(random, 60));
  const Signal second = signal_for_shards(random, kind == 2 ? first.size() : 40 + below(random, 60));
  const Signal noise = make_signal(random, Texture::noise, 90);
  RqaSpec spec = any_spec(random, kind == 1);
  if (kind <= 2 && spec.rate) {
    // One plot alone is refused if it cannot have the rate.
    const RqaInput input = kind == 0   ? RqaInput(first)
                           : kind == 1 ? cross(first, second)
                                       : joint(first, second);
    if (!rqa_sweep(host(), input, spec, {.rate = {*spec.rate, 1}}).front().has_plot)
      spec.ties = Ties::include;
  }
  return [=](const Context& context) -> Results {
    RqaSpec plain{.dim = spec.dim, .theiler = spec.theiler, .theiler_scope = spec.theiler_scope};
    switch (kind) {
      case 0: return {rqa(context, first, spec)};
      case 1: return {RecurrencePlot(context, cross(first, second), spec).analyse()};
      case 2: return {rqa(context, joint(first, second), spec)};
      case 3: return rqa_windows(context, first, spec, {25, 3});
      case 4:
        plain.normalize = Normalize::zscore;
        return rqa_sweep(context, noise, plain,
                         {.dim = {1, 2}, .rate = {0.1, 0.3}, .lmin = {2, 3}, .windows = Windows{30, 20}});
      case 5: return rqa_sweep(context, first, plain, {.delay = {1, 2, 4}, .threshold = {0.2, 1}});
      case 6: return rqa_batch(context, std::vector<Series>{first, second, noise, first}, spec);
      default:
        Results rates;
        const RqaInput input = spec.dim == 2 ? cross(first, second) : RqaInput(first);
        for (const double rate : recurrence_rates(context, input, plain, std::vector{0.5, 0.1, 2.0})) {
          rates.push_back({.threshold = rate});
        }
        return rates;
    }
  };
}

void for_each_analysis(std::uint64_t seed, int rounds,
                       const std::function<void(Random&, const Analyse&, const Results& expected)>& check) {
  Random random(seed);
  for (int round = 0; round < rounds; ++round) {
    INFO("round ", round);
    const Analyse analyse = any_analysis(random, round % 8);
    check(random, analyse, analyse(host()));
  }
}

void check_on_devices(const Context& devices) {
  const Context context = in_small_shards(devices, 97);
  Random random(5);
  for (const Signal& signal : {make_signal(random, Texture::smooth, 700), Signal(500, 2.5),
                               make_signal(random, Texture::periodic, 600)}) {
    for (const RqaSpec& spec :
         {RqaSpec{.dim = 3, .delay = 6, .threshold = 1}, RqaSpec{.dim = 3, .delay = 6}}) {
      check_same_results({rqa(context, signal, spec)}, {rqa(host(), signal, spec)});
      check_same_results(rqa_windows(context, signal, spec, {50, 2}),
                         rqa_windows(host(), signal, spec, {50, 2}));
    }
  }
}

}  // namespace

TEST_CASE("analyses on several devices equal those on one") {
  for_each_analysis(1, 160, [](Random& random, const Analyse& analyse, const Results& expected) {
    check_same_results(analyse(hosts(1 + below(random, 30))), expected);
  });
}

TEST_CASE("analyses on 1, 2 and 3 ranks equal those on one device, on every rank") {
  for_each_analysis(2, 24, [](Random& random, const Analyse& analyse, const Results& expected) {
    std::vector<Results> found(1 + below(random, 3));
    const auto errors = on_ranks(found.size(), below(random, 2) == 0 ? "host" : "host,host,host,host",
                                 [&](const Context& context, std::size_t rank) {
                                   found[rank] = analyse(in_small_shards(context, 13));
                                 });
    CHECK(errors == std::vector<std::string>(found.size()));
    for (const Results& own : found) check_same_results(own, expected);
  });
}

TEST_CASE("the shards of a job array merge into the whole result, and leave the merge nothing to compute") {
  for_each_analysis(3, 32, [](Random& random, const Analyse& analyse, const Results& expected) {
    const ScratchFolder folder;
    const std::filesystem::path exchange = below(random, 2) == 0 ? folder / "exchange" : "";
    const MergedShards merged(shard_files(folder, host(), 1 + below(random, 5), analyse, exchange));
    CountingHost merging;
    check_same_results(analyse(merged.context(merging.context)), expected);
    CHECK_EQ(merging.shards, 0);
    CHECK_EQ(merged.note(), "note 1");
  });
}

TEST_CASE("one device opened twice gives the twin's histograms") {
  check_on_devices(Context(device_name() + "," + device_name(), {.cache_dir = ""}));
}

TEST_CASE("unlike devices together give the twin's histograms") {
  shards::Resources resources{{device(), host()}};
  if (device().device().kind == DeviceKind::gpu) resources.devices.emplace_back("cpu");
  check_on_devices(resources.context_like(host()));
}

TEST_CASE("a device's ranges of neighbours, distances, rates and nodes add up to the twin's") {
  const Context context = in_small_shards(device(), 61);
  Random random(6);
  const Signal signal = make_signal(random, Texture::decimals, 300);
  for (const RqaSpec& spec :
       {RqaSpec{.dim = 3, .delay = 6, .neighbours = 5}, RqaSpec{.dim = 3,
                                                        .delay = 6,
                                                        .threshold = 0.7,
                                                        .threshold_unit = ThresholdUnit::mean,
                                                        .network = true}}) {
    check_same_results({rqa(context, signal, spec)}, {rqa(host(), signal, spec)});
  }
  const std::vector thresholds{0.0, 0.3, 0.9};
  const RqaSpec spec{.dim = 3, .delay = 6, .inclusive = true};
  CHECK(recurrence_rates(context, signal, spec, thresholds) ==
        recurrence_rates(host(), signal, spec, thresholds));
}

TEST_CASE("a batch splits its long series and leaves its short ones whole" *
          doctest::skip(std::getenv("CLRECUR_TEST_THOROUGH") == nullptr)) {
  Random random(7);
  const Signal few = make_signal(random, Texture::smooth, 100);
  const Signal many = make_signal(random, Texture::smooth, 82'000);
  const std::vector<Series> batch{few, many, few};
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 0.05};
  check_same_results(rqa_batch(in_small_shards(device(), 30'000), batch, spec),
                     rqa_batch(device(), batch, spec));
}

TEST_CASE("lists of devices are checked") {
  CHECK_EQ(devices_of(Context("host, host")).size(), 2);
  CHECK_EQ(devices_of(host()).size(), 1);
  CHECK(devices_of(Context("all")).front().is_default);
  CHECK_THROWS_WITH_AS(Context("host,,host"), "entry 2 of the list of devices 'host,,host' is empty",
                       OptionError);
  CHECK_THROWS_AS(Context("host,all"), OptionError);
  CHECK_THROWS_AS(Context("host,no such device"), DeviceError);
}

TEST_CASE("the ranks of a machine share out a list of devices") {
  std::vector<std::size_t> devices(3);
  on_ranks(3, "host,host,host,host",
           [&](const Context& context, std::size_t rank) { devices[rank] = devices_of(context).size(); });
  CHECK(devices == std::vector<std::size_t>{2, 1, 1});
}

}  // namespace clrecur::test
