#include "recurrence/device/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/threads.hpp"

namespace clrecur::recurrence {
namespace {

std::vector<Task> tasks_of(std::span<const Plot> plots) {
  std::vector<Task> tasks;
  tasks.reserve(plots.size());
  for (const Plot& plot : plots) tasks.push_back(plot.task);
  return tasks;
}

}  // namespace

DeviceTasks::DeviceTasks(const ResidentJob& resident, Tasks tasks)
    : resident_(resident), tasks_(tasks.begin(), tasks.end()) {
  using layout::int32;
  std::vector<layout::Task> table;
  for (const Task& task : tasks) {
    table.push_back({int32(task.first_row), int32(task.rows), int32(task.first_column), int32(task.columns),
                     layout::uint32(slots())});
    first_slots_.push_back(slots() + task.slots());
  }
  buffer_ = resident.stream.upload(table);
}

std::size_t DeviceTasks::shortest_side() const {
  std::size_t shortest = SIZE_MAX;
  for (const Task& task : tasks_) shortest = std::min({shortest, task.rows, task.columns});
  return shortest;
}

runtime::Source DeviceTasks::source(std::string name) const {
  return resident_.sample_source(std::move(name))
      .define("FLOAT32_ROWS", int{resident_.rows.is_float32})
      .define("FLOAT32_COLUMNS", int{resident_.columns.is_float32})
      .define("HAS_GAPS", int{resident_.validity.has_gaps()})
      .define("ROUND_FLOAT32", int{resident_.job.float32_arithmetic})
      .add("recurrence/plot.cl");
}

void DeviceTasks::launch(const runtime::Kernel& kernel, const runtime::Grid& grid, std::size_t band,
                         Arguments own, Arguments more) const {
  layout::Scene scene = resident_.scene;
  scene.band = layout::int32(band);
  std::vector<runtime::Argument> arguments{resident_.rows.values, resident_.columns.values,
                                           resident_.valid_bits, scene, buffer_};
  arguments.insert(arguments.end(), own);
  arguments.insert(arguments.end(), more);
  resident_.stream.launch(kernel, grid, arguments);
}

DevicePlots::DevicePlots(ResidentJob& resident, std::span<const Plot> plots)
    : tasks(resident, tasks_of(plots)) {
  resident.suit(plots);
  const std::vector<Rule>& shape = plots.front().rules;
  const bool per_row = std::any_of(shape.begin(), shape.end(), [](const Rule& rule) { return rule.per_row; });
  stride = layout::uint32(per_row ? tasks.slots() : plots.size());
  std::vector<layout::Limit> table(stride * shape.size() + (per_row ? 32 : 0));
  for (std::size_t index = 0; index < shape.size(); ++index) {
    const Rule& rule = shape[index];
    embeddings.push_back(resident.job.embeddings[rule.embedding]);
    rules.push_back({.embedding = rule.embedding, .per_row = rule.per_row, .outside = rule.outside});
    for (std::size_t plot = 0; plot < plots.size(); ++plot) {
      const Filter& filter = resident.filter(rule.embedding);
      const std::vector<Limit>& own = plots[plot].rules[index].limits;
      if (!rule.per_row) {
        table[index * stride + plot] = device_limit(own.front(), filter, resident.job.exact);
        continue;
      }
      const std::span rows = std::span(table).subspan(index * stride + tasks.first_slot(plot));
      const runtime::Stream::Part part(resident.stream, "lines", 0, 1, 0);
      runtime::run_ranges(resident.stream, "lines", own.size(), 40 * static_cast<double>(own.size()),
                          [&](const runtime::UnitRange& range) {
                            for (std::size_t row = range.first; row < range.end; ++row)
                              rows[row] = device_limit(own[row], filter.doubt(own[row]));
                          });
    }
  }
  limits = resident.stream.upload(table);
  first_limit = table.front();
  one_radius = shape.size() == 1 && !per_row && !shape.front().outside;
  row_radii = shape.size() == 1 && per_row && std::ranges::all_of(plots, [&](const Plot& plot) {
                const double untrusted = resident.filter(shape.front().embedding).untrusted();
                return std::isinf(untrusted) ||
                       std::ranges::all_of(plot.rules.front().limits,
                                           [&](const Limit& limit) { return limit.distance < untrusted; });
              });
}

std::string DevicePlots::rules_code(Tier tier) const {
  std::string code;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    code += fmt::format("RULE({}, {}, {}, {}) ", index,
                        embedding_code(tasks.resident().job, embeddings[index], tier, "walk->plot.scene"),
                        rules[index].per_row, rules[index].outside);
  }
  return code;
}

runtime::Source distance_program(std::string_view name, const DeviceTasks& tasks, const Embedding& embedding,
                                 std::initializer_list<std::string_view> files, const Pass& pass) {
  const auto recipe = [&](Tier tier) {
    runtime::Source source = tasks.source(std::string(name));
    source.define("EMBEDDING", embedding_code(tasks.resident().job, embedding, tier));
    for (const std::string_view file : files) source.add(file);
    return source;
  };
  return program_for(tasks.resident(), recipe, pass);
}

std::string unroll_pragma(std::size_t count) { return fmt::format(R"(_Pragma("unroll {}"))", count); }

GroupKernel::GroupKernel(const ResidentJob& resident, const runtime::Source& source, const char* name,
                         std::size_t wanted)
    : program(source), group(wanted == 0 ? resident.tuning.group : wanted) {
  while (true) {
    program = runtime::Source(source).define("GROUP", group);
    kernel = resident.stream.kernel(program, name);
    if (kernel.max_group_size >= group) return;
    group = std::bit_floor(std::max<std::size_t>(kernel.max_group_size, 1));
  }
}

}  // namespace clrecur::recurrence
