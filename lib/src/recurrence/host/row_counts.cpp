#include "recurrence/host/row_counts.hpp"

#include <algorithm>

#include "recurrence/host/lines.hpp"
#include "recurrence/host/sorted_task.hpp"
#include "recurrence/host/strip.hpp"

namespace clrecur::recurrence::host {
namespace {

void add_strip(Strip& strip, std::span<const Rule> rules, std::size_t i, std::span<std::uint32_t> counts) {
  strip.find_recurrences(rules, i, counts.size());
  const RowCounts found = strip.counts();
  for (std::size_t row = 0; row < counts.size(); ++row) counts[row] += base::uint32(found[row]);
}

// For each `box_vectors` vectors in a row, the range of each component.
std::vector<series::ValueRange> boxes_of(const Series& vectors) {
  const std::size_t components = vectors.channels();
  std::vector<series::ValueRange> boxes(base::divide_up(vectors.length(), box_vectors) * components);
  for (std::size_t vector = 0; vector < vectors.length(); ++vector) {
    for (std::size_t component = 0; component < components; ++component) {
      series::ValueRange& range = boxes[vector / box_vectors * components + component];
      const double value = vectors.values()[vector * components + component];
      range = {std::min(range.least, value), std::max(range.greatest, value)};
    }
  }
  return boxes;
}

// Under the maximum metric, two boxes bound their cells' distances exactly. Most pairs of boxes then recur in
// all their cells or in none.
std::vector<std::uint32_t> count_sorted_rows(const SortedTask& sorted, const Limit& limit, Threads& threads) {
  const Job& job = sorted.samples().job();
  const Task all = sorted.task();
  const std::size_t components = job.rows.channels();
  const std::vector<series::ValueRange> row_boxes = boxes_of(job.rows);
  const std::vector<series::ValueRange> column_boxes = boxes_of(job.columns.value_or(job.rows));
  const Rule rule{.limits = {limit}};
  std::vector<std::uint32_t> counts(all.rows);
  const auto count_box = [&](std::size_t box) {
    const std::size_t top = box * box_vectors;
    const std::span<std::uint32_t> own =
        std::span(counts).subspan(top, std::min(box_vectors, all.rows - top));
    const auto screen = [&](std::size_t first, std::size_t end) {
      if (first >= end) return;
      Strip strip(sorted.samples(), {top, own.size(), first, end - first}, {});
      for (std::size_t i = 0; i < own.size(); i += strip_rows)
        add_strip(strip, {&rule, 1}, i, own.subspan(i, std::min(strip_rows, own.size() - i)));
    };
    std::size_t undecided = 0;
    std::size_t inside = 0;
    for (std::size_t first = 0; first < all.columns; first += box_vectors) {
      double nearest = 0;
      double farthest = 0;
      for (std::size_t component = 0; component < components; ++component) {
        const series::ValueRange& down = row_boxes[box * components + component];
        const series::ValueRange& across = column_boxes[first / box_vectors * components + component];
        nearest = std::max({nearest, down.least - across.greatest, across.least - down.greatest});
        farthest = std::max({farthest, down.greatest - across.least, across.greatest - down.least});
      }
      if (limit.holds(nearest, 0) && !limit.holds(farthest, 0)) continue;
      screen(undecided, first);
      undecided = std::min(first + box_vectors, all.columns);
      if (limit.holds(farthest, 0)) inside += undecided - first;
    }
    screen(undecided, all.columns);
    for (std::uint32_t& count : own) count += base::uint32(inside);
  };
  threads.run(row_boxes.size() / components, screening_operations(all.cells() / 8, components),
              [&](const runtime::UnitRange& range) {
                for (std::size_t box = range.first; box < range.end; ++box) {
                  range.report(base::ratio(box - range.first, range.end - range.first));
                  count_box(box);
                }
              });
  return counts;
}

bool gains_by_sorting(const Samples& samples, const Plot& plot, const Grain& grain) {
  const Rule& rule = plot.rules.front();
  return plot.rules.size() == 1 && !rule.per_row && !rule.outside && !samples.job().float32_arithmetic &&
         samples.job().embeddings[rule.embedding].metric == Metric::maximum &&
         SortedTask::pays(samples, rule.embedding, plot.task, 0, grain);
}

}  // namespace

std::vector<std::uint32_t> count_rows(const Samples& samples, const Plot& plot, Threads& threads) {
  std::vector<std::uint32_t> counts(plot.task.rows);
  if (gains_by_sorting(samples, plot, threads.grain())) {
    const SortedTask sorted(samples, plot.rules.front().embedding, plot.task);
    const std::vector<std::uint32_t> found = count_sorted_rows(sorted, plot.rules.front().limit(0), threads);
    for (std::size_t row = 0; row < found.size(); ++row) counts[sorted.row_places()[row]] = found[row];
    return counts;
  }
  const auto count_strip = [&](Strip& strip, std::size_t i, std::size_t count) {
    add_strip(strip, plot.rules, i, std::span(counts).subspan(i, count));
  };
  const double operations = screening_operations(plot.task.cells(), components_of(samples.job(), plot));
  threads.run_strips<Strip>(plot.task.rows_in({}), operations, count_strip, samples, plot.task, Area{});
  return counts;
}

}  // namespace clrecur::recurrence::host
