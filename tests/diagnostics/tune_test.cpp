#include <doctest/doctest.h>

#include "clrecur/output_file.hpp"
#include "clrecur/rqa.hpp"
#include "diagnostics/search.hpp"
#include "recurrence/device/tuning_file.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

using diagnostics::LineKinds;
using recurrence::Tuning;

const DeviceInfo imagined_gpu{.kind = DeviceKind::gpu, .max_work_group_size = 128, .images = true};

// As the first release wrote it.
constexpr std::string_view stored_version_1 = R"({
  "device": {"driver_version": "1.0", "name": "a device", "platform": "a platform"},
  "format": "clrecur-tuning",
  "recurrence": {"cluster_counted_lengths": 2, "cluster_group": 2, "cluster_lanes": 4, "cluster_sets": 2,
                 "cluster_tile": 128, "clusters": "off", "compilation": "no-signed-zeros", "counted_lengths": 3,
                 "cull_block": 16, "group": 2, "input": "buffer", "lanes": 8, "tile": 1024, "unrolled_cells": 4},
  "version": 1
})";

void write_text(const std::filesystem::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

struct Searched {
  Searched(const diagnostics::Examiner& examiner, std::size_t most_variants = 1000) {
    best = diagnostics::search_tuning(start, imagined_gpu, examiner, [&](const TuneVariant& variant) {
      variants.push_back(variant);
      return variants.size() < most_variants;
    });
  }

  [[nodiscard]] std::string rejection_of(std::string_view name, std::string_view value) const {
    for (const TuneVariant& variant : variants) {
      if (variant.change.name == name && variant.change.value == value) return variant.rejection;
    }
    return "not tried";
  }

  Tuning start = recurrence::default_tuning(imagined_gpu, InputPath::automatic);
  Tuning best;
  std::vector<TuneVariant> variants;
};

// More lanes, smaller clusters and images are faster.
double imagined_time(const Tuning& tuning) {
  return static_cast<double>(tuning.cluster_group) / static_cast<double>(tuning.lanes) /
         (tuning.input == InputPath::image ? 2 : 1);
}

double imagined_ratio(const Tuning& tuning, const Tuning& best, LineKinds) {
  return imagined_time(tuning) / imagined_time(best);
}

TEST_CASE("the search follows gains, and rejects faster variants that are wrong or fail") {
  const auto is_right = [](const Tuning& tuning, LineKinds kinds) {
    if (tuning.cluster_group < 16) throw DeviceError("it does not build\nand here is why");
    // The images are wrong only in the kernels that were not timed.
    return tuning.lanes < 16 && (tuning.input != InputPath::image || kinds != LineKinds::both);
  };
  const Searched searched({is_right, imagined_ratio});
  Tuning expected = searched.start;
  expected.lanes = 8;
  expected.cluster_group = 16;
  CHECK(searched.best == expected);
  CHECK_EQ(searched.rejection_of("lanes", "16"), "its answer is wrong");
  CHECK_EQ(searched.rejection_of("input", "image"), "its answer is wrong");
  CHECK_EQ(searched.rejection_of("cluster_group", "8"), "it does not build");
  CHECK_EQ(searched.rejection_of("group", "256"), "not tried");
}

TEST_CASE("the search stops when it is told to, with the best so far") {
  const Searched searched({[](const Tuning&, LineKinds) { return true; }, imagined_ratio}, 2);
  CHECK_EQ(searched.variants.size(), 2);
  CHECK_EQ(searched.best.lanes, 8);
}

TEST_CASE("defaults fall back from the device to its vendor to its kind") {
  DeviceInfo device = imagined_gpu;
  const Tuning of_kind = recurrence::default_tuning(device, InputPath::automatic);
  device.platform = "NVIDIA CUDA";
  device.name = "NVIDIA of no known model";
  const Tuning of_vendor = recurrence::default_tuning(device, InputPath::automatic);
  device.name = "NVIDIA H200";
  const Tuning of_device = recurrence::default_tuning(device, InputPath::automatic);
  CHECK_NE(of_vendor.cluster_tile, of_kind.cluster_tile);
  CHECK_EQ(of_device.cluster_tile, of_vendor.cluster_tile);
  CHECK_EQ(of_vendor.max_launch_cells, of_kind.max_launch_cells);
  CHECK_NE(of_device.max_launch_cells, of_vendor.max_launch_cells);
}

TEST_CASE("a tuning file of version 1 is read whole, and is stored again as it was") {
  const ScratchFolder folder;
  const auto fresh_context = [&] { return Context(device_name(), {.cache_dir = folder.path()}); };
  runtime::Stream first(fresh_context());
  write_text(recurrence::tuning_path(first), stored_version_1);
  const Tuning tuning = recurrence::tuning_for(first);
  std::string settings;
  for (const recurrence::Knob& knob : recurrence::tuning_knobs()) settings += knob.text(tuning) + " ";
  CHECK_EQ(settings, "8 buffer 2 16 4 3 1024 no-signed-zeros 4 2 2 2 128 off ");

  std::filesystem::remove(recurrence::tuning_path(first));
  recurrence::store_tuning(first, tuning);
  runtime::Stream second(fresh_context());
  CHECK(recurrence::tuning_for(second) == tuning);
}

TEST_CASE("a tuning file that cannot be used gets one warning, and a later release's is not replaced") {
  const ScratchFolder folder;
  const auto with = [](std::string_view old_text, std::string_view new_text) {
    std::string text(stored_version_1);
    return text.replace(text.find(old_text), old_text.size(), new_text);
  };
  const std::pair<std::string, std::string_view> faults[] = {
      {"", "damaged"},
      {std::string(stored_version_1.substr(0, 200)), "damaged"},
      {"[1, 2]", "damaged"},
      {with(R"("lanes": 8)", R"("lanes": 3)"), R"("lanes" is out of range)"},
      {with(R"("buffer")", R"("-D anything")"), R"("input" is out of range)"},
      {with(R"("version": 1)", R"("version": 2)"), "it has version 2"}};
  for (const auto& [text, fault] : faults) {
    std::vector<std::string> warnings;
    const auto log = [&](LogLevel, std::string_view line) {
      if (line.starts_with("the tuning file")) warnings.emplace_back(line);
    };
    const Context context(device_name(), {.cache_dir = folder.path(), .log = log});
    runtime::Stream stream(context);
    write_text(recurrence::tuning_path(stream), text);
    for (int call = 0; call < 2; ++call)
      CHECK(recurrence::tuning_for(stream) ==
            recurrence::default_tuning(stream.device(), InputPath::automatic));
    REQUIRE_EQ(warnings.size(), 1);
    CHECK_NE(warnings.front().find(fault), std::string::npos);
  }
  CHECK_THROWS_AS(tune(Context(device_name(), {.cache_dir = folder.path()})), FileError);
}

TEST_CASE("tune and bench refuse what they cannot do") {
  CHECK_THROWS_AS(tune(host()), OptionError);
  CHECK_THROWS_AS(tune(device(), {.seconds = 0}), OptionError);
  CHECK_THROWS_WITH_AS(tune(device()), "there is no cache folder to store a tuning in: set CLRECUR_CACHE_DIR",
                       FileError);
  CHECK_THROWS_AS(bench(host(), {.samples = 10}), OptionError);
  CHECK_THROWS_AS(bench(host(), {.repeats = 0}), OptionError);
}

}  // namespace
}  // namespace clrecur::test
