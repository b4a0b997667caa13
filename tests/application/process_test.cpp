// Whole processes of child/main.cpp in hostile surroundings.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>

#include "base/system.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

namespace fs = std::filesystem;

std::FILE* start_shell(const std::string& command) {
  return popen(fmt::format("{} 2>&1", command).c_str(), "r");
}

/// All that the process printed, and its status unless that is 0.
std::string outcome_of(std::FILE* process) {
  REQUIRE(process != nullptr);
  std::string output;
  for (int c = 0; (c = std::fgetc(process)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(process);
  return status == 0 ? output : fmt::format("{}(status {})", output, status);
}

std::string contents_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder))
    files[entry.path().filename()] = contents_of(entry);
  return files;
}

void overwrite(const fs::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

const std::string silent_success;

struct Surroundings {
  /// `variables` is in the syntax of env(1), and overrides the device and the cache.
  [[nodiscard]] std::FILE* start(const std::string& arguments, const std::string& variables = "") const {
    return start_shell(fmt::format("CLRECUR_DEVICE='{}' CLRECUR_CACHE_DIR='{}' timeout 120 env {} '{}' {}",
                                   device_name(), cache.string(), variables, CLRECUR_APPLICATION_CHILD,
                                   arguments));
  }

  [[nodiscard]] std::string run(const std::string& arguments, const std::string& variables = "") const {
    return outcome_of(start(arguments, variables));
  }

  /// Fills the cache, and returns its files.
  [[nodiscard]] std::map<fs::path, std::string> fill_cache() const {
    REQUIRE(run("analyse") == silent_success);
    REQUIRE_FALSE(fs::is_empty(cache));
    return files_in(cache);
  }

  ScratchFolder scratch;
  fs::path cache = scratch / "cache";
};

}  // namespace

TEST_CASE_FIXTURE(Surroundings, "neither loading the library nor the host context calls OpenCL") {
  CHECK(run("host") == silent_success);
}

TEST_CASE_FIXTURE(Surroundings, "without a driver the library neither prints nor exits") {
  const std::string no_driver =
      fmt::format("-u OCL_ICD_FILENAMES OCL_ICD_VENDORS='{}'", scratch.path().string());
  CHECK(run("analyse", no_driver + " CLRECUR_DEVICE=auto") == silent_success);
  CHECK(run("analyse", no_driver).starts_with("clrecur::Error: no OpenCL device"));
}

TEST_CASE_FIXTURE(Surroundings, "the list of drivers stays whole for later processes") {
  CHECK(run("drivers a.so:b.so:c.so", "OCL_ICD_FILENAMES=a.so:b.so:c.so") == silent_success);
}

TEST_CASE_FIXTURE(Surroundings, "a German locale changes no kernel, message or file") {
  REQUIRE(outcome_of(start_shell(fmt::format("localedef -i de_DE -f ISO-8859-1 '{}'",
                                             (scratch / "de_DE").string()))) == silent_success);
  const std::string german = fmt::format("LOCPATH='{}' LC_ALL=de_DE", scratch.path().string());
  REQUIRE(run(fmt::format("localised '{}'", (scratch / "plain").string()), "LC_ALL=C") == silent_success);
  REQUIRE(run(fmt::format("localised '{}'", (scratch / "german").string()), german) == silent_success);
  REQUIRE(contents_of(scratch / "decimal point") == ",");
  for (const auto& [name, expected] : files_in(scratch / "plain")) {
    const std::string file = name.string();
    CHECK_MESSAGE((contents_of(scratch / "german" / file) == expected), file);
  }
  CHECK(run("analyse", german) == silent_success);
}

TEST_CASE_FIXTURE(Surroundings, "damaged cache files are replaced") {
  const auto entries = fill_cache();
  const std::map<std::string, std::function<std::string(std::string)>> damages{
      {"empty", [](const std::string&) { return ""; }},
      {"truncated", [](const std::string& bytes) { return bytes.substr(0, bytes.size() - 100); }},
      {"foreign",
       [](const std::string& bytes) {
         return "\x7f"
                "ELF" +
                std::string(bytes.size(), 'x');
       }},
      {"one bit flipped", [](std::string bytes) {
         bytes[bytes.size() - 100] ^= 1;
         return bytes;
       }}};
  for (const auto& damage : damages) {
    CAPTURE(damage.first);
    for (const auto& [name, bytes] : entries) overwrite(cache / name, damage.second(bytes));
    CHECK(run("analyse") == silent_success);
    for (const auto& [name, bytes] : entries) CHECK((contents_of(cache / name) != damage.second(bytes)));
  }
}

TEST_CASE_FIXTURE(Surroundings, "a home that cannot be written") {
  // Not even root can make a folder under a file.
  overwrite(scratch / "file", "");
  const std::string no_home =
      fmt::format("-u CLRECUR_CACHE_DIR -u XDG_CACHE_HOME -u POCL_CACHE_DIR HOME='{}'",
                  (scratch / "file" / "home").string());
  const std::string pocl_cache = base::environment("POCL_CACHE_DIR").value_or((scratch / "pocl").string());
  CHECK(run("analyse", fmt::format("{} POCL_CACHE_DIR='{}'", no_home, pocl_cache)) == silent_success);
  // PoCL offers no device without a cache of its own, and says so.
  CHECK(run("analyse", no_home + " CLRECUR_DEVICE=auto").find("(status") == std::string::npos);
}

TEST_CASE_FIXTURE(Surroundings, "a full disk under the cache") {
  for (const auto& [name, bytes] : fill_cache()) {
    fs::remove(cache / name);
    fs::create_symlink("/dev/full", cache / name);
  }
  CHECK(run("analyse") == silent_success);
}

TEST_CASE_FIXTURE(Surroundings, "a full disk under the driver too") {
  for (const char* bytes : {"0", "1000", "30000"}) {
    const std::string outcome = run(fmt::format("analyse {}", bytes));
    // PoCL's compiler may end the process by itself, which no library can prevent; it names the cause.
    const auto says = [&](const char* text) { return outcome.find(text) != std::string::npos; };
    CHECK_MESSAGE((outcome == silent_success || says("clrecur::Error: ") || says("File too large")), outcome);
  }
  CHECK(run("analyse") == silent_success);
}

TEST_CASE_FIXTURE(Surroundings, "eight processes fill one cache at once") {
  const auto entries = fill_cache();
  fs::remove_all(cache);
  std::vector<std::FILE*> processes(8);
  for (std::FILE*& process : processes) process = start("analyse");
  for (std::FILE* process : processes) CHECK(outcome_of(process) == silent_success);
  CHECK(files_in(cache).size() == entries.size());
  CHECK(run("analyse") == silent_success);
}

}  // namespace clrecur::test
