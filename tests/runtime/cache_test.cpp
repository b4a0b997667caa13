#include <doctest/doctest.h>

#include <fstream>

#include "runtime/disk_cache.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

namespace fs = std::filesystem;
using runtime::DiskCache;

TEST_CASE("the disk cache returns a value under its own key only") {
  const ScratchFolder folder;
  const DiskCache cache(folder / "new");
  const std::string value("bytes\0with a null", 17);
  CHECK_FALSE(cache.load("key"));
  CHECK(cache.store("key", value));
  CHECK(cache.load("key") == value);
  CHECK_FALSE(cache.load("other"));
  CHECK_FALSE(DiskCache({}).store("key", value));
}

TEST_CASE("any change to an entry makes it a miss") {
  const ScratchFolder folder;
  const DiskCache cache(folder.path());
  REQUIRE(cache.store("key", "value"));
  const fs::path file = fs::directory_iterator(folder.path())->path();
  std::string whole(fs::file_size(file), '\0');
  std::ifstream(file, std::ios::binary).read(whole.data(), static_cast<std::streamsize>(whole.size()));
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string flipped = whole;
    flipped[place] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, place)}) {
      std::ofstream(file, std::ios::binary) << damaged;
      CHECK_FALSE(cache.load("key"));
    }
  }
}

TEST_CASE("a full cache drops what was used longest ago, and nothing but its own files") {
  const ScratchFolder folder;
  std::ofstream(folder / "notes.txt") << std::string(5000, 'x');
  const DiskCache cache(folder.path(), 2500);
  const std::string value(1000, 'v');
  REQUIRE(cache.store("used", value));
  REQUIRE(cache.store("unused", value));
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path())) {
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  }
  REQUIRE(cache.load("used"));
  REQUIRE(cache.store("new", value));
  CHECK(cache.load("used"));
  CHECK(cache.load("new"));
  CHECK_FALSE(cache.load("unused"));
  CHECK(fs::exists(folder / "notes.txt"));
}

}  // namespace
}  // namespace clrecur::test
