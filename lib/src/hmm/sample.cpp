#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "clrecur/hmm.hpp"
#include "dispatch/call.hpp"
#include "hmm/draw_counts.hpp"
#include "hmm/limits.hpp"
#include "hmm/observations.hpp"
#include "hmm/regression.hpp"
#include "random/draws.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::size_t stretch_steps = 256;

// As in cl/hmm/sample.cl.
struct Stretch {
  std::uint32_t step;
  std::uint32_t length;
  std::uint32_t before;
};

std::uint64_t wide_draw(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 21 | low >> 11;
}

// Cumulative probabilities in units of 2^-53. Each row ends with exactly 2^53.
void append_bounds(std::span<const double> rows, std::size_t width, std::vector<std::uint64_t>& bounds) {
  std::vector<double> sums(width);
  for (std::size_t first = 0; first < rows.size(); first += width) {
    const std::span<const double> row = rows.subspan(first, width);
    std::partial_sum(row.begin(), row.end(), sums.begin());
    for (const double sum : sums) bounds.push_back(static_cast<std::uint64_t>(sum / sums.back() * 0x1p53));
  }
}

std::uint32_t choose(const std::vector<std::uint64_t>& bounds, std::size_t row, std::size_t width,
                     std::uint64_t draw) {
  const std::uint64_t* first = &bounds[row * width];
  return static_cast<std::uint32_t>(std::upper_bound(first, first + width, draw) - first);
}

// Draws a batch of consecutive stretches at a time.
class Sampler {
 public:
  Sampler(runtime::Stream& stream, const Model& model, Strategy strategy, std::uint64_t seed,
          std::size_t steps)
      : stream_(stream), model_(model), seed_(seed), source_("hmm-sample") {
    append_bounds(model.transmat, model.states(), chain_);
    append_bounds(model.startprob, model.states(), chain_);
    if (model.symbols() != 0) append_bounds(model.emissionprob, model.symbols(), symbols_);
    append_bounds(model.weights, model.components(), symbols_);
    const bool has_factors = has_covars(model.emission()) && has_matrices(model.covariance_type);
    for (std::size_t gaussian = 0; gaussian < model.states() * model.components() && has_factors;
         ++gaussian) {
      factors_.push_back(cholesky(covariance_of(model, gaussian), Pattern(model.features())).lower);
    }
    const std::vector<double> zeros(model.features() * (model.order() + 1));
    for (std::size_t state = 0; state < model.states() && model.order() > 0; ++state)
      resting_.push_back(Regression(model, state, zeros).resting_values());
    sample_.states.resize(steps);
    sample_.observations.resize(steps * (model.symbols() == 0 ? model.features() : 1));
    if (stream.is_host()) return;
    random::add_draws(source_);
    source_.add("hmm/sample.cl");
    // Walking from every state is more work than a few CPU cores make up for.
    links_on_device_ = strategy == Strategy::time || stream.device().kind != DeviceKind::cpu ||
                       stream.device().compute_units > model.states();
    if (links_on_device_) chain_buffer_ = stream.upload(chain_);
    symbol_buffer_ = stream.upload(symbols_);
  }

  void draw(std::vector<Stretch>& stretches) {
    const std::size_t first = stretches.front().step;
    const std::size_t count = stretches.back().step + stretches.back().length - first;
    if (links_on_device_) {
      draw_states_on_device(stretches, first, count);
    } else {
      for (const Stretch& stretch : stretches) draw_states(stretch);
    }
    const std::vector<std::uint32_t> symbols =
        symbols_.empty() ? std::vector<std::uint32_t>() : draw_symbols(first, count);
    if (model_.symbols() != 0) std::copy(symbols.begin(), symbols.end(), &sample_.observations[first]);
    if (has_covars(model_.emission())) draw_features(first, count, symbols);
    if (has_counts(model_.emission())) draw_counts(first, count);
    for (std::size_t i = 0; i < stretches.size() && model_.order() > 0; ++i) add_predictions(stretches[i]);
  }

  Sample& sample() { return sample_; }

 private:
  [[nodiscard]] std::uint32_t state_before(const Stretch& stretch) const {
    return stretch.before == model_.states() ? stretch.before : sample_.states[stretch.step - 1];
  }

  void launch(const char* name, std::size_t items, std::initializer_list<runtime::Argument> arguments) {
    stream_.launch_items(stream_.kernel(source_, name), {items, 1, 1}, arguments);
  }

  void draw_states(const Stretch& stretch) {
    std::uint32_t state = state_before(stretch);
    for (std::size_t step = stretch.step; step < stretch.step + stretch.length; ++step) {
      const random::Block block = random::random_block(seed_, 0, step);
      state = choose(chain_, state, model_.states(), wide_draw(block[0], block[1]));
      sample_.states[step] = state;
    }
  }

  void draw_states_on_device(std::vector<Stretch>& stretches, std::size_t first, std::size_t count) {
    const std::size_t states = model_.states();
    const runtime::Buffer ends = stream_.allocate(stretches.size() * states * sizeof(std::uint32_t));
    const runtime::Buffer path = stream_.allocate(count * sizeof(std::uint32_t));
    const auto walk = [&](std::size_t choices) {
      launch("draw_states", stretches.size() * choices,
             {stream_.upload(stretches), uint32(stretches.size()), uint32(choices), uint32(states),
              chain_buffer_, seed_, uint32(first), ends, path});
    };
    walk(states);
    const std::vector<std::uint32_t> links = stream_.download<std::uint32_t>(ends, stretches.size() * states);
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      Stretch& stretch = stretches[i];
      stretch.before = state_before(stretch);
      sample_.states[stretch.step + stretch.length - 1] = links[i * states + stretch.before % states];
    }
    walk(1);
    stream_.read(path, 0, &sample_.states[first], path.bytes);
  }

  std::vector<std::uint32_t> draw_symbols(std::size_t first, std::size_t count) {
    const std::size_t symbols = symbols_.size() / model_.states();
    if (stream_.is_host()) {
      std::vector<std::uint32_t> drawn;
      for (std::size_t step = first; step < first + count; ++step) {
        const random::Block block = random::random_block(seed_, 0, step);
        drawn.push_back(choose(symbols_, sample_.states[step], symbols, wide_draw(block[2], block[3])));
      }
      return drawn;
    }
    const runtime::Buffer path =
        stream_.upload(std::span<const std::uint32_t>(&sample_.states[first], count));
    const runtime::Buffer drawn = stream_.allocate(path.bytes);
    launch("draw_symbols", count,
           {path, uint32(count), uint32(first), uint32(symbols), symbol_buffer_, seed_, drawn});
    return stream_.download<std::uint32_t>(drawn, count);
  }

  std::vector<float> draw_noise(std::uint64_t first_block, std::size_t blocks) {
    if (!stream_.is_host()) {
      const runtime::Buffer noise = stream_.allocate(4 * blocks * sizeof(float));
      launch("draw_noise", blocks, {first_block, uint32(blocks), seed_, noise});
      return stream_.download<float>(noise, 4 * blocks);
    }
    std::vector<float> noise;
    for (std::uint64_t block = first_block; block < first_block + blocks; ++block) {
      for (const float value : random::normal_block(random::random_block(seed_, 1, block)))
        noise.push_back(value);
    }
    return noise;
  }

  // Means and factors are applied here in float64, which not every device has.
  void draw_features(std::size_t first, std::size_t count, const std::vector<std::uint32_t>& components) {
    const std::size_t features = model_.features();
    const std::size_t skipped = first * features % 4;
    const std::vector<float> noise =
        draw_noise(first * features / 4, base::divide_up(skipped + count * features, 4));
    for (std::size_t step = first; step < first + count; ++step) {
      const std::size_t gaussian =
          sample_.states[step] * model_.components() + (components.empty() ? 0 : components[step - first]);
      const float* own = &noise[skipped + (step - first) * features];
      for (std::size_t i = 0; i < features; ++i) {
        double deviation = factors_.empty() ? std::sqrt(model_.covars[gaussian * features + i]) * own[i] : 0;
        for (std::size_t j = 0; j <= i && !factors_.empty(); ++j)
          deviation += factors_[gaussian][i * features + j] * own[j];
        sample_.observations[step * features + i] =
            (model_.means.empty() ? model_.intercepts : model_.means)[gaussian * features + i] + deviation;
      }
    }
  }

  // Before a sequence, the features rest where its first state would hold them.
  void add_predictions(const Stretch& stretch) {
    const std::size_t features = model_.features();
    const std::size_t order = model_.order();
    if (stretch.before == model_.states()) sequence_start_ = stretch.step;
    for (std::size_t step = stretch.step; step < stretch.step + stretch.length; ++step) {
      double* own = &sample_.observations[step * features];
      const double* factor = &model_.coefficients[sample_.states[step] * order * features * features];
      for (std::size_t lag = 1; lag <= order; ++lag) {
        const double* past = step < sequence_start_ + lag ? resting_[sample_.states[sequence_start_]].data()
                                                          : own - lag * features;
        for (std::size_t k = 0; k < features * features; ++k)
          own[k / features] += *factor++ * past[k % features];
      }
      if (!std::all_of(own, own + features, [](double value) { return std::isfinite(value); }))
        throw InputError(
            fmt::format("the autoregression is unstable: its sample overflows at step {}", step));
    }
  }

  // Each takes a block of stream 2. The host draws them, since they need float64.
  void draw_counts(std::size_t first, std::size_t count) {
    const std::size_t features = model_.features();
    std::vector<double> later(features);
    for (std::size_t step = first; step < first + count; ++step) {
      const double* rates =
          &(model_.n_trials ? model_.emissionprob : model_.lambdas)[sample_.states[step] * features];
      for (std::size_t i = features - 1; i > 0; --i) later[i - 1] = later[i] + rates[i];
      auto trials = static_cast<double>(model_.n_trials.value_or(0));
      for (std::size_t i = 0; i < features; ++i) {
        const random::Block block = random::random_block(seed_, 2, step * features + i);
        const double uniform = static_cast<double>(wide_draw(block[0], block[1])) * 0x1p-53;
        trials -= sample_.observations[step * features + i] =
            model_.n_trials ? draw_binomial(trials, rates[i], later[i], uniform)
                            : draw_poisson(rates[i], uniform);
      }
    }
  }

  runtime::Stream& stream_;
  const Model& model_;
  std::uint64_t seed_;
  runtime::Source source_;
  bool links_on_device_ = false;
  std::vector<std::uint64_t> chain_;    // the start is its last row
  std::vector<std::uint64_t> symbols_;  // or the components of a mixture
  std::vector<std::vector<double>> resting_;
  std::size_t sequence_start_ = 0;
  std::vector<std::vector<double>> factors_;
  runtime::Buffer chain_buffer_;
  runtime::Buffer symbol_buffer_;
  Sample sample_;
};

}  // namespace

Sample sample(const Context& context, const Model& model, const Spec& spec, std::uint64_t seed) {
  validate(model);
  if (spec.lengths.empty()) throw OptionError("sampling needs the lengths of the sequences");
  if (model.n_trials == 0U)
    throw InputError("sampling needs one n_trials above 0, but the model's steps differ in their totals");
  const std::size_t steps = total_steps(spec.lengths);
  if (steps * model.features() > max_steps) {
    throw InputError(fmt::format("{} steps of {} features exceed the limit of {} values in a sample", steps,
                                 model.features(), max_steps));
  }
  const auto values = static_cast<double>(steps * (1 + model.features()));
  dispatch::Call call(context,
                      {.kind = "hmm sample",
                       .builds = 2,
                       .launches = 3,
                       .operations = 100 * (values + 0.1 * static_cast<double>(steps * model.states())),
                       .host_operations = 100 * values,
                       .bytes = 8 * values,
                       .result_bytes = 8 * values});
  runtime::Stream& stream = call.stream();
  Sampler sampler(stream, model, spec.strategy, seed, steps);

  const bool is_gpu = stream.device().kind == DeviceKind::gpu;
  const std::size_t workspace =
      spec.workspace_bytes != 0 ? spec.workspace_bytes : std::size_t{1} << (is_gpu ? 28 : 24);
  const std::size_t batch = workspace / (stretch_steps * (8 + model.states() + 4 * model.features())) + 1;
  std::vector<Stretch> stretches;
  std::size_t step = 0;
  for (const std::size_t length : spec.lengths) {
    for (std::size_t done = 0; done < length; done += stretch_steps) {
      stretches.push_back({uint32(step), uint32(std::min(stretch_steps, length - done)),
                           uint32(done == 0 ? model.states() : 0)});
      step += stretches.back().length;
      if (stretches.size() < batch && step < steps) continue;
      stream.progress("sampling", base::ratio(stretches.front().step, steps));
      sampler.draw(stretches);
      stretches.clear();
    }
  }
  call.finish();
  return std::move(sampler.sample());
}

}  // namespace clrecur::hmm
