#include "clrecur/output_file.hpp"

#include <doctest/doctest.h>

#include <fstream>

#include "clrecur/error.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

namespace fs = std::filesystem;

std::string first_word_of(const fs::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

TEST_CASE("an output replaces a file only when it is committed, and leaves nothing else") {
  const ScratchFolder folder;
  std::ofstream(folder / "result") << "old";
  OutputFile(folder / "result").write("abandoned");
  CHECK_EQ(first_word_of(folder / "result"), "old");

  OutputFile file(folder / "result");
  file.write("new");
  CHECK_EQ(first_word_of(folder / "result"), "old");
  file.commit();
  CHECK_EQ(first_word_of(folder / "result"), "new");
  CHECK_EQ(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()), 1);
  CHECK_THROWS_AS(file.write("late"), FileError);
}

TEST_CASE("an output replaces a file that is being read") {
  const ScratchFolder folder;
  std::ofstream(folder / "result") << "the old and longer one";
  const std::ifstream reader(folder / "result");
  OutputFile file(folder / "result");
  file.write("new");
  file.commit();
  CHECK_EQ(fs::file_size(folder / "result"), 3);
  CHECK_EQ(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()), 1);
}

TEST_CASE("an output is renamed into place, so that a kill cannot leave half of it") {
  const ScratchFolder folder;
  for (const char* content : {"first", "second"}) {
    OutputFile file(folder / "result");
    file.write(content);
    file.flush();
    // A copy would have the time at which it was made.
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(100);
    for (const auto& entry : fs::directory_iterator(folder.path())) {
      if (entry.path().extension() == ".tmp") fs::last_write_time(entry, long_ago);
    }
    file.commit();
    CHECK_EQ(first_word_of(folder / "result"), content);
    CHECK(fs::last_write_time(folder / "result") < long_ago + std::chrono::hours(1));
  }
}

#if !defined(_WIN32)
TEST_CASE("an output keeps a link to its file, and the file's permissions") {
  const ScratchFolder folder;
  const fs::perms private_to_owner = fs::perms::owner_read | fs::perms::owner_write;
  std::ofstream(folder / "file") << "old";
  fs::permissions(folder / "file", private_to_owner);
  fs::create_symlink("file", folder / "link");
  OutputFile file(folder / "link");
  file.write("new");
  file.commit();
  CHECK(fs::is_symlink(folder / "link"));
  CHECK_EQ(first_word_of(folder / "file"), "new");
  CHECK(fs::status(folder / "file").permissions() == private_to_owner);
}

TEST_CASE("an output to an open stream adds to the file behind it") {
  const ScratchFolder folder;
  std::ofstream(folder / "log") << "old";
  std::FILE* log = std::fopen((folder / "log").c_str(), "a");
  OutputFile file("/dev/fd/" + std::to_string(fileno(log)));
  file.write("new");
  file.commit();
  std::fclose(log);
  CHECK_EQ(first_word_of(folder / "log"), "oldnew");
}
#endif

TEST_CASE("an output that cannot be made names its path and the cause") {
  const ScratchFolder folder;
  const fs::path path = folder / "absent" / "result";
  const std::string message = "cannot write " + path.string() + ": No such file or directory";
  CHECK_THROWS_WITH_AS(OutputFile{path}, message.c_str(), FileError);
}

}  // namespace
}  // namespace clrecur::test
