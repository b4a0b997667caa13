#include "runtime/side_builds.hpp"

#include <algorithm>

#include "base/system.hpp"
#include "runtime/diverted_log.hpp"
#include "runtime/program_counts.hpp"

namespace clrecur::runtime {

bool SideBuilds::can_start(const Source& source) const {
  const auto running = std::ranges::count_if(builds_, [](const auto& build) {
    return build.second.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  });
  return static_cast<std::size_t>(running) < base::usable_cores() && !builds_.contains(source.key());
}

void SideBuilds::start(Device& device, const Source& source) {
  device.log(LogLevel::debug, "building " + source.name() + " beside the work");
  ++program_counts().built;
  builds_.emplace(source.key(), std::async(std::launch::async, [&device, source] {
                    // The application's log expects the thread that called.
                    static const LogCallback silent = [](LogLevel, std::string_view) {};
                    diverted_log = &silent;
                    device.program(
                        source, [] {}, [] {});
                  }));
}

void SideBuilds::wait_for(const Source& source) const {
  if (const auto found = builds_.find(source.key()); found != builds_.end()) found->second.wait();
}

void SideBuilds::wait_for_all(const std::function<void()>& meanwhile) const {
  for (const auto& [key, build] : builds_) {
    while (build.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) meanwhile();
  }
}

}  // namespace clrecur::runtime
