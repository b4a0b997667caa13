#include "clrecur/memory.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>

#include "base/memory.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

TEST_CASE("free memory is the least that the machine, the control groups and the limits leave") {
  const ScratchFolder root;
  const auto free_with = [&](const std::string& file, const std::string& text) {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
    return base::free_memory_under(root.path());
  };
  CHECK(std::isinf(base::free_memory_under(root.path())));
  CHECK_EQ(free_with("proc/meminfo", "MemFree: 1 kB\nMemAvailable:   900 kB\nSwapFree: 100 kB\n"), 1'024'000);

  free_with("proc/self/cgroup", "4:memory:/old\n0::/job/step\n");
  CHECK_EQ(free_with("sys/fs/cgroup/job/step/memory.max", "max\n"), 1'024'000);
  CHECK_EQ(free_with("sys/fs/cgroup/job/memory.max", "800000\n"), 800'000);
  CHECK_EQ(free_with("sys/fs/cgroup/job/memory.current", "300000\n"), 500'000);
  CHECK_EQ(free_with("sys/fs/cgroup/job/memory.stat", "anon 9\ninactive_file 20\nactive_file 1\n"), 500'021);
  CHECK_EQ(free_with("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "400000\n"), 400'000);
  CHECK_EQ(free_with("sys/fs/cgroup/memory/memory.limit_in_bytes", "300000\n"), 300'000);

  free_with("proc/self/status", "VmSize:\t  100 kB\nVmData:\t  10 kB\n");
  CHECK_EQ(free_with("proc/self/limits",
                     "Max data size  unlimited  unlimited\nMax address space  202400  999999\n"),
           100'000);
  CHECK_EQ(free_with("proc/self/limits", "Max data size  20240  unlimited  bytes\n"), 10'000);
}

}  // namespace
}  // namespace clrecur::test
