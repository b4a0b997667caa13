#include "clrecur/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/arithmetic.hpp"
#include "base/memory.hpp"

namespace clrecur {
namespace base {
namespace {

namespace fs = std::filesystem;

constexpr double kibibyte = 1024;

// The number on the first line that starts with `key`. A word there, such as "unlimited", gives `otherwise`.
double number_in(const fs::path& file, std::string_view key, double otherwise) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    std::uint64_t number = 0;
    return std::istringstream(line.substr(key.size())) >> number ? static_cast<double>(number) : otherwise;
  }
  return otherwise;
}

// What the two versions of control groups call things.
struct GroupFiles {
  std::string_view controller, mount, limit, usage, prefix;
};
constexpr GroupFiles group_versions[] = {
    {"::/", "sys/fs/cgroup", "memory.max", "memory.current", ""},
    {":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}};

// Cached files count as used, but give way.
double free_in_group(const fs::path& folder, const GroupFiles& files) {
  double bytes = number_in(folder / files.limit, "", infinity) - number_in(folder / files.usage, "", 0);
  for (const char* cache : {"active_file ", "inactive_file "})
    bytes += number_in(folder / "memory.stat", std::string(files.prefix) + cache, 0);
  return bytes;
}

// A limit may be on any group above the process's own.
double free_in_groups(const fs::path& root) {
  double least = infinity;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : group_versions) {
      const std::size_t found = line.find(files.controller);
      if (found == std::string::npos) continue;
      fs::path folder = root / files.mount;
      least = std::min(least, free_in_group(folder, files));
      for (const fs::path& name : fs::path(line.substr(found + files.controller.size())))
        least = std::min(least, free_in_group(folder /= name, files));
    }
  }
  return least;
}

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

double free_memory_under(const fs::path& root) {
  const fs::path machine = root / "proc/meminfo";
  const auto below_limit = [&](std::string_view limit, std::string_view usage) {
    return number_in(root / "proc/self/limits", limit, infinity) -
           kibibyte * number_in(root / "proc/self/status", usage, 0);
  };
  const double least = std::min(
      {kibibyte * (number_in(machine, "MemAvailable:", infinity) + number_in(machine, "SwapFree:", 0)),
       free_in_groups(root), below_limit("Max address space", "VmSize:"),
       below_limit("Max data size", "VmData:")});
  return std::max(least, 0.0);
}

}  // namespace base

double free_memory() { return base::free_memory_under("/"); }

void check_memory(double bytes, std::string_view what, const Message& advice) {
  // Asking the system would slow small jobs down.
  constexpr double small_bytes = 16e6;
  if (bytes < small_bytes) return;
  const double room = free_memory();
  if (bytes <= room) return;
  throw MemoryError(fmt::format("{} would take about {} of memory, but only {} is free: ", what,
                                base::size_text(bytes), base::size_text(room)) +
                    advice);
}

}  // namespace clrecur
