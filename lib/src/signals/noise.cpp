// The steps of cl/signals/noise.cl, each with its host twin.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/arithmetic.hpp"
#include "random/wide.hpp"
#include "signals/writer.hpp"

namespace clrecur::signals {
namespace {

runtime::Buffer uploaded_if_any(runtime::Stream& stream, const std::vector<double>& values) {
  return values.empty() ? runtime::Buffer{} : stream.upload(values);
}

/// With `levels`, the noise is scaled by each member's and added.
void draw_white(const EnsembleWriter& writer, std::uint64_t first_block, const std::vector<double>& levels) {
  const Ensemble& ensemble = writer.ensemble;
  if (!writer.stream.is_host()) {
    return writer.launch({"signals/noise.cl", "white_noise"},
                         ensemble.count * base::divide_up(ensemble.length, 2), 25,
                         {writer.buffer, uploaded_if_any(writer.stream, levels), ensemble, first_block});
  }
  writer.for_each_run(ensemble.length, [&](std::size_t member, std::size_t begin, std::size_t end) {
    const std::span<double> x = writer.row(member);
    const auto put = [&](std::size_t time, double noise) {
      x[time] = levels.empty() ? noise : x[time] + levels[member] * noise;
    };
    for (std::size_t time = begin; time < end; time += 2) {
      const random::Point noise = random::normal_doubles(
          random::random_block(ensemble.seed, ensemble.first + member, first_block + time / 2));
      put(time, noise.x);
      if (time + 1 < end) put(time + 1, noise.y);
    }
  });
}

/// For each member, the mean of its samples; with `means`, that of their squared deviations.
std::vector<double> averages(const EnsembleWriter& writer, const std::vector<double>& means) {
  const Ensemble& ensemble = writer.ensemble;
  const std::size_t chunks = base::divide_up(ensemble.length, sum_chunk);
  std::vector<double> sums(ensemble.count * chunks);
  if (writer.stream.is_host()) {
    writer.for_each_run(ensemble.length, [&](std::size_t member, std::size_t begin, std::size_t end) {
      for (std::size_t time = begin; time < end; ++time) {
        const double deviation = writer.row(member)[time] - (means.empty() ? 0 : means[member]);
        sums[member * chunks + time / sum_chunk] += means.empty() ? deviation : deviation * deviation;
      }
    });
  } else {
    const runtime::Buffer found = writer.stream.allocate(sums.size() * sizeof(double));
    writer.launch({"signals/noise.cl", "chunk_sums"}, sums.size(), sum_chunk,
                  {writer.buffer, uploaded_if_any(writer.stream, means), found, ensemble});
    sums = writer.stream.download<double>(found, sums.size());
  }
  std::vector<double> result(ensemble.count);
  for (std::size_t member = 0; member < ensemble.count; ++member) {
    const std::span own = std::span(sums).subspan(member * chunks, chunks);
    result[member] = std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(ensemble.length);
  }
  return result;
}

}  // namespace

void make_white(const EnsembleWriter& writer) { draw_white(writer, 0, {}); }

void add_noise(const EnsembleWriter& writer, double snr, std::size_t component) {
  const double ratio = random::exponential(-snr / 20 * std::numbers::ln10);
  std::vector<double> levels = averages(writer, averages(writer, {}));
  for (double& level : levels) level = std::sqrt(level) * ratio;
  // Far from the blocks that make the signal, and from the noise of the other components.
  draw_white(writer, std::uint64_t{component + 1} << 58, levels);
}

std::vector<double> predictors_of(std::span<const double> coefficients) {
  // Levinson's recursion, run backwards.
  const std::size_t width = coefficients.size() + 1;
  std::vector<double> table(width * width);
  const auto row = [&](std::size_t order) { return std::span(table).subspan(order * width, width); };
  row(width - 1)[0] = 1;
  std::copy(coefficients.begin(), coefficients.end(), row(width - 1).begin() + 1);
  for (std::size_t order = width - 1; order > 0; --order) {
    const std::span<const double> longer = row(order);
    const double rest = 1 - longer[order] * longer[order];
    if (!(rest > 0)) return {};
    row(order - 1)[0] = longer[0] / std::sqrt(rest);
    for (std::size_t lag = 1; lag < order; ++lag) {
      row(order - 1)[lag] = (longer[lag] + longer[order] * longer[order - lag]) / rest;
    }
  }
  return table.front() < 0x1p200 ? table : std::vector<double>{};
}

void make_autoregressive(const EnsembleWriter& writer, std::span<const double> coefficients) {
  const std::vector<double> predictors = predictors_of(coefficients);
  const std::size_t order = coefficients.size();
  make_white(writer);
  if (!writer.stream.is_host()) {
    return writer.launch_in_time(
        {"signals/noise.cl", "autoregress"}, writer.ensemble.length, 4.0 + static_cast<double>(order), order,
        {writer.buffer, writer.stream.upload(predictors), random::low_word(order), writer.ensemble});
  }
  writer.for_each_run(writer.ensemble.length, [&](std::size_t member, std::size_t begin, std::size_t end) {
    const std::span<double> x = writer.row(member);
    for (std::size_t time = begin; time < end; ++time) {
      const std::size_t known = std::min(time, order);
      const std::span row = std::span(predictors).subspan(known * (order + 1));
      double sum = row[0] * x[time];
      for (std::size_t lag = known; lag > 0; --lag) sum += row[lag] * x[time - lag];
      x[time] = sum;
    }
  });
}

void make_sines(const EnsembleWriter& writer, const SignalSpec& spec) {
  struct Term {
    double amplitude;
    std::uint64_t turns;  ///< for each sample, in units of 2^-64
  };
  std::vector<Term> terms;
  for (const double period : spec.periods.empty() ? std::vector{50.0} : spec.periods) {
    terms.push_back({spec.amplitudes.empty() ? 1 : spec.amplitudes[terms.size()],
                     static_cast<std::uint64_t>(0x1p64 / period)});
  }
  const Ensemble& ensemble = writer.ensemble;
  std::vector<std::uint64_t> phases(ensemble.count * terms.size());
  for (std::size_t i = 0; i < phases.size(); ++i) {
    const std::uint64_t member = ensemble.first + i / terms.size();
    const random::Block block = random::random_block(ensemble.seed, member, i % terms.size());
    phases[i] = ensemble.seed == 0 && member == 0 ? 0 : random::joined(block[0], block[1]);
  }
  if (!writer.stream.is_host()) {
    return writer.launch({"signals/noise.cl", "sines"}, ensemble.count * ensemble.length,
                         6.0 * static_cast<double>(terms.size()),
                         {writer.buffer, writer.stream.upload(terms), writer.stream.upload(phases),
                          random::low_word(terms.size()), ensemble});
  }
  writer.for_each_run(ensemble.length, [&](std::size_t member, std::size_t begin, std::size_t end) {
    for (std::size_t time = begin; time < end; ++time) {
      double sum = 0;
      for (std::size_t k = 0; k < terms.size(); ++k) {
        sum += terms[k].amplitude *
               random::unit_point(phases[member * terms.size() + k] + time * terms[k].turns).y;
      }
      writer.row(member)[time] = sum;
    }
  });
}

}  // namespace clrecur::signals
