#include "surrogates/hidden_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "random/draws.hpp"
#include "surrogates/lattice.hpp"
#include "surrogates/normal_scores.hpp"
#include "surrogates/warp.hpp"

// Drawing the values from the model, and fitting the model to the values, take turns.
namespace clrecur::surrogate {
namespace {

constexpr int warp_fits = 3;
constexpr int lattice_fits = 20;  // for each warp
constexpr int moves_for_each_fit = 6;
constexpr std::size_t most_hidden_stages = 12;

struct HiddenValue {
  double value;
  double least;
  double greatest;
};

/// A change of successive values, and what it does to their prediction errors.
struct Move {
  std::vector<double> values;
  std::vector<double> errors;
};

// In these two, the second span may be longer.
double dot(std::span<const double> some, std::span<const double> others) {
  return std::inner_product(some.begin(), some.end(), others.begin(), 0.0);
}

void add_multiple(double factor, std::span<const double> terms, std::span<double> sums) {
  for (std::size_t k = 0; k < terms.size(); ++k) sums[k] += factor * terms[k];
}

/// From the samples to the autoregression, and back.
struct Scale {
  std::function<double(double)> rising = std::identity();
  std::function<double(double)> inverse = std::identity();
};

Scale warp_of(std::vector<double> values) {
  const Moments moments = standardise(values);
  const std::optional<Warp> warp = fit_warp(values);
  if (!warp) return {};
  return {[=](double x) { return warp->at((x - moments.mean) / moments.deviation).value; },
          [=](double z) { return moments.mean + moments.deviation * warp->inverse(z); }};
}

class HiddenSeries {
 public:
  HiddenSeries(const std::vector<double>& samples, const Recording& recording) {
    double last = 0;
    for (const double sample : samples) {
      if (!std::isnan(sample)) last = sample;
      hidden_.push_back({last, sample > recording.floor ? sample - recording.step / 2 : -base::infinity,
                         sample < recording.ceiling ? sample + recording.step / 2 : base::infinity});
    }
  }

  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> all(hidden_.size());
    std::ranges::transform(hidden_, all.begin(), &HiddenValue::value);
    return all;
  }

  /// Draws all values anew, from the autoregression that they make on this scale.
  void redraw(const Scale& scale, const std::function<void()>& between) {
    std::vector<HiddenValue> bounds = hidden_;
    for (HiddenValue& own : hidden_) {
      for (double* number : {&own.value, &own.least, &own.greatest}) {
        if (std::isfinite(*number)) *number = scale.rising(*number);
      }
    }
    std::size_t stages = 0;
    for (int fit = 0; fit < lattice_fits; ++fit) {
      between();
      std::vector<double> centred = values();
      const Moments moments = standardise(centred);
      if (fit % 10 == 0) stages = std::min(best_lattice(centred).stages, most_hidden_stages);
      const Lattice lattice = fit_lattice(centred, 1, stages);
      filters_ = error_filters(lattice);
      errors_.assign(centred.size(), 0);
      for (std::size_t i = 0; i < centred.size(); ++i) {
        for (std::size_t at = i; at < std::min(i + stages + 1, errors_.size()); ++at)
          errors_[at] += weight(at, i) * centred[i];
      }
      const bool is_slow = lattice.gain > 0.25 * static_cast<double>(centred.size());
      sweep(moments.deviation, is_slow ? 64 : 4);
    }
    for (std::size_t i = 0; i < bounds.size(); ++i)
      bounds[i].value = std::clamp(scale.inverse(hidden_[i].value), bounds[i].least, bounds[i].greatest);
    hidden_ = std::move(bounds);
  }

 private:
  // Of value i in the prediction error `at`.
  [[nodiscard]] double weight(std::size_t at, std::size_t i) const {
    const std::vector<double>& filter = filters_[std::min(at, filters_.size() - 1)];
    return at >= i && at - i < filter.size() ? filter[at - i] : 0;
  }

  // In a smooth signal, one value can hardly move without its neighbours. So those beyond a limit move in
  // blocks, whose borders change from sweep to sweep.
  void sweep(double deviation, std::size_t block) {
    const auto is_free = [&](std::size_t i) { return std::isinf(hidden_[i].greatest - hidden_[i].least); };
    std::size_t size = 1 + random::random_word(0, 1, draws_++) % block;
    for (std::size_t first = 0, end = 0; first < hidden_.size(); first = end, size = block) {
      end = first + 1;
      while (end < std::min(first + size, hidden_.size()) && is_free(first) && is_free(end)) ++end;
      if (hidden_[first].least == hidden_[first].greatest) continue;
      const std::span moves = independent_moves(first, end, deviation);
      for (int round = moves_for_each_fit; round > 0; --round) {
        for (const Move& move : moves) take(move, first);
      }
    }
  }

  // Moves of a block whose changes of the errors are orthonormal.
  std::span<const Move> independent_moves(std::size_t first, std::size_t end, double deviation) {
    const std::size_t reached = std::min(end + filters_.size() - 1, errors_.size()) - first;
    moves_.resize(std::max(moves_.size(), end - first));
    for (std::size_t k = 0; k < end - first; ++k) {
      Move& move = moves_[k];
      move.values.assign(k + 1, 0);
      move.values[k] = deviation;
      move.errors.resize(std::min(k + filters_.size(), reached));
      for (std::size_t at = 0; at < move.errors.size(); ++at) move.errors[at] = weight(first + at, first + k);
      for (const Move& earlier : std::span(moves_).first(k).last(std::min(k, filters_.size() - 1))) {
        const double overlap = dot(earlier.errors, move.errors);
        add_multiple(-overlap, earlier.errors, move.errors);
        add_multiple(-overlap, earlier.values, move.values);
      }
      const double norm = std::sqrt(dot(move.errors, move.errors));
      for (std::vector<double>* part : {&move.values, &move.errors}) {
        for (double& number : *part) number /= norm;
      }
    }
    return std::span(moves_).first(end - first);
  }

  // One step of slice sampling.
  void take(const Move& move, std::size_t first) {
    const random::Block words = random::random_block(0, 0, draws_++);
    const std::span errors = std::span(errors_).subspan(first);
    const double offset = dot(move.errors, errors);
    const double reach = std::sqrt(offset * offset - 2 * std::log(1 - random::uniform_float(words[0])));
    double low = -offset - reach;
    double high = -offset + reach;
    for (std::size_t k = 0; k < move.values.size(); ++k) {
      if (move.values[k] == 0) continue;
      const auto [value, least, greatest] = hidden_[first + k];
      const double one_end = (least - value) / move.values[k];
      const double other_end = (greatest - value) / move.values[k];
      low = std::max(low, std::min(one_end, other_end));
      high = std::min(high, std::max(one_end, other_end));
    }
    if (!(low < high)) return;
    const double length = std::lerp(low, high, double{random::uniform_float(words[1])});
    add_multiple(length, move.errors, errors);
    for (std::size_t k = 0; k < move.values.size(); ++k) hidden_[first + k].value += length * move.values[k];
  }

  std::vector<HiddenValue> hidden_;
  std::vector<std::vector<double>> filters_;
  std::vector<double> errors_;  // of each value's prediction from those before it
  std::vector<Move> moves_;
  std::uint64_t draws_ = 0;
};

}  // namespace

std::function<double(double)> restore_hidden_values(std::vector<double>& samples, const Recording& recording,
                                                    const std::function<void()>& between) {
  const std::vector<double> sorted = sorted_present(samples);
  // A signal is smooth if its last value alone foretells it much worse than several do.
  const double smoothness = best_lattice(samples).gain - fit_lattice(samples, 1, 1).gain;
  const bool takes_scores = smoothness < 0.2 * static_cast<double>(sorted.size());
  Scale scale;
  if (takes_scores) {
    const NormalScores scores(sorted, recording.step);
    scale = {[=](double x) { return scores.at(x); }, [=](double z) { return scores.inverse(z); }};
  }
  HiddenSeries hidden(samples, recording);
  for (int round = 0; round < warp_fits; ++round) {
    hidden.redraw(scale, between);
    std::ranges::transform(samples, hidden.values(), samples.begin(),
                           [](double sample, double value) { return std::isnan(sample) ? sample : value; });
    if (!takes_scores) scale = warp_of(samples);
  }
  for (double& value : samples) value = std::isnan(value) ? value : scale.rising(value);
  return scale.inverse;
}

}  // namespace clrecur::surrogate
