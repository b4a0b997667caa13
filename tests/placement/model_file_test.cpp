#include "dispatch/placement/model_file.hpp"

#include <doctest/doctest.h>

#include <fstream>

#include "support/scratch.hpp"

namespace clrecur::placement {
namespace {

// A file of version 1, which must stay readable.
constexpr std::string_view version_1 = R"({"device":{"build_seconds":0.6,"bytes_per_second":2e10,
"launch_seconds":2e-05,"load_seconds":0.05,"name":"a device, driver 3.1","open_seconds":0.25,
"operations_per_second":2e10,"transfer_bytes_per_second":8e9,"transfer_seconds":1.5e-05},"downloads":[],
"programs":[{"built":true,"device":[[20,0.5]],"host":[[26,3.5],[27,3.75]],"key":9926130500304480855,
"last_use":10,"lost_seconds":0.125}],"uploads":[[22,1.5]],"version":1})";

struct Reading {
  std::optional<Knowledge> knowledge;
  std::string log;
};

Reading read_text(std::string_view text) {
  const test::ScratchFolder folder;
  std::ofstream(folder / "model.json", std::ios::binary) << text;
  Reading reading;
  reading.knowledge =
      read_model(folder / "model.json", [&](LogLevel, std::string_view line) { reading.log += line; });
  return reading;
}

std::string changed(std::string_view old, std::string_view replacement) {
  return std::string(version_1).replace(version_1.find(old), old.size(), replacement);
}

TEST_CASE("a cost model of version 1 is read, and survives being written") {
  const test::ScratchFolder folder;
  const std::filesystem::path path = model_path(folder / "new");
  REQUIRE(write_model(path, read_text(version_1).knowledge.value()));
  const Knowledge knowledge = read_model(path, {}).value();
  CHECK_EQ(knowledge.device.name, "a device, driver 3.1");
  CHECK_EQ(knowledge.device.open_seconds, 0.25);
  CHECK_EQ(knowledge.uploads.at(5e6).value(), 1.5);
  const Record& record = knowledge.records.at(9926130500304480855U);
  CHECK(record.is_built);
  CHECK_FALSE(record.is_loaded);
  CHECK_EQ(record.lost_seconds, 0.125);
  CHECK_EQ(record.host.at(0x1p27).value(), 3.75);
  CHECK_EQ(record.device.at(0x1p20).value(), 0.5);
}

TEST_CASE("a newer, damaged or absurd cost model is a miss") {
  const Reading newer = read_text(changed("\"version\":1", "\"version\":2"));
  CHECK_FALSE(newer.knowledge);
  CHECK_NE(newer.log.find("it has version 2"), std::string::npos);
  for (const char* speed : {"0", "-1", "null", "1e999", "\"fast\"", "[]"}) {
    CHECK_FALSE(read_text(changed("8e9", speed)).knowledge);
  }
  CHECK_FALSE(read_text(changed("[22,1.5]", "[1e30,1.5]")).knowledge);
  CHECK_FALSE(read_text(changed("[22,1.5]", "[22]")).knowledge);
  CHECK_FALSE(read_text(std::string(100000, '[')).knowledge);
  for (std::size_t length = 0; length < version_1.size(); length += 7) {
    CHECK_FALSE(read_text(version_1.substr(0, length)).knowledge);
  }
}

TEST_CASE("a cost model that cannot be written or found is no error") {
  const test::ScratchFolder folder;
  std::ofstream(folder / "file") << "in the way";
  CHECK_FALSE(write_model(model_path(folder / "file"), {}));
  CHECK_FALSE(read_model(model_path(folder / "file"), {}));
  CHECK_FALSE(read_model(folder.path(), {}));
}

}  // namespace
}  // namespace clrecur::placement
