#include "recurrence/device/tiers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace clrecur::recurrence {
namespace {

constexpr std::size_t max_unbuilt_programs = 4096;

// The work that has done without each baked program, by its key.
struct UnbuiltPrograms {
  std::mutex mutex;
  std::map<std::string, double> work;
};

// The work that has done without the program before this pass, which is added if it `counts` and gets none.
double work_without(runtime::Stream& stream, const runtime::Source& baked, double work, bool counts) {
  const auto unbuilt = stream.lasting<UnbuiltPrograms>("unbuilt programs");
  const std::lock_guard lock(unbuilt->mutex);
  if (unbuilt->work.size() >= max_unbuilt_programs) unbuilt->work.clear();
  const auto [entry, is_new] = unbuilt->work.try_emplace(baked.key());
  // One look at the disk is enough. A program that is there repays its loading at once.
  if (is_new && stream.has_cached_program(baked)) entry->second = work_that_repays_a_build;
  const double before = entry->second;
  if (counts && before + work < work_that_repays_a_build) entry->second += work;
  return before;
}

constexpr const char* metric_macros[] = {"EUCLIDEAN", "MAXIMUM", "MANHATTAN"};

}  // namespace

double cells_of(Tasks tasks) {
  double cells = 0;
  for (const Task& task : tasks) cells += task.cells();
  return cells;
}

bool takes_baked(const ResidentJob& resident, runtime::Source baked, const Pass& pass) {
  if (resident.tuning.baking != Baking::when_repaid) return resident.tuning.baking != Baking::nothing;
  runtime::Stream& stream = resident.stream;
  const double work =
      pass.cells * static_cast<double>(pass.components + 2) / std::max(stream.device().compute_units, 1U);
  if (work >= work_that_outlasts_a_build) return true;
  if (pass.group > 0) baked.define("GROUP", pass.group);
  if (stream.has_program(baked)) return true;
  const double before = work_without(stream, baked, work, pass.is_whole);
  if (before + work < work_that_repays_a_build) return false;
  // Unless earlier passes have run a general program, this one would wait for a build either way.
  if (!resident.tuning.builds_beside || before == 0 || stream.has_cached_program(baked)) return true;
  stream.build_beside(baked);
  return false;
}

runtime::Source program_for(const ResidentJob& resident, const Recipe& recipe, const Pass& pass) {
  runtime::Source baked = recipe(Tier::baked);
  if (takes_baked(resident, baked, pass)) return baked;
  return recipe(Tier::general);
}

std::string embedding_code(const Job& job, const Embedding& embedding, Tier tier, std::string_view scene) {
  const auto place = std::ranges::find(job.embeddings, embedding.first_channel, &Embedding::first_channel) -
                     job.embeddings.begin();
  const std::string dim_and_delay = tier == Tier::baked
                                        ? fmt::format("{}, {}", embedding.dim, embedding.delay)
                                        : fmt::format("{0}.dims[{1}], {0}.delays[{1}]", scene, place);
  return fmt::format("((Embedding){{{}, {}, {}, {}}})", embedding.first_channel, embedding.channels,
                     dim_and_delay, metric_macros[static_cast<std::size_t>(embedding.metric)]);
}

}  // namespace clrecur::recurrence
