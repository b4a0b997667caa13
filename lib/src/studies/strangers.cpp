#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/clock.hpp"
#include "clrecur/coupling.hpp"
#include "random/draws.hpp"
#include "recurrence/own_series.hpp"
#include "recurrence/prepared.hpp"
#include "recurrence/ties.hpp"

namespace clrecur {
namespace studies {
namespace {

constexpr std::size_t max_study_pairs = 1000;
constexpr std::size_t strangers_at_once = 4096;
constexpr std::size_t pairings = 9999;
constexpr std::uint64_t pairing_seed = 0x7061697273;

Series& second_of(RqaInput& pair) { return pair.cross ? *pair.cross : pair.joint.front().series; }

// For each series, the place of the first one with the same samples.
std::vector<std::size_t> identities(std::span<const Series> all) {
  std::vector<std::size_t> found;
  for (const Series& series : all) {
    const auto is_same = [&](const Series& other) {
      return std::ranges::equal(series.values(), other.values(), [](double one, double two) {
        return one == two || (std::isnan(one) && std::isnan(two));
      });
    };
    found.push_back(static_cast<std::size_t>(std::ranges::find_if(all, is_same) - all.begin()));
  }
  return found;
}

/// One measure of each first series with each second one.
struct PairTable {
  std::size_t pairs;
  std::vector<double> values = std::vector<double>(pairs * pairs, base::not_a_number);

  [[nodiscard]] double at(std::size_t first, std::size_t second) const {
    return values[first * pairs + second];
  }
};

double two_sided_p(double value, std::span<const double> others) {
  if (std::isnan(value) || others.empty()) return base::not_a_number;
  // Sums of the same numbers in another order differ in their last digits.
  const double slack = 1e-12 * std::abs(value);
  const auto higher = std::ranges::count_if(others, [&](double other) { return other >= value - slack; });
  const auto lower = std::ranges::count_if(others, [&](double other) { return other <= value + slack; });
  return std::min(1.0, 2 * base::ratio(1 + std::min(higher, lower), 1 + others.size()));
}

Baseline baseline_of(std::string_view name, double value, std::vector<double> strangers) {
  std::erase_if(strangers, [](double other) { return std::isnan(other); });
  const double mean = base::ratio(std::accumulate(strangers.begin(), strangers.end(), 0.0), strangers.size());
  double squares = 0;
  for (const double other : strangers) squares += (other - mean) * (other - mean);
  const double deviation = std::sqrt(base::ratio(squares, std::max<std::size_t>(strangers.size(), 1) - 1));
  return {name, value, mean, deviation, two_sided_p(value, strangers), strangers.size()};
}

double mean_of_pairing(const PairTable& table, std::span<const std::size_t> seconds) {
  double sum = 0;
  std::size_t defined = 0;
  for (std::size_t first = 0; first < table.pairs; ++first) {
    if (const double value = table.at(first, seconds[first]); !std::isnan(value)) {
      sum += value;
      ++defined;
    }
  }
  return base::ratio(sum, defined);
}

// Pairs of strangers share their members, so only whole pairings can be exchanged.
void test_pairings(std::span<const PairTable> tables, std::span<Baseline> baseline) {
  std::vector<std::size_t> seconds(tables.front().pairs);
  std::iota(seconds.begin(), seconds.end(), 0);
  for (std::size_t k = 0; k < tables.size(); ++k) baseline[k].value = mean_of_pairing(tables[k], seconds);
  std::vector<std::vector<double>> means(tables.size());
  for (std::size_t pairing = 0; pairing < pairings; ++pairing) {
    for (std::size_t place = 1; place < seconds.size(); ++place)
      std::swap(seconds[place],
                seconds[random::random_below(pairing_seed, pairing, place, base::uint32(place + 1))]);
    for (std::size_t k = 0; k < tables.size(); ++k) {
      if (const double mean = mean_of_pairing(tables[k], seconds); !std::isnan(mean))
        means[k].push_back(mean);
    }
  }
  for (std::size_t k = 0; k < tables.size(); ++k) baseline[k].p = two_sided_p(baseline[k].value, means[k]);
}

/// Real pairs can be exchanged with strangers only if all their plots have one size, so each series is cut to
/// the shortest of its role.
class StrangerTables {
 public:
  StrangerTables(const Context& context, std::vector<RqaInput> pairs, RqaSpec spec)
      : context_(context), pairs_(std::move(pairs)), spec_(std::move(spec)) {
    spec_.confidence.reset();
    spec_.profile = false;
    for (RqaInput& pair : pairs_) {
      wholes_.push_back(recurrence::in_host_memory(context, pair.series));
      wholes_.push_back(recurrence::in_host_memory(context, second_of(pair)));
      pair.notes.cautions.clear();
    }
    identities_ = identities(wholes_);
    std::array<std::size_t, 2> shortest{SIZE_MAX, SIZE_MAX};
    for (std::size_t member = 0; member < wholes_.size(); ++member)
      shortest[member % 2] = std::min(shortest[member % 2], wholes_[member].length());
    for (const Series& whole : wholes_) {
      const std::size_t length = shortest[members_.size() % 2];
      members_.emplace_back(whole.values().first(length * whole.channels()), whole.channels());
      if (length == whole.length() || !cautions_.empty()) continue;
      cautions_.push_back({"unlike-lengths", fmt::format("the pairs differ in length, so their comparison "
                                                         "with strangers takes only the first {} samples of "
                                                         "each first series, and {} of each second one",
                                                         shortest[0], shortest[1])});
    }
  }

  /// Leaves NaN for two series that are no strangers: they are one, or make a real pair in another row.
  std::vector<PairTable> fill(std::size_t measures) {
    tables_.assign(measures, {pairs_.size()});
    for (std::size_t first = 0; first < pairs_.size(); ++first) {
      std::vector<bool> is_known(members_.size());
      is_known[identities_[2 * first]] = true;
      for (std::size_t member = 0; member < members_.size(); ++member) {
        if (identities_[member] == identities_[2 * first]) is_known[identities_[member ^ 1]] = true;
      }
      for (std::size_t second = 0; second < pairs_.size(); ++second) {
        if (second == first || !is_known[identities_[2 * second + 1]]) add(first, second);
      }
      if (waiting_.size() >= strangers_at_once || first + 1 == pairs_.size()) flush();
    }
    return std::move(tables_);
  }

  [[nodiscard]] const std::vector<Caution>& cautions() const { return cautions_; }

 private:
  void add(std::size_t first, std::size_t second) {
    RqaInput& pair = waiting_.emplace_back(pairs_[first]);
    pair.series = members_[2 * first];
    second_of(pair) = members_[2 * second + 1];
    places_.push_back(first * pairs_.size() + second);
  }

  void flush() {
    const std::vector<RqaResult> results = rqa_pairs(context_, waiting_, spec_);
    for (std::size_t k = 0; k < results.size(); ++k) store(places_[k], results[k]);
    waiting_.clear();
    places_.clear();
  }

  // A shard of a job array has blank results, with fewer measures.
  void store(std::size_t place, const RqaResult& result) {
    const std::vector<Measure> measures = result.measures();
    for (std::size_t k = 0; k < std::min(measures.size(), tables_.size()); ++k)
      tables_[k].values[place] = measures[k].value;
    const auto has_unlike_scales = [](const std::vector<Caution>& cautions) {
      return std::ranges::count(cautions, "unlike-scales", &Caution::kind) > 0;
    };
    if (has_unlike_scales(result.cautions) && !has_unlike_scales(cautions_)) {
      cautions_.push_back(
          {"unlike-scales",
           "some strangers are on very different scales, which alone can set the real pairs apart: take " +
               mention("normalize", "zscore")});
    }
  }

  const Context& context_;
  std::vector<RqaInput> pairs_;
  RqaSpec spec_;
  // The first and the second of each pair, and what is kept of them.
  std::vector<Series> wholes_;
  std::vector<Series> members_;
  std::vector<std::size_t> identities_;
  std::vector<RqaInput> waiting_;
  std::vector<std::size_t> places_;
  std::vector<PairTable> tables_;
  std::vector<Caution> cautions_;
};

}  // namespace
}  // namespace studies

StrangerStudy rqa_strangers(const Context& context, std::span<const RqaInput> pairs, const RqaSpec& spec) {
  using namespace studies;
  validate(spec);
  if (spec.estimate)
    throw OptionError(mention("strangers") + " and " + mention("estimate") + " exclude each other");
  if (pairs.size() < 2 || pairs.size() > max_study_pairs) {
    throw InputError(mention("strangers") +
                     fmt::format(" takes from 2 to {} pairs, not {}", max_study_pairs, pairs.size()));
  }
  std::vector<RqaInput> settled;
  for (const RqaInput& pair : pairs) {
    if (pair.joint.size() + (pair.cross ? 1 : 0) != 1)
      throw OptionError(mention("strangers") + " needs pairs of two series");
    if (has_auto(spec) || (!pair.cross && has_auto(pair.joint.front().spec.value_or(spec))))
      throw OptionError(mention("strangers") +
                        " needs one embedding and Theiler window for all pairs, so none can be auto");
    settled.push_back(settle(context, pair, spec).input);
  }
  const auto began = std::chrono::steady_clock::now();
  StrangerStudy study{rqa_pairs(context, settled, spec)};
  const std::vector<Measure> measures = study.pairs.front().measures();
  StrangerTables strangers(context, std::move(settled), spec);
  const std::vector<PairTable> tables = strangers.fill(measures.size());
  for (std::size_t k = 0; k < tables.size(); ++k) {
    std::vector<double> all;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      std::vector<double> own;
      for (std::size_t other = 0; other < pairs.size(); ++other) {
        if (other == pair) continue;
        own.insert(own.end(), {tables[k].at(pair, other), tables[k].at(other, pair)});
        all.push_back(tables[k].at(pair, other));
      }
      study.pairs[pair].strangers.push_back(
          baseline_of(measures[k].name, tables[k].at(pair, pair), std::move(own)));
    }
    study.baseline.push_back(baseline_of(measures[k].name, 0, std::move(all)));
  }
  test_pairings(tables, study.baseline);
  const double seconds = base::seconds_since(began);
  // A fixed RR differs only by the rounding of its rank.
  const bool has_fixed_rate =
      pairs.front().cross && std::ranges::all_of(study.pairs, recurrence::is_rate_fixed);
  if (has_fixed_rate) study.baseline.front().p = base::not_a_number;
  for (RqaResult& result : study.pairs) {
    result.seconds.compute = seconds - result.seconds.compile;
    if (has_fixed_rate) result.strangers.front().p = base::not_a_number;
    for (const Caution& caution : strangers.cautions()) {
      if (std::ranges::count(result.cautions, caution.kind, &Caution::kind) == 0)
        result.cautions.push_back(caution);
    }
  }
  return study;
}

}  // namespace clrecur
