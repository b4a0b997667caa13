#include <fmt/core.h>

#include <algorithm>

#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "signals/system.hpp"
#include "signals/writer.hpp"

namespace clrecur::signals {

void make_orbits(const EnsembleWriter& writer, const SignalSpec& spec) {
  const Ensemble& ensemble = writer.ensemble;
  const System system = system_of(spec);
  const std::uint64_t transient = spec.transient.value_or(default_transient);
  const std::uint32_t component = component_of(spec);
  std::vector<State> states(ensemble.count);
  for (std::size_t member = 0; member < ensemble.count; ++member) {
    states[member] = start_of(spec.kind, ensemble.seed, ensemble.first + member);
  }

  if (writer.stream.is_host()) {
    writer.for_each_run(
        transient + ensemble.length, [&](std::size_t member, std::size_t begin, std::size_t end) {
          State state = states[member];
          for (std::size_t time = begin; time < end; ++time) {
            if (time > 0) state = next_sample(system, state);
            if (time >= transient)
              writer.row(member)[time - transient] = std::array{state.x, state.y, state.z}[component];
          }
          states[member] = state;
        });
  } else {
    const runtime::Buffer moving = writer.stream.upload(states);
    writer.launch_in_time({"signals/orbits.cl", "follow_orbits"}, transient + ensemble.length,
                          (is_flow(spec.kind) ? 20.0 : 4.0) * system.steps, system.steps,
                          {writer.buffer, moving, system, component, transient, ensemble});
    states = writer.stream.download<State>(moving, states.size());
  }

  const auto escaped = std::find_if(states.begin(), states.end(), has_escaped);
  if (escaped == states.end()) return;
  throw OptionError(mention("parameters") +
                    fmt::format(" let the {} orbit of member {} escape to infinity", to_name(spec.kind),
                                ensemble.first + static_cast<std::uint64_t>(escaped - states.begin())));
}

}  // namespace clrecur::signals
