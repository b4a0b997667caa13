#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "recurrence/device/tiers.hpp"

namespace clrecur::recurrence {

using Arguments = std::initializer_list<runtime::Argument>;

/// The most work groups along the second and third dimensions of a launch; some drivers allow little more.
inline constexpr std::size_t max_grid_depth = 32768;

/// Tasks on the device, for the kernels that start with PLOT_PARAMETERS.
class DeviceTasks {
 public:
  DeviceTasks(const ResidentJob& resident, Tasks tasks);

  [[nodiscard]] const ResidentJob& resident() const { return resident_; }
  [[nodiscard]] const std::vector<Task>& tasks() const { return tasks_; }
  /// Where a task's slots start. The entry after the last task's is the number of all slots.
  [[nodiscard]] std::size_t first_slot(std::size_t task) const { return first_slots_[task]; }
  [[nodiscard]] std::size_t slots() const { return first_slots_.back(); }

  /// The fewest rows or columns of any task.
  [[nodiscard]] std::size_t shortest_side() const;

  /// A program as far as plot.cl.
  [[nodiscard]] runtime::Source source(std::string name) const;

  /// Adds PLOT_PARAMETERS before `own` and `more`.
  void launch(const runtime::Kernel& kernel, const runtime::Grid& grid, std::size_t band, Arguments own,
              Arguments more = {}) const;

 private:
  const ResidentJob& resident_;
  std::vector<Task> tasks_;
  std::vector<std::size_t> first_slots_{0};
  runtime::Buffer buffer_;
};

/// Plots on the device: their tasks, and what RULE_PARAMETERS takes.
struct DevicePlots {
  /// Makes the resident samples suit them.
  DevicePlots(ResidentJob& resident, std::span<const Plot> plots);

  /// The body of the macro RULES.
  [[nodiscard]] std::string rules_code(Tier tier) const;

  DeviceTasks tasks;
  runtime::Buffer limits;
  layout::Limit first_limit;
  std::uint32_t stride = 0;
  std::vector<Rule> rules;            ///< without their limits
  std::vector<Embedding> embeddings;  ///< of each rule
  bool one_radius = false;            ///< whether cells recur within one limit for each plot
  /// Whether they recur within one limit for each row, none of which leaves all its cells in doubt.
  bool row_radii = false;
};

/// Where the histogram of one kind of line starts among the counters.
struct Section {
  runtime::Buffer counters;
  std::uint32_t start = 0;
};

/// A program of plot.cl and `files` for exact distances in one embedding, which it defines as EMBEDDING.
runtime::Source distance_program(std::string_view name, const DeviceTasks& tasks, const Embedding& embedding,
                                 std::initializer_list<std::string_view> files, const Pass& pass);

std::string unroll_pragma(std::size_t count);

/// A kernel with the size of its work groups baked in as GROUP.
struct GroupKernel {
  /// Takes the size `wanted`, or the largest below it that the driver allows this kernel; 0 is the tuning's.
  GroupKernel(const ResidentJob& resident, const runtime::Source& source, const char* name,
              std::size_t wanted = 0);

  /// Another kernel of the same program.
  [[nodiscard]] runtime::Kernel other(runtime::Stream& stream, const char* name) const {
    return stream.kernel(program, name);
  }

  runtime::Source program;
  runtime::Kernel kernel;
  std::size_t group;
};

}  // namespace clrecur::recurrence
