#include "recurrence/written_out.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/memory.hpp"
#include "recurrence/limits.hpp"

namespace clrecur::recurrence {
namespace {

bool has_lags(const Job& job, std::size_t embedding) {
  return embedding < job.lags.size() && !job.lags[embedding].empty();
}

// The limit on chords that holds the same cells.
Limit chord_limit(const Limit& limit) {
  double chord = std::sqrt(2 * limit.distance);
  if (!std::isnormal(limit.distance)) return {chord, limit.tie_end};
  while (cosine_of_chord(chord) > limit.distance) chord = std::nextafter(chord, 0.0);
  while (cosine_of_chord(chord) < limit.distance) chord = std::nextafter(chord, base::infinity);
  return {chord, cosine_of_chord(chord) == limit.distance ? limit.tie_end : 0};
}

/// Sums over some vectors, from which follow those of their squared distances from others.
struct Moments {
  explicit Moments(std::size_t components) : sums(components) {}

  void add(std::span<const double> vector, std::span<const double> centre, double weight) {
    if (std::isnan(vector.front())) return;
    count += weight;
    for (std::size_t k = 0; k < sums.size(); ++k) {
      sums[k] += weight * (vector[k] - centre[k]);
      squares += weight * (vector[k] - centre[k]) * (vector[k] - centre[k]);
    }
  }

  [[nodiscard]] double cosine_sum(const Moments& other) const {
    double sum = (count * other.squares + other.count * squares) / 2;
    for (std::size_t k = 0; k < sums.size(); ++k) sum -= sums[k] * other.sums[k];
    return sum;
  }

  double count = 0;
  double squares = 0;
  std::vector<double> sums;
};

class WrittenOutEngine final : public Engine {
 public:
  WrittenOutEngine(runtime::Stream& stream, const Job& job, const EngineMaker& make)
      : given_(job), job_(job) {
    job_.lags.clear();
    std::vector<Component> all;
    for (std::size_t embedding = 0; embedding < job.embeddings.size(); ++embedding) {
      const std::vector<Component> own = components_in(job, embedding);
      const Metric metric = is_cosine(embedding) ? Metric::euclidean : job.embeddings[embedding].metric;
      job_.embeddings[embedding] = {.first_channel = all.size(), .channels = own.size(), .metric = metric};
      all.insert(all.end(), own.begin(), own.end());
    }
    const std::size_t values = all.size() * (job.rows.length() + (job.columns ? job.columns->length() : 0));
    if (values > max_values) {
      throw InputError(
          fmt::format("the vectors hold {} values, which is past the limit of {}", values, max_values));
    }
    check_memory(static_cast<double>(values * sizeof(double)), fmt::format("vectors of {} values", values),
                 "keep fewer " + mention("samples"));
    job_.rows = written_out(stream, job.rows, all);
    if (job.columns) job_.columns = written_out(stream, *job.columns, all);
    inner_ = make(stream, job_);
  }

  [[nodiscard]] const Validity& validity() const override { return inner_->validity(); }

  std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override {
    std::vector<Ranked> found = inner_->ranked_distances(embedding, tasks, band, ranks);
    for (Ranked& ranked : found) ranked.distance = outer(embedding, ranked.distance);
    return found;
  }

  Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                        double cells) override {
    return inner_->guess_bracket(embedding, task, band, share, cells);
  }

  std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                 const Binning& binning, const LineRange& diagonals) override {
    return inner_->bin_distances(embedding, task, band, binning, diagonals);
  }

  std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                          std::size_t count, const LineRange& rows) override {
    std::vector<std::vector<Limit>> found = inner_->nearest(embedding, tasks, band, count, rows);
    for (std::vector<Limit>& limits : found) {
      for (Limit& limit : limits) limit.distance = outer(embedding, limit.distance);
    }
    return found;
  }

  std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                         std::span<const int> unit_exponents, Pixels pixels,
                                         const LineRange& rows) override {
    if (!is_cosine(embedding))
      return inner_->distance_sums(embedding, tasks, band, unit_exponents, pixels, rows);
    std::vector<DistanceSum> sums;
    for (std::size_t task = 0; task < tasks.size(); ++task)
      add_cosine_sums(job_.embeddings[embedding], tasks[task], band, unit_exponents[task], pixels, sums);
    return sums;
  }

  std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band, std::span<const Limit> limits,
                                          const LineRange& diagonals) override {
    std::vector<Limit> own(limits.begin(), limits.end());
    // These must treat ties alike, so each becomes the first chord outside it.
    for (Limit& limit : is_cosine(0) ? std::span(own) : std::span<Limit>()) {
      const auto [chord, tie_end] = chord_limit(limit);
      limit = {tie_end == 0 ? chord : std::nextafter(chord, base::infinity)};
    }
    return inner_->cells_inside(task, band, own, diagonals);
  }

  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override {
    std::vector<Plot> own;
    for (const Plot& plot : plots) own.push_back(inner(plot));
    return inner_->lines(own, request);
  }

  Network network(const Plot& plot, std::size_t band, const LineRange& nodes) override {
    return inner_->network(inner(plot), band, nodes);
  }

  std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                   Pixels pixels) override {
    return inner_->shade(inner(plot), band, region, pixels);
  }

  void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                const BitRowCallback& receive) override {
    inner_->bit_rows(inner(plot), band, region, receive);
  }

  void distance_rows(const Task& task, const DistanceRowCallback& receive) override {
    std::vector<double> row(task.columns);
    inner_->distance_rows(task, [&](std::size_t i, std::span<const double> distances) {
      std::ranges::transform(distances, row.begin(), [&](double distance) { return outer(0, distance); });
      receive(i, row);
    });
  }

 private:
  [[nodiscard]] bool is_cosine(std::size_t embedding) const {
    return given_.embeddings[embedding].metric == Metric::cosine;
  }

  [[nodiscard]] double outer(std::size_t embedding, double distance) const {
    return is_cosine(embedding) ? cosine_of_chord(distance) : distance;
  }

  [[nodiscard]] Plot inner(Plot plot) const {
    for (Rule& rule : plot.rules) {
      if (is_cosine(rule.embedding)) std::ranges::transform(rule.limits, rule.limits.begin(), chord_limit);
    }
    return plot;
  }

  // The vectors that would reach past the end belong to no task, and repeat the last sample.
  Series written_out(runtime::Stream& stream, const Series& series, std::span<const Component> all) const {
    std::vector<double> storage;
    const std::span<const double> samples = stream.host_values(series, storage);
    std::vector<double> values;
    values.reserve(series.length() * all.size());
    for (std::size_t sample = 0; sample < series.length(); ++sample) {
      for (const auto [lag, channel] : all)
        values.push_back(samples[std::min(sample + lag, series.length() - 1) * series.channels() + channel]);
      for (std::size_t embedding = 0; embedding < job_.embeddings.size(); ++embedding) {
        const Embedding& own = job_.embeddings[embedding];
        if (is_cosine(embedding))
          give_length_one(std::span(values).last(all.size()).subspan(own.first_channel, own.channels));
      }
    }
    return Series::owning(std::move(values), all.size());
  }

  // A sum of squares needs no walk over the cells.
  void add_cosine_sums(const Embedding& own, const Task& task, std::size_t band, int unit_exponent,
                       Pixels pixels, std::vector<DistanceSum>& sums) const {
    const std::vector<double> invalid(own.channels, base::not_a_number);
    const auto vector_of = [&](bool is_row, std::size_t place) -> std::span<const double> {
      const Series& side = is_row || !job_.columns ? job_.rows : *job_.columns;
      place += is_row ? task.first_row : task.first_column;
      if (!(is_row ? validity().rows : validity().columns).contains(place)) return invalid;
      return side.values().subspan(place * side.channels() + own.first_channel, own.channels);
    };
    // Vectors that are nearly alike keep their digits around one of them.
    std::span<const double> centre = invalid;
    for (std::size_t i = 0; i < task.rows && std::isnan(centre.front()); ++i) centre = vector_of(true, i);
    const auto by_pixel = [&](bool is_row, std::size_t vectors, std::size_t count) {
      std::vector<Moments> moments(count, Moments(own.channels));
      for (std::size_t place = 0; place < vectors; ++place)
        moments[place * count / vectors].add(vector_of(is_row, place), centre, 1);
      return moments;
    };

    // Only a sum over the whole task has a band.
    double band_sum = 0;
    double band_cells = 0;
    Moments near(own.channels);
    for (std::size_t i = 0, first = 0, end = 0; band > 0 && i < task.rows; ++i) {
      for (; end < std::min(i + band, task.columns); ++end) near.add(vector_of(false, end), centre, 1);
      for (; first + band <= i && first < end; ++first) near.add(vector_of(false, first), centre, -1);
      Moments row(own.channels);
      row.add(vector_of(true, i), centre, 1);
      band_sum += row.cosine_sum(near);
      band_cells += row.count * near.count;
    }
    const std::vector<Moments> columns = by_pixel(false, task.columns, pixels.columns);
    for (const Moments& down : by_pixel(true, task.rows, pixels.rows)) {
      for (const Moments& across : columns) {
        const double units = std::ldexp(std::fmax(down.cosine_sum(across) - band_sum, 0), -unit_exponent);
        sums.push_back({static_cast<std::uint64_t>(units * 0x1p-32),
                        static_cast<std::uint64_t>(std::fmod(units, 0x1p32)),
                        static_cast<std::uint64_t>(down.count * across.count - band_cells)});
      }
    }
  }

  const Job& given_;
  Job job_;
  std::unique_ptr<Engine> inner_;
};

}  // namespace

std::vector<Component> components_in(const Job& job, std::size_t embedding) {
  const Embedding& own = job.embeddings[embedding];
  std::vector<Component> components;
  for (std::size_t channel = 0; channel < own.channels; ++channel) {
    if (has_lags(job, embedding)) {
      const Lags& lags = job.lags[embedding];
      for (const std::size_t lag : lags[std::min(channel, lags.size() - 1)])
        components.push_back({lag, own.first_channel + channel});
    } else {
      for (std::size_t k = 0; k < own.dim; ++k)
        components.push_back({k * own.delay, own.first_channel + channel});
    }
  }
  std::sort(components.begin(), components.end());
  return components;
}

void give_length_one(std::span<double> vector) {
  double largest = 0;
  for (const double value : vector) largest = std::fmax(largest, std::abs(value));
  const double scale = std::ldexp(1.0, -std::ilogb(std::max(largest, 0x1p-1000)));
  double squares = 0;
  for (double& value : vector) {
    value *= scale;
    squares += value * value;
  }
  for (double& value : vector) value = base::ratio(value, std::sqrt(squares));
}

EngineMaker with_vectors_written_out(EngineMaker make) {
  return [make = std::move(make)](runtime::Stream& stream, const Job& job) -> std::unique_ptr<Engine> {
    for (std::size_t embedding = 0; embedding < job.embeddings.size(); ++embedding) {
      if (has_lags(job, embedding) || job.embeddings[embedding].metric == Metric::cosine)
        return std::make_unique<WrittenOutEngine>(stream, job, make);
    }
    return make(stream, job);
  };
}

}  // namespace clrecur::recurrence
