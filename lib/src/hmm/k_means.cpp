#include "hmm/k_means.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "random/draws.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::size_t lloyd_rounds = 12;
constexpr std::size_t seeding_rounds = 64;

// As in cl/hmm/k_means.cl.
struct Round {
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;
  std::uint32_t selected = 0;
  std::uint32_t slices = 0;
  std::uint32_t centres = 0;
  std::uint32_t by_distance = 0;
};

struct CentreSums {
  double count = 0;
  double deviations = 0;
  double squares = 0;
};

// Each call is one round of the kernel `assign_to_centres`, or of its twin where the values are on the host.
class KMeans {
 public:
  KMeans(const Reals& reals, const Observations& data, std::size_t count, std::uint64_t seed,
         std::uint64_t stream)
      : reals_(reals), data_(data), weights_(data.channels, 1) {
    const std::size_t selected = std::min(data.steps, std::clamp<std::size_t>(128 * count, 4096, 32768));
    round_ = {seed, stream, uint32(selected), uint32(std::min<std::size_t>(selected, 256))};
  }

  std::vector<double>& weights() { return weights_; }

  // Moves each centre to the mean of its steps, and returns each feature's variance around the centres.
  std::vector<double> improve(std::vector<double>& centres, bool moves = true) {
    run(centres, false, true);
    std::vector<CentreSums> features(data_.channels);
    for (std::size_t i = 0; i < centres.size(); ++i) {
      const CentreSums& own = sums_[i];
      const double move = moves && own.count > 0 ? own.deviations / own.count : 0;
      centres[i] += move;
      features[i % data_.channels].count += own.count;
      features[i % data_.channels].squares += own.squares - move * own.deviations;
    }
    std::vector<double> variances;
    for (const CentreSums& own : features) {
      if (!std::isfinite(own.squares)) {
        throw InputError(fmt::format("the values of column {}, counted from 0, are too large to square",
                                     variances.size()));
      }
      variances.push_back(own.count > 0 ? std::max(own.squares, 0.0) / own.count : 0);
    }
    return variances;
  }

  // Adds at most `count` steps to the centres. A missing feature takes its mean.
  void seed(std::vector<double>& centres, std::size_t count, const std::vector<double>& means,
            bool by_distance) {
    run(by_distance ? centres : means, by_distance, false);
    const std::size_t taken = std::min<std::size_t>(count, round_.slices);
    const std::vector<double> rows = data_.values.empty() ? picks_on_device(taken) : picks(taken);
    for (std::size_t i = 0; i < rows.size(); ++i)
      centres.push_back(std::isnan(rows[i]) ? means[i % data_.channels] : rows[i]);
  }

 private:
  void run(const std::vector<double>& centres, bool by_distance, bool wants_sums) {
    reals_.stream().progress("clusters", 0);
    ++round_.stream;
    round_.centres = uint32(centres.size() / data_.channels);
    round_.by_distance = by_distance ? 1 : 0;
    sums_.assign(centres.size(), {});
    if (data_.values.empty()) return run_on_device(centres, wants_sums);
    keys_.assign(round_.slices, -1);
    picked_steps_.resize(round_.slices);
    for (std::size_t index = 0; index < round_.selected; ++index) visit(centres, index);
  }

  void visit(const std::vector<double>& centres, std::size_t index) {
    const std::size_t channels = data_.channels;
    const std::size_t first = index * data_.steps / round_.selected;
    const std::size_t end = (index + 1) * data_.steps / round_.selected;
    const std::size_t step = first + random::random_word(round_.seed, 0, index) % (end - first);
    const double* row = &data_.values[step * channels];
    double least = base::infinity;
    std::size_t nearest = 0;
    for (std::size_t centre = 0; centre < centres.size(); centre += channels) {
      double distance = 0;
      for (std::size_t c = 0; c < channels; ++c) {
        const double deviation = row[c] - centres[centre + c];
        if (!std::isnan(deviation)) distance += weights_[c] * deviation * deviation;
      }
      if (distance < least) {
        least = distance;
        nearest = centre;
      }
    }
    for (std::size_t c = 0; c < channels; ++c) {
      const double deviation = row[c] - centres[nearest + c];
      if (std::isnan(deviation)) continue;
      CentreSums& own = sums_[nearest + c];
      own = {own.count + 1, own.deviations + deviation, own.squares + deviation * deviation};
    }
    const double chance = ((random::random_word(round_.seed, round_.stream, index) >> 9) + 0.5) * 0x1p-23;
    const double key = (round_.by_distance != 0 ? least : 1) / -std::log(chance);
    if (key > keys_[index % round_.slices]) {
      keys_[index % round_.slices] = key;
      picked_steps_[index % round_.slices] = step;
    }
  }

  [[nodiscard]] runtime::Kernel kernel(const char* name) const {
    runtime::Source source = reals_.source("hmm-k-means");
    random::add_draws(source);
    return reals_.stream().kernel(source.add("hmm/observations.cl").add("hmm/k_means.cl"), name);
  }

  void run_on_device(const std::vector<double>& centres, bool wants_sums) {
    std::vector<double> wide;
    for (const double value : centres) wide.insert(wide.end(), {value, reals_.remainder(value)});
    const runtime::Buffer moments = reals_.allocate(round_.slices * centres.size() * 3);
    device_keys_ = reals_.allocate(round_.slices);
    picks_ = reals_.allocate(round_.slices * data_.channels * 2);
    reals_.launch(kernel("assign_to_centres"), {round_.slices, 1, 1},
                  {data_.buffer, data_.arguments, round_, reals_.upload(wide), reals_.upload(weights_),
                   moments, device_keys_, picks_});
    if (!wants_sums) return;
    const std::size_t width = centres.size() * 3;
    const runtime::Buffer totals = reals_.allocate(width);
    reals_.launch(kernel("add_slices"), {width, 1, 1}, {moments, round_.slices, uint32(width), totals});
    const std::vector<double> found = reals_.download(totals, width);
    for (std::size_t i = 0; i < sums_.size(); ++i)
      sums_[i] = {found[3 * i], found[3 * i + 1], found[3 * i + 2]};
  }

  // The steps of the `count` highest bids, one after another.
  std::vector<double> picks(std::size_t count) {
    std::vector<double> rows;
    for (std::size_t taken = 0; taken < count; ++taken) {
      const auto best = std::max_element(keys_.begin(), keys_.end());
      *best = -base::infinity;
      const std::size_t step = picked_steps_[static_cast<std::size_t>(best - keys_.begin())];
      const std::span<const double> row = data_.values.subspan(step * data_.channels, data_.channels);
      rows.insert(rows.end(), row.begin(), row.end());
    }
    return rows;
  }

  std::vector<double> picks_on_device(std::size_t count) {
    const std::size_t size = count * data_.channels;
    const runtime::Buffer best = reals_.allocate(2 * size);
    reals_.launch(kernel("take_best_picks"), {1, 1, 1},
                  {device_keys_, picks_, round_.slices, uint32(data_.channels), uint32(count), best});
    std::vector<double> rows = reals_.download(best, 2 * size);
    for (std::size_t i = 0; i < size; ++i) rows[i] = rows[2 * i] + rows[2 * i + 1];
    rows.resize(size);
    return rows;
  }

  const Reals& reals_;
  const Observations& data_;
  std::vector<double> weights_;
  Round round_;
  std::vector<CentreSums> sums_;
  std::vector<double> keys_;
  std::vector<std::size_t> picked_steps_;
  runtime::Buffer device_keys_;
  runtime::Buffer picks_;
};

}  // namespace

KMeansResult find_centres(const Reals& reals, const Observations& data, std::size_t count, std::size_t tries,
                          std::uint64_t seed, std::uint64_t first_stream, const std::vector<double>& given) {
  KMeans k_means(reals, data, count, seed, first_stream);
  std::vector<double> means(data.channels);
  k_means.improve(means);
  KMeansResult best{given, {}, k_means.improve(means)};
  for (std::size_t c = 0; c < data.channels; ++c)
    k_means.weights()[c] = best.variances[c] > 0 ? 1 / best.variances[c] : 0;
  while (tries == 0 && best.centres.size() < count * data.channels) {
    k_means.seed(best.centres, count - best.centres.size() / data.channels, means, false);
  }
  if (!best.centres.empty()) {
    best.variances_within = k_means.improve(best.centres, false);
    return best;
  }
  double least = base::infinity;
  for (std::size_t attempt = 0; attempt < tries; ++attempt) {
    std::vector<double> centres;
    for (std::size_t found = 0; found < count; found = centres.size() / data.channels) {
      k_means.seed(centres, std::min(count - found, base::divide_up(count, seeding_rounds)), means,
                   found > 0);
    }
    std::vector<double> within;
    for (std::size_t round = 0; round < lloyd_rounds; ++round) within = k_means.improve(centres);
    const double inertia = std::inner_product(within.begin(), within.end(), k_means.weights().begin(), 0.0);
    // Tries often find the same centres in another order, and rounding must not choose among those.
    if (attempt == 0 || inertia < 0.999 * least) {
      least = inertia;
      best.centres = centres;
      best.variances_within = within;
    }
  }
  return best;
}

}  // namespace clrecur::hmm
