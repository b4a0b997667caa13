#include "recurrence/host/sorted_task.hpp"

#include <algorithm>

#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

// With more components, boxes are hardly ever far apart. With fewer vectors, sorting takes what it saves.
constexpr std::size_t most_components = 8;
constexpr double least_vectors = 2000;

struct Keyed {
  double key;
  std::size_t first;  ///< the place of a vector's first component
  std::size_t place;  ///< in the task
};

// Halves the vectors along their widest component, and each half likewise, down to strips.
void sort_in_space(std::span<Keyed> vectors, const double* values, std::size_t components) {
  if (vectors.size() <= strip_rows) return;
  std::size_t widest = 0;
  double greatest_width = 0;
  for (std::size_t component = 0; component < components; ++component) {
    double least = base::infinity;
    double greatest = -base::infinity;
    for (std::size_t place = 0; place < vectors.size(); place += 1 + vectors.size() / 32) {
      least = std::min(least, values[vectors[place].first + component]);
      greatest = std::max(greatest, values[vectors[place].first + component]);
    }
    if (greatest - least <= greatest_width) continue;
    widest = component;
    greatest_width = greatest - least;
  }
  for (Keyed& vector : vectors) vector.key = values[vector.first + widest];
  const std::size_t unit = vectors.size() > box_vectors  ? box_vectors
                           : vectors.size() > most_lanes ? most_lanes
                                                         : strip_rows;
  const std::size_t half = base::round_up(vectors.size() / 2, unit);
  std::ranges::nth_element(vectors, vectors.begin() + static_cast<std::ptrdiff_t>(half), {}, &Keyed::key);
  sort_in_space(vectors.first(half), values, components);
  sort_in_space(vectors.subspan(half), values, components);
}

std::vector<double> sorted_side(const Samples& samples, std::size_t embedding, const Task& task,
                                bool of_columns, std::vector<std::uint32_t>* places = nullptr) {
  const Vectors vectors(samples, embedding, task);
  const ValidVectors& valid = of_columns ? samples.validity().columns : samples.validity().rows;
  const std::size_t first = of_columns ? task.first_column : task.first_row;
  std::vector<double> values;
  std::vector<Keyed> order;
  for (std::size_t place = 0; place < (of_columns ? task.columns : task.rows); ++place) {
    if (!valid.contains(first + place)) continue;
    order.push_back({0, values.size(), place});
    const double* vector = of_columns ? vectors.column(place) : vectors.row(place);
    for (const std::size_t offset : vectors.offsets()) values.push_back(vector[offset]);
  }
  sort_in_space(order, values.data(), vectors.components());
  std::vector<double> sorted;
  sorted.reserve(values.size());
  for (const Keyed& vector : order) {
    if (places != nullptr) places->push_back(base::uint32(vector.place));
    sorted.insert(sorted.end(), &values[vector.first], &values[vector.first] + vectors.components());
  }
  return sorted;
}

Job job_like(const Job& job, std::size_t embedding, std::span<const double> rows,
             std::span<const double> columns) {
  const Embedding& own = job.embeddings[embedding];
  return {.rows = {rows, own.components()},
          .columns = columns.empty() ? std::nullopt : std::optional(Series(columns, own.components())),
          .embeddings = {{.channels = own.components(), .metric = own.metric}},
          .float32_arithmetic = job.float32_arithmetic};
}

}  // namespace

// Of all bands, only the main diagonal of a symmetric task stays in its place.
bool SortedTask::pays(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band,
                      const Grain& grain) {
  const std::size_t vectors = std::min(samples.validity().rows.count(task.first_row, task.rows),
                                       samples.validity().columns.count(task.first_column, task.columns));
  return !samples.job().matrix && band <= (is_symmetric(samples.job(), task) ? 1 : 0) &&
         samples.job().embeddings[embedding].components() <= most_components &&
         static_cast<double>(vectors) * grain.weight >= least_vectors;
}

SortedTask::SortedTask(const Samples& samples, std::size_t embedding, const Task& task)
    : rows_(sorted_side(samples, embedding, task, false, &row_places_)),
      columns_(is_symmetric(samples.job(), task) ? std::vector<double>()
                                                 : sorted_side(samples, embedding, task, true)),
      job_(job_like(samples.job(), embedding, rows_, columns_)),
      samples_(job_, samples.kernels()) {}

}  // namespace clrecur::recurrence::host
