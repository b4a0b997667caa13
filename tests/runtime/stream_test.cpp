#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "clrecur/error.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/pacer.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

using runtime::Source;
using runtime::Stream;

Source gather_source() { return Source("gather").add("recurrence/gather.cl"); }

std::string device_error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const DeviceError& error) {
    return error.what();
  }
  return "no error";
}

TEST_CASE("auto takes the one device that the list marks, which its index and its name select too") {
  std::vector<DeviceInfo> marked;
  for (const PlatformInfo& platform : list_platforms()) {
    std::copy_if(platform.devices.begin(), platform.devices.end(), std::back_inserter(marked),
                 [](const DeviceInfo& info) { return info.is_default; });
  }
  REQUIRE_EQ(marked.size(), 1);
  for (const std::string& selector :
       {std::string("auto"), std::to_string(*marked[0].index), marked[0].name}) {
    CHECK(Context(selector).device().index == marked[0].index);
  }
  CHECK(Context("HOST").is_host());
  CHECK(device_error_of([] {
          Context("abacus");
        }).starts_with("no OpenCL device matches 'abacus'. There are: 0 "));
}

TEST_CASE("a program is built once, then kept in memory and on disk, and can be dumped") {
  const ScratchFolder folder;
  std::vector<std::string> log;
  const ContextOptions options{.cache_dir = folder / "cache",
                               .dump_kernels = folder / "dump",
                               .log = [&](LogLevel, std::string_view line) { log.emplace_back(line); }};
  const Context first(device_name(), options);
  Stream building(first);
  building.kernel(gather_source().define("ANSWER", 42), "gather");
  CHECK_GT(building.timings().compile, 0);
  Stream reusing(first);
  reusing.kernel(gather_source().define("ANSWER", 42), "gather");
  CHECK_EQ(reusing.timings().compile, 0);
  Stream(Context(device_name(), options)).kernel(gather_source().define("ANSWER", 42), "gather");
  CHECK(log == std::vector<std::string>{"building gather", "loaded gather from the cache"});

  std::string first_line;
  std::getline(std::ifstream(std::filesystem::directory_iterator(folder / "dump")->path()), first_line);
  CHECK_EQ(first_line, "#define ANSWER 42");
}

TEST_CASE("a failed build reports the driver's log") {
  const std::string message = device_error_of(
      [] { Stream(device()).kernel(gather_source().define("atomic_add", "+ no_such_name +"), "gather"); });
  CHECK(message.starts_with("cannot build the program gather for "));
  CHECK_NE(message.find("no_such_name"), std::string::npos);
}

TEST_CASE("events time transfers and kernels apart") {
  Stream stream(device());
  const std::vector<std::uint64_t> counters(1 << 20, 7);
  const runtime::Buffer buffer = stream.upload(counters);
  CHECK(stream.download<std::uint64_t>(buffer, 3, 1000) == std::vector<std::uint64_t>(3, 7));
  CHECK_GT(stream.timings().transfer, 0);
  CHECK_EQ(stream.timings().kernel, 0);
  const runtime::Buffer blocks = stream.zeros(3 * sizeof(std::uint32_t));
  stream.launch_items(stream.kernel(gather_source(), "gather"), {1, 1, 1},
                      {buffer, std::uint32_t{1000}, std::uint32_t{1000}, blocks, stream.allocate(12'000)});
  CHECK(stream.download<std::uint32_t>(blocks, 3) == std::vector<std::uint32_t>{0, 1000, 1000});
  CHECK_GT(stream.timings().kernel, 0);
}

TEST_CASE("a buffer past the device's limit is refused with both sizes") {
  const std::string message =
      device_error_of([] { Stream(device()).allocate(std::size_t{1'000'000} * 1'000'000'000); });
  CHECK_NE(message.find("cannot hold a buffer of 1000000000 MB: its limit is "), std::string::npos);
}

TEST_CASE("the pool hands out a buffer that fits, once, and stays within its capacity") {
  runtime::BufferPool pool(1000);
  for (const std::size_t bytes : {400, 500, 2000, 300}) pool.give({nullptr, bytes});
  CHECK_FALSE(pool.take(1500));
  CHECK_FALSE(pool.take(100));
  CHECK_EQ(pool.take(400)->bytes, 500);
  CHECK_FALSE(pool.take(400));
  CHECK_EQ(pool.take(300)->bytes, 300);
}

TEST_CASE("the pacer covers every piece once, within its limit") {
  Stream stream(device());
  std::size_t next = 0;
  runtime::Pacer(stream, "test", 1000 * 1e7)
      .run_pieces(
          1000, 1e7,
          [&](std::size_t first, std::size_t count) {
            CHECK_EQ(first, next);
            CHECK((count >= 1 && count <= 70));
            next += count;
          },
          70);
  CHECK_EQ(next, 1000);
}

TEST_CASE("a first launch on an integrated GPU ends long before a display driver would reset it") {
  struct Gpu {
    const char* vendor;
    std::uint32_t units;
    double peak_operations_per_second;  // lanes times clock
  };
  // Intel's UHD 620 and Iris Xe, AMD's Vega 3, Arm's Mali-G52 MP2 and Apple's M1.
  for (const Gpu& gpu :
       {Gpu{"Intel(R) Corporation", 24, 192 * 1.0e9}, Gpu{"Intel(R) Corporation", 96, 768 * 1.1e9},
        Gpu{"Advanced Micro Devices, Inc.", 3, 192 * 1.0e9}, Gpu{"ARM", 2, 32 * 0.8e9},
        Gpu{"Apple", 8, 1024 * 1.2e9}}) {
    const DeviceInfo info{.kind = DeviceKind::gpu, .vendor = gpu.vendor, .compute_units = gpu.units};
    // A unit of work is ten operations. A kernel may reach a tenth of the peak, and Windows allows 2 seconds.
    CHECK_LT(10 * runtime::first_launch_work(info) / (0.1 * gpu.peak_operations_per_second), 0.5);
  }
}

TEST_CASE("the pacer recovers from a late launch without work") {
  Stream stream(device());
  runtime::Pacer pacer(stream, "test", 1e30);
  pacer.run(0, [] { std::this_thread::sleep_for(std::chrono::milliseconds(110)); });
  CHECK_GT(pacer.fit(1, 1'000'000), 1000);
}

TEST_CASE("progress within parts is that of the whole, and never goes back") {
  std::vector<std::pair<std::string, double>> reports;
  Stream stream(host().with_progress([&](const Progress& progress) {
    reports.emplace_back(progress.stage, progress.fraction);
    return true;
  }));
  const auto report = [&](double fraction) {
    std::this_thread::sleep_for(std::chrono::milliseconds(60));  // reports that follow closely are dropped
    stream.progress("inner", fraction);
  };
  {
    const Stream::Part outer(stream, "outer", 1, 2);
    const Stream::Part middle(stream, "middle", 2, 4, 2);
    report(0.5);
    report(0.25);
  }
  const Stream::Part only(stream, "only", 0, 1);
  report(0.25);
  CHECK(reports == decltype(reports){{"outer", 0.875}, {"outer", 0.875}, {"inner", 0.25}});
}

}  // namespace
}  // namespace clrecur::test
