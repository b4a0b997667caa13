#include <cmath>
#include <new>
#include <stdexcept>

#include "clrecur/version.hpp"
#include "job.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

std::shared_ptr<clrecur_context> reporting_to(clrecur_progress_callback progress, void* user_data = nullptr) {
  return made(clrecur_context_destroy, clrecur_context_with_progress, c_host(), progress, user_data);
}

}  // namespace

TEST_CASE("the list of devices holds the context's") {
  const auto devices = made(clrecur_devices_destroy, clrecur_list_devices);
  const DeviceInfo& expected = device().device();
  clrecur_device_info info{sizeof info};
  REQUIRE(clrecur_devices_get(devices.get(), *expected.index, &info) == CLRECUR_OK);
  CHECK(info.name == expected.name);
  CHECK(info.compute_units == expected.compute_units);
  CHECK(info.max_image_height == expected.max_image_height);
  CHECK(clrecur_devices_get(devices.get(), clrecur_devices_count(devices.get()), &info) ==
        CLRECUR_OPTION_ERROR);

  REQUIRE(clrecur_context_device(c_host(), &info) == CLRECUR_OK);
  CHECK(info.kind == CLRECUR_DEVICE_HOST);
  CHECK(info.index == CLRECUR_UNSET);
  CHECK(clrecur_context_queue(c_host()) == nullptr);
  CHECK(std::string(clrecur_version()) == version());
}

TEST_CASE_FIXTURE(Job, "several devices share a job, and keep a checkpoint") {
  const ScratchFolder scratch;
  const std::string file = (scratch / "saved").string();
  const auto both = made(clrecur_context_destroy, clrecur_context_create, "host,host", nullptr);
  CHECK(clrecur_devices_count(made(clrecur_devices_destroy, clrecur_context_devices, both.get()).get()) == 2);
  const auto resuming = [&] {
    return made(clrecur_context_destroy, clrecur_context_with_checkpoint, both.get(), file.c_str());
  };
  check_same(run(resuming().get()).get(), {rqa(host(), signal, cpp_spec)});
  spec.dim = 2;
  CHECK(failure(resuming().get()) == CLRECUR_INPUT_ERROR);
  CHECK(last_error_has("other data or parameters"));
}

TEST_CASE_FIXTURE(Job, "an adopted context logs, and uses the folders of its options") {
  const ScratchFolder scratch;
  const std::string cache = (scratch / "Zwischenablage für Kernel").string();
  const std::string dump = (scratch / "dump").string();
  std::string log;
  const clrecur_context_options options{
      .struct_size = sizeof options,
      .cache_dir = cache.c_str(),
      .dump_kernels = dump.c_str(),
      .log = [](void* text, std::int32_t,
                const char* message) { *static_cast<std::string*>(text) += message; },
      .log_user_data = &log};
  const auto context = made(clrecur_context_destroy, clrecur_context_adopt, device().queue(), &options);
  CHECK(clrecur_context_queue(context.get()) == device().queue());
  check_same(run(context.get()).get(), {rqa(host(), signal, cpp_spec)});
  CHECK(log.find("building") != std::string::npos);
  CHECK_FALSE(std::filesystem::is_empty(cache));
  CHECK_FALSE(std::filesystem::is_empty(dump));
}

TEST_CASE_FIXTURE(Job, "a context takes its number of threads from the options") {
  clrecur_context_options options{.struct_size = sizeof options, .threads = 2};
  const auto context = made(clrecur_context_destroy, clrecur_context_create, "host", &options);
  check_same(run(context.get()).get(), {rqa(host(), signal, cpp_spec)});
  options.threads = 5000;
  clrecur_context* refused = nullptr;
  CHECK(clrecur_context_create("host", &options, &refused) != CLRECUR_OK);
}

TEST_CASE_FIXTURE(Job, "progress is reported, and can cancel") {
  std::string stages;
  const auto note_stage = [](void* text, const char* stage, double) {
    *static_cast<std::string*>(text) += stage;
    return 1;
  };
  check_same(run(reporting_to(note_stage, &stages).get()).get(), {rqa(host(), signal, cpp_spec)});
  CHECK_FALSE(stages.empty());
  CHECK(failure(reporting_to([](void*, const char*, double) { return 0; }).get()) == CLRECUR_CANCELLED);
  CHECK(run(reporting_to(nullptr).get()) != nullptr);
}

TEST_CASE_FIXTURE(Job, "no exception crosses the C interface") {
  CHECK(failure(reporting_to([](void*, const char*, double) -> int {
                  throw std::logic_error("mine");
                }).get()) == CLRECUR_OTHER_ERROR);
  CHECK(last_error_has("mine"));
  CHECK(failure(reporting_to([](void*, const char*, double) -> int { throw 42; }).get()) ==
        CLRECUR_OTHER_ERROR);
  CHECK(failure(reporting_to([](void*, const char*, double) -> int { throw std::bad_alloc(); }).get()) ==
        CLRECUR_OUT_OF_MEMORY);
  CHECK(failure(reporting_to([](void*, const char*, double) -> int { throw FileError("disk"); }).get()) ==
        CLRECUR_FILE_ERROR);
}

TEST_CASE_FIXTURE(Job, "each mistake has its status and a message that names it") {
  const auto check_failure = [&](clrecur_status status, const char* part) {
    CHECK(failure() == status);
    CHECK_MESSAGE(last_error_has(part), std::string(clrecur_last_error()));
  };
  SUBCASE("a bad option") {
    spec.dim = 0;
    check_failure(CLRECUR_OPTION_ERROR, "dim");
  }
  SUBCASE("no such enumerator") {
    spec.metric = CLRECUR_METRIC_PRECOMPUTED + 1;
    check_failure(CLRECUR_OPTION_ERROR, "metric");
  }
  SUBCASE("an infinity") {
    signal[5] = INFINITY;
    check_failure(CLRECUR_INPUT_ERROR, "infinit");
  }
  SUBCASE("no values") {
    series.values = nullptr;
    check_failure(CLRECUR_OPTION_ERROR, "values is NULL");
  }
  SUBCASE("no series") {
    input.series = nullptr;
    check_failure(CLRECUR_OPTION_ERROR, "series is NULL");
  }
  SUBCASE("a length that overflows") {
    series.channels = SIZE_MAX / 100;
    check_failure(CLRECUR_INPUT_ERROR, "length");
  }
  SUBCASE("an offset into host memory") {
    series.offset = 1;
    check_failure(CLRECUR_OPTION_ERROR, "offset");
  }
}

TEST_CASE_FIXTURE(Job, "null handles are refused or ignored") {
  CHECK(failure(nullptr) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_rqa(c_host(), &input, &spec, nullptr) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_results_get(run().get(), 0, nullptr) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_results_count(nullptr) == 0);
  clrecur_context* context = nullptr;
  CHECK(clrecur_context_adopt(nullptr, nullptr, &context) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_context_create("no such device", nullptr, &context) == CLRECUR_DEVICE_ERROR);
  CHECK(last_error_has("no such device"));
  clrecur_context_destroy(context);
}

}  // namespace clrecur::test
