#include "recurrence/host/sorted_task.hpp"

#include <algorithm>
#include <utility>

#include "embedding/box_tree.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

// With more components, boxes are hardly ever far apart. With fewer vectors, sorting takes what it saves.
constexpr std::size_t most_components = 8;
constexpr double least_vectors = 2000;

std::vector<double> sorted_side(const Samples& samples, std::size_t embedding, const Task& task,
                                bool of_columns, std::vector<std::uint32_t>* places = nullptr) {
  const Vectors vectors(samples, embedding, task);
  const ValidVectors& valid = of_columns ? samples.validity().columns : samples.validity().rows;
  const std::size_t first = of_columns ? task.first_column : task.first_row;
  std::vector<std::uint32_t> order;
  for (std::size_t place = 0; place < (of_columns ? task.columns : task.rows); ++place) {
    if (valid.contains(first + place)) order.push_back(base::uint32(place));
  }
  const embedding::VectorLayout<double> layout{of_columns ? vectors.column(0) : vectors.row(0), 1,
                                               vectors.offsets()};
  embedding::sort_in_space<double>(order, layout, strip_rows);
  std::vector<double> sorted;
  sorted.reserve(order.size() * vectors.components());
  for (const std::uint32_t vector : order) {
    for (std::size_t component = 0; component < vectors.components(); ++component)
      sorted.push_back(layout.at(vector, component));
  }
  if (places != nullptr) *places = std::move(order);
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
      samples_(job_, samples.kernels(), samples.shortcuts()) {}

}  // namespace clrecur::recurrence::host
