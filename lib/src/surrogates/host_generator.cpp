// The host twin of cl/surrogates. It takes each random word from the same place.

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>
#include <numeric>
#include <optional>

#include "primitives/host_fft.hpp"
#include "primitives/sort.hpp"
#include "random/draws.hpp"
#include "runtime/threads.hpp"
#include "series/transform.hpp"
#include "surrogates/chain.hpp"
#include "surrogates/twins.hpp"

namespace clrecur::surrogate {
namespace {

using Order = std::vector<std::uint32_t>;
using Plane = std::vector<double>;
using Planes = std::vector<Plane>;
using primitives::Complex;

template <class Key>
Order rising_order(const std::vector<Key>& keys) {
  Order order(keys.size());
  primitives::argsort_on_host(dtype_of<Key>(), {.length = keys.size()}, std::as_bytes(std::span(keys)),
                              order);
  return order;
}

// `sorted`, arranged as `order` says.
Plane ranked(const Plane& sorted, const Order& order) {
  Plane values(sorted.size());
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) values[order[rank]] = sorted[rank];
  return values;
}

// Ranks are taken in float32, which the last bits of a Fourier transform do not reach.
Order order_of_signal(const Plane& signal) {
  return rising_order(std::vector<float>(signal.begin(), signal.end()));
}

/// Makes one surrogate at a time. Each thread has a copy.
class HostMaker {
 public:
  HostMaker(runtime::Stream& stream, const Original& original)
      : original_(original), length_(original.length), values_(original.series.values()) {
    switch (original.spec.method) {
      case SurrogateMethod::shuffle:
      case SurrogateMethod::shift:
      case SurrogateMethod::block_shuffle: break;
      case SurrogateMethod::markov: chain_.emplace(stream, original); break;
      case SurrogateMethod::twin: twins_.emplace(stream, original); break;
      default: prepare_spectra(stream);
    }
  }

  /// Calls `between` now and then.
  void make(std::uint64_t number, const std::function<void()>& between, double* made) {
    number_ = number;
    between();
    const Planes planes = make_one(between);
    for (std::size_t index = 0; index < original_.values(); ++index)
      made[index] = planes[index % planes.size()][index / planes.size()];
  }

 private:
  Planes make_one(const std::function<void()>& between) {
    switch (original_.spec.method) {
      case SurrogateMethod::shuffle: return picked(values_, shuffled_samples());
      case SurrogateMethod::block_shuffle: return picked(values_, shuffled_blocks());
      case SurrogateMethod::twin: return picked(values_, twin_walk());
      case SurrogateMethod::markov: return picked(values_, chain_->walk(original_, number_));
      case SurrogateMethod::shift: return picked(values_, shifted());
      case SurrogateMethod::fourier: return fourier();
      case SurrogateMethod::aaft: return with_own_values(aaft());
      default: return with_own_values(iaaft(between));
    }
  }

  [[nodiscard]] random::Block draw(std::size_t index) const { return original_.draw(number_, index); }

  [[nodiscard]] std::uint64_t shuffle_key(std::size_t index) const {
    const random::Block block = draw(index);
    return std::uint64_t{block[0]} << 31 | block[1] >> 1;
  }

  [[nodiscard]] Planes picked(std::span<const double> values, const Order& samples) const {
    Planes planes(original_.channels, Plane(length_));
    for (std::size_t index = 0; index < values.size(); ++index) {
      const std::size_t channel = index % planes.size();
      planes[channel][index / planes.size()] =
          values[samples[index / planes.size()] * planes.size() + channel];
    }
    return planes;
  }

  [[nodiscard]] Order identity() const {
    Order samples(length_);
    std::iota(samples.begin(), samples.end(), 0);
    return samples;
  }

  [[nodiscard]] Order shuffled_samples() const {
    Order present;
    std::vector<std::uint64_t> keys;
    for (const std::uint32_t sample : identity()) {
      const std::span<const double> own = values_.subspan(sample * original_.channels, original_.channels);
      if (std::any_of(own.begin(), own.end(), [](double value) { return std::isnan(value); })) continue;
      present.push_back(sample);
      keys.push_back(shuffle_key(sample));
    }
    const Order order = rising_order(keys);
    Order samples = identity();
    for (std::size_t place = 0; place < present.size(); ++place)
      samples[present[place]] = present[order[place]];
    return samples;
  }

  [[nodiscard]] Order shuffled_blocks() const {
    const std::size_t width = *original_.spec.block;
    std::vector<std::uint64_t> keys(base::divide_up(length_, width));
    for (std::size_t block = 0; block < keys.size(); ++block) keys[block] = shuffle_key(block);
    // The order of the keys is each block's slot, so its inverse lists the blocks.
    Order samples;
    for (const std::size_t block : rising_order(rising_order(keys))) {
      for (std::size_t sample = block * width; sample < std::min(length_, (block + 1) * width); ++sample)
        samples.push_back(static_cast<std::uint32_t>(sample));
    }
    return samples;
  }

  [[nodiscard]] Order shifted() const {
    Order samples = identity();
    std::ranges::rotate(samples,
                        samples.begin() + 1 + original_.below(number_, 0, base::uint32(length_ - 1)));
    return samples;
  }

  [[nodiscard]] Order twin_walk() const {
    Order samples;
    for (std::size_t step = 0; step < length_; ++step) {
      const auto below = [&](std::size_t word, std::uint32_t bound) {
        return original_.below(number_, 4 * step + word, bound);
      };
      std::size_t next = length_;
      if (step > 0) {
        const Twins::Family family = twins_->families[samples.back()];
        next = twins_->members[family.first + below(0, family.size)] + 1;
      }
      samples.push_back(next < length_ ? static_cast<std::uint32_t>(next) : below(1, twins_->vectors));
    }
    return samples;
  }

  void prepare_spectra(runtime::Stream& stream) {
    const RqaSpec zscore{.normalize = Normalize::zscore};
    standard_ = series::transformed(stream, {&original_.series, &zscore}, Rounding::none);
    fft_.emplace(length_);
    sorted_standard_ = picked(standard_, identity());
    spectra_ = spectra_of(sorted_standard_);
    sorted_ = picked(values_, identity());
    for (Plane& plane : sorted_standard_) std::sort(plane.begin(), plane.end());
    for (Plane& plane : sorted_) std::stable_sort(plane.begin(), plane.end());
  }

  using Spectra = std::vector<std::vector<Complex>>;

  Spectra spectra_of(const Planes& signals) {
    Spectra spectra(signals.size(), std::vector<Complex>(original_.bins()));
    for (std::size_t channel = 0; channel < signals.size(); ++channel)
      fft_->real_forward(signals[channel], spectra[channel]);
    return spectra;
  }

  // All channels turn alike, which keeps their cross-spectra.
  Planes turned_back(Spectra spectra, const std::vector<Complex>& turns) {
    Planes signals(spectra.size(), Plane(length_));
    for (std::size_t channel = 0; channel < spectra.size(); ++channel) {
      for (std::size_t bin = 0; bin < turns.size(); ++bin) spectra[channel][bin] *= turns[bin];
      fft_->real_inverse(spectra[channel], signals[channel]);
    }
    return signals;
  }

  [[nodiscard]] std::vector<Complex> random_turns() const {
    std::vector<Complex> turns(original_.bins(), 1);
    for (std::size_t bin = 1; bin < turns.size(); ++bin) {
      const std::uint32_t word = draw(bin)[3];
      turns[bin] = 2 * bin == length_ ? Complex(word >> 31 != 0 ? -1 : 1)
                                      : std::polar(1.0, std::numbers::pi * 0x1p-31 * word);
    }
    return turns;
  }

  // The turns that bring the original's spectra closest to these, in least squares.
  [[nodiscard]] std::vector<Complex> closest_turns(const Spectra& spectra) const {
    std::vector<Complex> turns(original_.bins());
    for (std::size_t bin = 0; bin < turns.size(); ++bin) {
      Complex sum = 0;
      for (std::size_t channel = 0; channel < spectra.size(); ++channel)
        sum += spectra[channel][bin] * std::conj(spectra_[channel][bin]);
      const double square = sum.real() * sum.real() + sum.imag() * sum.imag();
      turns[bin] = square > 0x1p-100 ? sum / std::sqrt(square) : 1;
    }
    return turns;
  }

  Planes fourier() {
    Planes signals = turned_back(spectra_, random_turns());
    for (std::size_t channel = 0; channel < signals.size(); ++channel) {
      const series::Summary& summary = original_.summaries[channel];
      for (double& value : signals[channel]) value = summary.mean + summary.deviation * value;
    }
    return signals;
  }

  Planes aaft() {
    Planes gaussian;
    for (const Plane& sorted : sorted_) {
      const std::size_t channel = gaussian.size();
      Plane normal(length_);
      std::vector<std::uint64_t> keys(length_);
      for (std::size_t sample = 0; sample < length_; ++sample) {
        const random::Block block = draw(channel * length_ + sample);
        const auto smaller =
            std::lower_bound(sorted.begin(), sorted.end(), values_[sample * sorted_.size() + channel]);
        keys[sample] = static_cast<std::uint64_t>(smaller - sorted.begin()) << 32 | block[0];
        normal[sample] = random::box_muller(block[1], block[2])[0];
      }
      std::sort(normal.begin(), normal.end());
      gaussian.push_back(ranked(normal, rising_order(keys)));
    }
    return turned_back(spectra_of(gaussian), random_turns());
  }

  Planes iaaft(const std::function<void()>& between) {
    Planes signals = picked(standard_, shuffled_samples());
    for (std::size_t round = 1;; ++round) {
      between();
      Planes smooth = turned_back(spectra_, closest_turns(spectra_of(signals)));
      if (round == original_.spec.iterations) return smooth;
      Planes next;
      for (const Plane& plane : smooth)
        next.push_back(ranked(sorted_standard_[next.size()], order_of_signal(plane)));
      if (next == signals) return smooth;
      signals = std::move(next);
    }
  }

  [[nodiscard]] Planes with_own_values(Planes signals) const {
    for (std::size_t channel = 0; channel < signals.size(); ++channel)
      signals[channel] = ranked(sorted_[channel], order_of_signal(signals[channel]));
    return signals;
  }

  const Original& original_;
  std::size_t length_;
  std::span<const double> values_;
  std::optional<Twins> twins_;
  std::optional<Chain> chain_;

  std::optional<primitives::HostFft> fft_;
  std::vector<double> standard_;  // the samples with mean 0 and deviation 1
  Spectra spectra_;               // of those
  Planes sorted_standard_;
  Planes sorted_;

  std::uint64_t number_ = 0;  // of the surrogate that is being made
};

class HostGenerator final : public Generator {
 public:
  HostGenerator(runtime::Stream& stream, const Original& original) : stream_(stream), original_(original) {
    makers_.emplace_back(stream, original);
  }

  Series make(std::uint64_t first, std::size_t count) override {
    made_.resize(count * original_.values());
    const double operations = work_for(original_.series, original_.spec, count).operations;
    while (makers_.size() < runtime::threads_for(stream_, count, operations))
      makers_.push_back(makers_.front());
    runtime::run_ranges(stream_, "surrogates", count, operations, [&](const runtime::UnitRange& rows) {
      for (std::size_t row = rows.first; row < rows.end; ++row) {
        const auto between = [&] { rows.report(base::ratio(row - rows.first, rows.end - rows.first)); };
        makers_[rows.thread].make(first + row, between, &made_[row * original_.values()]);
      }
    });
    return {made_, original_.channels};
  }

 private:
  runtime::Stream& stream_;
  const Original& original_;
  std::deque<HostMaker> makers_;
  std::vector<double> made_;
};

}  // namespace

std::unique_ptr<Generator> make_host_generator(runtime::Stream& stream, const Original& original) {
  return std::make_unique<HostGenerator>(stream, original);
}

}  // namespace clrecur::surrogate
