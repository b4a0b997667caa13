#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "recurrence/device/samples.hpp"

// A general program takes dimension and delay as arguments, and so serves all of them. A baked one has them
// as constants, and is faster. Both give the same answers.
namespace clrecur::recurrence {

enum class Tier { general, baked };

/// In cells times (components + 2), for each compute unit. A general program is done with this sooner than a
/// baked one is built, but that then serves later runs too.
inline constexpr double work_that_repays_a_build = 1.5e9;
/// A general program takes as long for this as a build does.
inline constexpr double work_that_outlasts_a_build = 8 * work_that_repays_a_build;

/// Makes a program of either tier.
using Recipe = std::function<runtime::Source(Tier)>;

/// What a program is about to be used for.
struct Pass {
  double cells = 0;  ///< of the whole tasks, even if only some of their lines are taken
  std::size_t components = 1;
  bool is_whole = true;   ///< whether it takes all lines
  std::size_t group = 0;  ///< the size that a GroupKernel will ask for; 0 for any other kernel
};

double cells_of(Tasks tasks);

/// Whether the pass is to use `baked`: if that needs no build, or if this pass and those that have done
/// without it so far are long enough to repay one. Where that build can run beside a short pass, it is
/// started for later passes. A tuning can also force either tier.
bool takes_baked(const ResidentJob& resident, runtime::Source baked, const Pass& pass);

/// The program of the tier that the pass is to use.
runtime::Source program_for(const ResidentJob& resident, const Recipe& recipe, const Pass& pass);

/// One of the job's embeddings as an expression of OpenCL C. `scene` names the Scene where it is to stand.
std::string embedding_code(const Job& job, const Embedding& embedding, Tier tier,
                           std::string_view scene = "scene");

}  // namespace clrecur::recurrence
